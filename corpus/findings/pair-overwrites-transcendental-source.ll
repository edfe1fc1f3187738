; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -O2 < %s
; kind: hazard
; fails: 22
; what: A VOPD pair overwrites the source of the v_rcp_f32 right before it. The CDNA 5 manual (5.7.2) asks for one VALU instruction between them. LLVM keeps that for single instructions only.

define { float, i32, float } @f(float %x, i32 %y) {
  %r = call float @llvm.amdgcn.rcp.f32(float %x)
  %all = insertvalue { float, i32, float } { float 1.0, i32 2, float poison }, float %r, 2
  ret { float, i32, float } %all
}
