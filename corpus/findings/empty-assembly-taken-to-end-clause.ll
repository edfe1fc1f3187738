; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -O2 < %s
; kind: hazard
; fails: 15 16 17 18 19 20 21 22
; passes:
; what: Empty inline assembly is taken to end a clause of loads, so a load overwrites the address that an XNACK replay of the one before would need.

define i32 @f(ptr addrspace(1) %p) {
  %a = load i32, ptr addrspace(1) %p
  call void asm sideeffect "", "~{memory}"()
  %q = getelementptr i32, ptr addrspace(1) %p, i32 64
  %b = load i32, ptr addrspace(1) %q
  %sum = add i32 %a, %b
  ret i32 %sum
}
