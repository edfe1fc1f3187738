; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -O2 < %s
; gcnfuzz-seed: 1
; kind: ordering
; fails: 18 19 20 21 22
; passes: 17
; known: corpus/regressions/no-wait-after-buffer-wbl2.ll
; upstream: https://github.com/llvm/llvm-project/pull/178316
; what: No s_waitcnt vmcnt(0) stands between buffer_wbl2 and the releasing global_store_dword.

define void @f0(ptr addrspace(1) %v6, i32 %v4) {
entry:
  store atomic i32 %v4, ptr addrspace(1) %v6 seq_cst, align 4
  ret void
}
