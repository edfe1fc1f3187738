; Inline assembly with a tied operand, a scalar, a constant and a pair of registers.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a < %s
; break value: v_xor_b32_e32 => v_or_b32_e32
; break value: v_sub_u32 => v_add_u32
declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @k(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out, i32 %n) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %t
  %x = load i32, ptr addrspace(1) %from
  %y = xor i32 %x, %t
  %a = call i32 asm "v_sub_u32 $0, $2, $0\0A\09v_lshlrev_b32 $0, $3, $0", "=v,0,s,i"(i32 %y, i32 %n, i32 3)
  %wide = zext i32 %a to i64
  %b = call i64 asm "v_lshlrev_b64 $0, 9, $1", "=v,v"(i64 %wide)
  %high = lshr i64 %b, 16
  %r = trunc i64 %high to i32
  store i32 %r, ptr addrspace(1) %to
  ret void
}
