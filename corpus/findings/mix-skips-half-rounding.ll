; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2 < %s
; kind: wrong-code
; fails: 15 16 17 18 19 20 21 22
; passes:
; what: Without contract, the product has to be rounded to a half, but v_mad_mix_f32 keeps it as a float.

define float @f(half %a, half %b, float %c) "denormal-fp-math"="preserve-sign" {
  %product = fmul half %a, %b
  %wide = fpext half %product to float
  %sum = fadd float %wide, %c
  ret float %sum
}
