; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -O2 < %s
; kind: wrong-code
; fails: 19 22
; what: Of two negated copies of 1 - (101 * b + 0 * a), one has the 1 taken off twice, so its reciprocal is that of -103 where -102 is due.

declare float @llvm.maxnum.f32(float, float)

define float @f(float %a, float %b) {
  %hundred = fmul contract float %b, 100.0
  %none = fmul contract float %a, 0.0
  %most = fadd reassoc nsz contract float %hundred, %b
  %sum = fadd nsz contract float %most, %none
  %rest = fsub reassoc nsz contract float 1.0, %sum
  %inverse = fdiv afn float 1.0, %rest
  %minus.a = fneg float %a
  %x = fmul float %inverse, %minus.a
  %y = fmul float %inverse, -1.0
  %larger = call float @llvm.maxnum.f32(float %x, float %y)
  %r = fadd float %y, %larger
  ret float %r
}
