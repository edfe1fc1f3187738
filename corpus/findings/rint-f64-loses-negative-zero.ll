; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx600 -O2 < %s
; gcnfuzz-seed: 1
; kind: wrong-code
; fails: 15 16 17 18 19 20 21 22
; passes:
; what: On gfx6 two v_add_f64 add 2^52 and take it away again, and the sign of a zero is not put back.

define void @f0(double %a2, ptr addrspace(1) %v43) {
entry:
  %v13 = call double @llvm.rint.f64(double %a2)
  store double %v13, ptr addrspace(1) %v43, align 8
  ret void
}

declare double @llvm.rint.f64(double)
