; A sum that may be fused, and an approximate function of it.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a < %s
; break value: v_exp_f32 => v_log_f32
; break value: v_mul_f32_e32 => v_add_f32_e32
declare float @llvm.exp2.f32(float)
declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @k(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out, float %scale) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %t
  %v = load float, ptr addrspace(1) %from
  %product = fmul contract float %v, %scale
  %sum = fadd contract float %product, 1.5
  %power = call afn float @llvm.exp2.f32(float %sum)
  %r = fdiv afn float %power, %v
  store float %r, ptr addrspace(1) %to
  ret void
}
