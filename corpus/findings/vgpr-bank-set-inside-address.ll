; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -O2 < %s
; gcnfuzz-seed: 1
; kind: wrong-code
; fails: 22
; what: s_set_vgpr_msb is put between s_get_pc_i64 and the addition that follows it, whose offset assumes that nothing is. The call lands 4 bytes before its function.

define internal i32 @update1(i32 %lane, i32 %x) noinline {
entry:
  %p = getelementptr i32, ptr addrspace(3) @shared1, i32 %lane
  store i32 %x, ptr addrspace(3) %p
  ret i32 %lane
}

define internal i32 @update2(i32 %lane, i32 %x) noinline {
entry:
  %p = getelementptr i32, ptr addrspace(3) @shared2, i32 %lane
  store i32 %x, ptr addrspace(3) %p
  ret i32 %lane
}

define amdgpu_kernel void @h1(<2 x i16> %a0, ptr addrspace(1) %global1, i32 %a2, ptr addrspace(1) %global7, <2 x half> %v123, ptr addrspace(1) %v116, ptr addrspace(1) %v114, ptr addrspace(1) %v110, ptr addrspace(1) %v108, ptr addrspace(1) %v106, ptr addrspace(1) %v104, ptr addrspace(1) %v102, ptr addrspace(1) %v100, float %v98, ptr addrspace(3) %v95, i16 %v57, i32 %v54, ptr addrspace(3) %v39, ptr addrspace(1) %v24, ptr addrspace(1) %v22, ptr addrspace(1) %v20, ptr addrspace(1) %v16, ptr addrspace(1) %v14, ptr addrspace(1) %v12, ptr addrspace(1) %v10, i32 %v50, float %v28, <2 x i16> %v0) "amdgpu-flat-work-group-size"="1,256" {
entry:
  %v4 = call i32 @llvm.amdgcn.workitem.id.x()
  %v8 = getelementptr [2048 x i8], ptr addrspace(1) %global1, i32 %v4
  %v140 = getelementptr [2048 x i8], ptr addrspace(1) %global7, i32 %v4
  %v5 = getelementptr [4 x i8], ptr addrspace(3) @shared1, i32 %v4
  store <2 x i16> %a0, ptr addrspace(3) %v5, align 4
  %v9 = load <16 x i32>, ptr addrspace(1) %v8, align 64
  %v11 = load <16 x i32>, ptr addrspace(1) %v10, align 64
  %v13 = load <16 x i32>, ptr addrspace(1) %v12, align 64
  %v15 = load <16 x i32>, ptr addrspace(1) %v14, align 64
  %v17 = load <16 x i32>, ptr addrspace(1) %v16, align 64
  %v21 = load <16 x i32>, ptr addrspace(1) %v20, align 64
  %v23 = load <16 x i32>, ptr addrspace(1) %v22, align 64
  %v25 = load <16 x i32>, ptr addrspace(1) %v24, align 64
  %v26 = lshr <16 x i32> %v25, <i32 26, i32 26, i32 26, i32 26, i32 26, i32 26, i32 26, i32 26, i32 26, i32 26, i32 26, i32 26, i32 26, i32 26, i32 26, i32 26>
  %v30 = call float @llvm.ldexp.f32.i32(float %v28, i32 %a2)
  %v34 = bitcast float %v30 to i32
  %v35 = zext i32 %v34 to i64
  %v36 = bitcast i64 %v35 to double
  %v37 = fdiv double %v36, zeroinitializer
  fence syncscope("workgroup") release
  fence syncscope("workgroup") acquire
  fence syncscope("workgroup") release
  fence syncscope("workgroup") acquire
  %v43 = load i32, ptr addrspace(3) %v39, align 4
  %v52 = icmp ne i32 %v43, -484
  %v58 = zext i16 %v57 to i32
  %v59 = sitofp i32 %v58 to half
  %v96 = call i32 @update1(i32 %v4, i32 %v54)
  %v97 = load i32, ptr addrspace(3) %v95, align 4
  %v99 = lshr i32 %v97, 24
  %v101 = load <16 x i32>, ptr addrspace(1) %v100, align 64
  %v103 = load <16 x i32>, ptr addrspace(1) %v102, align 64
  %v105 = load <16 x i32>, ptr addrspace(1) %v104, align 64
  %v107 = load <16 x i32>, ptr addrspace(1) %v106, align 64
  %v109 = load <16 x i32>, ptr addrspace(1) %v108, align 64
  %v111 = load <16 x i32>, ptr addrspace(1) %v110, align 64
  %v113 = load <16 x i32>, ptr addrspace(1) %v8, align 64
  %v115 = load <16 x i32>, ptr addrspace(1) %v114, align 64
  %v117 = load <16 x i32>, ptr addrspace(1) %v116, align 64
  %v124 = call <2 x half> @llvm.sqrt.v2f16(<2 x half> %v123)
  %v132 = mul <16 x i32> <i32 -16, i32 -16, i32 -16, i32 -16, i32 -16, i32 -16, i32 -16, i32 -16, i32 -16, i32 -16, i32 -16, i32 -16, i32 -16, i32 -16, i32 -16, i32 -16>, %v113
  %v134 = getelementptr [4 x i8], ptr addrspace(3) @h1.tile133, i32 %v4
  store i32 -65536, ptr addrspace(3) %v134, align 4
  fence syncscope("workgroup") release
  fence syncscope("workgroup") acquire
  %v135 = atomicrmw xor ptr addrspace(3) @h1.tile133, i32 %a2 syncscope("workgroup") monotonic
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %v136 = load i32, ptr addrspace(3) %v134, align 4
  %v137 = getelementptr [4 x i8], ptr addrspace(3) @shared2, i32 %v4
  store i32 %v97, ptr addrspace(3) %v137, align 4
  %v138 = call i32 @update2(i32 %v4, i32 %v136)
  store <2 x i16> %v0, ptr addrspace(1) %v140, align 4
  %v143 = getelementptr i8, ptr addrspace(1) %v140, i32 16
  store <16 x i32> %v9, ptr addrspace(1) %v143, align 16
  %v144 = getelementptr i8, ptr addrspace(1) %v140, i32 80
  store <16 x i32> %v11, ptr addrspace(1) %v144, align 16
  %v145 = getelementptr i8, ptr addrspace(1) %v140, i32 144
  store <16 x i32> %v13, ptr addrspace(1) %v145, align 16
  %v146 = getelementptr i8, ptr addrspace(1) %v140, i32 208
  store <16 x i32> %v15, ptr addrspace(1) %v146, align 16
  %v147 = getelementptr i8, ptr addrspace(1) %v140, i32 272
  store <16 x i32> %v17, ptr addrspace(1) %v147, align 16
  %v148 = getelementptr i8, ptr addrspace(1) %v140, i32 336
  store <16 x i32> %v21, ptr addrspace(1) %v148, align 16
  %v149 = getelementptr i8, ptr addrspace(1) %v140, i32 400
  store <16 x i32> %v23, ptr addrspace(1) %v149, align 16
  store <16 x i32> %v26, ptr addrspace(1) %v140, align 16
  store double %v37, ptr addrspace(1) %v140, align 8
  store i32 %v50, ptr addrspace(1) %v140, align 4
  store i1 %v52, ptr addrspace(1) %v140, align 4
  %v155 = getelementptr i8, ptr addrspace(1) %v140, i32 548
  store <16 x i32> %v25, ptr addrspace(1) %v155, align 4
  %v156 = getelementptr i8, ptr addrspace(1) %v140, i32 552
  store half %v59, ptr addrspace(1) %v156, align 2
  %v175 = getelementptr i8, ptr addrspace(1) %v140, i32 824
  store i32 %v96, ptr addrspace(1) %v175, align 4
  %v176 = getelementptr i8, ptr addrspace(1) %v140, i32 828
  store float %v98, ptr addrspace(1) %v176, align 4
  %v177 = getelementptr i8, ptr addrspace(1) %v140, i32 832
  store i32 %v99, ptr addrspace(1) %v177, align 4
  store <16 x i32> %v101, ptr addrspace(1) %v140, align 16
  %v179 = getelementptr i8, ptr addrspace(1) %v140, i32 912
  store <16 x i32> %v103, ptr addrspace(1) %v179, align 16
  store <16 x i32> %v105, ptr addrspace(1) %v140, align 16
  %v181 = getelementptr i8, ptr addrspace(1) %v140, i32 1040
  store <16 x i32> %v107, ptr addrspace(1) %v181, align 16
  store <16 x i32> %v109, ptr addrspace(1) %v140, align 16
  %v183 = getelementptr i8, ptr addrspace(1) %v140, i32 1168
  store <16 x i32> %v111, ptr addrspace(1) %v183, align 16
  %v184 = getelementptr i8, ptr addrspace(1) %v140, i32 1232
  store <16 x i32> %v115, ptr addrspace(1) %v184, align 16
  store <16 x i32> %v117, ptr addrspace(1) %v140, align 16
  %v186 = getelementptr i8, ptr addrspace(1) %v140, i32 1360
  store <2 x half> %v124, ptr addrspace(1) %v186, align 4
  store <16 x i32> %v132, ptr addrspace(1) %v140, align 32
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.amdgcn.s.barrier()
@shared1 = internal addrspace(3) global [256 x i32] undef, align 16
declare float @llvm.ldexp.f32.i32(float, i32)
declare <2 x half> @llvm.sqrt.v2f16(<2 x half>)
@h1.tile133 = internal addrspace(3) global [256 x i32] undef, align 16
@shared2 = internal addrspace(3) global [256 x i32] undef, align 16
