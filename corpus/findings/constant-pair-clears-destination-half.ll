; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 -O2 < %s
; kind: wrong-code
; fails: 20 21 22
; passes:
; what: Folding the constant drops op_sel, so the conversion writes the low half of its result in place of the high one.

define <2 x i16> @f(<2 x i16> %old, float %scale) {
  %r = call <2 x i16> @llvm.amdgcn.cvt.scalef32.pk.bf8.f16(<2 x i16> %old, <2 x half> <half 0xH0002, half 0xH0002>, float %scale, i1 true)
  ret <2 x i16> %r
}
