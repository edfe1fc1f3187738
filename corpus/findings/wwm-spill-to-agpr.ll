; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -O0 -global-isel < %s
; gcnfuzz-seed: 1
; kind: abi
; fails: 19 20 21 22
; passes:
; what: The whole-wave VGPR is spilled with v_accvgpr_write_b32 a0 under s_or_saveexec -1, and nothing saves a0, so the caller's inactive lanes of a0 are lost.

define i16 @f1(i16 inreg %a0) {
entry:
  br label %leave2
leave2:
  ret i16 %a0
}
