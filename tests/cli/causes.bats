#!/usr/bin/env bats
# Which cases are one finding, on bugs of LLVM 22.
load helpers

setup() {
  needs_release 22
  cd "$BATS_TEST_TMPDIR" || return
}

findings=$ROOT/corpus/findings gfx90a=42 gfx942=45 gfx1100=61

# Records the files, so that each is reduced and compared, and prints the findings' hits.
# usage: hits_of GPU-POSITION FILE...
hits_of() {
  local file
  for file in "${@:2}"; do
    GCNFUZZ_LLVM=22 record c "$file" "$1" 2 0
    sql c "DELETE FROM examples"
  done
  sql c "SELECT group_concat(hits) FROM findings"
}

@test "one bug that is fed by different operations is one finding" {
  local gfx908=41 operation
  for operation in add xor mul; do
    printf '%s\n' 'define <4 x i32> @f(<2 x i128> %a, <2 x i128> %b) {' "  %c = $operation <2 x i128> %a, %b" \
      '  %s = shufflevector <2 x i128> %c, <2 x i128> %c, <4 x i32> <i32 1, i32 0, i32 1, i32 0>' \
      '  %t = trunc <4 x i128> %s to <4 x i32>' '  ret <4 x i32> %t' '}' >case.ll
    GCNFUZZ_LLVM=22 record c case.ll $gfx908 2 1
  done
  [[ $(sql c "SELECT count(*), sum(hits) FROM findings") == "1|3" ]]
}

@test "cases whose keys differ are one finding if they leave one trail, and two bugs of a selector are two" {
  local gfx1200=70
  printf '%s\n' 'define <2 x half> @f(<2 x float> %a, <2 x float> %b) {' '  %p = fmul <2 x float> %a, %b' \
    '  %h = fptrunc <2 x float> %p to <2 x half>' '  ret <2 x half> %h' '}' >pair.ll
  sed 's/<2 x \(\w*\)>/\1/g' pair.ll >one.ll
  [[ $(hits_of $gfx1200 pair.ll one.ll "$findings"/{mad64-drops-24-bit-masks,dot4-takes-or-for-add}.ll) == 2,1,1 ]]
}

@test "two forms of a known bug are one finding" {
  printf '%s\n' 'define half @f(float %a, float %b) {' '  %p = fmul float %a, %b' '  %h = fptrunc float %p to half' \
    '  ret half %h' '}' >product.ll
  printf '%s\n' 'define void @f(ptr addrspace(1) %p, i1 %c) {' '  %a = uitofp i1 %c to bfloat' \
    '  %q = fdiv bfloat %a, 0xRBF00' '  store bfloat %q, ptr addrspace(1) %p' '  ret void' '}' >quotient.ll
  hits_of $gfx90a product.ll
  [[ $(GCNFUZZ_CPU=gfx1250 hits_of 0 quotient.ll) == 2 ]]
}

@test "a bug in passing a vector of odd-sized integers is no form of one that has none" {
  printf '%s\n' 'define void @f(<4 x half> %v, ptr addrspace(1) %p) {' '  %w = fptoui <4 x half> %v to <4 x i8>' \
    '  store <4 x i8> %w, ptr addrspace(1) %p' '  ret void' '}' >bytes.ll
  printf '%s\n' 'define amdgpu_kernel void @f(<2 x i1> inreg %a, ptr addrspace(1) %p) {' \
    '  store <2 x i1> %a, ptr addrspace(1) %p' '  ret void' '}' >bits.ll
  [[ $(hits_of $gfx942 bytes.ll bits.ll) == 1,1 ]]
}

@test "two bugs of one pass are two findings" {
  local gfx803=23 name
  for name in or-with-all-ones-folded saturation-lost-with-literal; do
    GCNFUZZ_LLVM=22 record c "$findings/$name.ll" $gfx803 2 1
  done
  [[ $(sql c "SELECT count(*) FROM findings WHERE pass = 'si-fold-operands'") == 2 ]]
}

@test "cases that need the same uncommon operations are one finding" {
  sed 's/^  store i8 %v7/  %w = xor i8 %v7, %v2\n  %z = icmp eq i8 %w, -1\n  store i1 %z/' "$findings/ctlz-select-on-narrow-type.ll" >compared.ll
  [[ $(hits_of $gfx90a "$findings/ctlz-select-on-narrow-type.ll" compared.ll) == 2 ]]
}

@test "one instruction at fault does not make one finding of two bugs" {
  [[ $(hits_of $gfx90a "$findings"/{dot4-takes-or-for-add,perm-reads-past-arithmetic-shift}.ll) == 1,1 ]]
}

@test "a bug of one generation is one finding, whatever brings it about, and another bug there is another" {
  printf '%s\n' '@g = external addrspace(1) global i16' 'define void @f(ptr addrspace(1) %p, i16 %x) {' \
    '  %u = load volatile i16, ptr addrspace(1) @g' '  br label %end' 'end:' \
    '  %q = getelementptr i8, ptr addrspace(1) %p, i32 2' '  store i16 %u, ptr addrspace(1) %p' \
    '  store i16 %x, ptr addrspace(1) %q' '  ret void' '}' >halves.ll
  sed 's/^  br i1.*/  %x = load volatile i32, ptr addrspace(1) %global1\n  br label %exit34/; s/label %loop34/i1 %v104, label %exit34, &/' \
    "$findings/true16-uniform-half-lost.ll" >branched.ll
  sed 's/%v31 = sub.*/%p = getelementptr i64, ptr addrspace(1) %v67, i64 %v29\n  %v31 = load i64, ptr addrspace(1) %p/' \
    "$findings/trap-leaves-pseudo-unexpanded.ll" >loaded.ll
  [[ $(hits_of $gfx1100 halves.ll "$findings/trap-leaves-pseudo-unexpanded.ll" branched.ll loaded.ll) == 2,2 ]]
}

@test "hazards that need a branch between their instructions are one finding" {
  printf '%s\n' 'define void @f(i16 inreg %u, ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x, <4 x half> %a, <16 x float> %c) {' \
    '  %m = call <16 x float> @llvm.amdgcn.mfma.f32.32x32x8f16(<4 x half> %a, <4 x half> %a, <16 x float> %c, i32 0, i32 0, i32 0)' \
    '  %t = icmp sgt i16 %u, 0' '  br i1 %t, label %then, label %else' 'then:' '  br label %join' 'else:' '  br label %join' \
    'join:' '  %y = phi i32 [0, %then], [%x, %else]' '  store <16 x float> %m, ptr addrspace(1) %q' \
    '  store i32 %y, ptr addrspace(1) %p' '  ret void' '}' >stored.ll
  hits_of $gfx90a "$findings/mfma-hazard-on-back-edge.ll" stored.ll
  [[ $(sql c "SELECT key, hits > 1 FROM findings") == "hazard|hazard|Post RA hazard recognizer|across a branch|1" ]]
  run -1 gcnfuzz check --llvm 22 --json --cpu gfx90a "$findings/mfma-hazard-on-back-edge.ll" stored.ll
  [[ $(jq -s '[.[].findings[].detail] | unique | length' <<<"$output") -gt 1 ]]
}

@test "a broken rule whose case is large takes a later one" {
  local case=$findings/release-no-wait-for-write-back.ll
  GCNFUZZ_LLVM=22 record c "$case" $gfx942 2 0
  sql c "UPDATE findings SET instructions = 500"
  GCNFUZZ_LLVM=22 record c "$case" $gfx942 2 0
  [[ $(sql c "SELECT hits, instructions < 9 FROM findings") == "2|1" ]]
}
