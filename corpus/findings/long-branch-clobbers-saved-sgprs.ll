; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx900 -O2 -amdgpu-s-branch-bits=5 < %s
; gcnfuzz-seed: 3
; kind: abi
; fails: 17 18 19 20 21 22
; passes: 15 16
; upstream: https://github.com/llvm/llvm-project/issues/224205
; what: The long branch computes its target with s_getpc_b64 s[4:5]. amdgpu_gfx has to preserve those, and nothing saves them.

define amdgpu_gfx void @f2(ptr %v6, i1 %v8) {
entry:
  br i1 %v8, label %join9, label %twin9.1
twin9.1:
  store <5 x i32> <i32 -1, i32 -1, i32 -1, i32 -1, i32 -1>, ptr %v6, align 2
  br label %join9
join9:
  ret void
}
