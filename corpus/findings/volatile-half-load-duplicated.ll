; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O2 < %s
; gcnfuzz-seed: 3
; kind: ordering
; fails: 15 16 17 18 19 20 21 22
; what: The volatile i16 load is made twice: once into a half of a vector, and once for its other use.

define i16 @f3(<16 x half> %a4, ptr addrspace(1) %global7, ptr addrspace(1) %v55, i32 %v30, <16 x half> %v23, <16 x half> %v22) {
entry:
  %v24 = call <16 x half> @llvm.amdgcn.wmma.f16.16x16x16.f16.v16f16.v16f16(<16 x half> %v22, <16 x half> %a4, <16 x half> %v23, i1 true)
  br label %loop31
loop31:
  %trip31 = phi i32 [ 0, %entry ], [ %v51, %loop31 ]
  %carried31 = phi <16 x half> [ %v24, %entry ], [ %v50, %loop31 ]
  %v48 = load volatile i16, ptr addrspace(1) %global7, align 4
  %v49 = insertelement <16 x i16> <i16 589, i16 589, i16 589, i16 589, i16 589, i16 589, i16 589, i16 589, i16 589, i16 589, i16 589, i16 589, i16 589, i16 589, i16 poison, i16 589>, i16 %v48, i64 14
  %v50 = bitcast <16 x i16> %v49 to <16 x half>
  %v51 = add i32 %trip31, 1
  %v52 = icmp eq i32 %trip31, %v30
  br i1 %v52, label %exit31, label %loop31
exit31:
  store <16 x half> %carried31, ptr addrspace(1) %v55, align 4
  ret i16 %v48
}

declare <16 x half> @llvm.amdgcn.wmma.f16.16x16x16.f16.v16f16.v16f16(<16 x half>, <16 x half>, <16 x half>, i1 immarg)
