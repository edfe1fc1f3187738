; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx908 -O2 < %s
; gcnfuzz-seed: 10021617
; kind: abi
; fails: 22
; passes: 15 16 17 18 19 20 21
; what: v_mov_b32 v43 serves a copy into an AGPR. v43 is callee-saved, but the prologue saves only v40 to v42.

define void @f2(<16 x i32> %a5, <16 x i32> %a6, i1 %v60, ptr addrspace(1) %v58, ptr addrspace(1) %v23) {
entry:
  br label %loop4
loop4:
  %v24 = load <16 x i32>, ptr addrspace(1) %v23, align 64
  %v42 = extractelement <16 x i32> %v24, i32 14
  br label %loop44
loop44:
  %trip44 = phi i32 [0, %loop4], [1, %loop44]
  %carried44 = phi <16 x i32> [%a5, %loop4], [%v46, %loop44]
  %v46 = insertelement <16 x i32> <i32 63, i32 63, i32 63, i32 63, i32 63, i32 63, i32 63, i32 63, i32 63, i32 63, i32 63, i32 63, i32 63, i32 63, i32 63, i32 63>, i32 %trip44, i32 7
  %v48 = icmp uge i32 %trip44, %v42
  br i1 %v48, label %exit44, label %loop44
exit44:
  store <16 x i32> %carried44, ptr addrspace(1) %v58, align 32
  br i1 %v60, label %exit4, label %loop4
exit4:
  ret void
}
