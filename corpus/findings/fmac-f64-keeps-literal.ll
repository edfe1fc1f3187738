; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -O2 -verify-machineinstrs < %s
; kind: verifier
; fails: 22
; passes: 19
; what: The peephole pass folds a literal into the VOP3 form of v_fmac_f64, which cannot hold one before gfx10.

define void @h0(ptr addrspace(1) %v134, <4 x double> %v21) {
entry:
  %v22 = call <4 x double> @llvm.fmuladd.v4f64(<4 x double> %v21, <4 x double> <double 0xC068B60000000000, double 2.000000e+00, double 0.000000e+00, double -1.000000e+00>, <4 x double> <double 0x4067F60000000000, double 0x37A16C262777579C, double 2.000000e+00, double -1.600000e+01>)
  store <4 x double> %v22, ptr addrspace(1) %v134, align 16
  ret void
}

declare <4 x double> @llvm.fmuladd.v4f64(<4 x double>, <4 x double>, <4 x double>)
