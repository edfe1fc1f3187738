; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx908 -O2 < %s
; kind: wrong-code
; fails: 15 16 17 18 19 20 21 22
; passes:
; what: The scc bit of the cache policy exists from gfx90a on. The object has it all the same, in a reserved bit, and the listing does not.

define void @f(<4 x i32> inreg %buffer, float %a, i32 %offset) {
  %old = call float @llvm.amdgcn.raw.buffer.atomic.fadd.f32(float %a, <4 x i32> %buffer, i32 %offset, i32 0, i32 24)
  ret void
}

declare float @llvm.amdgcn.raw.buffer.atomic.fadd.f32(float, <4 x i32>, i32, i32, i32)
