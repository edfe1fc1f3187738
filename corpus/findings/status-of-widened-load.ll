; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx600 -O2 < %s
; kind: wrong-code
; fails: 16 17 18 19 20 21 22
; passes:
; what: Two words and a status are loaded as three words and a status, and the third word is taken for the status.

define amdgpu_cs void @f(<4 x i32> inreg %buffer, ptr addrspace(1) %out) {
  %both = call {<2 x float>, i32} @llvm.amdgcn.struct.buffer.load.format.sl_v2f32i32s(<4 x i32> %buffer, i32 1, i32 0, i32 0, i32 0)
  store {<2 x float>, i32} %both, ptr addrspace(1) %out
  ret void
}

declare {<2 x float>, i32} @llvm.amdgcn.struct.buffer.load.format.sl_v2f32i32s(<4 x i32>, i32, i32, i32, i32)
