; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -O2 < %s
; kind: hazard
; fails: 22
; passes:
; upstream: https://github.com/llvm/llvm-project/pull/183573
; what: A VOPD pair overwrites a factor of the WMMA just before it. The CDNA 5 manual (7.12.1) wants other instructions between them, and LLVM keeps that distance only for single instructions.

define void @f1(ptr addrspace(1) %v41, <8 x i32> %v19, <8 x i32> %v17) {
entry:
  %v20 = call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x64.iu8.v8i32.v8i32(i1 true, <8 x i32> %v17, i1 false, <8 x i32> %v19, <8 x i32> <i32 -15, i32 -15, i32 -15, i32 -15, i32 -15, i32 -15, i32 -15, i32 -15>, i1 false, i1 false, i1 true)
  %v21 = insertelement <8 x float> <float 0x404A300000000000, float 0x404A300000000000, float 0x404A300000000000, float 0x404A300000000000, float 0x404A300000000000, float 0x404A300000000000, float 0x404A300000000000, float 0x404A300000000000>, float zeroinitializer, i32 1
  %v22 = bitcast <8 x float> %v21 to <8 x i32>
  %v23 = call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x64.iu8.v8i32.v8i32(i1 false, <8 x i32> %v22, i1 true, <8 x i32> %v19, <8 x i32> %v20, i1 false, i1 false, i1 false)
  store <8 x i32> %v23, ptr addrspace(1) %v41, align 32
  ret void
}

declare <8 x i32> @llvm.amdgcn.wmma.i32.16x16x64.iu8.v8i32.v8i32(i1, <8 x i32>, i1, <8 x i32>, <8 x i32>, i1, i1, i1)
