; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O2 < %s
; kind: wrong-code
; fails: 20 21 22
; passes:
; what: A bfloat is widened by a shift, which leaves a signalling NaN as it is, and v_max_f32 then gives a NaN in place of 1.

define <2 x float> @f(<2 x bfloat> %a) {
  %wide = fpext <2 x bfloat> %a to <2 x float>
  %r = call <2 x float> @llvm.maximumnum.v2f32(<2 x float> %wide, <2 x float> <float 1.0, float 1.0>)
  ret <2 x float> %r
}
