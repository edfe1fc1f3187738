; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -O2 < %s
; gcnfuzz-seed: 1
; kind: hazard
; fails: 22
; upstream: https://github.com/llvm/llvm-project/issues/204488
; what: Only tensor_load_to_lds stands between v_rcp_iflag_f32 and the VALU that reads its result. The CDNA 5 manual (5.7.2) asks for a VALU instruction there.

define void @h0(i32 %a0, ptr addrspace(1) %global3, i32 %v22, i32 %v20, i32 %v2) {
  %v3 = sdiv i32 %a0, %v2
  %v6 = insertelement <4 x i32> <i32 310, i32 -108, i32 17, i32 32>, i32 %v3, i32 0
  %v7 = add <4 x i32> %v6, <i32 16, i32 16, i32 16, i32 16>
  %v8 = insertelement <8 x i32> <i32 310, i32 -108, i32 17, i32 32, i32 310, i32 -108, i32 17, i32 32>, i32 %a0, i32 0
  %v9 = insertelement <4 x i32> <i32 310, i32 -108, i32 17, i32 32>, i32 %a0, i32 0
  %v10 = insertelement <4 x i32> <i32 310, i32 -108, i32 17, i32 32>, i32 %v3, i32 0
  call void @llvm.amdgcn.tensor.load.to.lds(<4 x i32> %v7, <8 x i32> %v8, <4 x i32> %v9, <4 x i32> %v10, i32 3)
  %v23 = or i32 %v22, 1
  %v24 = udiv i32 %v20, %v23
  store i32 %v24, ptr addrspace(1) %global3, align 4
  ret void
}

declare void @llvm.amdgcn.tensor.load.to.lds(<4 x i32>, <8 x i32>, <4 x i32>, <4 x i32>, i32)
