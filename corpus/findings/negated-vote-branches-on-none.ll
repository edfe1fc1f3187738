; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -O2 < %s
; kind: wrong-code
; fails: 22
; what: "Some lane's condition is false" becomes a branch on whether no lane's is true.

declare i32 @llvm.amdgcn.icmp.i32.i1(i1, i1, i32)

define i32 @f(i32 %a, i32 %b) convergent {
  %x = icmp ult i32 %a, 12
  %y = icmp ugt i32 %b, 34
  %both = and i1 %x, %y
  %failing = call i32 @llvm.amdgcn.icmp.i32.i1(i1 %both, i1 false, i32 32)
  %any = icmp ne i32 %failing, 0
  br i1 %any, label %some, label %none
some:
  call void asm sideeffect "s_nop 0", ""()
  ret i32 42
none:
  ret i32 33
}
