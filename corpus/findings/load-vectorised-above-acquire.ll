; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010 -O2 -global-isel < %s
; gcnfuzz-seed: 24
; kind: ordering
; fails: 15 16 17 18 19 20 21 22
; passes:
; upstream: https://github.com/llvm/llvm-project/pull/208631
; what: The load at offset 32 is joined with the one at offset 48, and so is issued before the acquire and its buffer_gl0_inv.

define void @f1(ptr addrspace(1) %global3, ptr addrspace(1) %v36, ptr addrspace(1) %v34) {
entry:
  %v8 = getelementptr i8, ptr addrspace(1) %global3, i32 48
  %v9 = load <2 x double>, ptr addrspace(1) %v8, align 16
  %v16 = load atomic i32, ptr addrspace(1) %global3 syncscope("agent") acquire, align 4
  %v25 = getelementptr i8, ptr addrspace(1) %global3, i32 32
  %v26 = load <2 x double>, ptr addrspace(1) %v25, align 16
  store <2 x double> %v9, ptr addrspace(1) %v34, align 16
  store <2 x double> %v26, ptr addrspace(1) %v36, align 16
  ret void
}
