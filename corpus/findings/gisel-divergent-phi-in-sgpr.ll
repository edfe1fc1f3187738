; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010 -O2 -global-isel < %s
; gcnfuzz-seed: 1
; kind: wrong-code
; fails: 15 16 17 18 19 20 21 22
; passes:
; upstream: https://github.com/llvm/llvm-project/pull/112862
; what: The phi of a divergent branch is kept in an SGPR, and s_mov_b32 writes it for all lanes whatever EXEC is.

define i32 @f3(i1 %v10) {
entry:
  br i1 %v10, label %leave11, label %stay11
leave11:
  ret i32 0
stay11:
  ret i32 1
}
