; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -O2 < %s
; gcnfuzz-seed: 5
; kind: wrong-code
; fails: 21 22
; passes:
; upstream: https://github.com/llvm/llvm-project/pull/182162
; what: v_permlane16_var is sunk out of a divergent loop, and there reads lanes that had left the loop before.

define void @f0(ptr addrspace(1) %v44, i32 %v3, i32 %v0) {
entry:
  %v1 = and i32 %v0, 3
  br label %loop2
loop2:
  %trip2 = phi i32 [0, %entry], [%v42, %exit6]
  %v4 = call i32 @llvm.amdgcn.permlane16.var(i32 %v3, i32 %trip2, i32 -1048576, i1 false, i1 false)
  br label %loop6
loop6:
  br label %exit6
exit6:
  %v42 = add i32 %trip2, 1
  %v43 = icmp uge i32 %trip2, %v1
  br i1 %v43, label %exit2, label %loop2
exit2:
  store i32 %v4, ptr addrspace(1) %v44, align 4
  ret void
}

declare i32 @llvm.amdgcn.permlane16.var(i32, i32, i32, i1, i1)
