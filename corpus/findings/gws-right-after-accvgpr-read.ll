; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx908 -O2 < %s
; kind: hazard
; fails: 15 16 17 18 19 20 21 22
; passes:
; what: LLVM keeps two wait states between v_accvgpr_read and a memory instruction that reads its result. For a GDS instruction such as ds_gws_init, it stops at the rule for M0 and never gets to that one.

define amdgpu_cs void @f(<4 x float> %sums) {
  %next = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float 1.0, float 0.5, <4 x float> %sums, i32 0, i32 0, i32 0)
  %words = bitcast <4 x float> %next to <4 x i32>
  %count = extractelement <4 x i32> %words, i32 2
  call void @llvm.amdgcn.ds.gws.init(i32 %count, i32 1)
  ret void
}

declare <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float, float, <4 x float>, i32, i32, i32)
declare void @llvm.amdgcn.ds.gws.init(i32, i32)
