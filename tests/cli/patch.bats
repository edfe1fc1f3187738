#!/usr/bin/env bats
# What a developer of LLVM uses: a static llc, an option of their own, and a build from before their patch.
load helpers

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  real=$(llvm_prefix)/bin/llc
  narrow=(--cpu gfx900 -O2 --isel dag --seed 1)
  echo 'define i32 @f(i32 %a, i32 %b) { %c = xor i32 %a, %b ret i32 %c }' >xor.ll
}

# usage: patched_llc NAME SED-SCRIPT
patched_llc() { printf '#!/bin/bash\nset -o pipefail\n%s "$@" | LC_ALL=C sed "%s"\n' "$real" "$2" >"$1" && chmod +x "$1"; }

@test "check --baseline reports only what the baseline gets right" {
  patched_llc new s/v_xor_b32/v_or_b32/
  patched_llc also-wrong s/v_xor_b32/v_and_b32/
  sound_case >add.ll
  run -1 gcnfuzz check --llvm ./new --baseline "$real" xor.ll add.ll
  [[ $output == *wrong-code*"differs from the baseline in v_or_b32_e32, v_xor_b32_e32"*"add.ll: not affected"* ]]
  run -0 gcnfuzz check --llvm ./new --baseline ./also-wrong --json xor.ll
  [[ $(jq -c '.baseline | [.changed, .shared_findings]' <<<"$output") == "[true,1]" ]]
  run -0 gcnfuzz check --llvm ./new --baseline ./new xor.ll
  refuses "the baseline: " check --baseline ./absent xor.ll
}

# usage: llc_that NAME COMMAND, which is run on a case with a certain constant
# shellcheck disable=SC2016 # a script that is written out
llc_that() {
  printf '#!/bin/bash\n[[ $1 == --version ]] || text=$(cat)\n[[ $text != *1234567* ]] || { %s; }\n%s "$@" <<<"$text"\n' "$2" "$real" >"$1"
  chmod +x "$1"
}

# shellcheck disable=SC2016
@test "a crash is no regression where the baseline hangs, or fails the machine verifier" {
  mkdir seeds && sed 's/%a, %b ret/%a, 1234567 ret/' xor.ll >seeds/case.ll
  llc_that crashes 'kill -SEGV $$'
  llc_that hangs 'exec sleep 60'
  llc_that is-lucky '[[ $* != *-verify-machineinstrs* ]] || kill -ABRT $$'
  run -1 gcnfuzz check --llvm ./crashes --baseline "$real" seeds/case.ll
  run -0 gcnfuzz check --llvm ./crashes --baseline ./is-lucky --json seeds/case.ll
  [[ $(jq -c '.baseline | [.changed, .shared_findings]' <<<"$output") == "[false,1]" ]]
  run -3 gcnfuzz fuzz --dir c --llvm ./crashes --baseline ./hangs --seeds seeds --runs 2 --time 1m "${narrow[@]}"
}

@test "a compilation that only once misses its time limit is no change" {
  mkdir seeds && sed 's/%a, %b ret/%a, 1234567 ret/' xor.ll >seeds/case.ll
  llc_that is-slow-once "[[ -e $PWD/slept ]] || { touch $PWD/slept && exec sleep 60; }"
  run -3 gcnfuzz fuzz --dir c --llvm ./is-slow-once --baseline "$real" --seeds seeds --runs 2 --time 1m "${narrow[@]}"
  [[ -e slept && $output == *"no case was affected"* ]]
}

@test "fuzz --baseline gates a patch, and does not pass one that nothing reached" {
  run -3 gcnfuzz fuzz --dir same --baseline "$(llvm_prefix)" --runs 20 "${narrow[@]}"
  [[ $output == *"no case was affected"* && $(sql same "SELECT count(*) FROM findings") == 0 ]]
  patched_llc new s/v_xor_b32/v_or_b32/
  mkdir seeds && mv xor.ll seeds
  for _ in first again; do
    run -1 gcnfuzz fuzz --dir c --llvm ./new --baseline "$real" --seeds seeds --runs 3 --time 1m "${narrow[@]}"
    [[ $output == *"the change affected "*v_xor_b32* ]]
  done
  run -0 gcnfuzz repro --dir c 1
}

@test "--llc-option is stored with a finding, which replays in that folder but not in a copy" {
  cat >llc <<END && chmod +x llc
#!/bin/bash
set -o pipefail
[[ \$* == *-new-pass=1* ]] || exec $real "\$@"
words=\$*
$real \${words/-new-pass=1/} | LC_ALL=C sed s/v_xor_b32/v_or_b32/
END
  mkdir seeds && cp xor.ll seeds
  run -1 gcnfuzz fuzz --dir c --llvm ./llc --llc-option --new-pass=1 --seeds seeds --runs 3 --time 1m "${narrow[@]}"
  id=$(sql c "SELECT id FROM findings WHERE case_text LIKE '%xor%' AND kind = 'wrong-code' LIMIT 1")
  [[ $(gcnfuzz report --dir c --format lit "$id") == "; RUN: llc "*" -new-pass=1 "* ]]
  run -1 gcnfuzz repro --dir c --llvm ./llc "$id"
  cp -r c copy
  run -3 gcnfuzz repro --dir copy --llvm ./llc "$id"
  [[ $output == *"dropped -new-pass=1"* ]]
  run -1 gcnfuzz repro --dir copy --llvm ./llc --llc-option -new-pass=1 "$id"
  run -1 gcnfuzz check --llvm ./llc --baseline "$real" --llc-option -new-pass=1 xor.ll
  refuses "does not take that --llc-option" fuzz --dir c --llc-option -new-pass=1
  refuses "are for --cpu" check --llc-option -mcpu=gfx90a xor.ll
}

@test "an llc gets many functions in a case" {
  run gcnfuzz fuzz --dir c --llvm "$real" --cpu gfx1030 -O0 --isel dag --runs 6 --seed 1 --time 1m --json
  ((status <= 1))
  [[ $(jq -s '.[-1] | .functions > 6 * .cases' <<<"$output") == true ]]
}

@test "an llc with assertions gets the chain check" {
  cat >llc <<END && chmod +x llc
#!/bin/bash
[[ \$1 != --version ]] || { $real --version && echo "  Optimized build with assertions." && exit; }
words=\$*
[[ \$words != *-debug-only=isel* ]] || cat debug.log >&2
exec $real \${words/-debug-only=isel/}
END
  cat >debug.log <<'END'
=== f

Initial selection DAG: %bb.0 'f:'
SelectionDAG has 5 nodes:
  t0: ch,glue = EntryToken # D:0
  t2: i64,ch = CopyFromReg [ORD=1] # D:1 t0, Register:i64 %6 # D:0
  t3: ch = store<(volatile store (s64) into %ir.p, addrspace 1)> [ORD=2] # D:1 t0, t2, t2, undef:i64 # D:0
  t4: ch = AMDGPUISD::ENDPGM [ORD=3] # D:0 t3


Optimized lowered selection DAG: %bb.0 'f:'
SelectionDAG has 2 nodes:
  t0: ch,glue = EntryToken # D:0
  t9: ch = AMDGPUISD::ENDPGM [ORD=3] # D:0 t0
END
  run -0 gcnfuzz check --llvm ./llc xor.ll
  [[ $output != *"not checked: chain"* ]]
  sed -i 's/D:0 t3$/D:0 t0/' debug.log
  run -1 gcnfuzz check --llvm ./llc xor.ll
  [[ $output == *chain-root* ]]
}
