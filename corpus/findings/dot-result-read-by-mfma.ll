; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -O2 < %s
; kind: hazard
; fails: 15 16 17 18 19 20 21 22
; what: An MFMA multiplies the result of v_dot2_f32_f16 with no wait state between them. The CDNA 2 (7.2) and CDNA 3 (7.5) manuals ask 3 after a dot product for any other opcode. LLVM leaves dot products out of its rule for MFMAs, and MFMAs out of its rule for dot products.

define <4 x float> @f(<2 x half> %a, <2 x half> %b, float %c) {
  %dot = call float @llvm.amdgcn.fdot2(<2 x half> %a, <2 x half> %b, float %c, i1 false)
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float %dot, float %c, <4 x float> zeroinitializer, i32 0, i32 0, i32 0)
  ret <4 x float> %d
}

declare float @llvm.amdgcn.fdot2(<2 x half>, <2 x half>, float, i1)
declare <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float, float, <4 x float>, i32, i32, i32)
