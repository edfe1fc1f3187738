; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -O2 < %s
; gcnfuzz-seed: 1
; kind: hazard
; fails: 15 16 17 18 19 20 21 22
; passes:
; upstream: https://github.com/llvm/llvm-project/pull/108347
; what: A VALU overwrites the accumulator of an MFMA 6 wait states later, across the back edge of an inner loop. The CDNA manuals ask 7 for that (CDNA 3, 7.5), and more since it is the result too. The path through the outer loop is long enough.

define void @h0(ptr addrspace(1) %v103, i1 %v83, <4 x half> %v79, <4 x half> %v77, i1 %v88) {
entry:
  br label %loop65
loop65:
  br label %loop71
loop71:
  %v73 = insertelement <16 x i32> <i32 16074, i32 16777216, i32 2118054092, i32 22692509, i32 16074, i32 16777216, i32 2118054092, i32 22692509, i32 16074, i32 16777216, i32 2118054092, i32 22692509, i32 16074, i32 16777216, i32 2118054092, i32 22692509>, i32 0, i32 10
  %v74 = bitcast <16 x i32> %v73 to <16 x float>
  %v80 = call <16 x float> @llvm.amdgcn.mfma.f32.16x16x4f16(<4 x half> %v77, <4 x half> %v79, <16 x float> %v74, i32 0, i32 0, i32 0)
  br i1 %v83, label %exit71, label %loop71
exit71:
  br i1 %v88, label %exit65, label %loop65
exit65:
  store <16 x float> %v80, ptr addrspace(1) %v103, align 16
  ret void
}

declare <16 x float> @llvm.amdgcn.mfma.f32.16x16x4f16(<4 x half>, <4 x half>, <16 x float>, i32, i32, i32)
