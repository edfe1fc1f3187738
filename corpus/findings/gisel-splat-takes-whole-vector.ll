; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2 -global-isel < %s
; gcnfuzz-seed: 5
; kind: wrong-code
; fails: 20 21 22
; passes: 15 16 17 18 19
; what: Both halves should come from v4, but v_mov_b32_sdwa takes the second from v5, the other element of the merged load.

define void @f0(ptr addrspace(1) %v39, ptr addrspace(1) %v36, ptr addrspace(1) %v1) {
entry:
  %v2 = load i32, ptr addrspace(1) %v1, align 4
  %v3 = trunc i32 %v2 to i16
  %v4 = trunc i32 %v2 to i16
  %v7 = getelementptr i8, ptr addrspace(1) %v1, i32 4
  %v8 = load i32, ptr addrspace(1) %v7, align 4
  store i16 %v3, ptr addrspace(1) %v36, align 2
  %v37 = getelementptr i8, ptr addrspace(1) %v36, i32 2
  store i16 %v4, ptr addrspace(1) %v37, align 2
  store i32 %v8, ptr addrspace(1) %v39, align 4
  ret void
}
