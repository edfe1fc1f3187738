; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -O2 < %s
; gcnfuzz-seed: 1
; kind: abi
; fails: 18 19 20 21 22
; passes: 15 16 17
; known: corpus/regressions/inreg-arg-caller-callee-mismatch.ll
; upstream: https://github.com/llvm/llvm-project/pull/182754
; what: The caller passes the inreg argument with s_mov_b32 s0, which is the first word of its own scratch resource.

define i32 @f4(i32 inreg %a0) {
entry:
  ret i32 0
}

define void @f6() {
entry:
  %v15 = call i32 @f4(i32 inreg 0)
  ret void
}
