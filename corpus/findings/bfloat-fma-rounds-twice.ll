; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -O2 < %s
; kind: wrong-code
; fails: 18 19 20 21 22
; passes:
; upstream: https://github.com/llvm/llvm-project/issues/131531
; what: The fused sum is rounded to a float and then to a bfloat, so a small addend no longer breaks a tie.

define bfloat @f(bfloat %a, bfloat %c) {
  %sum = call bfloat @llvm.fma.bf16(bfloat %a, bfloat 1.5, bfloat %c)
  ret bfloat %sum
}

declare bfloat @llvm.fma.bf16(bfloat, bfloat, bfloat)
