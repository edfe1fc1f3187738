; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2 < %s
; kind: fatal-error
; fails: 18 19 20 21 22
; passes: 15 16 17
; upstream: https://github.com/llvm/llvm-project/issues/140780
; what: An inreg argument that is in a VGPR is copied to its SGPR with no v_readfirstlane_b32.

define <5 x i16> @f0(i32 inreg %a0) {
entry:
  ret <5 x i16> zeroinitializer
}

define void @f2(i32 %a10) {
entry:
  %v37 = call <5 x i16> @f0(i32 inreg %a10)
  ret void
}
