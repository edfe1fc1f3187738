; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803 -O2 -global-isel < %s
; gcnfuzz-seed: 10
; kind: wrong-code
; fails: 17 18 19 20 21 22
; passes:
; known: corpus/regressions/vector-or-lane-lost.ll
; upstream: https://github.com/llvm/llvm-project/pull/189655
; what: The or of the high half with -1 is folded to v_mov_b32 v1, v1.

define i64 @f3(i64 %v22) {
entry:
  %v26 = or i64 %v22, -226336330
  ret i64 %v26
}
