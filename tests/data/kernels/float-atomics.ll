; All threads add to one float, in an order that is open.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a < %s
; break value: v_mul_f32_e32 => v_add_f32_e32
declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @k(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %total) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr float, ptr addrspace(1) %in, i32 %t
  %v = load float, ptr addrspace(1) %from
  %square = fmul float %v, %v
  %old = atomicrmw fadd ptr addrspace(1) %total, float %square syncscope("agent") monotonic
  ret void
}
