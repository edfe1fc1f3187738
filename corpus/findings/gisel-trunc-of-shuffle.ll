; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2 -global-isel < %s
; gcnfuzz-seed: 17
; kind: abi
; fails: 21 22
; passes: 15 16 17 18 19 20
; what: The truncation of the widened shuffle writes only v0 and v1; the other four elements are never made.

define <6 x i32> @f0(<2 x i64> %v46, <2 x i64> %v45) {
entry:
  %v47 = xor <2 x i64> %v46, %v45
  %v52 = shufflevector <2 x i64> %v47, <2 x i64> %v47, <6 x i32> <i32 0, i32 1, i32 0, i32 1, i32 0, i32 1>
  %v53 = trunc <6 x i64> %v52 to <6 x i32>
  ret <6 x i32> %v53
}
