; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx908 -O2 < %s
; gcnfuzz-seed: 18
; kind: wrong-code
; fails: 15 16 17 18 19 20 21 22
; passes:
; what: The callee returns the byte from buffer_load_ubyte as if it were 0 or 1, but a caller stores the i1 with its upper bits unmasked.

define i32 @f3(<16 x i32> %a1, <13 x i32> %a2, {i32, i64, i1} %a3, i1 %v5) {
entry:
  %v9 = zext i1 %v5 to i32
  ret i32 %v9
}
