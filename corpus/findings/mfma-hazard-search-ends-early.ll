; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 -O2 < %s
; gcnfuzz-seed: 1
; kind: hazard
; fails: 22
; passes: 20 21
; upstream: https://github.com/llvm/llvm-project/pull/222040
; what: A VALU reads the result of a 16-pass MFMA after 19 wait states. LLVM itself pads to 20 on gfx950 (CDNA 4 manual, 7.6), but adds nothing where exactly 19 are there already.

define void @h1(i32 %a0, <4 x half> %a1, <4 x half> %a2, <4 x half> %a3, <32 x float> %a4, ptr addrspace(1) %global11, double %v80, half %v47, <4 x half> %v34, <32 x float> %v4, float %v37) {
  %v93 = call i32 @llvm.amdgcn.workitem.id.x()
  %v94 = getelementptr [2048 x i8], ptr addrspace(1) %global11, i32 %v93
  %v39 = fptrunc float %v37 to half
  %v40 = insertelement <4 x half> <half 0xHC800, half 0xHC800, half 0xHC800, half 0xHC800>, half %v39, i32 0
  %v48 = insertelement <4 x half> %v40, half %v47, i32 2
  %v53 = call <32 x float> @llvm.amdgcn.mfma.f32.32x32x4f16(<4 x half> %v34, <4 x half> %v48, <32 x float> <float 0x0000000000000000, float 0x0000000000000000, float 0x0000000000000000, float 0x0000000000000000, float 0x0000000000000000, float 0x0000000000000000, float 0x0000000000000000, float 0x0000000000000000, float 0x0000000000000000, float 0x0000000000000000, float 0x0000000000000000, float 0x0000000000000000, float 0x0000000000000000, float 0x0000000000000000, float 0x0000000000000000, float 0x0000000000000000, float 0x0000000000000000, float 0x0000000000000000, float 0x0000000000000000, float 0x0000000000000000, float 0x0000000000000000, float 0x0000000000000000, float 0x0000000000000000, float 0x0000000000000000, float 0x0000000000000000, float 0x0000000000000000, float 0x0000000000000000, float 0x0000000000000000, float 0x0000000000000000, float 0x0000000000000000, float 0x0000000000000000, float 0x0000000000000000>, i32 0, i32 0, i32 0)
  %v54 = call <32 x float> @llvm.fma.v32f32(<32 x float> %v4, <32 x float> %a4, <32 x float> <float 0xBFF0000000000000, float 0x3FB99999A0000000, float 0x3EC0000000000000, float 0x4010000000000000, float 0xBFF0000000000000, float 0x3FB99999A0000000, float 0x3EC0000000000000, float 0x4010000000000000, float 0xBFF0000000000000, float 0x3FB99999A0000000, float 0x3EC0000000000000, float 0x4010000000000000, float 0xBFF0000000000000, float 0x3FB99999A0000000, float 0x3EC0000000000000, float 0x4010000000000000, float 0xBFF0000000000000, float 0x3FB99999A0000000, float 0x3EC0000000000000, float 0x4010000000000000, float 0xBFF0000000000000, float 0x3FB99999A0000000, float 0x3EC0000000000000, float 0x4010000000000000, float 0xBFF0000000000000, float 0x3FB99999A0000000, float 0x3EC0000000000000, float 0x4010000000000000, float 0xBFF0000000000000, float 0x3FB99999A0000000, float 0x3EC0000000000000, float 0x4010000000000000>)
  %v55 = extractelement <32 x float> %v53, i32 1
  %v56 = bitcast float %v55 to i32
  %v57 = zext i32 %v56 to i64
  %v95 = getelementptr i8, ptr addrspace(1) %v94, i32 128
  store i64 %v57, ptr addrspace(1) %v95, align 8
  %v96 = getelementptr i8, ptr addrspace(1) %v94, i32 144
  store <32 x float> %v54, ptr addrspace(1) %v96, align 16
  store double %v80, ptr addrspace(1) %v94, align 8
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare <32 x float> @llvm.amdgcn.mfma.f32.32x32x4f16(<4 x half>, <4 x half>, <32 x float>, i32, i32, i32)
declare <32 x float> @llvm.fma.v32f32(<32 x float>, <32 x float>, <32 x float>)
