; A loop whose trips an argument counts.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 < %s
; break control: s_add_i32 s => s_sub_i32 s
declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @k(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out, i32 %n) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %t
  %x = load i32, ptr addrspace(1) %from
  %trips = and i32 %n, 15
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = phi i32 [ %x, %entry ], [ %r, %loop ]
  %square = mul i32 %v, %v
  %r = xor i32 %square, %i
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %trips
  br i1 %again, label %loop, label %exit
exit:
  store i32 %r, ptr addrspace(1) %to
  ret void
}
