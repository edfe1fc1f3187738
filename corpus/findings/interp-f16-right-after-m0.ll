; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 -O2 < %s
; kind: hazard
; fails: 15 16 17 18 19 20 21 22
; what: v_interp_p2_legacy_f16 follows the SALU's write of M0 at once. The Vega manual (4.5) asks 1 wait state before any interpolation; LLVM gives it only to the 32-bit ones.

define amdgpu_ps half @f(i32 inreg %first, i32 inreg %parameters, float %i, float %j) {
  %p1 = call float @llvm.amdgcn.interp.p1.f16(float %i, i32 1, i32 2, i1 false, i32 %first)
  %p = call half @llvm.amdgcn.interp.p2.f16(float %p1, float %j, i32 1, i32 2, i1 false, i32 %parameters)
  ret half %p
}

declare float @llvm.amdgcn.interp.p1.f16(float, i32, i32, i1, i32)
declare half @llvm.amdgcn.interp.p2.f16(float, float, i32, i32, i1, i32)
