; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -O2 < %s
; gcnfuzz-seed: 4
; kind: wrong-code
; fails: 15 16 17 18 19 20 21 22
; passes:
; what: The sign extension is folded into v_cmp_u_f32_sdwa as WORD_0. A floating-point operand has no sext, so it is zero-extended.

define i1 @f1(i16 %v37, float %v28) {
entry:
  %v39 = sext i16 %v37 to i32
  %v40 = bitcast i32 %v39 to float
  %v41 = fcmp uno float %v28, %v40
  ret i1 %v41
}
