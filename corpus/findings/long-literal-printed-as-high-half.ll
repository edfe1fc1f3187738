; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -O2 < %s
; kind: wrong-code
; fails: 22
; what: A double below 2^-1042 is printed as a literal of 32 bits with no lit64(), which the assembler takes for the high half. The object that llc writes is right, and one made from its listing is wrong.

define double @f(double %x) {
  %sum = fadd double %x, 0x000000002EF2B19E
  ret double %sum
}
