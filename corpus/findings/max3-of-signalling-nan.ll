; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -O2 < %s
; gcnfuzz-seed: 1
; kind: wrong-code
; fails: 21 22
; passes: 20
; what: Two maximumnum become v_max3_f32 with nothing to quiet the input, so a signalling NaN cancels the first constant.

define <2 x float> @f1(<2 x float> %a1) {
entry:
  %v2 = call <2 x float> @llvm.maximumnum.v2f32(<2 x float> %a1, <2 x float> <float 0x405AE00000000000, float 0x4054E40000000000>)
  %v4 = call <2 x float> @llvm.maximumnum.v2f32(<2 x float> %v2, <2 x float> <float 0x4010000000000000, float 0x0000000000000000>)
  ret <2 x float> %v4
}

declare <2 x float> @llvm.maximumnum.v2f32(<2 x float>, <2 x float>)
