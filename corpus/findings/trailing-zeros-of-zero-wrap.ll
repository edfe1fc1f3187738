; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx600 -O2 < %s
; kind: wrong-code
; fails: 18 19 20 21 22
; passes: 15 16 17
; upstream: https://github.com/llvm/llvm-project/pull/216707
; what: v_ffbl_b32 gives -1 for a zero high word, and adding 32 without a clamp makes 31 of that, not 64.

define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  %a = load i64, ptr addrspace(1) %p, align 1
  %count = call i64 @llvm.cttz.i64(i64 %a, i1 true)
  %is_set = icmp ne i64 %a, 0
  %safe = select i1 %is_set, i64 %count, i64 64
  store i64 %safe, ptr addrspace(1) %p
  ret void
}

declare i64 @llvm.cttz.i64(i64, i1)
