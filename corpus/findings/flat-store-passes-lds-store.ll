; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200 -O2 < %s
; gcnfuzz-seed: 24
; kind: wrong-code
; fails: 21 22
; passes: 18 19 20
; what: A flat pointer that is cast from a kernel's LDS argument is taken not to alias LDS, so its store is moved above an earlier one.

define amdgpu_kernel void @f2(ptr addrspace(3) %local2, ptr addrspace(1) %global3, i32 %a5, ptr addrspace(1) %v105, i32 %v97, ptr addrspace(3) %v48, i8 %v49) {
  %v73 = addrspacecast ptr addrspace(3) %local2 to ptr
  call void @llvm.memset.p3.i32(ptr addrspace(3) align 2 %v48, i8 %v49, i32 22, i1 false)
  store i32 %a5, ptr %v73, align 4
  store i32 %v97, ptr addrspace(1) %v105, align 1
  ret void
}

declare void @llvm.memset.p3.i32(ptr addrspace(3), i8, i32, i1)
