; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -O2 < %s
; gcnfuzz-seed: 8
; kind: wrong-code
; fails: 21 22
; passes: 17 18 19 20
; what: The signext i8 at byte 1 is taken out with s_sext_i32_i16 and then s_lshr_b32, where s_ashr_i32 is needed.

define amdgpu_kernel void @f5(i8 %a0, i8 inreg signext %a1, ptr addrspace(1) %v21) {
entry:
  %v12 = sext i8 %a1 to i32
  store i32 %v12, ptr addrspace(1) %v21, align 8
  ret void
}
