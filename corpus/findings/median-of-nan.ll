; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2 < %s
; kind: wrong-code
; fails: 16 17 18 19 20 21 22
; passes: 15
; what: With a NaN for a, the four operations give b, but v_med3_f32 gives the smaller of b and c.

define float @f(float %x, float %y, float %z) {
  %a = fmul float %x, 3.0
  %b = fmul nnan float %y, 5.0
  %c = fmul nnan float %z, 7.0
  %low = call float @llvm.minnum.f32(float %a, float %b)
  %high = call float @llvm.maxnum.f32(float %a, float %b)
  %capped = call float @llvm.minnum.f32(float %high, float %c)
  %median = call float @llvm.maxnum.f32(float %low, float %capped)
  ret float %median
}

declare float @llvm.minnum.f32(float, float)
declare float @llvm.maxnum.f32(float, float)
