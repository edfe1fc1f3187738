; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O2 -global-isel < %s
; kind: fatal-error
; fails: 21 22
; passes: 15 16 17 18 19 20
; upstream: https://github.com/llvm/llvm-project/pull/205431
; what: With 16-bit registers, the half argument is cut from its VGPR by a G_TRUNC. The mixed FMA that reads it wants a 32-bit register, so the G_TRUNC cannot be selected.

define <2 x half> @f(float %a, float %b, half %c) {
  %x = fpext half %c to float
  %sum = call float @llvm.fmuladd.f32(float %x, float %x, float %x)
  %narrow = fptrunc float %sum to half
  %pair = insertelement <2 x half> zeroinitializer, half %narrow, i32 1
  ret <2 x half> %pair
}

declare float @llvm.fmuladd.f32(float, float, float)
