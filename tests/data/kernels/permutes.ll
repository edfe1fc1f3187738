; Each way of moving values between lanes feeds the next.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200 < %s
; break value: v_permlanex16_b32 => v_permlane16_b32
; break value: ds_permute_b32 => ds_bpermute_b32
; break value: swizzle(SWAP,2) => swizzle(SWAP,4)
declare i1 @llvm.amdgcn.inverse.ballot.i32(i32)
declare i32 @llvm.amdgcn.ds.permute(i32, i32)
declare i32 @llvm.amdgcn.ds.swizzle(i32, i32)
declare i32 @llvm.amdgcn.icmp.i32.i32(i32, i32, i32)
declare i32 @llvm.amdgcn.mov.dpp8.i32(i32, i32)
declare i32 @llvm.amdgcn.permlane16.var(i32, i32, i32, i1, i1)
declare i32 @llvm.amdgcn.permlanex16.i32(i32, i32, i32, i32, i1, i1)
declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.writelane.i32(i32, i32, i32)

define amdgpu_kernel void @k(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %t
  %x = load i32, ptr addrspace(1) %from
  %a = call i32 @llvm.amdgcn.permlanex16.i32(i32 0, i32 %x, i32 19088743, i32 -1985229329, i1 false, i1 false)
  %b = call i32 @llvm.amdgcn.ds.swizzle(i32 %a, i32 2079)
  %right = add i32 %t, 3
  %address = shl i32 %right, 2
  %c = call i32 @llvm.amdgcn.ds.permute(i32 %address, i32 %b)
  %d = call i32 @llvm.amdgcn.mov.dpp8.i32(i32 %c, i32 342391)
  %e = call i32 @llvm.amdgcn.permlane16.var(i32 0, i32 %d, i32 %x, i1 false, i1 true)
  %f = call i32 @llvm.amdgcn.writelane.i32(i32 99, i32 5, i32 %e)
  %less = call i32 @llvm.amdgcn.icmp.i32.i32(i32 %x, i32 %t, i32 40)
  %own = call i1 @llvm.amdgcn.inverse.ballot.i32(i32 %less)
  %r = select i1 %own, i32 %f, i32 %c
  store i32 %r, ptr addrspace(1) %to
  ret void
}
