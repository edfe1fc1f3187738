; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -mattr=+wavefrontsize64 -O2 < %s
; kind: hazard
; fails: 20 21 22
; what: A wave64 v_cmp writes its mask over the SGPR that it compares with. The RDNA 3 manual (7.2.3.2) forbids that, since the second half of the wave reads the SGPR after the first has written it. Mesa keeps to the rule; LLVM never has, so the severity is low.

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %x) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %is_below = icmp ult i32 %lane, %x
  %mask = call i64 @llvm.amdgcn.ballot.i64(i1 %is_below)
  store i64 %mask, ptr addrspace(1) %out
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i64 @llvm.amdgcn.ballot.i64(i1)
