; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O2 -global-isel < %s
; kind: ordering
; fails: 15 16 17 18 19 20 21 22
; passes:
; what: The store is dropped because its value is poison, although it is volatile. SelectionDAG keeps it.

define void @f(ptr addrspace(1) %p) {
  store volatile i32 poison, ptr addrspace(1) %p
  ret void
}
