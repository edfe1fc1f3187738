; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803 -O2 < %s
; gcnfuzz-seed: 1
; kind: wrong-code
; fails: 17 18 19 20 21 22
; passes: 15 16
; known: corpus/regressions/sdwa-ashr16-sign-leak.ll
; upstream: https://github.com/llvm/llvm-project/pull/198491
; what: A 16-bit arithmetic shift becomes a sext(BYTE_1) operand of a 32-bit instruction, so the sign also fills bits 16 to 31.

define void @f3(i16 %a0, ptr addrspace(1) %global4) {
entry:
  %v1 = ashr i16 %a0, 8
  store i16 %v1, ptr addrspace(1) %global4, align 2
  %v10 = getelementptr i8, ptr addrspace(1) %global4, i32 2
  store i16 %a0, ptr addrspace(1) %v10, align 2
  ret void
}
