; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2 -global-isel < %s
; gcnfuzz-seed: 24
; kind: ordering
; fails: 21 22
; passes: 15 16 17 18 19 20
; known: corpus/regressions/volatile-rmw-becomes-load.ll
; upstream: https://github.com/llvm/llvm-project/pull/218377
; what: The volatile umin with -1 is emitted as a global_load_dwordx2, so its write never happens.

define void @f6(ptr addrspace(1) %v12) {
entry:
  %v13 = atomicrmw volatile umin ptr addrspace(1) %v12, i64 -1 syncscope("agent") monotonic
  ret void
}
