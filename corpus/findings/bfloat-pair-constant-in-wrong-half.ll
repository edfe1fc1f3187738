; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -O2 < %s
; kind: wrong-code
; fails: 22
; upstream: https://github.com/llvm/llvm-project/pull/209861
; what: v_pk_add_bf16 takes the inline constant 1.0 with op_sel 0. By the CDNA 5 manual (7.7, 7.7.2) such a constant is a whole float, whose lower half is 0, so op_sel has to pick the upper one. Nothing is added.

define <2 x bfloat> @f(<2 x bfloat> %x) {
  %sum = fadd <2 x bfloat> %x, <bfloat 1.0, bfloat 1.0>
  ret <2 x bfloat> %sum
}
