; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803 -O2 -global-isel < %s
; gcnfuzz-seed: 7
; kind: wrong-code
; fails: 15 16 17 18 19 20 21 22
; passes:
; what: Folding the literal shrinks the subtraction to v_subrev_u32_e32, which has no clamp.

define i32 @f1(i32 %v14) {
entry:
  %v16 = call i32 @llvm.usub.sat.i32(i32 %v14, i32 1921231277)
  ret i32 %v16
}

declare i32 @llvm.usub.sat.i32(i32, i32)
