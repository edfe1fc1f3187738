; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -O2 < %s
; kind: hazard
; fails: 22
; known: handled upstream after release 22
; upstream: https://github.com/llvm/llvm-project/pull/191264
; what: Both halves of a VOPD pair read one VGPR in the same place, so they run in turn, and the first overwrites a source of the second. See the RDNA 4 manual (7.8) and LLVM's pull requests 178772 and 191264.

define amdgpu_kernel void @h1(ptr addrspace(1) %v140, ptr addrspace(8) %v67) {
entry:
  %v9 = call i32 @llvm.amdgcn.workitem.id.x()
  %v54 = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %v55 = xor i32 %v54, 8
  %v68 = call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.add.i32(i32 %v55, ptr addrspace(8) %v67, i32 %v9, i32 0, i32 0)
  %v97 = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %v99 = shl i32 %v97, 2
  store i32 %v99, ptr addrspace(1) %v140, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.mbcnt.lo(i32, i32)
declare i32 @llvm.amdgcn.raw.ptr.buffer.atomic.add.i32(i32, ptr addrspace(8), i32, i32, i32)
