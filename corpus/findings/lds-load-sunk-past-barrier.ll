; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O2 < %s
; kind: ordering
; fails: 22
; upstream: https://github.com/llvm/llvm-project/issues/181708
; what: The load from LDS is used only after the inner loop, and sinks there, past a fence and a barrier. Another wave's next store can then come first.

@tile = internal addrspace(3) global [128 x i32] undef, align 16

declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.amdgcn.s.barrier()

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) "amdgpu-flat-work-group-size"="1,128" {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %partner = xor i32 %lane, 32
  %own = getelementptr i32, ptr addrspace(3) @tile, i32 %lane
  %other = getelementptr i32, ptr addrspace(3) @tile, i32 %partner
  %last = and i32 %n, 3
  br label %outer
outer:
  %round = phi i32 [ 0, %entry ], [ %next.round, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %more, %latch ]
  br label %inner
inner:
  %trip = phi i32 [ 0, %outer ], [ %next.trip, %inner ]
  store i32 %round, ptr addrspace(3) %own
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %seen = load i32, ptr addrspace(3) %other
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %next.trip = add i32 %trip, 1
  %is.last = icmp eq i32 %trip, %last
  br i1 %is.last, label %latch, label %inner
latch:
  %more = add i32 %sum, %seen
  %next.round = add i32 %round, 1
  %is.done = icmp eq i32 %round, 2
  br i1 %is.done, label %exit, label %outer
exit:
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %more, ptr addrspace(1) %to
  ret void
}
