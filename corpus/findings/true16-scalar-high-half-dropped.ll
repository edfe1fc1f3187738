; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O2 < %s
; kind: wrong-code
; fails: 21 22
; passes: 17 18 19 20
; upstream: https://github.com/llvm/llvm-project/pull/220858
; what: A copy of an SGPR's high half is folded to a move of the whole SGPR, so the third byte is the first.

define <4 x i8> @f(i32 %a) {
  %least = call i32 @llvm.amdgcn.wave.reduce.umin.i32(i32 %a, i32 0)
  %bytes = bitcast i32 %least to <4 x i8>
  ret <4 x i8> %bytes
}

declare i32 @llvm.amdgcn.wave.reduce.umin.i32(i32, i32 immarg)
