; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O2 -global-isel < %s
; kind: fatal-error
; fails: 21 22
; passes: 15 16 17 18 19 20
; what: With 16-bit registers, the selector has no pattern for the truncation that packs two halves.

define <2 x half> @f(float %a, float %b, half %c) {
  %x = fpext half %c to float
  %sum = call float @llvm.fmuladd.f32(float %x, float %x, float %x)
  %narrow = fptrunc float %sum to half
  %pair = insertelement <2 x half> zeroinitializer, half %narrow, i32 1
  ret <2 x half> %pair
}

declare float @llvm.fmuladd.f32(float, float, float)
