; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx700 -O2 < %s
; kind: wrong-code
; fails: 15 16 17 18 19 20 21 22
; passes:
; upstream: https://github.com/llvm/llvm-project/pull/177419
; what: A half that is only chosen and stored goes through a float, which quiets a signalling NaN.

define void @f(ptr addrspace(1) %p, i1 %keeps) {
  %old = load half, ptr addrspace(1) %p
  %new = select i1 %keeps, half %old, half 1.0
  store half %new, ptr addrspace(1) %p
  ret void
}
