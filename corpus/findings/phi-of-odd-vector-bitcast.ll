; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2 < %s
; kind: fatal-error
; fails: 19 20 21 22
; passes: 15 16 17 18
; upstream: https://github.com/llvm/llvm-project/pull/201520
; what: A phi of 48 bits is rewritten as one of two dwords, by a bitcast between types of different sizes.

define void @g4({i64, <2 x i24>} %a5, ptr addrspace(1) %v13, <2 x i64> %v10, i1 %v3) {
entry:
  br i1 %v3, label %then4, label %else4
then4:
  %v6 = extractvalue {i64, <2 x i24>} %a5, 1
  br label %join4
else4:
  %v11 = trunc <2 x i64> %v10 to <2 x i24>
  br label %join4
join4:
  %v12 = phi <2 x i24> [%v6, %then4], [%v11, %else4]
  store <2 x i24> %v12, ptr addrspace(1) %v13, align 8
  ret void
}
