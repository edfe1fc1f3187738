; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 -O2 < %s
; kind: wrong-code
; fails: 20 21 22
; passes:
; upstream: https://github.com/llvm/llvm-project/pull/198556
; what: A term that is used twice is left out of the table of v_bitop3_b32, which is 0x44 where 0x54 is right.

define i32 @f(i32 %a, i32 %b, i32 %c) {
  %ac = or i32 %a, %c
  %any = or i32 %ac, %b
  %flipped = xor i32 %any, %c
  %r = and i32 %flipped, %any
  ret i32 %r
}
