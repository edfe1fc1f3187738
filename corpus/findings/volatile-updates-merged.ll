; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -O2 < %s
; kind: ordering
; fails: 17 18 19 20 21 22
; passes: 15 16
; upstream: https://github.com/llvm/llvm-project/pull/223927
; what: The atomic optimiser replaces all lanes' volatile updates by one that is not volatile.

define amdgpu_kernel void @k(ptr addrspace(1) %counter) {
  %old = atomicrmw volatile add ptr addrspace(1) %counter, i32 3 monotonic
  ret void
}
