; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx700 -O2 < %s
; kind: crash
; fails: 17 18 19 20 21 22
; passes:
; what: Rewriting a store with a divergent resource to its 64-bit addressing form ends in a segmentation fault.

define void @g0(ptr addrspace(8) %v20, <4 x i32> %v16) {
entry:
  call void @llvm.amdgcn.raw.ptr.buffer.store.v4i32(<4 x i32> %v16, ptr addrspace(8) %v20, i32 0, i32 0, i32 0)
  ret void
}

declare void @llvm.amdgcn.raw.ptr.buffer.store.v4i32(<4 x i32>, ptr addrspace(8), i32, i32, i32)
