; Only small integers add up without overflow, and only a large size lets the threads load any.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a < %s
; break value: v_mul_lo_u32 => v_mul_hi_u32
declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @k(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out, i32 %n) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %is.late = icmp ugt i32 %t, 130
  %is.inside = icmp slt i32 %t, %n
  %loads = and i1 %is.late, %is.inside
  br i1 %loads, label %work, label %exit
work:
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %x = load i32, ptr addrspace(1) %from
  %square = mul nsw i32 %x, %x
  br label %exit
exit:
  %r = phi i32 [ 0, %entry ], [ %square, %work ]
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %r, ptr addrspace(1) %to
  ret void
}
