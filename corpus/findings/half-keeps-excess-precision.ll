; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx600 -O2 < %s
; gcnfuzz-seed: 12
; kind: wrong-code
; fails: 15 16 17 18 19 20 21 22
; passes:
; known: no match in corpus/regressions
; what: On gfx6 and gfx7 the half result stays in a float, and no v_cvt_f16_f32 rounds it before it is extended.

define void @f3(ptr addrspace(1) %v16, half %v4) {
entry:
  %v5 = fsub half %v4, 0xH5447
  %v10 = fpext half %v5 to float
  store float %v10, ptr addrspace(1) %v16, align 4
  ret void
}
