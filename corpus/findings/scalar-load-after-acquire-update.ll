; RUN: llc -mtriple=amdgcn-- -mcpu=gfx600 -O2 -global-isel < %s
; gcnfuzz-seed: 16
; kind: ordering
; fails: 18 19 20 21 22
; passes:
; known: corpus/regressions/scalar-load-after-acquire.ll
; upstream: https://github.com/llvm/llvm-project/pull/219991
; what: The load after the seq_cst update is an s_load_dwordx2, and buffer_wbinvl1 invalidates only the vector cache.

define amdgpu_kernel void @f4(i32 %a0, ptr addrspace(1) noalias %global1, ptr addrspace(1) %global2, ptr addrspace(1) %v6) {
entry:
  %v4 = atomicrmw uinc_wrap ptr addrspace(1) %global1, i32 %a0 syncscope("one-as") seq_cst
  %v5 = load i64, ptr addrspace(1) %global2, align 8
  store i64 %v5, ptr addrspace(1) %v6, align 8
  ret void
}
