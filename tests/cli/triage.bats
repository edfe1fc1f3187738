#!/usr/bin/env bats
# The commands that work on findings.
# shellcheck disable=SC2030,SC2031 # bats sets output for each test
load helpers

setup_file() { if gcnfuzz doctor --llvm 22 >/dev/null 2>&1; then GCNFUZZ_LLVM=22 make_campaign "$BATS_FILE_TMPDIR/campaign"; fi; }

setup() {
  needs_release 22
  cd "$BATS_TEST_TMPDIR" || return
  cp -r "$BATS_FILE_TMPDIR/campaign" gcnfuzz-out
}

ids() { gcnfuzz list --json "$@" | jq .id | xargs; }
state_of() { gcnfuzz show --json "$1" | jq -r .state; }

# An llc in which the bug of finding 1 is fixed.
fixed_llc() { printf '#!/bin/sh\nexec /usr/lib/llvm-22/bin/llc -amdgpu-sdwa-peephole=0 "$@"\n' >"$1" && chmod +x "$1"; }

# Findings 1 and 2 are known upstream, so they come last.
@test "list has the promised fields, and filters" {
  run -0 gcnfuzz list --json
  [[ $(jq -s 'all(.id and .kind and .title and .state == "new" and .hits == 1)' <<<"$output") == true ]]
  [[ $(jq -r 'select(.id == 1).title' <<<"$output") == "i32 add after zext, ashr: "*v_add_u32_sdwa* ]]
  [[ $(ids) == "3 1 2" && $(ids --kind ordering,fatal-error) == "3 2" && $(ids --severity low) == 3 && $(ids --pass sdwa) == 1 ]]
  [[ $(ids --cpu gfx906) == "3 2" && $(ids --since 1h) == "3 1 2" && $(ids --since 2999-01-01) == "" && $(ids --state fixed) == "" ]]
  run -2 gcnfuzz list --kind wrongcode
  [[ $output == *"did you mean 'wrong-code'"* ]]
}

@test "a finding is ranked by how near it is to ordinary code" {
  record gcnfuzz-out "$ROOT/corpus/findings/constant-vector-of-i48.ll" 34 2 0
  gcnfuzz reduce
  run -0 gcnfuzz list --json
  [[ $(jq -r 'select(.id == 1) | .severity + ": " + .reach' <<<"$output") == "high: ordinary code on gfx90a at -O2" ]]
  [[ $(jq -r 'select(.id == 3) | .severity + ": " + .reach' <<<"$output") == "low: needs GlobalISel"* ]]
  [[ $(jq -r 'select(.id == 4) | .severity + ": " + .reach' <<<"$output") == "medium: needs odd-sized integers"* ]]
}

@test "another GPU and level is a hit, not a new finding" {
  GCNFUZZ_LLVM=22 record gcnfuzz-out "$ROOT/corpus/regressions/sdwa-ashr16-sign-leak.ll" 34 3 0
  [[ $(ids) == "3 1 2" ]]
  run -0 gcnfuzz show 1
  [[ $output == *"hits      2,"*"gfx900 gfx90a; -O2 -O3 dag"* ]]
}

@test "a finding of an earlier release keeps its id, key and marks, and gets the new hits" {
  local gfx90a=42 kept="SELECT id, key, state, link FROM findings" before hits
  mkdir old
  sqlite3 old/findings.db <"$ROOT/tests/data/schema/1.sql"
  before=$(sql old "DELETE FROM examples; $kept") hits=$(sql old "SELECT hits FROM findings WHERE id = 1")
  GCNFUZZ_LLVM=22 record old "$ROOT/corpus/regressions/sdwa-ashr16-sign-leak.ll" $gfx90a 2 0
  [[ $(sql old "$kept") == "$before" && $(sql old "SELECT hits FROM findings WHERE id = 1") == $((hits + 1)) ]]
}

@test "a broken rule is stored reduced, without the other bugs of its case" {
  local gfx942=45
  cat "$ROOT"/corpus/findings/{release-no-wait-for-write-back,mad64-drops-24-bit-masks}.ll >both.ll
  GCNFUZZ_LLVM=22 record c both.ll $gfx942 2 0
  [[ $(sql c "SELECT reduced, instructions FROM findings WHERE rule = 'release-wait'") == "1|2" ]]
}

@test "repro explains a finding, and suits git bisect" {
  run -1 gcnfuzz repro --llvm 22 1
  [[ $output == *expected*actual*_sdwa* ]]
  fixed_llc llc
  run -0 gcnfuzz repro --git-bisect --llvm ./llc 1
  run -125 gcnfuzz repro --git-bisect --llvm ./not-built 1
  run -2 gcnfuzz repro 99
}

# usage: crashing_llc TOP-FRAME NEXT-FRAME
crashing_llc() {
  cat >llc <<END && chmod +x llc
#!/bin/bash
[[ \$1 == --version ]] || program=\$(cat)
[[ \$program == *"add i32"* ]] || exec /usr/lib/llvm-22/bin/llc "\$@" <<<"\$program"
printf '%s\n' " #1 0x1 llvm::$1(int) (llc+0x1)" " #2 0x2 llvm::$2(int) (llc+0x2)" >&2
kill -SEGV \$\$
END
}

@test "git bisect takes a crash for the same if only its top frame differs, and skips what cannot read the case" {
  sound_case >case.ll
  crashing_llc first caller
  GCNFUZZ_LLVM=./llc record c case.ll 34 2 0
  crashing_llc renamed caller
  run -1 gcnfuzz repro --git-bisect --dir c --llvm ./llc 1
  crashing_llc another bug
  run -125 gcnfuzz repro --git-bisect --dir c --llvm ./llc 1
  run -125 gcnfuzz repro --git-bisect - <<<'define futuretype @f() { unreachable }'
}

@test "reduce keeps the bug and drops the rest" {
  gcnfuzz gen --out noise --count 1 --cpu gfx90a --isel dag
  { cat "$ROOT/corpus/regressions/sdiv64-narrowed-overflow.ll" && grep -v '^;\|declare.*workitem.id.x' noise/*.ll; } >large.ll
  run -0 gcnfuzz reduce --llvm 22 large.ll --out small.ll
  (($(grep -c '^  ' small.ll) <= 8))
  grep -q sdiv small.ll
  run -1 gcnfuzz check --llvm 22 small.ll
  sound_case >sound.ll
  run -3 gcnfuzz reduce sound.ll
}

@test "reduce drops debug information that the bug does not need" {
  local case=$ROOT/corpus/regressions/sdiv64-narrowed-overflow.ll
  { grep '^; RUN' "$case" && opt-22 -S -passes=debugify "$case"; } >debug.ll
  grep -q '#dbg_value' debug.ll
  run -0 gcnfuzz reduce --llvm 22 debug.ll --out small.ll
  (($(grep -c '^  ' small.ll) <= 8))
  run -1 grep -E 'dbg|!DI|source_filename|datalayout' small.ll
  run -1 gcnfuzz check --llvm 22 small.ll
}

@test "reduce keeps the caller of a function that only passes a value on" {
  { cat "$ROOT/corpus/findings/stack-i1-argument-unmasked.ll" && cat <<'IR'; } >pair.ll
define i32 @caller(i32 %a, i32 %b) {
  %product = mul i32 %a, %b
  %bit = trunc i32 %product to i1
  %result = call i32 @f3(<16 x i32> zeroinitializer, <13 x i32> zeroinitializer, {i32, i64, i1} zeroinitializer, i1 %bit)
  ret i32 %result
}
IR
  run -0 gcnfuzz reduce --llvm 22 pair.ll --out small.ll
  run -1 gcnfuzz check --llvm 22 --function caller small.ll
  run -1 grep -q mul small.ll
}

@test "bisect names the pass, the configurations and the releases" {
  fixed_llc inner
  printf '#!/bin/sh\n./inner "$@" | sed "s/LLVM version 22/LLVM version 23/"\n' >next && chmod +x next
  run -0 gcnfuzz bisect --json --llvm 22,./next 1
  [[ $(jq '.pass == "si-peephole-sdwa" and (.first_bad | startswith("22")) and (.first_fixed | startswith("23"))' <<<"$output") == true ]]
  [[ $(sql gcnfuzz-out "SELECT group_concat(result) FROM affects WHERE finding = 1 AND cpu = 'gfx900' AND selector = 'dag'") == clean,clean,affected,affected ]]
}

@test "a failure in GlobalISel is laid to the combiner that prepared it" {
  local gfx908=41
  printf '%s\n' 'define <5 x i16> @f(<16 x i32> %a) {' '  %b = shl <16 x i32> %a, splat (i32 6)' \
    '  %c = shufflevector <16 x i32> %b, <16 x i32> %b, <5 x i32> <i32 1, i32 2, i32 3, i32 4, i32 1>' \
    '  %d = trunc <5 x i32> %c to <5 x i16>' '  ret <5 x i16> %d' '}' >case.ll
  GCNFUZZ_LLVM=22 record c case.ll $gfx908 2 1
  [[ $(sql c "SELECT reduced, pass FROM findings") == "1|AMDGPUPostLegalizerCombiner" ]]
  run -0 gcnfuzz bisect --dir c --json --llvm 22 1
  [[ $(jq -r .pass <<<"$output") == AMDGPUPostLegalizerCombiner ]]
}

@test "a failure is reduced when it is first hit, and its title names what its case does" {
  local gfx90a=42
  printf '%s\n' 'define void @f(ptr addrspace(1) %p, ptr addrspace(1) %q, <4 x i32> %a, i32 %n) {' '  %m = mul i32 %n, %n' \
    '  store i32 %m, ptr addrspace(1) %q' '  %b = trunc <4 x i32> %a to <4 x i1>' '  store <4 x i1> %b, ptr addrspace(1) %p' \
    '  ret void' '}' >case.ll
  mkdir c && echo 'fatal-error: Cannot select store # by the words that every such case has' >c/suppressions.txt
  GCNFUZZ_LLVM=22 record c case.ll $gfx90a 2 0
  [[ $(sql c "SELECT reduced, instructions, state, title FROM findings") == "1|3|suppressed|Cannot select store (here: <4 x i1> trunc)" ]]
}

@test "a failure is gone once its case compiles, even if that cannot be run" {
  printf '%s\n' 'define void @f() {' '  call void @llvm.amdgcn.s.setreg(i32 1, i32 3)' '  ret void' '}' >case.ll
  # shellcheck disable=SC2016 # a script that is written out
  printf '#!/bin/bash\ntext=$(cat)\n[[ $text != *"call void @llvm.amdgcn.s.setreg"* ]] || kill -SEGV $$\n/usr/lib/llvm-22/bin/llc "$@" <<<"$text"\n' >llc
  chmod +x llc
  GCNFUZZ_LLVM=$PWD/llc record c case.ll 34 2 0 </dev/null
  run -3 gcnfuzz check --llvm 22 case.ll
  run -1 gcnfuzz repro --dir c --llvm ./llc 1 </dev/null
  run -0 gcnfuzz repro --dir c --llvm 22 --git-bisect 1
  [[ $output == *inconclusive*"it needs no run, and is gone"* ]]
  run -0 gcnfuzz recheck --dir c --llvm 22
  [[ $(sql c "SELECT state FROM findings") == fixed ]]
}

@test "the title of a broken rule names the ends of its path" {
  local gfx942=45
  GCNFUZZ_LLVM=22 record c "$ROOT/corpus/findings/release-no-wait-for-write-back.ll" $gfx942 2 0
  [[ $(sql c "SELECT title FROM findings") == *" (here: buffer_wbl2, then "*")" ]]
}

@test "recheck moves findings to fixed and back" {
  fixed_llc llc
  run -0 gcnfuzz recheck --llvm ./llc
  [[ $(state_of 1) == fixed && $(state_of 2) == new && $output == *"fixed       1"*"remains     2 3" ]]
  run -1 gcnfuzz recheck --llvm 22
  [[ $(state_of 1) == regressed && $output == *"came back   1" ]]
}

@test "a finding that shows only sometimes is flaky, and is not called fixed" {
  fixed_llc fixed
  printf '#!/bin/sh\ncase "$*" in *gfx90a*) if rm toggle 2>/dev/null; then exec ./fixed "$@"; fi; : >toggle;; esac\nexec /usr/lib/llvm-22/bin/llc "$@"\n' >llc && chmod +x llc
  run -0 gcnfuzz recheck --llvm ./llc
  [[ $(sql gcnfuzz-out "SELECT state, flaky FROM findings WHERE id = 1") == "new|1" ]]
}

@test "a fixed finding that is hit again has regressed" {
  gcnfuzz mark 2 fixed
  GCNFUZZ_LLVM=22 record gcnfuzz-out "$ROOT/corpus/regressions/volatile-rmw-becomes-load.ll" 34 2 0
  [[ $(gcnfuzz query --csv "SELECT id FROM regressions" | xargs) == "id 2" ]]
}

@test "marks ask for what they need, and a file can suppress" {
  run -2 gcnfuzz mark 3 reported
  run -2 gcnfuzz mark 1 suppressed
  run -2 gcnfuzz mark 1 duplicate --of 1
  run -0 gcnfuzz mark 2 duplicate --of 1
  [[ $(gcnfuzz show --json 2 | jq .duplicate_of) == 1 ]]
  printf 'fatal-error: unable to legalize* # upstream knows\r\n' >gcnfuzz-out/suppressions.txt
  gcnfuzz fuzz --runs 1 --isel dag || (($? == 1))
  [[ $(gcnfuzz show --json 3 | jq -r '.state + ": " + .note') == "suppressed: upstream knows" ]]
  echo 'no reason' >gcnfuzz-out/suppressions.txt
  run -2 gcnfuzz fuzz --runs 1
}

@test "query only reads, and text stays text" {
  for statement in "DELETE FROM findings" "ATTACH 'other.db' AS other" "PRAGMA user_version = 5" "SELECT 1; DROP TABLE hits" "VACUUM INTO 'copy.db'"; do
    run -2 gcnfuzz query "$statement"
  done
  [[ $(ls) == gcnfuzz-out ]]
  gcnfuzz mark 1 confirmed --note $'=1+1, "x\'); DROP TABLE hits; --'
  run -0 gcnfuzz query --csv "SELECT note, hits FROM findings WHERE id = 1"
  [[ ${lines[1]} == $'"\'=1+1, ""x\'); DROP TABLE hits; --",1' ]]
  for view in summary new_since_last_run regressions by_pass hits_per_day; do
    run -0 gcnfuzz query "SELECT * FROM $view"
    grep -q "\`$view\`" "$ROOT/docs/schema.md"
  done
}

# usage: lit_passes TEST LLC
lit_passes() {
  PATH=/usr/lib/llvm-22/bin:$PATH bash -o pipefail -c "$(sed -n "1s|; RUN: llc|$2|; 1s|%s|$1|gp" "$1")"
}

@test "a bug report and its lit test work with plain llc" {
  run -0 gcnfuzz report 1
  [[ $output == *"22.1"*"llc -mtriple="*Expected*Actual*"_sdwa"*"Found by the fuzzer"*emulated* ]]
  test=gcnfuzz-out/reports/finding-1.ll
  fixed_llc llc
  lit_passes $test /usr/lib/llvm-22/bin/llc
  run ! lit_passes $test ./llc
  run -1 gcnfuzz check --llvm 22 $test
  run -0 gcnfuzz report --format lit 3
  [[ $output == *"; XFAIL: *"* ]]
}

# usage: llc_without PATTERN, for an llc whose listings lack the lines that match
llc_without() {
  printf '#!/bin/bash\nset -o pipefail\n/usr/lib/llvm-22/bin/llc "$@" | LC_ALL=C sed "/^\\t%s/d"\n' "$1" >llc && chmod +x llc
}

# usage: triages FILE KEY KEPT, where ./llc has a bug that FILE shows, and KEPT is IR that the bug needs
triages() {
  GCNFUZZ_LLVM=./llc record c "$1" 42 2 0
  GCNFUZZ_LLVM=./llc record c "$1" 42 3 0
  run -0 gcnfuzz show --dir c --json 1
  # shellcheck disable=SC2053 # the key is a pattern
  [[ $(jq -r .key <<<"$output") == $2 && $(jq -c '[.reduced, .hits]' <<<"$output") == "[1,2]" ]]
  [[ $(jq -r .case_text <<<"$output") == *"$3"* && $(jq -r .case_text <<<"$output") != *udiv* ]]
  run -0 gcnfuzz report --dir c 1
  lit_passes c/reports/finding-1.ll ./llc
  run ! lit_passes c/reports/finding-1.ll /usr/lib/llvm-22/bin/llc
  run -0 gcnfuzz recheck --dir c --llvm 22
  [[ $output == *"fixed       1"* ]]
}

@test "a hazard is keyed by its row and reduced, and its lit test fails with the fix" {
  llc_without s_nop
  printf '%s\n' 'declare i32 @llvm.amdgcn.readfirstlane(i32)' 'declare i32 @llvm.amdgcn.readlane(i32, i32)' \
    'define i32 @f(i32 %a, i32 %b) {' '%l = call i32 @llvm.amdgcn.readfirstlane(i32 %a)' \
    '%v = call i32 @llvm.amdgcn.readlane(i32 %b, i32 %l)' '%q = udiv i32 %v, 7' 'ret i32 %q }' >case.ll
  triages case.ll 'hazard|hazard|*hazard recognizer|valu-lane-select' readlane
  gcnfuzz report --dir c
  grep -q '<dt>Path</dt><dd>v_readfirstlane' c/report.html
}

@test "and so is a missing wait" {
  llc_without 's_waitcnt vmcnt(0)$'
  printf '%s\n' 'define i32 @f(ptr addrspace(1) %p) {' '%v = load i32, ptr addrspace(1) %p' '%q = udiv i32 %v, 7' 'ret i32 %q }' >case.ll
  triages case.ll 'ordering|missing-wait|SI Insert Waitcnts|*' load
}

@test "and a race on LDS" {
  llc_without s_barrier
  cat >case.ll <<'END'
@tile = internal addrspace(3) global [128 x i32] poison
declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.amdgcn.s.barrier()
define amdgpu_kernel void @k(ptr addrspace(1) %p) "amdgpu-flat-work-group-size"="128,128" {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(3) @tile, i32 %i
  store i32 %i, ptr addrspace(3) %own
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %j = xor i32 %i, 64
  %other = getelementptr i32, ptr addrspace(3) @tile, i32 %j
  %v = load i32, ptr addrspace(3) %other
  %q = udiv i32 %v, 7
  %place = getelementptr i32, ptr addrspace(1) %p, i32 %i
  store i32 %q, ptr addrspace(1) %place
  ret void
}
END
  triages case.ll 'ordering|lds-race|*' s.barrier
}

@test "the HTML report sorts, filters and opens in a browser, and shows text as text" {
  command -v chromium >/dev/null || skip "Chromium is not installed"
  gcnfuzz mark 1 reported --link 'javascript:alert(1)' --note '</template><img src=x id=injected>'
  run -0 gcnfuzz report
  cat gcnfuzz-out/report.html - >page.html <<<"<script>$(cat "$ROOT/tests/cli/drive-report.js")</script>"
  flags=(--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update --disable-sync --user-data-dir="$PWD/profile")
  ((EUID)) || flags+=(--no-sandbox)
  chromium "${flags[@]}" --dump-dom "file://$PWD/page.html" 2>/dev/null >dom
  grep -F '<title>' dom
  grep -qF '<title>sorted 3 2 1; searched 2; chosen 3; marked true; injected false; links 0; plots 2</title>' dom
}

dump() { sql "$1" "SELECT key, state, note, hits, case_text, first_seen FROM findings ORDER BY key; SELECT count(*) FROM marks; SELECT count(*) FROM runs"; }

@test "merge is a union, in any order and any number of times, and keeps marks" {
  GCNFUZZ_LLVM=22 record other "$ROOT/corpus/regressions/sdiv64-narrowed-overflow.ll" 42 2 0
  GCNFUZZ_LLVM=22 record other "$ROOT/corpus/regressions/sdwa-ashr16-sign-leak.ll" 34 2 0
  mkdir other/corpus && echo input >other/corpus/one
  gcnfuzz mark --dir other 2 confirmed --note "seen on hardware"
  for step in "ab gcnfuzz-out" "ab other" "ba other" "ba gcnfuzz-out"; do gcnfuzz merge --dir "${step% *}" "${step#* }"; done
  [[ $(dump ab) == "$(dump ba)" && -e ab/corpus/one ]]
  [[ $(sql ab "SELECT count(*), sum(hits) FROM findings") == "4|5" && $(sql ab "SELECT state, note FROM findings WHERE id = 1") == "confirmed|seen on hardware" ]]
  before=$(sql ab .dump)
  gcnfuzz merge --dir ab gcnfuzz-out other ba
  [[ $(sql ab .dump) == "$before" ]]
}

@test "a kept database of each schema version opens whole" {
  for version in "$ROOT"/triage/store/schema/*.sql; do
    mkdir old
    sqlite3 old/findings.db <"$ROOT/tests/data/schema/$(basename "$version")"
    [[ $(ids --dir old) == "1 2 3" && $(gcnfuzz show --dir old --json 1 | jq -r .link) == https://example.org/1 ]]
    run -1 gcnfuzz repro --dir old --llvm 22 1
    run -0 gcnfuzz merge old
    rm -r old
  done
}

@test "a kept campaign of each input version gives the same programs, and resumes" {
  for corpus in "$ROOT"/tests/data/corpus/*/; do
    run -0 gcnfuzz gen --llvm 22 --out programs "$corpus"
    (cd programs && sha256sum --quiet -c "${corpus%/}.sha256")
    mkdir old && cp -r "$corpus" old/corpus
    sqlite3 old/findings.db <"$ROOT/tests/data/schema/1.sql"
    run gcnfuzz fuzz --dir old --llvm 22 --time 3s
    ((status < 2))
    [[ $(gcnfuzz list --json --dir old | jq .id | sort -n | head -n 3 | xargs) == "1 2 3" ]]
    for input in "$corpus"*; do cmp "$input" "old/corpus/${input##*/}"; done
    rm -r old programs
  done
}
