; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx700 -O2 < %s
; gcnfuzz-seed: 1
; kind: wrong-code
; fails: 21 22
; passes: 15 16 17 18 19 20
; what: On gfx7 and gfx8 the local aperture is loaded with s_load_dword from address 0xc4: the pointer to the implicit arguments is taken to be null.

define i8 @f5(ptr addrspace(3) %local0) {
entry:
  %v25 = addrspacecast ptr addrspace(3) %local0 to ptr
  %v27 = load i8, ptr %v25, align 1
  ret i8 %v27
}
