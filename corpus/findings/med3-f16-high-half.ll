; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2 < %s
; gcnfuzz-seed: 14
; kind: wrong-code
; fails: 15 16 17 18 19 20 21 22
; passes:
; what: The zext is dropped, but v_med3_f16 keeps the high half of its destination.

define void @f4(half %a2, ptr addrspace(1) %v18) {
entry:
  %v5 = call half @llvm.amdgcn.fmed3.f16(half %a2, half 0xH3C00, half %a2)
  %v8 = bitcast half %v5 to i16
  %v9 = zext i16 %v8 to i32
  store i32 %v9, ptr addrspace(1) %v18, align 2
  ret void
}

declare half @llvm.amdgcn.fmed3.f16(half, half, half)
