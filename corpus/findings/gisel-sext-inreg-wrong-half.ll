; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2 -global-isel < %s
; gcnfuzz-seed: 10
; kind: wrong-code
; fails: 15 16 17 18 19 20 21 22
; passes:
; what: The high word is made by v_bfe_i32 from v0, the low word, where it should come from v1.

define signext i33 @f3(i33 %a0) {
entry:
  ret i33 %a0
}
