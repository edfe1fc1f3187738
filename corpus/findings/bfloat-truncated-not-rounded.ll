; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx600 -O2 < %s
; gcnfuzz-seed: 1
; kind: wrong-code
; fails: 18 19 20 21 22
; passes:
; what: On gfx6 and gfx7 the float is cut to bfloat by v_lshrrev_b32 16 and v_alignbit_b32, without rounding.

define bfloat @f1(double %v0) {
entry:
  %v8 = fptrunc double %v0 to bfloat
  ret bfloat %v8
}
