; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx803 -O2 < %s
; kind: wrong-code
; fails: 15 16 17 18 19 20 21 22
; passes:
; what: The constant moves into the scalar offset, so the range check sees the negative rest alone, and the load gives zero.

define amdgpu_cs float @f(<4 x i32> inreg %buffer, i32 %n) {
  %negative = or i32 %n, -256
  %aligned = and i32 %negative, -4
  %offset = add i32 %aligned, 8192
  %word = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %buffer, i32 %offset, i32 0)
  ret float %word
}

declare float @llvm.amdgcn.s.buffer.load.f32(<4 x i32>, i32, i32)
