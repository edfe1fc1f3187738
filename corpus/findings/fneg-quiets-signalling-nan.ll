; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -O2 < %s
; gcnfuzz-seed: 4
; kind: wrong-code
; fails: 17 18 19 20 21 22
; passes:
; upstream: https://github.com/llvm/llvm-project/pull/195585
; what: fneg has to keep a NaN's bits, and v_pk_add_f32 quiets it.

define void @f4(<2 x float> %v3, ptr addrspace(1) %v5) {
entry:
  %v4 = fneg <2 x float> %v3
  store <2 x float> %v4, ptr addrspace(1) %v5, align 8
  ret void
}
