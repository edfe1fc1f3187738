; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O2 < %s
; kind: hazard
; fails: 17 18 19 20 21 22
; what: The callee returns right after v_log_f32, and the caller's next instruction reads the result. Mesa's README-ISA.md (VALUTransUseHazard) asks for a wait. LLVM looks for the pattern within one function only.

define i32 @callee() {
  %log = call float @llvm.amdgcn.log.f32(float 0.0)
  %bits = bitcast float %log to i32
  ret i32 %bits
}

define <2 x i64> @caller() {
  %bits = call i32 @callee()
  %pair = insertelement <2 x i32> <i32 0, i32 -32768>, i32 %bits, i32 0
  %wide = sext <2 x i32> %pair to <2 x i64>
  ret <2 x i64> %wide
}

declare float @llvm.amdgcn.log.f32(float)
