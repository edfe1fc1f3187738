; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2 < %s
; kind: wrong-code
; fails: 20 21 22
; passes:
; what: The object's address is the stack pointer, which counts a whole wave's bytes. It is used as such in a scalar offset, and as one lane's in a vector offset.

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n, i32 %m) {
  %some = and i32 %n, 7
  %count = add i32 %some, 2
  %array = alloca i32, i32 %count, addrspace(5)
  store i32 1, ptr addrspace(5) %array
  %index = and i32 %m, 1
  %place = getelementptr i32, ptr addrspace(5) %array, i32 %index
  store i32 9, ptr addrspace(5) %place
  %first = load i32, ptr addrspace(5) %array
  store i32 %first, ptr addrspace(1) %out
  ret void
}
