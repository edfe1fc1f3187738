; RUN: llc -mtriple=amdgcn-- -mcpu=gfx600 -O2 -global-isel < %s
; gcnfuzz-seed: 23
; kind: wrong-code
; fails: 16 17 18 19 20 21 22
; passes:
; what: Each i24 is made of one i16 and a zero byte (v_mov_b32 v1, 0), instead of 24 consecutive bits.

define void @f3(ptr addrspace(1) %v36, <3 x i16> %v12) {
entry:
  %v20 = bitcast <3 x i16> %v12 to <2 x i24>
  store <2 x i24> %v20, ptr addrspace(1) %v36, align 8
  ret void
}
