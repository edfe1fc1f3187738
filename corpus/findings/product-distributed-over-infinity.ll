; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx906 -O2 < %s
; kind: wrong-code
; fails: 15 16 17 18 19 20 21 22
; passes:
; what: (b + 1) * a becomes b * a + a although only the sum promises no infinity, so an infinite a and a zero b give a NaN.

define float @f(float %a, float %b) {
  %next = fadd ninf float %b, 1.0
  %product = fmul contract float %next, %a
  %is_nan = fcmp uno float %product, 0.0
  %shown = uitofp i1 %is_nan to float
  ret float %shown
}
