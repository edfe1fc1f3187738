; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200 -O2 < %s
; gcnfuzz-seed: 2
; kind: wrong-code
; fails: 18 19 20 21 22
; upstream: https://github.com/llvm/llvm-project/pull/201186
; what: The quotient of 16777214 and 16777215 is rounded up to 1 in floating point and never corrected, so the remainder is 16777215.

define void @h0(ptr addrspace(1) %global8, i64 %v0) {
  %v1 = and i64 %v0, 16777215
  %v4 = urem i64 %v1, 16777215
  store i64 %v4, ptr addrspace(1) %global8, align 8
  ret void
}
