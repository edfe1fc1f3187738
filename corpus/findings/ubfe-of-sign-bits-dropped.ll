; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx908 -O2 < %s
; gcnfuzz-seed: 1
; kind: wrong-code
; fails: 15 16 17 18 19 20 21 22
; passes:
; upstream: https://github.com/llvm/llvm-project/pull/216310
; what: The ubfe of 28 bits is dropped because its operand has sign bits enough, so only v_ashrrev_i32 is left.

define void @f4(ptr addrspace(1) %v69, i32 %v38) {
entry:
  %v54 = ashr i32 %v38, 24
  %v55 = call i32 @llvm.amdgcn.ubfe.i32(i32 %v54, i32 0, i32 28)
  store i32 %v55, ptr addrspace(1) %v69, align 4
  ret void
}

declare i32 @llvm.amdgcn.ubfe.i32(i32, i32, i32)
