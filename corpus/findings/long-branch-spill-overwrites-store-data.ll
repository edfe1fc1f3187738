; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx600 -O2 -amdgpu-s-branch-bits=5 -amdgpu-long-branch-factor=0 < %s
; gcnfuzz-seed: 1
; kind: ordering
; fails: 17 18 19 20 21 22
; passes:
; what: With no SGPR free for a long branch, branch relaxation saves a VGPR by buffer_store_dword and at once overwrites it by v_writelane_b32. It runs after the waits are inserted, so there is no s_waitcnt expcnt(0) between them, which gfx6 needs because a store reads its data late. The source is no manual: LLVM waits there for every other store, and Mesa does too (event_vmem_gpr_lock in its aco_insert_waitcnt.cpp).

define amdgpu_kernel void @f() "amdgpu-num-sgpr"="24" {
entry:
  %low = call <16 x i32> asm sideeffect "", "={s[0:15]}"()
  %high = call i64 asm sideeffect "", "={s[20:21]}"()
  %mask = call i64 asm sideeffect "", "={vcc}"()
  %first = extractelement <16 x i32> %low, i32 0
  %skips = icmp eq i32 %first, 0
  br i1 %skips, label %join, label %long
long:
  call void asm sideeffect "s_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0", ""()
  br label %join
join:
  call void asm sideeffect "", "{s[0:15]},{s[20:21]},{vcc}"(<16 x i32> %low, i64 %high, i64 %mask)
  ret void
}
