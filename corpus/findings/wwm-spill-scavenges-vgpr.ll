; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803 -O0 < %s
; gcnfuzz-seed: 7
; kind: abi
; fails: 18 19 20 21 22
; passes: 15 16 17
; what: A far whole-wave spill needs its offset in a VGPR. The v_mov_b32 v0 that puts it there runs with EXEC at -1, and overwrites the caller's inactive lanes.

define void @f1(i32 inreg %a2) {
entry:
  %v1 = alloca [1100 x i32], align 16, addrspace(5)
  %v3 = icmp sgt i32 %a2, 0
  br i1 %v3, label %twin5.0, label %twin5.1
twin5.0:
  br label %join5
twin5.1:
  store i32 %a2, ptr addrspace(5) %v1, align 4
  br label %join5
join5:
  ret void
}
