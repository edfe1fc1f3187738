; The pointers and the size come in a struct, and only a large group has work to do.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 < %s
; break value: v_mul_f32_e32 => v_add_f32_e32
declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @k(ptr addrspace(4) byref({ ptr addrspace(1), i32, float }) align 8 %arguments) {
entry:
  %size.at = getelementptr i8, ptr addrspace(4) %arguments, i32 8
  %scale.at = getelementptr i8, ptr addrspace(4) %arguments, i32 12
  %data = load ptr addrspace(1), ptr addrspace(4) %arguments
  %size = load i32, ptr addrspace(4) %size.at
  %scale = load float, ptr addrspace(4) %scale.at
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %is.late = icmp ugt i32 %t, 200
  %is.inside = icmp ult i32 %t, %size
  %works = and i1 %is.late, %is.inside
  br i1 %works, label %work, label %exit
work:
  %at = getelementptr float, ptr addrspace(1) %data, i32 %t
  %v = load float, ptr addrspace(1) %at
  %r = fmul contract float %v, %scale
  store float %r, ptr addrspace(1) %at
  br label %exit
exit:
  ret void
}
