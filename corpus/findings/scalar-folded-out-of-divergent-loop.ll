; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -O2 < %s
; kind: wrong-code
; fails: 18 19 20 21 22
; passes: 15 16 17
; upstream: https://github.com/llvm/llvm-project/pull/203256
; what: After the loop, v_sub_u32 reads the counter from its SGPR, so each lane gets the last trip of the wave and not its own.

define void @f3(ptr addrspace(1) %v62, <16 x i32> %n.2, <16 x i32> %v21, ptr addrspace(1) %v56, i32 %v22) {
entry:
  %v23 = and i32 %v22, 3
  br label %loop24
loop24:
  %trip24 = phi i32 [ 0, %entry ], [ %v54, %loop24 ]
  %carried24 = phi <16 x i32> [ %v21, %entry ], [ %v53, %loop24 ]
  %v49.2 = call i32 @llvm.usub.sat.i32(i32 2, i32 %trip24)
  %v53 = insertelement <16 x i32> <i32 -32768, i32 -32768, i32 poison, i32 -32768, i32 -32768, i32 -32768, i32 -32768, i32 -32768, i32 -32768, i32 -32768, i32 -32768, i32 -32768, i32 -32768, i32 -32768, i32 -32768, i32 -32768>, i32 %v49.2, i64 2
  %v54 = add i32 %trip24, 1
  %exitcond.not = icmp eq i32 %trip24, %v23
  br i1 %exitcond.not, label %exit24, label %loop24
exit24:
  %v33 = shufflevector <16 x i32> %n.2, <16 x i32> %carried24, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 30>
  store <16 x i32> %v33, ptr addrspace(1) %v62, align 16
  store i32 %v49.2, ptr addrspace(1) %v56, align 8
  ret void
}

declare i32 @llvm.usub.sat.i32(i32, i32)
