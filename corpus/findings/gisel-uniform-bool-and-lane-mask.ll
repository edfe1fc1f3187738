; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O2 -global-isel < %s
; gcnfuzz-seed: 10143163
; kind: wrong-code
; fails: 21 22
; passes: 18 19 20
; what: s_and_b32 joins a scalar boolean with the lane mask from v_cmp_ne_u32, so the result is 0 when lane 0 is off.

define void @f4(<2 x i16> inreg %a0, ptr addrspace(1) %v37, <2 x i16> %v0) {
entry:
  %v2 = icmp ne <2 x i16> %v0, %a0
  store <2 x i1> %v2, ptr addrspace(1) %v37, align 4
  ret void
}
