; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2 < %s
; kind: wrong-code
; fails: 15 16 17 18 19 20 21 22
; passes:
; what: Without inbounds the byte offset wraps round to an element, but the promoted vector is indexed by the whole number.

define i32 @f(i32 %n) {
  %array = alloca [4 x i32], addrspace(5)
  store <4 x i32> <i32 5, i32 6, i32 7, i32 8>, ptr addrspace(5) %array
  %index = and i32 %n, -1073741821
  %place = getelementptr [4 x i32], ptr addrspace(5) %array, i32 0, i32 %index
  %element = load i32, ptr addrspace(5) %place
  ret i32 %element
}
