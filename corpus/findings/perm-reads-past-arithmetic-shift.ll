; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -O2 < %s
; kind: wrong-code
; fails: 19 20 21 22
; passes: 17 18
; upstream: https://github.com/llvm/llvm-project/pull/198708
; what: Both bytes are copies of the sign, which the shift by 48 has brought in, but v_perm_b32 takes them from a register that holds nothing.

define void @f1(ptr addrspace(1) %v68, i64 %v2) {
entry:
  %v3 = ashr i64 %v2, 48
  %v6 = lshr i64 %v3, 16
  %v7 = trunc i64 %v6 to i8
  %v8 = zext i8 %v7 to i64
  %v9 = lshr i64 %v3, 16
  %v11 = shl i64 %v9, 8
  %v12 = or i64 %v8, %v11
  %v21 = trunc i64 %v12 to i16
  store i16 %v21, ptr addrspace(1) %v68, align 2
  ret void
}
