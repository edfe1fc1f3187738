; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -O2 < %s
; kind: wrong-code
; fails: 17 18 19 20 21 22
; passes: 15 16
; what: 0.0 - a becomes a negation modifier, which makes -0.0 of 0.0.

define float @f(float %a, float %b) {
  %difference = fsub float 0.0, %a
  %product = fmul float %b, %difference
  ret float %product
}
