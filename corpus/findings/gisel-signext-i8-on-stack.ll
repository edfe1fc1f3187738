; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O2 -global-isel < %s
; gcnfuzz-seed: 14
; kind: wrong-code
; fails: 19 20 21 22
; passes: 15 16 17 18
; what: The signext i8 is read from the stack with scratch_load_u16 and used as if it were sign-extended to 32 bits.

define void @f2(i8 %a1, <16 x i8> %a2, <16 x i8> %a3, i8 signext %a8, ptr addrspace(1) %v53) {
entry:
  %v11 = call {i8, i1} @llvm.smul.with.overflow.i8(i8 %a1, i8 %a8)
  store { i8, i1 } %v11, ptr addrspace(1) %v53, align 1
  ret void
}

declare {i8, i1} @llvm.smul.with.overflow.i8(i8, i8)
