; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 -O2 < %s
; kind: abi
; fails: 15 16 17 18 19 20 21 22
; passes:
; what: The argument of a whole-wave call is put into v0 in all lanes, and the idle lanes of v0 are not saved.

define amdgpu_gfx i32 @twice(i32 %a) noinline {
  %sum = shl i32 %a, 1
  ret i32 %sum
}

define amdgpu_gfx void @f(ptr addrspace(1) inreg %out, i32 inreg %a) {
  %filled = call i32 @llvm.amdgcn.set.inactive.i32(i32 %a, i32 3)
  %doubled = call amdgpu_gfx i32 @twice(i32 %filled)
  %whole = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %doubled)
  store i32 %whole, ptr addrspace(1) %out
  ret void
}

declare i32 @llvm.amdgcn.set.inactive.i32(i32, i32)
declare i32 @llvm.amdgcn.strict.wwm.i32(i32)
