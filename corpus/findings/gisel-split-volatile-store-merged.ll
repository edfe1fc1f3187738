; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -O2 -global-isel < %s
; gcnfuzz-seed: 2
; kind: ordering
; fails: 21 22
; what: A part of the volatile i48 store is merged with the same part of a plain store in the other arm, and loses its scope.

define i32 @h0(ptr addrspace(1) %global2, i48 %a3) {
  %v7 = icmp ugt i48 %a3, 65
  br i1 %v7, label %twin10.0, label %twin10.1
twin10.0:
  store i48 127, ptr addrspace(1) %global2, align 4
  br label %join10
twin10.1:
  store volatile i48 127, ptr addrspace(1) %global2, align 4
  br label %join10
join10:
  ret i32 0
}

define i32 @g2(ptr addrspace(1) %global2, i48 signext %a3) {
  %v9 = call i32 @h0(ptr addrspace(1) %global2, i48 %a3)
  ret i32 0
}

define void @g3(i48 %v49, ptr addrspace(1) %v48) {
  %v56 = call i32 @g2(ptr addrspace(1) %v48, i48 signext %v49)
  ret void
}
