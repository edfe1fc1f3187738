; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 -O2 < %s
; kind: wrong-code
; fails: 22
; what: The conversion writes one byte of its destination, but the old value that the other three come from is not put there.

declare i32 @llvm.amdgcn.cvt.scalef32.sr.pk.fp4.f32(i32, <2 x float>, i32, float, i32)

define i32 @f(i32 %unused, <2 x float> %v, i32 %seed, i32 %old) {
  %r = call i32 @llvm.amdgcn.cvt.scalef32.sr.pk.fp4.f32(i32 %old, <2 x float> %v, i32 %seed, float 1.0, i32 0)
  ret i32 %r
}
