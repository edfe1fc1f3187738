; Rows and banks that are masked off, and sources beyond the row.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a < %s
; break value: row_shr:1 => row_shl:1
; break value: row_mask:0xa => row_mask:0xf
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32, i32, i32, i1)
declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @k(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %t
  %x = load i32, ptr addrspace(1) %from
  %a = call i32 @llvm.amdgcn.update.dpp.i32(i32 7, i32 %x, i32 273, i32 15, i32 14, i1 false)
  %b = call i32 @llvm.amdgcn.update.dpp.i32(i32 %t, i32 %a, i32 322, i32 10, i32 15, i1 true)
  %r = xor i32 %a, %b
  store i32 %r, ptr addrspace(1) %to
  ret void
}
