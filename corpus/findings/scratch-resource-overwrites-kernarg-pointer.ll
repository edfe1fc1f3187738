; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803 -O2 -enable-misched=0 < %s
; kind: wrong-code
; fails: 21 22
; passes: 15 16 17 18 19 20
; what: With so few SGPRs, the scratch resource is moved to s[8:11] while s[8:9] still holds the pointer to the arguments.

define amdgpu_kernel void @k(ptr addrspace(1) %p0, <2 x i32> %a0, [16 x i32] %gap0, ptr addrspace(1) %p1, <2 x i32> %a1, [16 x i32] %gap1, ptr addrspace(1) %p2, <2 x i32> %a2, [16 x i32] %gap2, ptr addrspace(1) %p3, <2 x i32> %a3, [16 x i32] %gap3, ptr addrspace(1) %p4, <2 x i32> %a4, [16 x i32] %gap4, ptr addrspace(1) %p5, <2 x i32> %a5, [16 x i32] %gap5) "amdgpu-num-sgpr"="20" {
  store volatile <2 x i32> %a5, ptr addrspace(1) %p0
  store volatile <2 x i32> %a4, ptr addrspace(1) %p1
  store volatile <2 x i32> %a3, ptr addrspace(1) %p2
  store volatile <2 x i32> %a2, ptr addrspace(1) %p3
  store volatile <2 x i32> %a1, ptr addrspace(1) %p4
  store volatile <2 x i32> %a0, ptr addrspace(1) %p5
  ret void
}
