; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -O0 -sgpr-regalloc=basic < %s
; gcnfuzz-seed: 12902684
; kind: crash
; fails: 21 22
; what: With the basic allocator for SGPRs at -O0, lowering the copy of an inreg argument ends in a segmentation fault.

define i32 @h0(i32 inreg %a1) {
  ret i32 %a1
}
