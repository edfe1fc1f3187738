; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010 -O2 < %s
; gcnfuzz-seed: 1
; kind: wrong-code
; fails: 19 20 21 22
; passes: 15 16 17 18
; upstream: https://github.com/llvm/llvm-project/pull/214544
; what: The multiplication becomes v_fma_mixlo_f16 with an addend of +0, which turns -0 into +0.

define void @f1(float %a0, ptr addrspace(1) %v55) {
entry:
  %v3 = fdiv float %a0, 0x4000000000000000
  %v8 = fptrunc float %v3 to half
  store half %v8, ptr addrspace(1) %v55, align 2
  ret void
}
