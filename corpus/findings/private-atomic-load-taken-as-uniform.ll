; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200 -O2 < %s
; kind: wrong-code
; fails: 21 22
; passes: 18 19 20
; what: An atomic load of each lane's own stack, through a flat pointer, goes through v_readfirstlane_b32.

define i64 @f(i64 %factor, <8 x i32> %values) {
  %slot = alloca [32 x i8], align 16, addrspace(5)
  store <8 x i32> %values, ptr addrspace(5) %slot, align 16
  %flat = addrspacecast ptr addrspace(5) %slot to ptr
  %own = load atomic i64, ptr %flat syncscope("agent-one-as") seq_cst, align 8
  %high = lshr i64 %own, 33
  %scaled = mul i64 %high, 2147483647
  %a = and i64 %own, 8589934591
  %b = and i64 %scaled, 8589934591
  %product = mul i64 %a, %b
  %r = mul i64 %product, %factor
  ret i64 %r
}
