#!/usr/bin/env bats
# Campaigns: both engines, stopping, and losing nothing.
# shellcheck disable=SC2016 # scripts that are written out
load helpers

teardown() { [[ -z ${campaign:-} ]] || kill -9 "$campaign" 2>/dev/null || true; }

# Status 1 only says that LLVM has a bug.
fuzz() {
  run gcnfuzz fuzz "$@"
  ((status <= 1))
}

start_campaign() {
  gcnfuzz fuzz --dir c --json --seed 1 "$@" >log 2>errors 3>&- &
  campaign=$!
  eventually has_inputs
}

has_inputs() { [[ -n $(ls c/corpus 2>/dev/null) ]]; }
summary() { jq -s ".[-1] | $1"; }

@test "both engines reach blocks and fill the corpus" {
  for engine in libfuzzer afl; do
    fuzz --dir $engine --engine $engine --runs 40 --seed 1 --cpu gfx900 --isel dag --json
    [[ $(summary '.cases == 40 and .blocks > 50000 and .inconclusive < 4' <<<"$output") == true ]]
    (($(find $engine/corpus -type f | wc -l) > 20))
    [[ $(sql $engine "SELECT count(*) FROM hits WHERE cpu != 'gfx900' OR selector != 'dag'") == 0 ]]
  done
}

@test "a campaign resumes with its coverage, and two jobs share it" {
  fuzz --dir c --runs 30 --seed 1 --isel dag --json
  before=$(summary .blocks <<<"$output")
  fuzz --dir c --runs 6 --jobs 2 --isel dag --json
  [[ $(summary ".cases == 6 and .blocks > $before" <<<"$output") == true ]]
}

@test "an input that becomes MIR earns its place in the corpus" {
  mkdir -p c/corpus
  printf 'gcn\002\0\0\042\0\0\0\0\0\0\0\0\0' >input
  cp input "c/corpus/$(fnv_hash input)"
  fuzz --dir c --prune --runs 3 --seed 1 --cpu gfx900
  gcnfuzz gen --cpu gfx900 --out cases c/corpus
  [[ -f cases/$(fnv_hash input).mir ]]
}

@test "pruning deletes inputs that reach nothing new" {
  mkdir -p c/corpus
  # Trailing bytes that make no whole record change nothing, so these are one program. A file is named by its hash.
  for extra in {10..49}; do printf 'gcn\001%012d%s' 0 "$extra" >"input$extra"; done
  for input in input*; do cp "$input" "c/corpus/$(fnv_hash "$input")"; done
  fuzz --dir c --prune --runs 42 --seed 1
  kept=$(find c/corpus -size -24c -type f | wc -l)
  # LLVM hashes addresses and grows its tables, so the first few repeats may each reach a block.
  ((kept > 0 && kept < 30))
}

fnv_hash() {
  local byte hash=$((0xcbf29ce484222325))
  for byte in $(od -An -v -tu1 "$1"); do hash=$(((hash ^ byte) * 0x100000001b3)); done
  printf '%016x' "$hash"
}

@test "seeds are judged and kept, even one that reaches nothing new" {
  cp -r "$ROOT/corpus/seeds" seeds
  for name in first second third; do echo "define void @$name() { ret void }" >"seeds/$name.ll"; done
  echo 'kernel void NAME(global int *p) { p[1] = p[0] * 7; }' >seeds/source.cl
  fuzz --dir c --seeds seeds --runs 20 --seed 1 -- -DNAME=compiled
  [[ $output == *"7 files under"* ]]
  for name in horner compiled first second third; do grep -rqa "@$name" c/corpus; done
}

@test "without probes, or with only an llc, it says so and goes on" {
  GCNFUZZ_NO_PROBES=1 fuzz --dir a --runs 10 --seed 1 --isel dag
  [[ $output == *"no block coverage"*"10 cases"* ]]
  fuzz --dir b --runs 2 --seed 1 --cpu gfx900 --isel dag --llvm "$(llvm_prefix)/bin/llc"
  [[ $output == *"no block coverage"*"not checked: chain"*"2 cases"* ]]
}

@test "a library with SanitizerCoverage is guided by its own counters" {
  for mode in -fsanitize=fuzzer-no-link -fsanitize-coverage=trace-pc-guard; do
    "$(llvm_prefix)/bin/clang" -shared -fPIC -D_GNU_SOURCE $mode "$ROOT/tests/data/counted-llvm.c" -o libcounted.so \
      -Wl,--no-as-needed "$(gcnfuzz doctor --json | jq -rs '.[0].path')"
    fuzz --dir "c$mode" --llvm ./libcounted.so --runs 8 --seed 1 --cpu gfx900 -O2 --isel dag --json
    [[ $(jq -s '.[0].no_coverage == null and .[-1].blocks > 3 and .[-1].blocks < 20' <<<"$output") == true ]]
  done
}

@test "a terminal gets a live status line" {
  script -qec "gcnfuzz fuzz --dir c --time 3s --isel dag" screen >/dev/null || (($? == 1))
  grep -q $'\r\033\\[K.* left | .* cases, .*/s | .* blocks | .* findings | .*% inconclusive' screen
}

@test "by itself, each target aborts on a finding, and its artifact reproduces" {
  needs_release 22
  export GCNFUZZ_LLVM=22
  run ! gcnfuzz-libfuzzer -seed=1 -runs=3000
  artifact=$(echo crash-*)
  run -1 gcnfuzz repro --llvm 22 "$artifact"
  run ! gcnfuzz-libfuzzer "$artifact"
  run -134 gcnfuzz-afl "$artifact"
  [[ $(gcnfuzz list --json | wc -l) -ge 1 ]]
  { printf 'gcn\143' && tail -c +5 "$artifact"; } >later
  run -2 gcnfuzz repro later
  [[ $output == *"generator version 99"* ]]
  for target in gcnfuzz-libfuzzer gcnfuzz-afl; do
    run ! $target later
    [[ $output == *"generator version 99"* ]]
  done
}

@test "by itself, a target counts its cases and those that it could not judge" {
  GCNFUZZ_KEEP_GOING=1 GCNFUZZ_ISEL=dag run -0 gcnfuzz-libfuzzer -seed=1 -runs=20 -max_len=64
  counts=$(sql gcnfuzz-out "SELECT sum(cases) || ' cases, ' || sum(inconclusive) FROM generations HAVING sum(cases) > 10")
  [[ -n $counts && $output == *"gcnfuzz: $counts inconclusive"* ]]
}

@test "SIGTERM gives a summary; meanwhile it can be read, and a second campaign is refused" {
  start_campaign
  run -0 gcnfuzz list --dir c
  run -0 gcnfuzz query --dir c "SELECT count(*) FROM runs"
  run -0 gcnfuzz report --dir c
  run -2 gcnfuzz fuzz --dir c --runs 1
  [[ $output == *"another campaign is running"* ]]
  kill -TERM "$campaign"
  wait "$campaign" || (($? == 1))
  [[ $(summary .event <log) == '"summary"' ]]
}

@test "kill -9 of any process loses nothing and leaves nothing behind" {
  run -0 "$ROOT/tests/bench/kills" 6
}

@test "a compile server that is killed as it loads is started again, but not for ever" {
  cp "$BUILD/gcnfuzz" .
  echo 'define void @f() { ret void }' >case.ll
  printf '#!/bin/sh\nmkdir once 2>/dev/null && kill -9 $$\nexec "%s" "$@"\n' "$BUILD/gcnfuzz-worker" >gcnfuzz-worker && chmod +x gcnfuzz-worker
  run -0 ./gcnfuzz check case.ll
  [[ -d once ]]
  printf '#!/bin/sh\nkill -9 $$\n' >gcnfuzz-worker
  run -2 ./gcnfuzz check case.ll
  [[ $output == *"it crashed as it loaded"* ]]
}

@test "a case during which the engine dies is inconclusive, and its input is kept" {
  # The engine is the parent of an llc, and this one kills it at its first case.
  printf '#!/bin/sh\ncase $* in *-mcpu=gfx900*) mkdir once 2>/dev/null && kill -9 $PPID ;; esac\nexec %s "$@"\n' "$(llvm_prefix)/bin/llc" >llc && chmod +x llc
  fuzz --dir c --llvm ./llc --runs 3 --seed 1 --cpu gfx900 --isel dag
  [[ $output == *"inconclusive 1 times: the engine died"* ]]
  run -0 gcnfuzz gen --out cases c/unfinished-input
}

@test "an LLVM that is replaced mid-run ends the campaign with a message" {
  printf '#!/bin/sh\nexec %s "$@"\n' "$(llvm_prefix)/bin/llc" >llc && chmod +x llc
  start_campaign --llvm ./llc
  cp llc new && mv new llc
  wait "$campaign" || (($? == 2))
  grep -q "was replaced" errors
}

@test "a damaged, foreign, newer or locked database gets a message and is left alone" {
  mkdir damaged foreign
  yes | head -c 5000 >damaged/findings.db
  sql foreign "CREATE TABLE theirs (x)"
  fuzz --dir newer --runs 1 && cp -r newer locked
  sql newer "PRAGMA user_version = 99"
  for pair in "damaged:is damaged" "foreign:another program's" "newer:newer gcnfuzz"; do
    before=$(cksum "${pair%%:*}/findings.db")
    run -2 gcnfuzz fuzz --dir "${pair%%:*}" --runs 1
    [[ $output == *"${pair#*:}"* && $before == $(cksum "${pair%%:*}/findings.db") ]]
  done
  run sqlite3 locked/findings.db "BEGIN IMMEDIATE" ".shell gcnfuzz fuzz --dir locked --runs 1"
  [[ $output == *"holds its lock"* ]]
}

@test "a full disk and a read-only folder get a message" {
  unshare -rm true || skip "mount namespaces are not allowed here"
  mkdir small
  run -2 unshare -rm sh -c 'mount -t tmpfs -o size=300k none small && gcnfuzz fuzz --dir small --runs 500'
  [[ $output == *"disk is full"* || $output == *"No space left"* || $output == *"disk may be full"* ]]
  fuzz --dir kept --runs 1
  run -2 unshare -rm sh -c 'mount --bind -o ro kept kept && gcnfuzz list --dir kept && gcnfuzz fuzz --dir kept --runs 1'
  [[ $output == *"cannot write to the folder kept: Read-only"* ]]
}
