; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -O2 < %s
; gcnfuzz-seed: 17
; kind: ordering
; fails: 17 18 19 20 21 22
; what: The volatile stores of a stack argument to an alloca are taken for its copy and dropped, and the second volatile load goes with them.

define i32 @h2(i32 %a0, ptr addrspace(1) %global1, <16 x i32> %a4, <11 x i32> %a5, i32 %a6, i32 %a7, i32 returned %a12, ptr addrspace(1) %v15) {
  %object301.sroa.0 = alloca i32, align 8, addrspace(5)
  %v16 = load volatile i32, ptr addrspace(1) %v15, align 4
  store volatile i32 %a7, ptr addrspace(5) %object301.sroa.0, align 8
  %v16.1 = load volatile i32, ptr addrspace(1) %v15, align 4
  store volatile i32 %a7, ptr addrspace(5) %object301.sroa.0, align 8
  ret i32 %a12
}
