; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -O2 < %s
; kind: wrong-code
; fails: 19 22
; upstream: https://github.com/llvm/llvm-project/pull/219515
; what: minnum(x - floor(x), 0.99999994) becomes v_fract_f32 where x is only known not to be a NaN. For an infinity IR gives the constant, and v_fract a NaN.

declare float @llvm.floor.f32(float)
declare float @llvm.minnum.f32(float, float)

define float @f(float nofpclass(nan) %x) {
  %floor = call float @llvm.floor.f32(float %x)
  %rest = fsub float %x, %floor
  %r = call float @llvm.minnum.f32(float %rest, float 0x3FEFFFFFE0000000)
  ret float %r
}
