; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010 -O2 < %s
; kind: hazard
; fails: 15 16 17 18 19 20 21 22
; what: s_and_saveexec_b32 overwrites EXEC right after a store that still has to read it. By Mesa's README-ISA.md (VMEMtoScalarWriteHazard) that needs a cure, which LLVM gives only where an operand names EXEC. The RDNA manual (4.5) knows of no hazard, so the severity is low.

define void @f(ptr addrspace(1) %p, i32 %x) {
entry:
  %is_zero = icmp eq i32 %x, 0
  store volatile i32 %x, ptr addrspace(3) null
  br i1 %is_zero, label %then, label %done
then:
  store i32 1, ptr addrspace(1) %p
  br label %done
done:
  ret void
}
