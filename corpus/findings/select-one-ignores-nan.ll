; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx908 -O2 < %s
; gcnfuzz-seed: 1
; kind: wrong-code
; fails: 22
; passes: 15 16 17 18 19 20 21
; upstream: https://github.com/llvm/llvm-project/pull/213029
; what: select (x one c), x, c is folded to x, and only the store is left. For a NaN it is c.

define void @f1(float %a7, ptr addrspace(1) %v37) {
entry:
  %v26 = fcmp one float %a7, 0x4045680000000000
  %v27 = select i1 %v26, float %a7, float 0x4045680000000000
  store float %v27, ptr addrspace(1) %v37, align 4
  ret void
}
