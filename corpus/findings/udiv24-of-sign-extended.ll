; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx908 -O0 < %s
; gcnfuzz-seed: 14
; kind: wrong-code
; fails: 15 16 17 18 19 20 21 22
; passes:
; known: corpus/regressions/udiv24-negative-operands.ll
; upstream: https://github.com/llvm/llvm-project/pull/196418
; what: Sign bits are counted as if they were leading zeros, so an unsigned 32-bit remainder takes the 24-bit route through v_rcp_f32.

define i32 @f4(i32 %a1, i32 %v0) {
entry:
  %v1 = ashr i32 %v0, 16
  %v2 = ashr i32 %a1, 16
  %v4 = urem i32 %v1, %v2
  ret i32 %v4
}
