; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2 < %s
; kind: wrong-code
; fails: 19 20 21 22
; passes: 15 16 17 18
; what: The object sets bit 11 of the kernel code properties, which AMDGPUUsage says is only set from code object version 5 on. The listing does not.

define void @again(i1 %goes) {
  br i1 %goes, label %call, label %end
call:
  call void @again(i1 false)
  br label %end
end:
  ret void
}

define amdgpu_kernel void @k(i1 %goes) {
  call void @again(i1 %goes)
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 400}
