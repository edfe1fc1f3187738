; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010 -O2 < %s
; gcnfuzz-seed: 20
; kind: ordering
; fails: 21 22
; passes:
; what: The reduction expands to s_bcnt1_i32_b32, which overwrites the SCC that s_cbranch_scc0 then tests, so the wrong arm runs.

define amdgpu_kernel void @f2(i1 %a1, i32 %a2, ptr addrspace(1) %v21, ptr addrspace(1) %v16) {
entry:
  %v10 = call i32 @llvm.amdgcn.wave.reduce.add.i32(i32 %a2, i32 0)
  br i1 %a1, label %twin17.0, label %twin17.1
twin17.0:
  store <4 x i1> <i1 false, i1 false, i1 false, i1 false>, ptr addrspace(1) %v16, align 1
  br label %join17
twin17.1:
  store <4 x i1> <i1 false, i1 false, i1 false, i1 false>, ptr addrspace(1) %v16, align 1, !nontemporal !0
  br label %join17
join17:
  store i32 %v10, ptr addrspace(1) %v21, align 4
  ret void
}

declare i32 @llvm.amdgcn.wave.reduce.add.i32(i32, i32)
!0 = !{i32 1}
