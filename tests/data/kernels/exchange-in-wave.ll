; Neighbours trade values through LDS, with only a barrier of the wave.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 < %s
; break value: v_xor_b32_e32 => v_or_b32_e32
declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.amdgcn.wave.barrier()

@tile = internal addrspace(3) global [256 x i32] poison

define amdgpu_kernel void @k(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out) "amdgpu-flat-work-group-size"="1,256" {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %t
  %x = load i32, ptr addrspace(1) %from
  %own = getelementptr i32, ptr addrspace(3) @tile, i32 %t
  store i32 %x, ptr addrspace(3) %own
  call void @llvm.amdgcn.wave.barrier()
  %partner = xor i32 %t, 1
  %other = getelementptr i32, ptr addrspace(3) @tile, i32 %partner
  %r = load i32, ptr addrspace(3) %other
  store i32 %r, ptr addrspace(1) %to
  ret void
}
