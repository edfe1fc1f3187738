; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -O2 < %s
; gcnfuzz-seed: 13095559
; kind: fatal-error
; fails: 21 22
; what: The type legaliser cannot scalarise what the late preparation makes of a phi of <2 x i24>.

define amdgpu_kernel void @g2(<2 x i24> %a0, ptr addrspace(1) %v74, i32 %v39) {
entry:
  switch i32 %v39, label %join40 [ i32 4, label %case40.0 i32 1, label %case40.1 ]
case40.0:
  %v41 = add <2 x i24> %a0, <i24 -65536, i24 -65536>
  br label %join40
case40.1:
  %v42 = xor <2 x i24> %a0, <i24 -1024, i24 -1024>
  br label %join40
join40:
  %v43 = phi <2 x i24> [%a0, %entry], [%v41, %case40.0], [%v42, %case40.1]
  store <2 x i24> %v43, ptr addrspace(1) %v74, align 8
  ret void
}
