; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -O2 < %s
; gcnfuzz-seed: 10
; kind: wrong-code
; fails: 21 22
; passes:
; what: An element that is put into a vector of 0x8000 clears the element beside it.

define <8 x half> @g1(i16 %v76) {
entry:
  %v78 = insertelement <8 x i16> <i16 -32768, i16 -32768, i16 -32768, i16 -32768, i16 -32768, i16 -32768, i16 -32768, i16 -32768>, i16 %v76, i32 4
  %v79 = bitcast <8 x i16> %v78 to <8 x half>
  ret <8 x half> %v79
}
