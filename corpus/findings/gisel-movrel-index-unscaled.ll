; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 -O2 -global-isel < %s
; kind: wrong-code
; fails: 15 16 17 18 19 20 21 22
; passes:
; upstream: https://github.com/llvm/llvm-project/pull/216698
; what: s_movrels_b64 counts M0 in dwords (Vega manual, 12.3, where it has to be even), but gets the index of the 64-bit element.

define amdgpu_cs i64 @f(<8 x i64> inreg %table, i32 inreg %number) {
  %index = and i32 %number, 7
  %element = extractelement <8 x i64> %table, i32 %index
  ret i64 %element
}
