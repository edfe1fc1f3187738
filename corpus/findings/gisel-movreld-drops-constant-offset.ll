; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -O2 -global-isel < %s
; gcnfuzz-seed: 11
; kind: wrong-code
; fails: 21 22
; passes:
; what: The 3 that is added to the index of a 64-bit element reaches neither M0 nor the register that v_movreld names.

define void @f0(i32 inreg %a1, i64 %a2, ptr addrspace(1) %v25, <8 x i64> %v17) {
entry:
  %v19 = add i32 %a1, 3
  %v20 = insertelement <8 x i64> %v17, i64 %a2, i32 %v19
  store <8 x i64> %v20, ptr addrspace(1) %v25, align 32
  ret void
}
