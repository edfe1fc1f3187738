; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -O2 < %s
; kind: ordering
; fails: 22
; upstream: https://github.com/llvm/llvm-project/pull/220357
; what: The release fence at the loop's head has no s_waitcnt_vscnt for the store of the trip before.

define amdgpu_kernel void @h0(i32 %a0, ptr addrspace(1) %v38) {
entry:
  br label %loop24
loop24:
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  store i32 %a0, ptr addrspace(1) %v38, align 2
  br label %loop24
}

declare void @llvm.amdgcn.s.barrier()
