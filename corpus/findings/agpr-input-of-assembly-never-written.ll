; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -O2 < %s
; gcnfuzz-seed: 10
; kind: wrong-code
; fails: 22
; passes: 19
; what: The copy into the AGPR that inline assembly takes as a tied input is lost, so a0 is stored as it came.

define void @f1(i64 %a0, ptr addrspace(1) %global3, ptr addrspace(1) %v24, i1 %v11, i1 %v0) {
entry:
  br i1 %v0, label %then1, label %join1
then1:
  %v2 = trunc i64 %a0 to i32
  br i1 %v11, label %then12, label %join12
then12:
  %v13 = trunc i64 %a0 to i32
  %v14 = call i32 asm "", "=a,0"(i32 %v13)
  store i32 %v14, ptr addrspace(1) %global3, align 4
  br label %join12
join12:
  store i32 %v2, ptr addrspace(1) %v24, align 4
  br label %join1
join1:
  ret void
}
