; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O2 < %s
; gcnfuzz-seed: 10
; kind: wrong-code
; fails: 20 21 22
; passes: 19
; upstream: https://github.com/llvm/llvm-project/pull/218393
; what: An addition with a DPP operand is commuted to fold an SGPR into it, so the lanes of the other operand are shifted.

define amdgpu_kernel void @f1(i64 %a8, ptr addrspace(1) %v106, i64 %v31) {
  %v63 = call i64 @llvm.amdgcn.update.dpp.i64(i64 -1, i64 %v31, i32 278, i32 15, i32 12, i1 true)
  %v75 = call i64 @llvm.amdgcn.update.dpp.i64(i64 2147483647, i64 %a8, i32 281, i32 15, i32 15, i1 true)
  %v76 = add i64 %v63, %v75
  %v80 = and i64 %v76, 63
  %v81 = shl i64 %v76, %v80
  store i64 %v81, ptr addrspace(1) %v106, align 8
  ret void
}

declare i64 @llvm.amdgcn.update.dpp.i64(i64, i64, i32, i32, i32, i1)
