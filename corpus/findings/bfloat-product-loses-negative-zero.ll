; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -O2 < %s
; kind: wrong-code
; fails: 22
; known: no match in corpus/regressions
; what: A product of bfloats becomes v_fma_mixlo_bf16 with +0 as its addend, so a product of -0 comes out as +0.

define bfloat @f(bfloat %x, bfloat %y) {
  %product = fmul bfloat %x, %y
  ret bfloat %product
}
