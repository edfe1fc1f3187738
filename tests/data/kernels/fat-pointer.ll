; The buffer ends after 40 elements: the loads beyond give zero, and the stores there are dropped.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -O2
; break value: , 0xa0 => , 0xa8
; break value: offen offset:4 => offen
define amdgpu_kernel void @k(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %buffer = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc.p7.p1(ptr addrspace(1) %in, i16 0, i64 160, i32 159744)
  %own = getelementptr inbounds {i32, i32}, ptr addrspace(7) %buffer, i32 %lane
  %second = getelementptr nuw i8, ptr addrspace(7) %own, i32 4
  %x = load i32, ptr addrspace(7) %second
  store i32 %lane, ptr addrspace(7) %own
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %x, ptr addrspace(1) %to
  ret void
}
