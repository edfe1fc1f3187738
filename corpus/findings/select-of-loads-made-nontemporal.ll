; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -O2 < %s
; gcnfuzz-seed: 1
; kind: ordering
; fails: 22
; what: A select between a plain and a nontemporal load becomes one nontemporal load.

define void @f0(ptr addrspace(1) %v93, i1 %v86, ptr addrspace(1) %v84, ptr addrspace(1) %v72) {
  %v73 = load <4 x i4>, ptr addrspace(1) %v72, align 2, !nontemporal !0
  %v85 = load <4 x i4>, ptr addrspace(1) %v84, align 2
  %v87 = select i1 %v86, <4 x i4> %v73, <4 x i4> %v85
  store <4 x i4> %v87, ptr addrspace(1) %v93, align 2
  ret void
}

!0 = !{i32 1}
