; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -O2 < %s
; gcnfuzz-seed: 13604940
; kind: fatal-error
; fails: 21 22
; what: A store of a vector that is truncated to <4 x i1> cannot be selected.

define void @f0(ptr addrspace(1) %v71, <4 x i32> %v45) {
  %v55 = trunc <4 x i32> %v45 to <4 x i1>
  store <4 x i1> %v55, ptr addrspace(1) %v71, align 1
  ret void
}
