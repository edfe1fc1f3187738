; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -O2 < %s
; A polynomial whose degree differs from lane to lane.
define float @horner(ptr addrspace(4) %coefficients, float %x, i32 %degree) {
entry:
  %last = and i32 %degree, 3
  br label %term
term:
  %i = phi i32 [ 0, %entry ], [ %next, %term ]
  %total = phi float [ 0.0, %entry ], [ %sum, %term ]
  %at = getelementptr inbounds float, ptr addrspace(4) %coefficients, i32 %i
  %coefficient = load float, ptr addrspace(4) %at
  %scaled = fmul float %total, %x
  %sum = fadd float %scaled, %coefficient
  %next = add i32 %i, 1
  %more = icmp ult i32 %i, %last
  br i1 %more, label %term, label %done
done:
  ret float %sum
}
