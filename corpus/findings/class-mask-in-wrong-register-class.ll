; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -O1 -verify-machineinstrs < %s
; gcnfuzz-seed: 12608147
; kind: verifier
; fails: 21 22
; what: The lane mask of a hoisted class test reaches v_cndmask_b32 in a register class that includes EXEC.

define void @g5(ptr addrspace(1) %v74, ptr addrspace(1) %v67, <3 x float> %v34, ptr addrspace(5) %v25, i1 %v24, <3 x float> %v7) {
entry:
  br label %loop20
loop20:
  %carried20 = phi <3 x float> [%v7, %entry], [%v63, %join26]
  br i1 %v24, label %twin26.0, label %join26
twin26.0:
  store <3 x i1> zeroinitializer, ptr addrspace(5) %v25, align 1
  br label %join26
join26:
  %v61 = call <3 x i1> @llvm.is.fpclass.v3f32(<3 x float> %v34, i32 264)
  %v62 = zext <3 x i1> %v61 to <3 x i32>
  %v63 = bitcast <3 x i32> %v62 to <3 x float>
  %v65 = icmp uge i32 0, 0
  br i1 %v65, label %exit20, label %loop20
exit20:
  store <3 x float> %carried20, ptr addrspace(1) %v67, align 16
  store <3 x i1> %v61, ptr addrspace(1) %v74, align 1
  ret void
}

declare <3 x i1> @llvm.is.fpclass.v3f32(<3 x float>, i32)
