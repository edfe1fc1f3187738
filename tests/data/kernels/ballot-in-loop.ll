; Lanes leave a loop at different trips, vote in each, and meet again after it.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a < %s
; break value: v_add_u32_e32 => v_sub_u32_e32
declare i32 @llvm.amdgcn.readfirstlane.i32(i32)
declare i32 @llvm.amdgcn.workitem.id.x()
declare i64 @llvm.amdgcn.ballot.i64(i1)

define amdgpu_kernel void @k(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %t
  %x = load i32, ptr addrspace(1) %from
  %trips = and i32 %x, 3
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i64 [ 0, %entry ], [ %more, %latch ]
  %bit = lshr i32 %t, %i
  %odd = trunc i32 %bit to i1
  br i1 %odd, label %vote, label %latch
vote:
  %mask = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  br label %latch
latch:
  %seen = phi i64 [ %mask, %vote ], [ 1, %loop ]
  %more = xor i64 %sum, %seen
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, %trips
  br i1 %again, label %loop, label %exit
exit:
  %low = trunc i64 %more to i32
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %low)
  %r = add i32 %low, %first
  store i32 %r, ptr addrspace(1) %to
  ret void
}
