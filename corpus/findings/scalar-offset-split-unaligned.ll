; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 -O2 < %s
; kind: wrong-code
; fails: 16 17 18 19 20 21 22
; passes: 15
; what: Only the sum of the two offsets is aligned, but the low two bits of the one in an SGPR are ignored (Vega manual, S_LOAD_DWORD, to which S_BUFFER_LOAD_DWORD refers).

define amdgpu_cs i32 @f(<4 x i32> inreg %buffer, i32 inreg %n) {
  %small = and i32 %n, 255
  %offset = add nuw nsw i32 %small, 9
  %word = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %buffer, i32 %offset, i32 0)
  ret i32 %word
}

declare i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32>, i32, i32)
