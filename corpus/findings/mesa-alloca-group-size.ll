; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx908 -O2 -global-isel < %s
; gcnfuzz-seed: 7
; kind: wrong-code
; fails: 15 16 17 18 19 20 21 22
; passes:
; what: The alloca is moved to LDS, and the work-group size is loaded from kernarg offsets 0x1c and 0x20. Under Mesa those hold explicit arguments.

define amdgpu_kernel void @f1(ptr addrspace(1) %global1, <8 x i32> %v3) {
entry:
  %v0 = alloca [8 x i32], align 16, addrspace(5)
  store <8 x i32> %v3, ptr addrspace(5) %v0, align 16
  %v9 = icmp eq ptr addrspace(5) %v0, %v0
  store i1 %v9, ptr addrspace(1) %global1, align 1
  ret void
}
