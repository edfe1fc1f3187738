; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -O2 < %s
; kind: wrong-code
; fails: 22
; upstream: https://github.com/llvm/llvm-project/pull/186671
; what: The float at 4 * (i + 1) is taken from the vector at 16 * i, as if both indices had one stride.

define void @h1(ptr addrspace(1) %global1, ptr addrspace(1) %v67, ptr addrspace(1) %v64, i32 %v4) {
entry:
  %v5 = mul i32 %v4, 4
  %v8 = add i32 %v5, 1
  %v9 = sext i32 %v8 to i64
  %v10 = getelementptr [4 x i8], ptr addrspace(1) %global1, i64 %v9
  %v11 = load float, ptr addrspace(1) %v10, align 4
  %v27 = mul i32 %v4, 4
  %v29 = sext i32 %v27 to i64
  %v30 = getelementptr [16 x i8], ptr addrspace(1) %global1, i64 %v29
  %v31 = load <4 x float>, ptr addrspace(1) %v30, align 16
  store float %v11, ptr addrspace(1) %v64, align 4
  store <4 x float> %v31, ptr addrspace(1) %v67, align 16
  ret void
}
