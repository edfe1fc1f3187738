; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx700 -O2 < %s
; gcnfuzz-seed: 17
; kind: wrong-code
; fails: 22
; passes: 15 16 17 18 19 20 21
; what: The tests for index 0 and index 1 become one s_bitcmp0_b32, and all four v_cndmask_b32 use its result.

define void @f0(<2 x i64> %a2, ptr addrspace(4) inreg %constant3, ptr addrspace(1) %v53, i64 %v31) {
entry:
  %v24 = load i64, ptr addrspace(4) %constant3, align 8
  %v36 = trunc i64 %v24 to i32
  %v37 = and i32 %v36, 1
  %v38 = insertelement <2 x i64> %a2, i64 %v31, i32 %v37
  store <2 x i64> %v38, ptr addrspace(1) %v53, align 16
  ret void
}
