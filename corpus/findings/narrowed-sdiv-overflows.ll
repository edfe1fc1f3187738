; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2 < %s
; gcnfuzz-seed: 16218769
; kind: wrong-code
; fails: 15 16 17 18 19 20 21 22
; passes:
; known: corpus/regressions/sdiv64-narrowed-overflow.ll
; upstream: https://github.com/llvm/llvm-project/pull/203436
; what: The division is narrowed to 8 bits, and v_bfe_i32 0, 8 turns the quotient 128 into -128.

define void @f1(ptr addrspace(1) %global0, ptr addrspace(1) %global1, i16 %a4, ptr addrspace(1) %v36, i16 %v1) {
entry:
  %v24 = ashr i16 %v1, 8
  %v25 = ashr i16 %a4, 8
  %v27 = sdiv i16 %v24, %v25
  store i16 %v27, ptr addrspace(1) %v36, align 2
  ret void
}
