; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -O2 < %s
; kind: hazard
; fails: 17 18 19 20 21 22
; known: handled upstream after release 22
; upstream: https://github.com/llvm/llvm-project/pull/218363
; what: A 2-pass MFMA takes the result of a 4-pass one as its accumulator with no wait state between them. The CDNA 3 manual (7.5) forwards an accumulator only between products of equal passes, and asks 5 otherwise.

define <4 x float> @f(<4 x half> %a, <4 x half> %b, <4 x float> %c) {
  %long = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %a, <4 x half> %b, <4 x float> %c, i32 0, i32 0, i32 0)
  %short = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x4f16(<4 x half> %a, <4 x half> %b, <4 x float> %long, i32 0, i32 0, i32 0)
  ret <4 x float> %short
}

declare <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half>, <4 x half>, <4 x float>, i32, i32, i32)
declare <4 x float> @llvm.amdgcn.mfma.f32.4x4x4f16(<4 x half>, <4 x half>, <4 x float>, i32, i32, i32)
