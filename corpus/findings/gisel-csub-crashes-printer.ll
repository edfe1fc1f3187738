; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -O2 -global-isel < %s
; kind: crash
; fails: 22
; passes: 15 16 17 18 19 20 21
; what: The assembly printer dies on an operand of the selected instruction.

define i32 @f(ptr addrspace(1) %p, i32 %a) {
  %old = call i32 @llvm.amdgcn.global.atomic.csub.p1(ptr addrspace(1) %p, i32 %a)
  ret i32 %old
}

declare i32 @llvm.amdgcn.global.atomic.csub.p1(ptr addrspace(1), i32)
