; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O2 -global-isel < %s
; gcnfuzz-seed: 5
; kind: wrong-code
; fails: 21 22
; passes: 18 19 20
; what: The high element of the SGPR is never shifted down: s_mov_b32 s1, s0 copies the low one.

define void @f4(<2 x i16> inreg %a0, ptr addrspace(1) %v10) {
entry:
  %v6 = sext <2 x i16> %a0 to <2 x i32>
  store <2 x i32> %v6, ptr addrspace(1) %v10, align 8
  ret void
}
