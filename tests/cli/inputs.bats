#!/usr/bin/env bats
# check on what people have in hand: sources, Triton's cache, and machine code with or without its IR.
load helpers

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  bin=$(llvm_prefix)/bin
  cat >scale.hip <<'END'
#ifndef FACTOR
#define FACTOR 3
#endif
__attribute__((device, noinline)) static int scaled(int x) { return x * FACTOR; }
extern "C" __attribute__((global)) void scale(int *p, int n) {
  for (int i = __builtin_amdgcn_workitem_id_x(); i < n && i < 4096; i += 1024) p[i] = scaled(p[i]) + n;
}
END
}

hip() { "$bin/clang" -x hip -nogpulib -nogpuinc -fuse-cuid=none -O3 "$@"; }

# usage: device_code GPU, which writes scale.ll and scale.s
device_code() {
  hip --cuda-device-only --offload-arch="$1" -S -emit-llvm scale.hip -o scale.ll
  "$bin/llc" -mcpu="$1" -O3 scale.ll -o scale.s
}

# usage: assemble GPU NAME, which makes NAME.o, NAME.hsaco and NAME.txt of NAME.s
assemble() {
  "$bin/llvm-mc" -triple=amdgcn-amd-amdhsa -mcpu="$1" -filetype=obj "$2.s" -o "$2.o"
  "$bin/ld.lld" -shared "$2.o" -o "$2.hsaco"
  "$bin/llvm-objdump" -D -r "$2.o" >"$2.txt"
}

fields() { jq -r "$1" <<<"$output" | xargs; }

@test "a source is compiled for each GPU and level, with the flags after --" {
  printf '%s\n' '#if !defined(__gfx1100__) && !defined(__gfx942__) || FACTOR != 5' '#error not as asked' '#endif' >>scale.hip
  run -0 --separate-stderr gcnfuzz check --json scale.hip --cpu gfx1100,gfx942:xnack+ -- -DFACTOR=5
  [[ $(fields .command) == *"-mcpu=gfx1100 -O3 "*"-mcpu=gfx942 -mattr=+xnack -O3" ]]
  run -0 --separate-stderr gcnfuzz check --json scale.hip -- -DFACTOR=5 --offload-arch=gfx942 -Os -c -o scale.o \
    -ffp-contract=fast -mllvm -amdgpu-sdwa-peephole=0
  [[ $(fields .command) == *"-mcpu=gfx942 -O2 -amdgpu-sdwa-peephole=0 -fp-contract=fast" && ! -e scale.o ]]
  refuses "error: not as asked" check scale.hip
  sound_case >case.ll
  refuses "is for clang" check case.ll -- -DFACTOR=5
  run -0 gcnfuzz check case.ll -- case.ll
}

@test "sources as people have them" {
  mkdir "my kernels"
  { printf '\xef\xbb\xbf' && sed 's/$/\r/' scale.hip; } >"my kernels/from windows.HIP"
  echo 'kernel void k(global int *p) { p[__builtin_amdgcn_workitem_id_x()] *= 7; }' >"my kernels/k.cl"
  run -0 --separate-stderr gcnfuzz check --json "my kernels"
  [[ $(fields .verdict) == "clean clean" && $(fields .command) == *gfx90a*gfx90a* ]]
  mv scale.hip scale.cpp
  run -0 gcnfuzz check scale.cpp -- -x hip
  run -0 --separate-stderr gcnfuzz check --json --cpu fiji "my kernels/k.cl"
  [[ $(fields .command) == *gfx803* ]]
}

# A folder as Triton leaves it, for a kernel whose product and sum are fused only by Triton's option.
triton_folder() {
  mkdir -p cache/KEY && cd cache/KEY || return
  cat >axpy.llir <<'END'
target triple = "amdgcn-amd-amdhsa"
@global_smem = external addrspace(3) global [0 x i8], align 16
declare i32 @llvm.amdgcn.workitem.id.x()
define amdgpu_kernel void @axpy(ptr addrspace(1) inreg %p, float inreg %a) "amdgpu-flat-work-group-size"="1,128" {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr float, ptr addrspace(1) %p, i32 %i
  %x = load float, ptr addrspace(1) %at
  %product = fmul float %x, %a
  %sum = fadd float %product, %x
  %slot = getelementptr float, ptr addrspace(3) @global_smem, i32 %i
  store volatile float %sum, ptr addrspace(3) %slot
  %kept = load volatile float, ptr addrspace(3) %slot
  store float %kept, ptr addrspace(1) %at
  ret void
}
END
  echo '{"target": {"backend": "hip", "arch": "gfx942", "warp_size": 64}, "num_warps": 2, "shared": 512, "enable_fp_fusion": true}' >axpy.json
  "$bin/llc" -mcpu=gfx942 -O3 -fp-contract=fast axpy.llir -o axpy.amdgcn
  "$bin/llvm-mc" -triple=amdgcn-amd-amdhsa -mcpu=gfx942 -filetype=obj axpy.amdgcn -o axpy.hsaco
  cd ../..
}

@test "Triton's cache is judged as it stands, with the settings of its .json" {
  triton_folder
  run -0 gcnfuzz check --json cache
  [[ $(fields '.case, .verdict, .command') == "cache/KEY/axpy.llir clean "*"-mcpu=gfx942 -O3 -fp-contract=fast" ]]
  run -0 gcnfuzz check --json --cpu gfx90a cache
  [[ $(fields .command) == *gfx90a* ]]
  sed -i 's/true/false/' cache/KEY/axpy.json
  run -1 gcnfuzz check cache
  [[ $output == *wrong-code*expected*actual* ]]
  sed -i 's/512/"much"/' cache/KEY/axpy.json
  refuses 'axpy.json: "shared" is not a whole number' check cache
  echo '{"arch": ' >cache/KEY/axpy.json
  refuses "axpy.json: line 2" check cache
}

@test "--asm takes a code object, linked or not, and llvm-objdump's output" {
  for gpu in gfx803 gfx942 gfx1100; do
    device_code $gpu
    sed -E 's/v_(lshl_add|mul_lo)_u32 (v[0-9]+), (v[0-9]+).*/v_mov_b32 \2, \3/' scale.s >wrong.s
    assemble $gpu scale && assemble $gpu wrong
    for form in o hsaco txt; do
      run -0 gcnfuzz check --asm scale.$form scale.ll
      run -1 gcnfuzz check --asm wrong.$form scale.ll
      [[ $output == *v_mov_b32* && ($form == txt || $output == *" ; at 0x"*) ]]
    done
  done
}

# A host library with one bundle for gfx90a and gfx1100. Further arguments go to clang.
library() {
  hip --offload-arch=gfx90a --offload-arch=gfx1100 --cuda-device-only -c scale.hip -o scale.hipfb "$@"
  printf '%s\n' '.section .hip_fatbin, "a"' '.incbin "scale.hipfb"' '.section .note.GNU-stack' |
    "$bin/clang" -shared -x assembler - -o libscale.so
}

@test "--asm picks the code of the program's GPU from a library" {
  library
  run -0 gcnfuzz check --asm libscale.so --cpu gfx1100 scale.hip
  run -1 gcnfuzz check --asm libscale.so --cpu gfx1100 scale.hip -- -DFACTOR=5
  refuses "no code for gfx942, but for gfx1100, gfx90a" check --asm libscale.so --cpu gfx942 scale.hip
}

@test "a library's code objects are judged without IR, and the output says what was not checked" {
  for flag in -O3 --offload-compress; do
    library $flag
    run -0 gcnfuzz check --json libscale.so
    [[ $(fields '.case, .verdict') == "libscale.so(gfx1100) clean libscale.so(gfx90a) clean" ]]
    [[ $(fields 'any(.skipped[]; .rule == "value"), any(.skipped[]; .rule == "hazard")') == "true false true false" ]]
  done
  run -0 gcnfuzz check --cpu gfx90a --function scale libscale.so
  [[ $output == *"not checked: "*wrong-code*"no IR"*"1 of 1 functions clean; gfx90a"* && $output != *gfx1100* ]]
  hip --offload-arch=gfx90a --offload-arch=gfx1100 --cuda-device-only --gpu-bundle-output -S scale.hip -o both.s
  run -0 gcnfuzz check --json both.s
  [[ $(fields .case) == "both.s(gfx1100) both.s(gfx90a)" ]]
}

@test "a folder's listings count unless their IR is beside them, or they are for another machine" {
  device_code gfx90a
  mkdir code && cp scale.s code/alone.s && cp scale.s scale.ll scale.hip code
  echo 'movl %eax, %ebx' >code/host.s
  run -0 gcnfuzz check --json code
  [[ $(fields .case) == "code/alone.s code/scale.ll" ]]
}

@test "machine code that cannot be judged gets status 2 and its cause" {
  device_code gfx90a && assemble gfx90a scale && library
  head -c 2000 scale.hsaco >short.hsaco
  head -c 300 scale.hipfb >short.hipfb
  echo 's_endpgm' >bare.s
  "$bin/llvm-objdump" -d "$BUILD/gcnfuzz-worker" >host.txt
  refuses "damaged or cut short" check short.hsaco
  refuses "damaged or cut short" check short.hipfb
  refuses "holds no code object for an AMD GPU" check "$BUILD/gcnfuzz-worker"
  refuses "another machine" check host.txt
  refuses "give one with --cpu" check bare.s
  refuses "code for gfx90a, not for gfx942" check --cpu gfx942 scale.hsaco
  refuses "no code for gfx942, but for gfx1100, gfx90a" check --cpu gfx942 libscale.so
  refuses "no function @other" check --function other libscale.so
  refuses "--grid needs the IR" check --grid 2 scale.s
  refuses "only \`gcnfuzz check\` takes" reduce scale.hsaco
}

@test "hand-written assembly with macros is judged, and a finding has the lines of the source" {
  cat >sum.s <<'END'
/* Adds two words. */
.set data, 4
.macro fetch to, place
  global_load_dword v[\to], v[0:1], off offset:4*\place
.endm
sum:
  fetch data, 0
  fetch data+1, 1
  s_waitcnt vmcnt(0)
  v_add_u32 v0, v[data], v[data+1]
  s_setpc_b64 s[30:31]
END
  run -0 gcnfuzz check --cpu gfx90a sum.s
  sed -i 's/vmcnt(0)/vmcnt(1)/; s/$/\r/' sum.s
  run -1 gcnfuzz check --cpu gfx90a sum.s
  [[ $output == *missing-wait*"line 8: global_load_dword v5"*"line 10: v_add_u32"* ]]
}

@test "a finding in a code object has its address" {
  device_code gfx90a
  sed -i '/s_waitcnt/d' scale.s && assemble gfx90a scale
  run -1 gcnfuzz check --json --dump out scale.hsaco
  [[ $(fields '.findings[0] | .rule, .at_fault[0].text') == missing-wait*" ; at 0x"* ]]
  [[ $(sed -n "$(fields '.findings[0].at_fault[0].line')p" out/*.s | xargs) == "$(fields '.findings[0].at_fault[0].text')" ]]
  sed 's/$/ /' scale.txt | tr '\n' '\r' >SAVED.TXT
  run -1 gcnfuzz check --cpu gfx90a SAVED.TXT
}
