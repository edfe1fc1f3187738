; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803 -O2 -global-isel < %s
; gcnfuzz-seed: 22
; kind: wrong-code
; fails: 17 18 19 20 21 22
; passes: 15 16
; what: v_bfe_i32 reads the value from v_cvt_f32_f16 as it is: the fneg between fpext and fptrunc is gone.

define void @f2(<4 x half> %a2, i32 %a5, i32 %a6, ptr addrspace(1) %v40, ptr addrspace(1) %v39) {
entry:
  %v8 = fpext <4 x half> %a2 to <4 x double>
  %v9 = fneg <4 x double> %v8
  %v19 = fptrunc <4 x double> %v8 to <4 x float>
  %v20 = fptrunc <4 x double> %v9 to <4 x float>
  %v21 = extractelement <4 x float> %v20, i32 3
  %v22 = bitcast float %v21 to i32
  %v23 = call i32 @llvm.amdgcn.sbfe.i32(i32 %v22, i32 %a5, i32 %a6)
  store <4 x float> %v19, ptr addrspace(1) %v39, align 16
  store i32 %v23, ptr addrspace(1) %v40, align 4
  ret void
}

declare i32 @llvm.amdgcn.sbfe.i32(i32, i32, i32)
