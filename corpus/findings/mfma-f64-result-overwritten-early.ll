; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 -O2 < %s
; kind: hazard
; fails: 21 22
; what: A VALU overwrites an unused part of the result of v_mfma_f64_16x16x4_f64 after 11 wait states, as on gfx942. The CDNA 4 manual (7.6) asks 19 for writes as for reads, so the product may land later and replace the value.

define { double, i32 } @f(double %a, double %b) "amdgpu-agpr-alloc"="0" {
  %d = call <4 x double> @llvm.amdgcn.mfma.f64.16x16x4f64(double %a, double %b, <4 x double> zeroinitializer, i32 0, i32 0, i32 0)
  %first = extractelement <4 x double> %d, i32 0
  %pair = insertvalue { double, i32 } { double poison, i32 7 }, double %first, 0
  ret { double, i32 } %pair
}

declare <4 x double> @llvm.amdgcn.mfma.f64.16x16x4f64(double, double, <4 x double>, i32, i32, i32)
