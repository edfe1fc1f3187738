; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -O2 < %s
; Each lane counts its own byte in a shared table.
define amdgpu_kernel void @histogram(ptr addrspace(1) noalias %pixels, ptr addrspace(1) noalias %bins, i32 %shift) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %source = getelementptr inbounds i8, ptr addrspace(1) %pixels, i32 %lane
  %pixel = load i8, ptr addrspace(1) %source
  %wide = zext i8 %pixel to i32
  %amount = and i32 %shift, 7
  %index = lshr i32 %wide, %amount
  %bin = getelementptr inbounds i32, ptr addrspace(1) %bins, i32 %index
  %old = atomicrmw add ptr addrspace(1) %bin, i32 1 syncscope("agent") monotonic
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
