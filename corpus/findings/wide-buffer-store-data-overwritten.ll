; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx950 -O2 < %s
; kind: hazard
; fails: 20 21 22
; known: handled upstream after release 22
; upstream: https://github.com/llvm/llvm-project/pull/197267
; what: A VALU overwrites the data of a buffer_store_dwordx4 that has an SGPR offset, in the next instruction. The CDNA 4 manual (4.5) exempts such stores, but LLVM's pull request 197267 measured that they need 1 wait state. The severity is low.

define amdgpu_gfx float @f(<4 x float> %data, <4 x i32> inreg %buffer, i32 inreg %offset) {
  call void @llvm.amdgcn.raw.buffer.store.v4f32(<4 x float> %data, <4 x i32> %buffer, i32 0, i32 %offset, i32 0)
  ret float 1.0
}

declare void @llvm.amdgcn.raw.buffer.store.v4f32(<4 x float>, <4 x i32>, i32, i32, i32)
