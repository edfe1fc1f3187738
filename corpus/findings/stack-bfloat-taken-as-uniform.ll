; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200 -O2 < %s
; kind: wrong-code
; fails: 22
; what: A bfloat argument on the stack differs between lanes, but goes through v_readfirstlane_b32 to s_add_f32.

define bfloat @g3(<16 x i32> %a3, <16 x i32> %a4, bfloat %a9) {
entry:
  %v71 = fadd afn bfloat %a9, 0xR3F80
  ret bfloat %v71
}
