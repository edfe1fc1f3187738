; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2 < %s
; gcnfuzz-seed: 1
; kind: wrong-code
; fails: 15 16 17 18 19 20 21 22
; passes:
; what: The two constants are merged into one global_store_dwordx3 with the second at bit 32, where it belongs at bit 48.

define void @f0(ptr addrspace(1) %v40) {
entry:
  %v5 = insertelement <2 x i48> <i48 -391, i48 -17>, i48 0, i32 0
  store <2 x i48> %v5, ptr addrspace(1) %v40, align 16
  ret void
}
