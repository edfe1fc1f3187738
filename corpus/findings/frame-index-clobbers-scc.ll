; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -O2 < %s
; gcnfuzz-seed: 13
; kind: wrong-code
; fails: 20 21 22
; passes: 15 16 17 18 19
; upstream: https://github.com/llvm/llvm-project/pull/223789
; what: The frame address is rebuilt with s_lshr_b32 and s_add_i32 between s_cmp_eq_u32 and the s_cselect_b32 that reads its SCC.

define void @f5(i32 inreg %a1, ptr addrspace(1) %global2, <8 x i32> %v1) {
entry:
  %v0 = alloca [1100 x i32], align 16, addrspace(5)
  store <8 x i32> %v1, ptr addrspace(5) %v0, align 16
  %v3 = getelementptr [4 x i8], ptr addrspace(5) %v0, i32 1
  %v5 = icmp eq i32 %a1, 0
  %v6 = select i1 %v5, ptr addrspace(5) %v0, ptr addrspace(5) %v3
  %v7 = load i32, ptr addrspace(5) %v6, align 4
  store i32 %v7, ptr addrspace(1) %global2, align 4
  ret void
}
