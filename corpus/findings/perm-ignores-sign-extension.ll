; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2 < %s
; gcnfuzz-seed: 21
; kind: wrong-code
; fails: 21 22
; passes: 15 16 17 18 19 20
; known: no match in corpus/regressions
; upstream: https://github.com/llvm/llvm-project/pull/198708
; what: v_perm_b32 selects the two bytes of the i16 and fills the rest from the other operand, but the sign extension had set those bits.

define <3 x i64> @f2(<3 x i64> %v15, <3 x i16> %v9) {
entry:
  %v10 = sext <3 x i16> %v9 to <3 x i64>
  %v11 = shl <3 x i64> %v10, <i64 32, i64 32, i64 32>
  %v16 = shl <3 x i64> %v15, <i64 48, i64 48, i64 48>
  %v17 = or <3 x i64> %v11, %v16
  ret <3 x i64> %v17
}
