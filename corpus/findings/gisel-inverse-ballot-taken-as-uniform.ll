; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1100 -O2 -global-isel < %s
; kind: wrong-code
; fails: 17 18 19 20 21 22
; passes:
; what: The branch differs by lane, but the phi after it is kept in an SGPR, so all lanes get the value of one arm.

define amdgpu_cs void @f(i32 inreg %mask, i32 inreg %a, ptr addrspace(1) %out) {
start:
  %is_set = call i1 @llvm.amdgcn.inverse.ballot.i32(i32 %mask)
  br i1 %is_set, label %flip, label %end
flip:
  %flipped = xor i32 %a, 85
  br label %end
end:
  %chosen = phi i32 [%a, %start], [%flipped, %flip]
  store i32 %chosen, ptr addrspace(1) %out
  ret void
}

declare i1 @llvm.amdgcn.inverse.ballot.i32(i32)
