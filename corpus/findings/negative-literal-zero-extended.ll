; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O2 < %s
; kind: wrong-code
; fails: 22
; passes: 15 16 17 18 19 20 21
; what: A copy of -75 becomes s_mov_b64 with a 32-bit literal, which the hardware extends with zeros.

define amdgpu_kernel void @k(ptr addrspace(1) %out, <2 x i64> %high, i1 %taken, <2 x i64> %x) {
entry:
  %top = lshr <2 x i64> %x, <i64 53, i64 53>
  %zero = ashr <2 x i64> %top, <i64 56, i64 56>
  br i1 %taken, label %then, label %join
then:
  %low = call <2 x i64> @llvm.fshr.v2i64(<2 x i64> %high, <2 x i64> <i64 -75, i64 -75>, <2 x i64> %zero)
  br label %join
join:
  %r = phi <2 x i64> [ %low, %then ], [ zeroinitializer, %entry ]
  store <2 x i64> %r, ptr addrspace(1) %out, align 16
  ret void
}

declare <2 x i64> @llvm.fshr.v2i64(<2 x i64>, <2 x i64>, <2 x i64>)
