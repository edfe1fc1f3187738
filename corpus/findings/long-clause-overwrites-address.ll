; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -O0 < %s
; kind: hazard
; fails: 22
; upstream: https://github.com/llvm/llvm-project/pull/220806
; what: The seventh load of a clause overwrites the address of the first, which XNACK may replay. LLVM breaks such clauses, but looks back only five instructions.

define void @f2(ptr addrspace(1) %global0, ptr addrspace(1) inreg %global1, ptr addrspace(1) inreg %global2, ptr addrspace(1) %v23) {
entry:
  %v0 = call i32 @llvm.amdgcn.workitem.id.x()
  %v1 = getelementptr [2048 x i8], ptr addrspace(1) %global0, i32 %v0
  %v20 = getelementptr [2048 x i8], ptr addrspace(1) %global2, i32 %v0
  %v9 = load i32, ptr addrspace(1) %global1, align 4
  %v13 = getelementptr i8, ptr addrspace(1) %v1, i32 8
  %v14 = load <4 x i8>, ptr addrspace(1) %v13, align 4
  %v17 = load <4 x i8>, ptr addrspace(1) %v1, align 4
  %v19 = call i8 @llvm.vector.reduce.add.v4i8(<4 x i8> %v17)
  store i32 %v9, ptr addrspace(1) %v23, align 4
  store <4 x i8> %v14, ptr addrspace(1) %v20, align 4
  store i8 %v19, ptr addrspace(1) %v20, align 1
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i8 @llvm.vector.reduce.add.v4i8(<4 x i8>)
