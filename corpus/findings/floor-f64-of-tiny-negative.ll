; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx600 -O2 < %s
; gcnfuzz-seed: 1
; kind: wrong-code
; fails: 15 16 17 18 19 20 21 22
; passes:
; what: On gfx6 the result is x minus v_fract_f64, which is kept below 1, so a tiny negative number gives just over -1.

define double @f2(double %a1) {
entry:
  %v1 = call double @llvm.floor.f64(double %a1)
  ret double %v1
}

declare double @llvm.floor.f64(double)
