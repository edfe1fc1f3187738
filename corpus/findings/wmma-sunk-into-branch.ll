; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O2 < %s
; kind: wrong-code
; fails: 18 19 20 21 22
; passes:
; upstream: https://github.com/llvm/llvm-project/pull/178314
; what: The product is moved into the branch that stores it, where the lanes that hold part of its matrices are off.

define void @f(<16 x i16> %b, ptr addrspace(1) %out, i1 %skips) {
entry:
  %d = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.bf16.v8f32.v16i16(<16 x i16> zeroinitializer, <16 x i16> %b, <8 x float> splat (float 0xC1A0000000000000))
  br i1 %skips, label %end, label %keep
keep:
  store <8 x float> %d, ptr addrspace(1) %out, align 16
  br label %end
end:
  ret void
}
