#!/usr/bin/env bats
# check, run and gen, and what they do with bad input.
# shellcheck disable=SC2016,SC2030,SC2031 # a dollar in inline assembly; bats sets output for each test
load helpers

# usage: all_have VERDICT RELEASE LINE, for the cases in corpus/ whose LINE names the release
all_have() {
  local files file
  mapfile -t files < <(grep -l "^; $3:.* $2\b" "$ROOT"/corpus/{regressions,findings}/*.ll)
  ((${#files[@]})) || return 0
  # Among more files than this, only some have their object checked.
  printf '%s\0' "${files[@]}" | xargs -0 -n 16 gcnfuzz check --json --llvm "$2" >verdicts || true
  run jq -r "select(.verdict != \"$1\") | .case" verdicts
  [[ -z $output && $(jq -r .case verdicts | uniq | wc -l) == "${#files[@]}" ]]
  ((checked += ${#files[@]}))
  [[ $1 == finding ]] || return 0
  for file in "${files[@]}"; do
    jq -es --arg case "$file" --arg kind "$(sed -n 's/^; kind: //p' "$file")" \
      'any(.[] | select(.case == $case).findings[]; .kind == $kind)' verdicts >/dev/null ||
      { echo "on LLVM $2, $file has no finding of its kind" && return 1; }
  done
}

@test "each case in the corpus has its verdict on every installed release" {
  local release checked=0
  for release in $(gcnfuzz doctor --json | jq -r 'select(.what == "llvm") | .version | split(".")[0]'); do
    all_have finding "$release" fails
    if ((release >= 15)); then all_have clean "$release" passes; fi
  done
  ((checked > 0))
}

@test "a finding gives the lane, the values and the instructions" {
  needs_release 22
  run -1 gcnfuzz check --llvm 22 "$ROOT/corpus/regressions/sdwa-ashr16-sign-leak.ll"
  [[ $output == *wrong-code*lane*expected*actual*v_add_u32_sdwa* ]]
}

@test "files as people have them" {
  mkdir -p "my cases/ünï"
  sound_case >"my cases/plain.ll"
  { printf '\xef\xbb\xbf' && sound_case | sed 's/$/\r/' | head -c -2; } >"my cases/ünï/from windows.ll"
  "$(llvm_prefix)/bin/llvm-as" "my cases/plain.ll" -o "my cases/bitcode.bc"
  echo 'define i8 @f(i8 addrspace(1)* %p) { %v = load i8, i8 addrspace(1)* %p ret i8 %v }' >"my cases/typed.ll"
  run -0 gcnfuzz check --json "my cases"
  [[ $(jq -s 'map(select(.verdict == "clean")) | length' <<<"$output") == 4 ]]
  run -0 gcnfuzz check --cpu GFX900,fiji,gfx90a:xnack+ -O0 --isel=global - <"my cases/plain.ll"
  [[ $(grep -c ": clean (" <<<"$output") == 3 ]]
}

@test "jobs print what one job would, in the same order" {
  for i in 1 2 3 4 5 6 7; do sound_case >"case-$i.ll"; done
  echo 'define i32 @f() { ret i64 0 }' >case-4.ll
  run -2 gcnfuzz check --jobs 1 .
  local alone=$output
  run -2 gcnfuzz check --jobs 3 .
  [[ $output == "$alone" && $output == *case-3.ll*case-4.ll:1:*case-7.ll* ]]
}

@test "clang's OpenCL output" {
  echo 'kernel void k(global int *p, int n) { int i = __builtin_amdgcn_workitem_id_x(); p[i] = p[i] * n / 7; }' >k.cl
  "$(llvm_prefix)/bin/clang" -target amdgcn-amd-amdhsa -mcpu=gfx1030 -nogpulib -O2 -g -S -emit-llvm k.cl
  run -0 gcnfuzz check k.ll
  [[ $output == *gfx1030*" runs, "*" bytes compared, "*" instructions executed" && $output != *"not checked"* ]]
}

@test "what is not modelled is inconclusive, function by function" {
  { sound_case && echo 'define i32 @g() { %v = call i32 asm "ds_append $0", "=v"()' && echo 'ret i32 %v }'; } >case.ll
  run -3 gcnfuzz check case.ll
  [[ $output == *"@g is inconclusive: inline assembly"*"1 of 2 functions clean"* ]]
  run -0 gcnfuzz check --function f case.ll
}

@test "a RUN line never reaches a shell" {
  { echo '; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -o written > redirected; touch ran' && sound_case; } >case.ll
  run -0 gcnfuzz check case.ll
  [[ $(ls) == case.ll ]]
}

@test "a RUN line starts no program and writes no file, and what is dropped is named" {
  printf '#!/bin/sh\ntouch ran\n' >program && chmod +x program
  sound_case | sed 's|gfx900|& -exec-on-ir-change=./program -opt-bisect-limit=1 -opt-bisect-print-ir-path written|' >case.ll
  for llvm in "$(llvm_prefix)" "$(llvm_prefix)/bin/llc"; do
    run gcnfuzz check --llvm "$llvm" case.ll
    [[ $(echo *) == "case.ll program" && $output == *"dropped -exec-on-ir-change"*"dropped -opt-bisect-print-ir-path"* ]]
  done
}

@test "the configuration is the one that the user meant" {
  { sound_case && sound_case | head -n 1 | sed s/gfx900/gfx1100/ && sound_case | head -n 1; } >twice.ll
  run -0 gcnfuzz check --json twice.ll
  [[ $(jq -r '.command | split(" ")[2]' <<<"$output" | xargs) == "-mcpu=gfx900 -mcpu=gfx1100" ]]
  { echo 'target triple = "amdgcn-mesa-mesa3d"' && sound_case | sed '1d; s/ {/ "target-cpu"="gfx1030" {/'; } >own.ll
  "$(llvm_prefix)/bin/llvm-as" own.ll
  for llvm in "$(llvm_prefix)" "$(llvm_prefix)/bin/llc"; do
    run -0 gcnfuzz check --json --llvm "$llvm" own.bc
    [[ $(jq -r .command <<<"$output") == "llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1030 -O2" ]]
  done
  # The object is checked only where the functions are for the GPU of the command.
  run -0 gcnfuzz check --json --cpu fiji own.bc
  [[ $(jq '.skipped == []' <<<"$output") == true ]]
}

@test "--verbose lists what was never executed or compared" {
  printf '%s\n' 'define i32 @f(ptr addrspace(1) %p, i32 %a) {' '%m = mul i32 %a, %a' '%c = icmp eq i32 %m, 2' \
    'br i1 %c, label %t, label %e' 't: store i32 1, ptr addrspace(1) %p' 'br label %e' 'e: ret i32 %m }' >case.ll
  run -0 gcnfuzz check --verbose case.ll
  [[ $output == *"never executed: line "*global_store_dword*"never compared: line 5: store i32 1"* ]]
  run -0 gcnfuzz check --json case.ll
  [[ $(jq '.executed < .instructions and .compared > 0 and .runs > 0' <<<"$output") == true ]]
}

@test "a given listing is judged against the IR" {
  sound_case >case.ll
  "$(llvm_prefix)/bin/llc" -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 case.ll -o case.s
  run -0 gcnfuzz check --asm case.s case.ll
  sed -i s/v_add_nc/v_sub_nc/ case.s
  run -1 gcnfuzz check --asm case.s case.ll
  [[ $output == *v_sub_nc_u32* ]]
}

@test "an llc as the compiler says what it lacks" {
  sound_case >case.ll
  run -0 gcnfuzz check --llvm "$(llvm_prefix)/bin/llc" case.ll
  [[ $output == *"not checked: chain"* ]]
}

@test "MIR goes through its passes and the verifier" {
  echo 'define i32 @f(ptr addrspace(1) %p) { %v = load volatile i32, ptr addrspace(1) %p ret i32 %v }' >case.ll
  for option in -run-pass -start-before; do
    echo "# RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 $option=si-memory-legalizer %s" >case.mir
    "$(llvm_prefix)/bin/llc" -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -stop-before=si-memory-legalizer case.ll -o - >>case.mir
    run -0 gcnfuzz check case.mir
  done
  run -3 gcnfuzz check - < <(tail -n +2 case.mir)
  [[ $output == *"no RUN line names passes"* ]]
  sed -i 's/, 0, 0, implicit/, 0, implicit/' case.mir
  run -1 gcnfuzz check case.mir
  [[ $output == *verifier*"before any pass"* ]]
}

@test "bad input gets status 2 and its cause" {
  sound_case >case.ll
  echo 'define i32 @f() { ret i64 0 }' >broken.ll
  printf '%s\n' 'define futuretype @f() { unreachable }' '!0 = !{!"clang version 99.0.0"}' >new.ll
  printf '%s\n' '# RUN: llc -mtriple=amdgcn -mcpu=gfx900 -run-pass=none %s' --- 'nmae: f' ... >typo.mir
  echo 'define i32 @f(i32 %a) { %v = call i32 @llvm.amdgcn.udot4(i32 %a, i32 %a, i32 %a, i1 0) ret i32 %v }
declare i32 @llvm.amdgcn.udot4(i32, i32, i32, i1)' >dot.ll
  echo 'target triple = "x86_64-linux-gnu"' >host.ll
  truncate -s 65M huge.ll
  refuses "did you mean 'check'" chekc case.ll
  refuses "did you mean '--llvm'" check --lvm 22 case.ll
  refuses "nearest name is gfx1100" check --cpu gfx11000 case.ll
  refuses "optimisation level" check -O7 case.ll
  refuses "No such file" check absent.ll
  refuses "broken.ll:1:" check broken.ll
  refuses "is empty" check - </dev/null
  refuses "too new" check new.ll
  run -2 gcnfuzz check - < <(head -n 1 new.ll)
  [[ $output != *"too new"* ]]
  refuses "'name'" check typo.mir
  refuses "compiles for gfx908 but not for the default, gfx900; choose one with --cpu" check dot.ll
  refuses "x86_64-linux-gnu" check host.ll
  refuses "64 MiB" check huge.ll
  refuses "not installed" check --llvm 99 case.ll
  refuses "not an llc" check --llvm /bin/true case.ll
  refuses "1h30m" fuzz --time soon
  refuses "holds no campaign" list --dir nowhere
  printf '#!/bin/sh\necho "LLVM version 20.1.0"; echo "x86-64"\n' >llc && chmod +x llc
  refuses "without the AMDGPU target" check --llvm ./llc case.ll
}

@test "a GPU that LLVM does not know is refused every time" {
  for name in a b; do sound_case | sed s/gfx900/gfx9999/ >$name.ll; done
  run -2 gcnfuzz check --json a.ll b.ll
  [[ $(grep -c '"verdict":"rejected"' <<<"$output") == 2 ]]
}

@test "a GPU that comes again after thousands of other files is compiled as before" {
  local number
  mkdir cases
  for number in 1000 1001 1002; do sound_case | sed 's/gfx900/gfx1030/' >"cases/$number.ll"; done
  for ((number = 2000; number < 4100; number++)); do echo 'declare void @f()' >"cases/$number.ll"; done
  # The option asks for a new worker, which inherits only what the server has kept.
  sound_case | sed 's/gfx900/gfx1030 -global-isel/' >cases/5000.ll
  run gcnfuzz check --jobs 1 --json cases
  [[ $(jq -rs '.[0].verdict, .[-1].verdict, length' <<<"$output" | xargs) == "clean clean 2104" ]]
}

@test "every command has help" {
  for command in $(gcnfuzz --help | sed -n 's/^  \([a-z]*\) .*/\1/p'); do
    run -0 gcnfuzz "$command" --help
    [[ $output == "usage: gcnfuzz $command "* ]]
    grep -qw "$command" "$ROOT/packaging/gcnfuzz.1"
  done
}

@test "run executes a bare list of instructions" {
  printf '%s\n' 's_mov_b32 s1, 40' 'v_mbcnt_lo_u32_b32 v1, 1, 0' 'v_add_u32 v2, s1, v1' >bare.s
  run -0 gcnfuzz run bare.s
  [[ $output == *"v2 = [0] 0x00000028, [1-63] 0x00000029"* ]]
  run -0 gcnfuzz run --trace --json --cpu gfx1100 - <<<'s_add_u32 s0, s0, 7'
  [[ $(jq -s '.[0].changed.s0, .[1].registers.exec_lo' <<<"$output" | xargs) == "7 4294967295" ]]
  run -3 gcnfuzz run - <<<'v_unheard_of v0'
  run -1 gcnfuzz run - <<<$'ds_read_b32 v0, v1\nv_mov_b32 v2, v0'
}

@test "some mainstream cases have been through -O3, by libLLVM and by opt alike" {
  run -0 gcnfuzz gen --out library --count 12 --profile mainstream
  run -0 gcnfuzz gen --out program --count 12 --profile mainstream --llvm "$(llvm_prefix)/bin/llc"
  optimized=$(cd library && grep -l local_unnamed_addr -- *)
  [[ -n $optimized && $(cd program && grep -l local_unnamed_addr -- *) == "$optimized" ]]
  (($(wc -l <<<"$optimized") < 12))
}

@test "gen writes the same cases for a seed, and plain llc runs them" {
  run -0 gcnfuzz gen --out first --count 5 --seed 3 --cpu gfx803 --isel dag
  run -0 gcnfuzz gen --out second --count 5 --seed 3 --cpu gfx803 --isel dag
  diff -r first second
  read -ra words <first/case-00000.ll
  "$(llvm_prefix)/bin/llc" "${words[@]:3:${#words[@]}-5}" first/case-00000.ll -o - | grep -q gfx803
  head -c 300 "$BUILD/gcnfuzz" >bytes
  run -0 gcnfuzz gen --out third bytes
  grep -q define third/bytes.ll
}

@test "the first instruction whose result the IR never has is named" {
  needs_release 22
  run -1 gcnfuzz check --json "$ROOT/corpus/findings/trailing-zeros-of-zero-wrap.ll"
  [[ $(jq -r '.findings[0] | .first_wrong as $line | .at_fault[] | select(.line == $line).text' <<<"$output") == v_add_i32*32* ]]
}

@test "an object is not compared with the listing of another compilation" {
  cat >llc <<SCRIPT
#!/usr/bin/env bash
[[ \$* == *-filetype=obj* && ! -e varied ]] && touch varied && exec $(llvm_prefix)/bin/llc "\$@" < <(sed 's/= add/= sub/')
exec $(llvm_prefix)/bin/llc "\$@"
SCRIPT
  chmod +x llc
  sound_case >case.ll
  run -0 gcnfuzz check --llvm ./llc case.ll
  [[ $output == *"not checked: object: LLVM does not compile it the same way each time"* ]]
}
