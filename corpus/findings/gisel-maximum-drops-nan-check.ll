; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -O2 -global-isel < %s
; gcnfuzz-seed: 13
; kind: wrong-code
; fails: 22
; passes:
; upstream: https://github.com/llvm/llvm-project/pull/190704
; what: maximum is emitted as a bare v_pk_max_f16, which ignores a NaN in its second operand.

define void @f4(<2 x half> %a2, ptr addrspace(1) %v40) {
entry:
  %v21 = call <2 x half> @llvm.maxnum.v2f16(<2 x half> %a2, <2 x half> <half 0xH3118, half 0xH7C00>)
  %v25 = call <2 x half> @llvm.maximum.v2f16(<2 x half> %v21, <2 x half> %a2)
  store <2 x half> %v25, ptr addrspace(1) %v40, align 4
  ret void
}

declare <2 x half> @llvm.maximum.v2f16(<2 x half>, <2 x half>)
declare <2 x half> @llvm.maxnum.v2f16(<2 x half>, <2 x half>)
