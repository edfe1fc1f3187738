; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx908 -O2 < %s
; gcnfuzz-seed: 8
; kind: wrong-code
; fails: 15 16 17 18 19 20 21 22
; passes:
; what: The select is folded into v_ffbh_u32, which counts in 32 bits, and 24 is not subtracted.

define void @f4(ptr addrspace(1) %global2, i8 %v2) {
entry:
  %v5 = call i8 @llvm.ctlz.i8(i8 %v2, i1 false)
  %v6 = icmp eq i8 %v2, 0
  %v7 = select i1 %v6, i8 -1, i8 %v5
  store i8 %v7, ptr addrspace(1) %global2, align 1
  ret void
}

declare i8 @llvm.ctlz.i8(i8, i1)
