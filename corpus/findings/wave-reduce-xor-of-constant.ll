; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2 < %s
; gcnfuzz-seed: 1
; kind: wrong-code
; fails: 22
; passes: 21
; upstream: https://github.com/llvm/llvm-project/pull/193142
; what: The xor of 1 over the active lanes is folded to v_mov_b32 v0, 1. It is 0 for an even number of lanes.

define i32 @f1() {
entry:
  %v2 = call i32 @llvm.amdgcn.wave.reduce.xor.i32(i32 1, i32 0)
  ret i32 %v2
}

declare i32 @llvm.amdgcn.wave.reduce.xor.i32(i32, i32)
