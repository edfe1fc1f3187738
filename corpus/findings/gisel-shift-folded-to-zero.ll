; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803 -O2 -global-isel < %s
; gcnfuzz-seed: 12
; kind: wrong-code
; fails: 22
; passes: 15 16 17 18 19 20 21
; what: The lshr by 48 is not emitted at all: flat_store_dwordx4 stores four zeros.

define i128 @f0(<2 x i64> %a0, ptr addrspace(1) %v20, <8 x i16> %v7) {
entry:
  %v3 = lshr <2 x i64> %a0, <i64 48, i64 48>
  %v8 = zext <8 x i16> %v7 to <8 x i32>
  %v17 = ashr <8 x i32> %v8, <i32 24, i32 24, i32 24, i32 24, i32 24, i32 24, i32 24, i32 24>
  %v19 = bitcast <8 x i32> %v17 to <2 x i128>
  store <2 x i64> %v3, ptr addrspace(1) %v20, align 4
  %v23 = extractelement <2 x i128> %v19, i32 1
  ret i128 %v23
}
