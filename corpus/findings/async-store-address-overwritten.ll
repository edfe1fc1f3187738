; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -O2 < %s
; kind: hazard
; fails: 22
; passes:
; what: The LDS address of an asynchronous store is overwritten with no s_wait_xcnt, which LLVM gives every other vector memory instruction that may be replayed.

define i64 @g0(ptr addrspace(3) %local2, ptr addrspace(1) %v1) {
entry:
  call void @llvm.amdgcn.global.store.async.from.lds.b32(ptr addrspace(1) %v1, ptr addrspace(3) %local2, i32 448, i32 1)
  ret i64 0
}

declare void @llvm.amdgcn.global.store.async.from.lds.b32(ptr addrspace(1), ptr addrspace(3), i32, i32)
