; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -O2 < %s
; kind: wrong-code
; fails: 19 20 21 22
; passes: 17 18
; upstream: https://github.com/llvm/llvm-project/pull/198412
; what: The or of a product with 1 becomes the addend of v_dot4_u32_u8, although the product may be odd.

define i8 @f(i8 %a, ptr addrspace(1) %p) {
  %bytes = load <3 x i8>, ptr addrspace(1) %p, align 1
  %b = extractelement <3 x i8> %bytes, i32 0
  %first = mul i8 %b, %a
  %odd = or i8 %first, 1
  %second = mul i8 %a, %a
  %sum = add i8 %second, %odd
  ret i8 %sum
}
