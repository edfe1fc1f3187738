; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -O2 < %s
; gcnfuzz-seed: 3
; kind: abi
; fails: 21 22
; what: A DPP move is folded into v_movrels_b32, which then indexes from the move's source. The array is never made, and registers past the kernel's own are read.

define amdgpu_kernel void @g1(i32 %a0, i32 %a1, i32 %a2, i1 %v46, i32 %carried42, i1 %v28, i1 %v26, i32 %v1, ptr addrspace(1) %v48, i32 %v22) {
  %array11 = alloca [8 x i32], align 16, addrspace(5)
  br label %loop9
loop9:
  %v10 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %a1, i32 %a1, i32 275, i32 15, i32 15, i1 true)
  store i32 %v10, ptr addrspace(5) %array11, align 4
  %v13 = getelementptr [8 x i32], ptr addrspace(5) %array11, i32 0, i32 1
  store i32 47, ptr addrspace(5) %v13, align 4
  %v14 = getelementptr [8 x i32], ptr addrspace(5) %array11, i32 0, i32 2
  store i32 40, ptr addrspace(5) %v14, align 4
  %v15 = getelementptr [8 x i32], ptr addrspace(5) %array11, i32 0, i32 3
  store i32 1446788015, ptr addrspace(5) %v15, align 4
  %v16 = getelementptr [8 x i32], ptr addrspace(5) %array11, i32 0, i32 4
  store i32 -72, ptr addrspace(5) %v16, align 4
  %v17 = getelementptr [8 x i32], ptr addrspace(5) %array11, i32 0, i32 5
  store i32 4095, ptr addrspace(5) %v17, align 4
  %v18 = getelementptr [8 x i32], ptr addrspace(5) %array11, i32 0, i32 6
  store i32 -146664038, ptr addrspace(5) %v18, align 4
  %v19 = getelementptr [8 x i32], ptr addrspace(5) %array11, i32 0, i32 7
  store i32 53, ptr addrspace(5) %v19, align 4
  %v24 = getelementptr [8 x i32], ptr addrspace(5) %array11, i32 0, i32 %v22
  %v25 = load i32, ptr addrspace(5) %v24, align 4
  br i1 %v26, label %exit9, label %loop42
loop42:
  store i32 %v25, ptr addrspace(1) %v48, align 4
  br label %loop9
exit9:
  store i32 %v25, ptr addrspace(1) %v48, align 4
  ret void
}

declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32, i32, i32, i1)
