; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx700 -O2 < %s
; kind: crash
; fails: 22
; passes:
; upstream: https://github.com/llvm/llvm-project/pull/208071
; what: The loop of a 64-bit wave reduction uses a comparison that gfx7 lacks, and branch relaxation dies on it.

define i1 @h4(i1 %v16, i1 %v15, i64 %v0) {
entry:
  %v5 = call i64 @llvm.amdgcn.wave.reduce.umin.i64(i64 %v0, i32 0)
  %v10 = icmp eq i64 %v5, 0
  br i1 %v10, label %twin14.0, label %twin14.1
twin14.0:
  ret i1 %v15
twin14.1:
  ret i1 %v16
}

declare i64 @llvm.amdgcn.wave.reduce.umin.i64(i64, i32)
