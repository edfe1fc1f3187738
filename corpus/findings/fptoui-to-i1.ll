; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2 < %s
; gcnfuzz-seed: 16
; kind: wrong-code
; fails: 15 16 17 18 19 20 21 22
; passes:
; what: The conversion is emitted as v_cmp_eq_f32 with 1.0, but 1.5 also truncates to 1.

define <4 x i1> @f2(<4 x float> %a1) {
entry:
  %v3 = fptoui <4 x float> %a1 to <4 x i1>
  ret <4 x i1> %v3
}
