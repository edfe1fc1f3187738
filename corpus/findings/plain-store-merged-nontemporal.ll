; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -O1 -global-isel < %s
; gcnfuzz-seed: 1
; kind: ordering
; fails: 15 16 17 18 19 20 21 22
; passes:
; what: A plain and a nontemporal store are merged into one global_store_dwordx2 with glc slc.

define void @f1(i32 %v19, i32 %v18, ptr addrspace(1) %v14) {
entry:
  %v17 = getelementptr i8, ptr addrspace(1) %v14, i32 4
  store i32 %v18, ptr addrspace(1) %v17, align 4
  store i32 %v19, ptr addrspace(1) %v14, align 4, !nontemporal !0
  ret void
}

!0 = !{i32 1}
