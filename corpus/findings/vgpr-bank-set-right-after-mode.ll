; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -O2 < %s
; kind: hazard
; fails: 22
; upstream: https://github.com/llvm/llvm-project/pull/184904
; what: s_set_vgpr_msb comes right after an s_setreg of the mode, where the CDNA 5 manual (5.7.2) asks for a wait state.

define amdgpu_kernel void @f3(ptr addrspace(1) %global0, ptr addrspace(1) %global3, ptr addrspace(1) %v216, ptr addrspace(1) %v215, ptr addrspace(1) %v205, ptr addrspace(1) %v204, ptr addrspace(1) %v203, ptr addrspace(1) %v197, ptr addrspace(1) %v194, ptr addrspace(1) %v190, ptr addrspace(1) %v188, ptr addrspace(1) %v187, ptr addrspace(1) %v186, ptr addrspace(1) %v185, ptr addrspace(1) %v184, ptr addrspace(1) %v182, ptr addrspace(1) %v181, ptr addrspace(1) %v180, ptr addrspace(1) %v179, ptr addrspace(1) %v178, ptr addrspace(1) %v176, ptr addrspace(1) %v175, ptr addrspace(1) %v174, ptr addrspace(1) %v173, ptr addrspace(1) %v172, ptr addrspace(1) %v171, ptr addrspace(1) %v161, ptr addrspace(1) %v157, ptr addrspace(1) %v145, ptr addrspace(1) %v141, ptr addrspace(1) %v139, ptr addrspace(1) %v135, <2 x i32> %v98, <2 x i32> %v96, <2 x i32> %v94, <2 x i32> %v92, <2 x i32> %v74, <8 x i32> %v55, <8 x i32> %v51, <16 x i32> %v46, <8 x i32> %v32, <8 x i32> %v30, <8 x i32> %v26, <4 x i32> %v18, <4 x i32> %v16, <4 x i32> %v14, i32 %v6, ptr addrspace(1) %v206) "amdgpu-flat-work-group-size"="1,256" {
entry:
  %v0 = call i32 @llvm.amdgcn.workitem.id.x()
  %v1 = getelementptr [2048 x i8], ptr addrspace(1) %global0, i32 %v0
  %v7 = getelementptr i8, ptr addrspace(1) %v1, i32 16
  %v8 = load <4 x i32>, ptr addrspace(1) %v7, align 16
  %v9 = getelementptr i8, ptr addrspace(1) %v1, i32 32
  %v10 = load <4 x i32>, ptr addrspace(1) %v9, align 16
  %v11 = getelementptr i8, ptr addrspace(1) %v1, i32 48
  %v12 = load <4 x i32>, ptr addrspace(1) %v11, align 16
  %v20 = load <4 x i32>, ptr addrspace(1) %v1, align 16
  %v23 = getelementptr i8, ptr addrspace(1) %v1, i32 144
  %v24 = load <8 x i32>, ptr addrspace(1) %v23, align 16
  %v27 = getelementptr i8, ptr addrspace(1) %v1, i32 208
  %v28 = load <8 x i32>, ptr addrspace(1) %v27, align 16
  %v35 = getelementptr i8, ptr addrspace(1) %v1, i32 336
  %v36 = load <16 x i32>, ptr addrspace(1) %v35, align 16
  %v37 = getelementptr i8, ptr addrspace(1) %v1, i32 400
  %v38 = load <16 x i32>, ptr addrspace(1) %v37, align 16
  %v39 = getelementptr i8, ptr addrspace(1) %v1, i32 464
  %v40 = load <16 x i32>, ptr addrspace(1) %v39, align 16
  %v41 = getelementptr i8, ptr addrspace(1) %v1, i32 528
  %v42 = load <16 x i32>, ptr addrspace(1) %v41, align 16
  %v43 = getelementptr i8, ptr addrspace(1) %v1, i32 592
  %v44 = load <16 x i32>, ptr addrspace(1) %v43, align 16
  %v60 = icmp eq <8 x i32> %v55, %v51
  %v61 = sext <8 x i1> %v60 to <8 x i32>
  %v87 = call i32 asm sideeffect "", "=v,0"(i32 %v6)
  %v136 = load <16 x i32>, ptr addrspace(1) %v135, align 16
  %v140 = load <16 x i32>, ptr addrspace(1) %v139, align 16
  %v142 = load <16 x i32>, ptr addrspace(1) %v141, align 16
  %v146 = load <16 x i32>, ptr addrspace(1) %v145, align 16
  %v158 = load float, ptr addrspace(1) %v157, align 4
  %v159 = fptrunc float %v158 to half
  %v162 = load <16 x i32>, ptr addrspace(1) %v161, align 32
  %v163 = icmp eq <16 x i32> %v136, %v162
  %v164 = sext <16 x i1> %v163 to <16 x i32>
  store <4 x i32> %v8, ptr addrspace(1) %global3, align 16
  store <4 x i32> %v10, ptr addrspace(1) %v171, align 16
  store <4 x i32> %v12, ptr addrspace(1) %v172, align 16
  store <4 x i32> %v14, ptr addrspace(1) %v173, align 16
  store <4 x i32> %v16, ptr addrspace(1) %v174, align 16
  store <4 x i32> %v18, ptr addrspace(1) %v175, align 16
  store <4 x i32> %v20, ptr addrspace(1) %v176, align 16
  store <8 x i32> %v24, ptr addrspace(1) %v178, align 32
  store <8 x i32> %v26, ptr addrspace(1) %v179, align 32
  store <8 x i32> %v28, ptr addrspace(1) %v180, align 32
  store <8 x i32> %v30, ptr addrspace(1) %v181, align 32
  store <8 x i32> %v32, ptr addrspace(1) %v182, align 32
  store <16 x i32> %v36, ptr addrspace(1) %v184, align 64
  store <16 x i32> %v38, ptr addrspace(1) %v185, align 64
  store <16 x i32> %v40, ptr addrspace(1) %v186, align 64
  store <16 x i32> %v42, ptr addrspace(1) %v187, align 64
  store <16 x i32> %v44, ptr addrspace(1) %v188, align 64
  store <16 x i32> %v46, ptr addrspace(1) %v190, align 16
  store <8 x i32> %v61, ptr addrspace(1) %v194, align 16
  store <2 x i32> %v74, ptr addrspace(1) %v197, align 8
  store i32 %v87, ptr addrspace(1) %v203, align 4
  store <2 x i32> %v92, ptr addrspace(1) %v204, align 8
  store <2 x i32> %v94, ptr addrspace(1) %v205, align 8
  store <2 x i32> %v96, ptr addrspace(1) %v206, align 8
  store <2 x i32> %v98, ptr addrspace(1) %global3, align 8
  %v209 = getelementptr i8, ptr addrspace(1) %global3, i32 960
  store <16 x i32> %v140, ptr addrspace(1) %v209, align 64
  %v210 = getelementptr i8, ptr addrspace(1) %global3, i32 1024
  store <16 x i32> %v142, ptr addrspace(1) %v210, align 64
  %v212 = getelementptr i8, ptr addrspace(1) %global3, i32 1152
  store <16 x i32> %v146, ptr addrspace(1) %v212, align 64
  store half %v159, ptr addrspace(1) %v215, align 2
  store <16 x i32> %v164, ptr addrspace(1) %v216, align 16
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
