; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -O2 < %s
; gcnfuzz-seed: 3
; kind: wrong-code
; fails: 21 22
; passes:
; what: v_bfe_i32 reads five bits of its width, 7, but the code around it is made as if the result had no bit set: it is ored into its neighbour unshifted. No document says what a width over 31 means.

define <2 x i8> @g4(i32 %a0, i32 %a1) {
entry:
  %v5 = call i32 @llvm.amdgcn.sbfe.i32(i32 %a0, i32 %a1, i32 -57)
  %v7 = insertelement <2 x i32> <i32 364084047, i32 -86>, i32 %v5, i32 1
  %v8 = trunc <2 x i32> %v7 to <2 x i8>
  ret <2 x i8> %v8
}

declare i32 @llvm.amdgcn.sbfe.i32(i32, i32, i32)
