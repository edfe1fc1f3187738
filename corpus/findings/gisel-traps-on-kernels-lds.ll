; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -O2 -global-isel < %s
; kind: wrong-code
; fails: 17 18 19 20 21 22
; passes:
; what: The variable has its address in the only kernel that reaches it, but the function is compiled to s_trap.

@slot = internal addrspace(3) global i32 undef

define internal i32 @get() noinline {
  %value = load i32, ptr addrspace(3) @slot
  ret i32 %value
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) "amdgpu-flat-work-group-size"="1,1" {
  store i32 7, ptr addrspace(3) @slot
  %value = call i32 @get()
  store i32 %value, ptr addrspace(1) %out
  ret void
}
