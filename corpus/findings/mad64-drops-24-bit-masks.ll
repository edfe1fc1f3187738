; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx908 -O2 < %s
; gcnfuzz-seed: 2
; kind: wrong-code
; fails: 18 19 20 21 22
; passes: 15 16 17
; upstream: https://github.com/llvm/llvm-project/pull/198729
; what: The masks are dropped as if for a 24-bit multiply, but v_mad_u64_u32 multiplies all 32 bits.

define void @f2(ptr addrspace(1) %v37, i64 %v22, i64 %v5, i64 %v4) {
entry:
  %v6 = and i64 %v4, 16777215
  %v7 = and i64 %v5, 16777215
  %v8 = mul i64 %v6, %v7
  %v23 = add i64 %v8, %v22
  store i64 %v23, ptr addrspace(1) %v37, align 8
  ret void
}
