; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -O2 < %s
; kind: fatal-error
; fails: 19 22
; what: v_fmac_legacy_f32 is given an SDWA form with invalid operands, and llc stops with "Illegal instruction detected".

define void @f0(ptr addrspace(1) %v70, float %v56, float %v54, i16 %v47) {
entry:
  %v51 = zext i16 %v47 to i32
  %v52 = bitcast i32 %v51 to float
  %v57 = call float @llvm.amdgcn.fma.legacy(float %v52, float %v54, float %v56)
  store float %v57, ptr addrspace(1) %v70, align 4
  ret void
}

declare float @llvm.amdgcn.fma.legacy(float, float, float)
