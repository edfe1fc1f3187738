; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200 -O2 < %s
; gcnfuzz-seed: 11266629
; kind: hazard
; fails: 18 19 20 22
; passes: 21
; what: v_cmp rewrites vcc_lo after a VALU has read it, and the next reader needs va_vcc(0) by the RDNA 4 manual (5.7). A scalar write of vcc_hi between them makes LLVM wait only for that.

define amdgpu_kernel void @h2(ptr addrspace(1) %global0, i32 %a1, i32 %a2, ptr addrspace(1) %global3, i32 %a4, ptr addrspace(4) %constant5, i32 %a6, ptr addrspace(1) %global7, i32 %v56, float %v49, float %v41, <8 x i32> %v34, <8 x i32> %v30, i32 %v11, i32 %v8, <8 x i32> %v7) "amdgpu-num-sgpr"="56" "amdgpu-flat-work-group-size"="1,128" {
  %v0 = call i32 @llvm.amdgcn.workitem.id.x()
  %v1 = getelementptr [2048 x i8], ptr addrspace(1) %global0, i32 %v0
  %v108 = getelementptr [2048 x i8], ptr addrspace(1) %global7, i32 %v0
  %v2 = load volatile <8 x i32>, ptr addrspace(1) %v1, align 32
  %v9 = insertelement <8 x i32> %v2, i32 %v8, i32 6
  %v12 = call i32 @llvm.amdgcn.readlane.i32(i32 %a2, i32 %v11)
  %v13 = extractelement <8 x i32> %v9, i32 2
  %v14 = sext i32 %v13 to i64
  %v15 = call i64 @llvm.amdgcn.update.dpp.i64(i64 0, i64 %v14, i32 179, i32 15, i32 15, i1 true)
  %v16 = zext i32 %v12 to i64
  %v17 = bitcast i64 %v15 to double
  %v18 = bitcast i64 %v16 to double
  %v19 = fadd double %v17, %v18
  %v21 = getelementptr i8, ptr addrspace(1) %v1, i32 96
  %v22 = load <8 x i32>, ptr addrspace(1) %v21, align 32
  %v23 = getelementptr i8, ptr addrspace(1) %v1, i32 128
  %v24 = load <8 x i32>, ptr addrspace(1) %v23, align 32
  %v25 = getelementptr i8, ptr addrspace(1) %v1, i32 160
  %v26 = load volatile <8 x i32>, ptr addrspace(1) %v25, align 32
  %v27 = getelementptr i8, ptr addrspace(1) %v1, i32 192
  %v28 = load <8 x i32>, ptr addrspace(1) %v27, align 32
  %v31 = getelementptr i8, ptr addrspace(1) %v1, i32 256
  %v32 = load <8 x i32>, ptr addrspace(1) %v31, align 32
  %v35 = getelementptr i8, ptr addrspace(1) %v1, i32 320
  %v36 = load <8 x i32>, ptr addrspace(1) %v35, align 32
  %v40 = call i32 @llvm.amdgcn.ds.bpermute(i32 0, i32 %v12)
  %v42 = bitcast i32 %v40 to float
  %v43 = fadd float %v41, %v42
  %v44 = bitcast float %v43 to i32
  %v45 = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %v46 = xor i32 %v45, 2
  %v47 = shl i32 %v46, 2
  %v48 = call i32 @llvm.amdgcn.ds.bpermute(i32 %v47, i32 %v44)
  %v50 = bitcast i32 %v48 to float
  %v51 = fadd float %v49, %v50
  %v52 = bitcast float %v51 to i32
  %v57 = bitcast i32 %v52 to float
  %v59 = fadd float %v57, zeroinitializer
  %v60 = bitcast float %v59 to i32
  %v61 = trunc <8 x i32> %v36 to <8 x i16>
  %v62 = xor i32 %a1, %v60
  %v65 = or i32 0, %v62
  %v67 = getelementptr [8 x i8], ptr addrspace(1) %global3, i32 %v0
  %v68 = getelementptr [8 x i8], ptr addrspace(3) @h2.tile66, i32 %v0
  %v69 = load <4 x half>, ptr addrspace(1) %v67, align 8
  store <4 x half> %v69, ptr addrspace(3) %v68, align 8
  %v74 = getelementptr i8, ptr addrspace(3) %v68, i32 2048
  store <4 x half> %v69, ptr addrspace(3) %v74, align 8
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  %v76 = getelementptr [8 x i8], ptr addrspace(3) @h2.tile66, i32 0
  %v77 = load <4 x half>, ptr addrspace(3) %v76, align 8
  %v78 = getelementptr i8, ptr addrspace(3) %v76, i32 2048
  %v79 = load <4 x half>, ptr addrspace(3) %v78, align 8
  %v80 = extractelement <8 x i32> %v26, i32 6
  %v81 = and i32 %v80, 7
  %v82 = extractelement <8 x i32> %v36, i32 %v81
  %v85 = and i32 %v65, %a4
  %v86 = getelementptr i8, ptr addrspace(4) %constant5, i32 352
  %v87 = load volatile <16 x i32>, ptr addrspace(4) %v86, align 32
  %v88 = getelementptr i8, ptr addrspace(4) %constant5, i32 416
  %v89 = load <16 x i32>, ptr addrspace(4) %v88, align 32
  %v90 = getelementptr i8, ptr addrspace(4) %constant5, i32 480
  %v91 = load <16 x i32>, ptr addrspace(4) %v90, align 32
  %v92 = getelementptr i8, ptr addrspace(4) %constant5, i32 544
  %v93 = load volatile <16 x i32>, ptr addrspace(4) %v92, align 32
  %v94 = getelementptr i8, ptr addrspace(4) %constant5, i32 608
  %v95 = load <16 x i32>, ptr addrspace(4) %v94, align 32
  %v96 = getelementptr i8, ptr addrspace(4) %constant5, i32 672
  %v97 = load <16 x i32>, ptr addrspace(4) %v96, align 32
  %v98 = shufflevector <16 x i32> %v89, <16 x i32> <i32 -1154178597, i32 -1154178597, i32 -1154178597, i32 -1154178597, i32 -1154178597, i32 -1154178597, i32 -1154178597, i32 -1154178597, i32 -1154178597, i32 -1154178597, i32 -1154178597, i32 -1154178597, i32 -1154178597, i32 -1154178597, i32 -1154178597, i32 -1154178597>, <16 x i32> <i32 16, i32 1, i32 18, i32 19, i32 4, i32 5, i32 6, i32 7, i32 24, i32 9, i32 10, i32 11, i32 12, i32 13, i32 30, i32 31>
  %v99 = shufflevector <16 x i32> %v98, <16 x i32> <i32 262143, i32 262143, i32 262143, i32 262143, i32 262143, i32 262143, i32 262143, i32 262143, i32 262143, i32 262143, i32 262143, i32 262143, i32 262143, i32 262143, i32 262143, i32 262143>, <16 x i32> <i32 24, i32 19, i32 25, i32 17, i32 13, i32 0, i32 31, i32 13, i32 10, i32 7, i32 2, i32 30, i32 15, i32 10, i32 11, i32 27>
  %v100 = xor <16 x i32> <i32 56, i32 1, i32 81, i32 -32, i32 56, i32 1, i32 81, i32 -32, i32 56, i32 1, i32 81, i32 -32, i32 56, i32 1, i32 81, i32 -32>, %v99
  %v101 = and i32 %a6, 15
  %v102 = extractelement <16 x i32> %v91, i32 %v101
  %v103 = extractelement <16 x i32> %v91, i32 3
  %v106 = or i32 1, %v103
  %v107 = and i32 255, %v103
  store <8 x i32> %v7, ptr addrspace(1) %v108, align 32
  %v109 = getelementptr i8, ptr addrspace(1) %v108, i32 32
  store double %v19, ptr addrspace(1) %v109, align 8
  %v110 = getelementptr i8, ptr addrspace(1) %v108, i32 48
  store <8 x i32> %v22, ptr addrspace(1) %v110, align 16
  %v111 = getelementptr i8, ptr addrspace(1) %v108, i32 80
  store <8 x i32> %v24, ptr addrspace(1) %v111, align 16
  %v112 = getelementptr i8, ptr addrspace(1) %v108, i32 112
  store <8 x i32> %v28, ptr addrspace(1) %v112, align 16
  %v113 = getelementptr i8, ptr addrspace(1) %v108, i32 144
  store <8 x i32> %v30, ptr addrspace(1) %v113, align 16
  %v114 = getelementptr i8, ptr addrspace(1) %v108, i32 176
  store <8 x i32> %v32, ptr addrspace(1) %v114, align 16
  %v115 = getelementptr i8, ptr addrspace(1) %v108, i32 208
  store <8 x i32> %v34, ptr addrspace(1) %v115, align 16
  %v116 = getelementptr i8, ptr addrspace(1) %v108, i32 240
  store <8 x i16> %v61, ptr addrspace(1) %v116, align 16
  %v117 = getelementptr i8, ptr addrspace(1) %v108, i32 256
  store <4 x half> %v77, ptr addrspace(1) %v117, align 8
  %v118 = getelementptr i8, ptr addrspace(1) %v108, i32 264
  store i32 %v82, ptr addrspace(1) %v118, align 4
  %v119 = getelementptr i8, ptr addrspace(1) %v108, i32 268
  store i32 1, ptr addrspace(1) %v119, align 4
  %v120 = getelementptr i8, ptr addrspace(1) %v108, i32 272
  store <4 x half> %v79, ptr addrspace(1) %v120, align 8
  %v121 = getelementptr i8, ptr addrspace(1) %v108, i32 280
  store i32 %v85, ptr addrspace(1) %v121, align 4
  %v122 = getelementptr i8, ptr addrspace(1) %v108, i32 288
  store <16 x i32> %v87, ptr addrspace(1) %v122, align 32
  %v123 = getelementptr i8, ptr addrspace(1) %v108, i32 352
  store <16 x i32> %v93, ptr addrspace(1) %v123, align 32
  %v124 = getelementptr i8, ptr addrspace(1) %v108, i32 416
  store <16 x i32> %v95, ptr addrspace(1) %v124, align 32
  %v125 = getelementptr i8, ptr addrspace(1) %v108, i32 480
  store <16 x i32> %v97, ptr addrspace(1) %v125, align 32
  %v126 = getelementptr i8, ptr addrspace(1) %v108, i32 544
  store <16 x i32> %v100, ptr addrspace(1) %v126, align 32
  %v127 = getelementptr i8, ptr addrspace(1) %v108, i32 608
  store i32 %v102, ptr addrspace(1) %v127, align 4
  %v128 = getelementptr i8, ptr addrspace(1) %v108, i32 612
  store i32 %v106, ptr addrspace(1) %v128, align 4
  %v129 = getelementptr i8, ptr addrspace(1) %v108, i32 616
  store i32 %v107, ptr addrspace(1) %v129, align 4
  ret void
}

declare i32 @llvm.amdgcn.mbcnt.lo(i32, i32)
declare i32 @llvm.amdgcn.readlane.i32(i32, i32)
declare i32 @llvm.amdgcn.workitem.id.x()
declare i64 @llvm.amdgcn.update.dpp.i64(i64, i64, i32, i32, i32, i1)
declare i32 @llvm.amdgcn.ds.bpermute(i32, i32)
@h2.tile66 = internal addrspace(3) global [1024 x i32] undef, align 16
declare void @llvm.amdgcn.s.barrier()
