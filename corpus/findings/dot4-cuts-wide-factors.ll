; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 -O2 < %s
; gcnfuzz-seed: 9
; kind: wrong-code
; fails: 20 21 22
; passes:
; upstream: https://github.com/llvm/llvm-project/pull/220169
; what: Factors of 12 bits are taken for bytes, so v_dot4_u32_u8 multiplies only the low 8 bits of each.

define i32 @f1(i12 %v18, i12 %v16) {
entry:
  %v17 = zext i12 %v16 to i32
  %v19 = zext i12 %v18 to i32
  %v20 = mul i32 %v17, %v19
  %v21 = add i32 %v20, %v20
  %v22 = add i32 %v21, %v20
  ret i32 %v22
}
