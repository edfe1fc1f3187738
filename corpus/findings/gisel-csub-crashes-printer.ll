; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -O2 -global-isel < %s
; kind: crash
; fails: 22
; passes: 15 16 17 18 19 20 21
; what: LLVM 22 no longer has this intrinsic and does not upgrade it, so it is compiled as a call. GlobalISel takes the pointer argument for the callee, and the assembly printer dies on that.

define i32 @f(ptr addrspace(1) %p, i32 %a) {
  %old = call i32 @llvm.amdgcn.global.atomic.csub.p1(ptr addrspace(1) %p, i32 %a)
  ret i32 %old
}

declare i32 @llvm.amdgcn.global.atomic.csub.p1(ptr addrspace(1), i32)
