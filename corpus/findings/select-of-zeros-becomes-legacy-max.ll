; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx700 -O2 < %s
; kind: wrong-code
; fails: 15 16 17 18 19 20 21 22
; passes:
; upstream: https://github.com/llvm/llvm-project/pull/220519
; what: The select keeps its first operand when the two are equal, but v_max_legacy_f32 gets them swapped, and gives the other zero.

define half @f(half %x, half %y) {
  %a = fmul half %x, 0.0
  %b = fneg half %y
  %keeps = fcmp uge half %a, %b
  %chosen = select i1 %keeps, half %a, half %b
  ret half %chosen
}
