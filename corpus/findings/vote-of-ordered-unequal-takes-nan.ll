; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O2 < %s
; kind: wrong-code
; fails: 15 16 17 18 19 20 21 22
; passes:
; what: Predicate 6 is "ordered and not equal", but v_cmp_neq_f32 is true for a NaN too.

define i32 @f(float %a) {
  %lanes = call i32 @llvm.amdgcn.fcmp.i32.f32(float %a, float 2.0, i32 6)
  ret i32 %lanes
}

declare i32 @llvm.amdgcn.fcmp.i32.f32(float, float, i32)
