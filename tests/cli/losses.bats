#!/usr/bin/env bats
# When something around gcnfuzz fails, the cause is named and nothing is lost.
# shellcheck disable=SC2016,SC2030,SC2031 # scripts are written out; bats sets output for each test
load helpers

kept_campaign() { mkdir "$1" && sqlite3 "$1/findings.db" <"$ROOT/tests/data/schema/1.sql"; }

@test "a report that cannot be written leaves the old one whole" {
  kept_campaign c
  sql c "PRAGMA journal_mode = DELETE"
  echo old >report.html && chmod 640 report.html && ln -s report.html link.html
  run -2 prlimit --fsize=2000 gcnfuzz report --dir c --out link.html
  [[ $output == *"File too large"* && $(<report.html) == old && $(echo .gcnfuzz*) == '.gcnfuzz*' ]]
  run -0 gcnfuzz report --dir c --out link.html
  [[ -L link.html && $(stat -c %a report.html) == 640 && $(<report.html) == *"<html"* ]]
}

@test "a read-only campaign shows the rows in its log" {
  unshare -rm true || skip "mount namespaces are not allowed here"
  kept_campaign c
  mkdir copy
  sqlite3 c/findings.db "PRAGMA journal_mode = WAL" "UPDATE findings SET note = 'only in the log'" \
    ".shell cp c/findings.db c/findings.db-wal copy"
  run -0 unshare -rm sh -c 'mount --bind copy copy && mount -o remount,ro,bind copy && gcnfuzz list --dir copy --json'
  [[ $output == *"only in the log"* ]]
}

@test "commands may create one database at once" {
  kept_campaign old
  for round in 1 2 3 4 5 6 7 8; do
    local children=()
    for _ in 1 2 3 4; do
      gcnfuzz merge --dir "new$round" old >/dev/null &
      children+=($!)
    done
    for child in "${children[@]}"; do wait "$child"; done
  done
  [[ $(sql new8 "SELECT count(*) FROM findings") == 3 ]]
}

# usage: ends_campaign CAUSE SCRIPT, for an llc that knows its version and otherwise runs SCRIPT
ends_campaign() {
  printf '#!/bin/sh\nllc=%s\n[ "$1" = --version ] && exec $llc "$1"\n%s\n' "$(llvm_prefix)/bin/llc" "$2" >llc && chmod +x llc
  rm -rf c
  run -2 gcnfuzz fuzz --dir c --llvm ./llc --runs 5
  [[ $output == *"llc is broken"*"$1"* && $(sql c "SELECT count(*) FROM findings") == 0 ]]
}

@test "a broken llc ends a campaign, with the cause" {
  ends_campaign "no code: junk" 'echo junk'
  ends_campaign "libfoo.so: not found" 'echo libfoo.so: not found >&2; exit 127'
  ends_campaign "even on an empty function" 'kill -SEGV $$'
  ends_campaign "leaves a process" 'sleep 600 & echo $! >child; exec $llc "$@"'
  [[ $(ps -o stat= -p "$(<child)") != S* ]]
}

@test "a file-size limit gets a message" {
  sound_case >case.ll
  run -2 prlimit --fsize=200000000 gcnfuzz check case.ll
  [[ $output == *"file-size limit"* ]]
  run -2 prlimit --fsize=200000000 gcnfuzz fuzz --runs 5
  [[ $output == *"file-size limit"* ]]
}
