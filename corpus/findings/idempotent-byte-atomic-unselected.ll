; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -O2 < %s
; kind: fatal-error
; fails: 22
; passes: 19
; what: An atomic "or" of 0 becomes an addition, which for a byte is then not expanded and cannot be selected.

define void @h0(ptr addrspace(1) %v13) {
entry:
  %v14 = atomicrmw or ptr addrspace(1) %v13, i8 0 syncscope("agent-one-as") release, align 1
  ret void
}
