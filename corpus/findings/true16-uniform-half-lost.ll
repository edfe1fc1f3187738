; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O2 < %s
; gcnfuzz-seed: 12262282
; kind: wrong-code
; fails: 21 22
; passes: 15 16 17 18 19 20
; what: A 32-bit register is put into the low half of a REG_SEQUENCE, and the uniform load that it holds is then dropped.

define amdgpu_kernel void @h2(ptr addrspace(1) %global1, i32 %trip34, ptr addrspace(1) %v23, ptr addrspace(1) %v105, i1 %v104) {
entry:
  %v3 = call i32 @llvm.amdgcn.workitem.id.x()
  %v24 = load i16, ptr addrspace(1) %v23, align 2
  %v28 = zext i32 %v3 to i64
  %v29 = getelementptr [2 x i8], ptr addrspace(1) %global1, i64 %v28
  %v30 = load i16, ptr addrspace(1) %v29, align 2
  br label %loop34
loop34:
  br i1 %v104, label %exit34, label %loop34
exit34:
  %v111 = getelementptr i8, ptr addrspace(1) %v105, i32 16
  store i16 %v24, ptr addrspace(1) %v111, align 2
  %v112 = getelementptr i8, ptr addrspace(1) %v105, i32 18
  store i16 %v30, ptr addrspace(1) %v112, align 2
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
