; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2 -global-isel < %s
; gcnfuzz-seed: 18
; kind: wrong-code
; fails: 15 16 17 18 19 20 21 22
; passes:
; upstream: https://github.com/llvm/llvm-project/pull/215457
; what: The field is 32 bits wide, but v_bfe_u32 reads only five bits of its width, and so gives 0.

define i64 @f2(i64 %v6) {
entry:
  %v16 = lshr i64 %v6, 16
  %v17 = and i64 %v16, 4294967295
  ret i64 %v17
}
