; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2 < %s
; kind: wrong-code
; fails: 19 22
; what: The negation moves into an operand of v_mul_legacy_f32, whose product with a zero is +0 whatever the signs. IR has -0.

declare float @llvm.amdgcn.fmul.legacy(float, float)

define float @f(float %a, float %b) {
  %product = call float @llvm.amdgcn.fmul.legacy(float %a, float %b)
  %r = fneg float %product
  ret float %r
}
