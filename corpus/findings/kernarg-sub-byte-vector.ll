; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 -O2 < %s
; gcnfuzz-seed: 1
; kind: wrong-code
; fails: 20 21 22
; passes:
; what: The preloaded <4 x i1> is read as one byte for each element (s_lshr_b32 by 7, 14 and 24), but in the kernarg segment its bits are packed.

define amdgpu_kernel void @f1(<4 x i1> inreg %a4, ptr addrspace(1) %v69) {
entry:
  store <4 x i1> %a4, ptr addrspace(1) %v69, align 1
  ret void
}
