; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 -O2 < %s
; gcnfuzz-seed: 9
; kind: wrong-code
; fails: 20 21 22
; passes:
; known: corpus/regressions/dot4-chain-through-xor.ll
; upstream: https://github.com/llvm/llvm-project/pull/198412
; what: The multiplication by the magic constant is taken for an addition, and becomes the addend of v_dot4_u32_u8.

define i32 @f1(i12 %v18, i12 %v16) {
entry:
  %v17 = zext i12 %v16 to i32
  %v19 = zext i12 %v18 to i32
  %v20 = mul i32 %v17, %v19
  %v21 = add i32 %v20, %v20
  %v22 = add i32 %v21, %v20
  ret i32 %v22
}
