; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx700 -O2 -global-isel < %s
; gcnfuzz-seed: 2
; kind: wrong-code
; fails: 15 16 17 18 19 20 21 22
; passes:
; what: The negation is folded into v_cvt_f16_i16, whose operand is an integer, and lands in the clamp bit.

define void @f1(float %a0, ptr addrspace(1) %v11) {
entry:
  %v0 = fneg float %a0
  %v1 = bitcast float %v0 to i32
  %v3 = uitofp i32 %v1 to float
  store float %v3, ptr addrspace(1) %v11, align 4
  ret void
}
