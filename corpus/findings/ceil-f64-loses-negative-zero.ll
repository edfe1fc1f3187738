; RUN: llc -mtriple=amdgcn-- -mcpu=gfx600 -O2 < %s
; gcnfuzz-seed: 1
; kind: wrong-code
; fails: 15 16 17 18 19 20 21 22
; passes:
; what: On gfx6 the result is a v_add_f64 of the truncated value and +0, which turns -0 into +0.

define void @f0(double %a4, ptr addrspace(1) %v8) {
entry:
  %v2 = call double @llvm.ceil.f64(double %a4)
  store double %v2, ptr addrspace(1) %v8, align 8
  ret void
}

declare double @llvm.ceil.f64(double)
