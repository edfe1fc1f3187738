; Only odd lanes run, and each reads its even neighbour, which set.inactive has filled.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a < %s
; break value: , 42 => , 43
declare i32 @llvm.amdgcn.set.inactive.i32(i32, i32)
declare i32 @llvm.amdgcn.strict.wwm.i32(i32)
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32, i32, i32, i1)
declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @k(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %t
  %x = load i32, ptr addrspace(1) %from
  %odd = trunc i32 %t to i1
  br i1 %odd, label %some, label %exit
some:
  %filled = call i32 @llvm.amdgcn.set.inactive.i32(i32 %x, i32 42)
  %left = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %filled, i32 273, i32 15, i32 15, i1 false)
  %sum = add i32 %filled, %left
  %r = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %sum)
  store i32 %r, ptr addrspace(1) %to
  br label %exit
exit:
  ret void
}
