; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200 -O2 -global-isel < %s
; gcnfuzz-seed: 5
; kind: wrong-code
; fails: 19 20 21 22
; passes:
; upstream: https://github.com/llvm/llvm-project/pull/112862
; what: The lanes leave the loop on different trips, but the value is read from s3 after the last has left.

define void @f0(ptr addrspace(1) %v26, i32 %v24, i32 %v12, i32 %v9) {
entry:
  %v14 = call i32 @llvm.amdgcn.readlane.i32(i32 %v12, i32 2)
  %v15 = and i32 %v9, 3
  br label %loop16
loop16:
  %trip16 = phi i32 [0, %entry], [%v24, %loop16]
  %carried16 = phi i32 [%v14, %entry], [%v17, %loop16]
  %v17 = ashr i32 %v14, 31
  %v25 = icmp uge i32 %trip16, %v15
  br i1 %v25, label %exit16, label %loop16
exit16:
  store i32 %carried16, ptr addrspace(1) %v26, align 4
  ret void
}

declare i32 @llvm.amdgcn.readlane.i32(i32, i32)
