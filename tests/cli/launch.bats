#!/usr/bin/env bats
# The user's own launch: its flags, its buffers afterwards, and its place in a case file.
load helpers

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  cat >scale.ll <<'END'
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a < %s
declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workgroup.id.x()
define amdgpu_kernel void @scale(ptr addrspace(1) %from, ptr addrspace(1) %to, i32 %factor) "amdgpu-flat-work-group-size"="1,256" {
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = shl i32 %group, 1
  %i = add i32 %first, %thread
  %source = getelementptr i32, ptr addrspace(1) %from, i32 %i
  %x = load i32, ptr addrspace(1) %source
  %y = mul i32 %x, %factor
  %place = getelementptr i32, ptr addrspace(1) %to, i32 %i
  store i32 %y, ptr addrspace(1) %place
  ret void
}
END
  printf '%b\0\0\0' '\01' '\02' '\03' '\04' >from.raw
  launch=(--grid 2 --group 2 --arg "0=@from.raw" --arg "2=-1000")
}

teardown() { [[ -z ${background:-} ]] || kill "$background" || true; }

# The words of an .npy file whose header has the usual 128 bytes.
words() { od -A n -j 128 -t d4 "$1" | xargs; }

# An llc that adds where it should multiply.
faulty_llc() {
  printf '#!/bin/bash\nset -o pipefail\n%s "$@" | sed s/v_mul_lo_u32/v_add_u32/\n' "$(llvm_prefix)/bin/llc" >llc && chmod +x llc
}

@test "every group of a given launch runs, and the buffers come back" {
  run -0 gcnfuzz check scale.ll "${launch[@]}" --dump out
  [[ $(words out/scale.1.ir.npy) == "-1000 -2000 -3000 -4000" ]]
  cmp out/scale.1.{ir,code}.npy
  grep -aq "'descr': '<i4'.*'shape': (4,)" out/scale.1.code.npy
  run -0 gcnfuzz check scale.ll "${launch[@]}" --arg 0=@out/scale.1.code.npy --arg 2=2 --dump again
  [[ $(words again/scale.1.code.npy) == "-2000 -4000 -6000 -8000" ]]
  faulty_llc
  run -1 gcnfuzz check --llvm ./llc scale.ll "${launch[@]}" --dump wrong
  [[ $(words wrong/scale.1.ir.npy) == "-1000 -2000 -3000 -4000" && $(words wrong/scale.1.code.npy) == "-999 -998 -997 -996" ]]
}

@test "a launch that leaves its buffer is not laid to the compiler" {
  run -3 gcnfuzz check scale.ll "${launch[@]}" --grid 3
  [[ $output == *"in group 2,0,0"*"out of bounds"* ]]
}

@test "a launch that is past a limit, or does not suit the kernel, is refused" {
  : >empty.raw
  refuses "limit is 1024 threads in a group" check scale.ll --group 64,32
  refuses "past the limit of 16777216 threads" check scale.ll --grid 1000000
  refuses "past the limit of 16777216 threads" check scale.ll --grid 512,512 --group 256
  refuses "limit is 163840 bytes" check scale.ll --lds 200000
  refuses "groups of 1 to 256 threads, not 512" check scale.ll --group 512
  refuses "no argument 3" check scale.ll --arg 3=1
  refuses '"1.5" is no i32' check scale.ll --arg 2=1.5
  refuses "takes @FILE" check scale.ll --arg 0=7
  refuses "holds no data" check scale.ll --arg 0=@empty.raw
  refuses "numpy.save" check scale.ll --arg 0=@from.csv
  echo '; gcnfuzz-grid: many' >>scale.ll
  refuses "line 16: gcnfuzz-grid" check scale.ll
}

@test "a case file keeps its launch, and replays and reduces with it" {
  faulty_llc
  run -0 gcnfuzz reduce --llvm ./llc scale.ll "${launch[@]}" --out reduced.ll
  grep -q '^; gcnfuzz-grid: 1,1,1' reduced.ll
  grep -q '^; gcnfuzz-arg: .=-1000' reduced.ll
  run -1 gcnfuzz repro --llvm ./llc reduced.ll
  [[ $output == *0xfffffc18* ]]
  run -0 gcnfuzz check reduced.ll
}

@test "a long run shows its progress on a terminal" {
  script -qfc "gcnfuzz check scale.ll --grid 65536 --group 256 --arg 2=3" screen >/dev/null 3>&- &
  background=$!
  eventually grep -aq 'running @scale: [0-9]*%' screen
}

@test "the README's kernel is clean" {
  run -0 gcnfuzz check "$ROOT/corpus/kernels/row_sums.hip"
}
