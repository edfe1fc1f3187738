; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1250 -O0 < %s
; gcnfuzz-seed: 1
; kind: abi
; fails: 22
; passes:
; what: The caller keeps its stack pointer in s34 across a call, but an amdgpu_gfx callee need not preserve s34.

define amdgpu_gfx <2 x i1> @h2(<2 x i1> %a0, ptr addrspace(1) %global2) {
entry:
  %v0 = zext <2 x i1> %a0 to <2 x i16>
  %v1 = call <2 x i16> @llvm.bswap.v2i16(<2 x i16> %v0)
  %v7 = call <2 x i16> @llvm.ctlz.v2i16(<2 x i16> %v1, i1 true)
  store <2 x i16> %v7, ptr addrspace(1) %global2, align 4
  ret <2 x i1> zeroinitializer
}

define amdgpu_gfx void @h5(<2 x i1> %a1, ptr addrspace(1) %v16) {
entry:
  %object18 = alloca i32, i32 256, align 256, addrspace(5)
  %v17 = call amdgpu_gfx <2 x i1> @h2(<2 x i1> %a1, ptr addrspace(1) %v16)
  %v20 = load volatile i32, ptr addrspace(5) %object18, align 4
  ret void
}

declare <2 x i16> @llvm.bswap.v2i16(<2 x i16>)
declare <2 x i16> @llvm.ctlz.v2i16(<2 x i16>, i1)
