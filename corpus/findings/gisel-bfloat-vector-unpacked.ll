; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2 -global-isel < %s
; kind: wrong-code
; fails: 16 17 18 19 20 21 22
; passes: 15
; upstream: https://github.com/llvm/llvm-project/issues/77055
; what: Each register is taken for one bfloat and not for two, so half of the elements are lost.

define <4 x bfloat> @f(i32 %unused, <4 x bfloat> %a) {
  ret <4 x bfloat> %a
}
