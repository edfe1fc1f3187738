; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -O2 < %s
; kind: ordering
; fails: 22
; upstream: https://github.com/llvm/llvm-project/pull/179305
; what: The wait for ds_read_b32 is lgkmcnt(1), as if the global_load_lds after it counted there. It counts on vmcnt only.

define void @h1(ptr addrspace(1) %v103, ptr addrspace(3) %v80, ptr addrspace(1) %v79, ptr addrspace(3) %v39) {
entry:
  %v41 = load i32, ptr addrspace(3) %v39, align 4
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %v79, ptr addrspace(3) %v80, i32 4, i32 0, i32 0)
  store i32 %v41, ptr addrspace(1) %v103, align 4
  ret void
}

declare void @llvm.amdgcn.global.load.lds(ptr addrspace(1), ptr addrspace(3), i32, i32, i32)
