; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -O2 < %s
; kind: wrong-code
; fails: 19 20 21 22
; passes:
; what: The integer is rounded to a float and then to a bfloat, so the low bits no longer break a tie.

define bfloat @f(i8 %low) {
  %wide = zext i8 %low to i128
  %near_tie = or i128 %wide, 1103806595072
  %rounded = uitofp i128 %near_tie to bfloat
  ret bfloat %rounded
}
