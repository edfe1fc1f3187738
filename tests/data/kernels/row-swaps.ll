; Two registers trade rows.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 < %s
; break value: v_permlane16_swap => v_permlane32_swap
declare i32 @llvm.amdgcn.workitem.id.x()
declare { i32, i32 } @llvm.amdgcn.permlane16.swap(i32, i32, i1, i1)

define amdgpu_kernel void @k(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %t
  %x = load i32, ptr addrspace(1) %from
  %pair = call { i32, i32 } @llvm.amdgcn.permlane16.swap(i32 %x, i32 %t, i1 false, i1 false)
  %a = extractvalue { i32, i32 } %pair, 0
  %b = extractvalue { i32, i32 } %pair, 1
  %r = sub i32 %a, %b
  store i32 %r, ptr addrspace(1) %to
  ret void
}
