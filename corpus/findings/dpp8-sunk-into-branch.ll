; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O2 < %s
; kind: wrong-code
; fails: 15 16 17 18 19 20 21 22
; upstream: https://github.com/llvm/llvm-project/pull/183334
; what: v_mov_b32 with dpp8 is sunk into one arm of a divergent branch, and there reads lanes that are off.

define void @f(ptr addrspace(1) %p, i1 %c, i32 %a) {
  %moved = call i32 @llvm.amdgcn.mov.dpp8.i32(i32 %a, i32 10777421)
  br i1 %c, label %then, label %join
then:
  store i32 %moved, ptr addrspace(1) %p, align 4
  br label %join
join:
  ret void
}

declare i32 @llvm.amdgcn.mov.dpp8.i32(i32, i32)
