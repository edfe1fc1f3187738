; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 -O2 < %s
; kind: crash
; fails: 15 16 17 18 19 20 21 22
; passes:
; what: With -filetype=obj, a plain function in a PAL module ends in a segmentation fault.

define i32 @f(i32 %a) {
  ret i32 %a
}
