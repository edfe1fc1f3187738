; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -O2 < %s
; gcnfuzz-seed: 1
; kind: wrong-code
; fails: 21 22
; passes:
; what: A constant splat of i24 is stored with four bytes for each element, in place of three.

define void @h0(ptr addrspace(1) %v116) {
entry:
  %v29 = call <8 x i32> @llvm.smax.v8i32(<8 x i32> zeroinitializer, <8 x i32> <i32 1073217536, i32 1073217536, i32 1073217536, i32 1073217536, i32 1073217536, i32 1073217536, i32 1073217536, i32 1073217536>)
  %v30 = trunc <8 x i32> %v29 to <8 x i24>
  store <8 x i24> %v30, ptr addrspace(1) %v116, align 32
  ret void
}

declare <8 x i32> @llvm.smax.v8i32(<8 x i32>, <8 x i32>)
