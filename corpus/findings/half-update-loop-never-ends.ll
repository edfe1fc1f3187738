; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx700 -O2 < %s
; kind: wrong-code
; fails: 19 20 21 22
; passes:
; what: The old value goes through a float before it is compared with memory. A signalling NaN comes back quiet, so the exchange fails for ever.

define void @g4(ptr addrspace(1) %v6) {
entry:
  %v7 = atomicrmw fmin ptr addrspace(1) %v6, <2 x half> zeroinitializer syncscope("singlethread") acq_rel
  ret void
}
