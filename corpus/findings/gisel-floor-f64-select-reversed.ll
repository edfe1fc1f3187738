; RUN: llc -mtriple=amdgcn-- -mcpu=gfx600 -O2 -global-isel < %s
; gcnfuzz-seed: 1
; kind: wrong-code
; fails: 18 19 20 21 22
; passes:
; what: v_cmp_o_f64 is used where unordered is meant, so every number has itself subtracted and floor gives 0.

define void @f0(double %v2, ptr addrspace(1) %v12) {
entry:
  %v3 = call double @llvm.floor.f64(double %v2)
  store double %v3, ptr addrspace(1) %v12, align 8
  ret void
}

declare double @llvm.floor.f64(double)
