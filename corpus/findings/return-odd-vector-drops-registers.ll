; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803 -O2 < %s
; gcnfuzz-seed: 1
; kind: abi
; fails: 15 16 17 18 19 20 21 22
; passes:
; known: corpus/regressions/ret-v2i63-drops-high-bits.ll
; upstream: https://github.com/llvm/llvm-project/issues/197482
; what: A <2 x i40> needs four registers, and only v0 and v1 are written, so bits 32 to 39 are lost.

define <2 x i40> @f2() {
entry:
  ret <2 x i40> <i40 4294967297, i40 2>
}
