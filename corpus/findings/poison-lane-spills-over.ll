; RUN: llc -mtriple=amdgcn-- -mcpu=gfx600 -O2 < %s
; gcnfuzz-seed: 20
; kind: wrong-code
; fails: 18 19 20 21 22
; passes: 15 16 17
; what: v_ffbh_u32 gives -1 for the lane that is zero. That lane is poison, but v_or_b32 packs it unmasked over its neighbour.

define void @f3(<3 x i16> %a0, ptr addrspace(1) %global3) {
entry:
  %v2 = call <3 x i16> @llvm.ctlz.v3i16(<3 x i16> %a0, i1 true)
  store <3 x i16> %v2, ptr addrspace(1) %global3, align 8
  ret void
}

declare <3 x i16> @llvm.ctlz.v3i16(<3 x i16>, i1)
