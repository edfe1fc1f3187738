; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -O2 < %s
; gcnfuzz-seed: 15806651
; kind: fatal-error
; fails: 21 22
; what: The type legaliser cannot promote the extension of a shuffled vector of i24.

define void @f1(ptr addrspace(1) %v90, ptr %v14) {
  %v15 = load <2 x i24>, ptr %v14, align 8
  %v20 = shufflevector <2 x i24> %v15, <2 x i24> %v15, <12 x i32> <i32 0, i32 1, i32 0, i32 1, i32 0, i32 1, i32 0, i32 1, i32 0, i32 1, i32 0, i32 1>
  %v21 = zext <12 x i24> %v20 to <12 x i32>
  store <12 x i32> %v21, ptr addrspace(1) %v90, align 4
  ret void
}
