; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803 -O0 -global-isel < %s
; gcnfuzz-seed: 15
; kind: wrong-code
; fails: 15 16 17 18 19 20 21 22
; passes:
; what: The loop's value is reloaded and spilled again at the exit, ahead of the s_or that restores EXEC, so with no lanes on.

define void @f0(ptr addrspace(1) %v24, i1 %v21, <8 x i16> %v16, <8 x i16> %v7) {
entry:
  br label %loop11
loop11:
  %v17 = icmp ne <8 x i16> %v7, %v16
  %v18 = zext <8 x i1> %v17 to <8 x i16>
  br i1 %v21, label %exit11, label %loop11
exit11:
  store <8 x i16> %v18, ptr addrspace(1) %v24, align 16
  ret void
}
