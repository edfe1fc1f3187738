; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -O2 < %s
; gcnfuzz-seed: 6437718
; kind: fatal-error
; fails: 21 22
; upstream: https://github.com/llvm/llvm-project/pull/210232
; what: The amount of an i96 funnel shift is reduced by a remainder that needs a library call.

define i96 @h2(i96 %a3, i96 %v1) {
  %v13 = call i96 @llvm.fshr.i96(i96 %v1, i96 u0x8000000000000000000, i96 %a3)
  ret i96 %v13
}

declare i96 @llvm.fshr.i96(i96, i96, i96)
