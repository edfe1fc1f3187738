# Loaded by every test file. CMake sets BUILD.
bats_require_minimum_version 1.5.0

export ROOT=$BATS_TEST_DIRNAME/../..
export BUILD=${BUILD:-$ROOT/build}
export PATH=$BUILD:$PATH

setup() { cd "$BATS_TEST_TMPDIR" || return; }

# The cases in corpus/ say what holds of particular releases.
needs_release() { gcnfuzz doctor --llvm "$1" >/dev/null 2>&1 || skip "LLVM $1 is not installed"; }

# Prints the prefix of the LLVM that gcnfuzz takes by default.
llvm_prefix() { echo "/usr/lib/llvm-$(gcnfuzz doctor --json | jq -rs '.[0].version | split(".")[0]')"; }

sql() { sqlite3 -cmd '.timeout 10000' "$1/findings.db" "$2"; }

sound_case() {
  printf '%s\n' '; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 < %s | FileCheck %s' \
    'define i32 @f(i32 %a, i32 %b) {' '  %c = add i32 %a, %b' '  ret i32 %c' '}'
}

# Records a case as a finding in a campaign, by handing it to the fuzz target as an input.
# usage: record DIR FILE GPU-POSITION LEVEL SELECTOR
record() {
  { printf 'gcn\001I%b' "$(printf '\\0%03o' "$3" "$4" "$5" 0 0 0 0 0 1 0 0)" && cat "$2"; } >"$BATS_FILE_TMPDIR/input"
  GCNFUZZ_DIR=$1 gcnfuzz-libfuzzer -artifact_prefix="$BATS_FILE_TMPDIR/" "$BATS_FILE_TMPDIR/input" >/dev/null 2>&1 || true
}

# A campaign on LLVM 22 with three findings: 1 wrong code, 2 an ordering, 3 a fatal error.
make_campaign() {
  local gfx900=34 gfx90a=42
  record "$1" "$ROOT/corpus/regressions/sdwa-ashr16-sign-leak.ll" $gfx90a 2 0
  record "$1" "$ROOT/corpus/regressions/volatile-rmw-becomes-load.ll" $gfx900 2 0
  record "$1" "$ROOT/corpus/regressions/gisel-zextload-i64-to-i128.ll" $gfx900 2 1
}

# Waits up to a minute for a command to succeed.
eventually() {
  local tries
  for ((tries = 0; tries < 600; tries++)); do
    "$@" && return
    sleep 0.1
  done
  return 1
}

# usage: refuses MESSAGE ARGUMENT...
# shellcheck disable=SC2154 # bats sets output
refuses() {
  run -2 gcnfuzz "${@:2}"
  [[ $output == *"$1"* ]]
}
