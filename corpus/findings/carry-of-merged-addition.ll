; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O2 < %s
; gcnfuzz-seed: 21
; kind: wrong-code
; fails: 22
; passes: 15 16 17 18 19 20 21
; upstream: https://github.com/llvm/llvm-project/pull/204362
; what: v_add_co_ci_u32 also adds the last partial product of the multiplication, so its carry is not that of the uadd.with.overflow.

define void @f1(i64 %a0, ptr addrspace(1) %v27, i64 %v0) {
entry:
  %v1 = mul i64 %v0, %a0
  %v9 = call {i64, i1} @llvm.uadd.with.overflow.i64(i64 %v1, i64 8)
  store { i64, i1 } %v9, ptr addrspace(1) %v27, align 1
  ret void
}

declare {i64, i1} @llvm.uadd.with.overflow.i64(i64, i64)
