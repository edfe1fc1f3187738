; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O2 < %s
; gcnfuzz-seed: 10
; kind: wrong-code
; fails: 22
; passes: 15 16 17 18 19 20 21
; what: After the simulated trap of gfx11, the next block keeps its S_SUB_U64_PSEUDO. The listing has an empty line for it, and -filetype=obj aborts.

define amdgpu_kernel void @h2(ptr addrspace(1) %v67, i64 %v29, i64 %v28, i1 %v25) {
entry:
  br i1 %v25, label %fail24, label %pass24
fail24:
  call void @llvm.trap()
  unreachable
pass24:
  %v31 = sub i64 %v29, %v28
  store i64 %v31, ptr addrspace(1) %v67, align 8
  ret void
}

declare void @llvm.trap()
