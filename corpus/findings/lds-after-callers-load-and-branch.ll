; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010 -O2 < %s
; kind: hazard
; fails: 17 18 19 20 21 22
; what: A global load, a branch, a call, and then the callee's LDS store, with no s_waitcnt_vscnt between them. Mesa's README-ISA.md (LdsBranchVmemWARHazard) asks for one. LLVM looks for the pattern within one function only.

define internal void @callee(ptr addrspace(3) %q, i32 %x) noinline {
  store i32 %x, ptr addrspace(3) %q
  ret void
}

@slot = internal addrspace(3) global i32 undef

define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %x) {
entry:
  %old = load volatile i32, ptr addrspace(1) %p
  %is_zero = icmp eq i32 %old, 0
  br i1 %is_zero, label %then, label %done
then:
  call void @callee(ptr addrspace(3) @slot, i32 %x)
  br label %done
done:
  ret void
}
