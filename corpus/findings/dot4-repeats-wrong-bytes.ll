; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O2 < %s
; gcnfuzz-seed: 1
; kind: wrong-code
; fails: 18 19 20 21 22
; passes: 15 16 17
; what: Four products of bytes 1 and 3 of one word become v_dot4_u32_u8 on the word as it stands, which multiplies bytes 0 to 3.

define void @h1(ptr addrspace(1) %v97, i32 %v7) {
  %v8 = lshr i32 %v7, 8
  %v9 = trunc i32 %v8 to i8
  %v10 = zext i8 %v9 to i32
  %v11 = lshr i32 %v7, 8
  %v12 = trunc i32 %v11 to i8
  %v13 = zext i8 %v12 to i32
  %v14 = mul i32 %v10, %v13
  %v16 = lshr i32 %v7, 24
  %v19 = lshr i32 %v7, 24
  %v22 = mul i32 %v16, %v19
  %v23 = add i32 %v22, %v14
  %v31 = add i32 %v22, %v23
  %v33 = add i32 %v22, %v31
  store i32 %v33, ptr addrspace(1) %v97, align 4
  ret void
}
