; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx908 -O2 < %s
; kind: hazard
; fails: 21 22
; passes: 15 16 17 18 19 20
; what: Pinned by inline assembly, the result lies one register above the accumulator. LLVM's own tables allow only the same registers or none in common.

define amdgpu_kernel void @k(float %a, float %b) {
  %seed = call float asm sideeffect "", "={a0}"()
  %start = insertelement <16 x float> undef, float %seed, i32 0
  %sums = call <16 x float> @llvm.amdgcn.mfma.f32.16x16x1f32(float %a, float %b, <16 x float> %start, i32 0, i32 0, i32 0)
  %mixed = insertelement <16 x float> %sums, float %seed, i32 5
  %more = call <16 x float> @llvm.amdgcn.mfma.f32.16x16x1f32(float %b, float %a, <16 x float> %mixed, i32 0, i32 0, i32 0)
  %first = extractelement <16 x float> %more, i32 3
  call void asm sideeffect "", "{a1}"(float %first)
  ret void
}

declare <16 x float> @llvm.amdgcn.mfma.f32.16x16x1f32(float, float, <16 x float>, i32, i32, i32)
