#!/usr/bin/env bats
# The nightly script, Slurm, and installation.
load helpers

teardown() {
  # The daemons write their state as they stop.
  ((${#daemons[@]} == 0)) || { kill "${daemons[@]}" && wait "${daemons[@]}"; } || true
  [[ -z ${shared:-} ]] || rm -rf "$shared"
}

@test "a night fails for a regression, and not for what is known" {
  needs_release 22
  GCNFUZZ_LLVM=22 make_campaign c
  # Whatever this short night may find is suppressed, so that only the regression counts.
  echo '[!w]* # not under test' >c/suppressions.txt
  run -0 "$ROOT/scripts/nightly" --dir c --llvm 22 --time 2m --runs 1 --seed 1 --cpu gfx900 --isel dag
  xmllint --noout c/junit.xml
  grep -q 'failures="0"' c/junit.xml
  [[ -s c/report.html && $(sql c "SELECT count(*) FROM affects WHERE finding = 1") -gt 0 ]]
  gcnfuzz mark --dir c 1 fixed
  run -1 "$ROOT/scripts/nightly" --dir c --llvm 22 --time 2m --runs 1 --seed 1 --cpu gfx900 --isel dag
  grep -q '<failure message="regressed">' c/junit.xml
  grep -q '| 1 | regressed |' c/summary.md
  run -0 "$ROOT/scripts/nightly" --dir same --llvm 22 --baseline 22 --time 2m --runs 5 --seed 1 --isel dag
  [[ $output == *"no case was affected"* ]]
  run -2 "$ROOT/scripts/nightly" --dir c --time whenever
}

# A cluster of this one machine, on loopback, with its own key, ports and folders.
start_slurm() {
  local port=$((20000 + $$ % 10000))
  shared=$(mktemp -d) && chmod 755 "$shared"
  head -c 256 /dev/urandom >"$shared/key" && chmod 600 "$shared/key"
  export SLURM_CONF=$shared/slurm.conf
  sed "s|@FOLDER@|$shared|g; s|@HOST@|$(hostname -s)|; s|@PORT@|$port|; s|@NODE_PORT@|$((port + 1))|" "$ROOT/tests/data/slurm.conf" >"$SLURM_CONF"
  munged -F --force --key-file="$shared/key" --socket="$shared/munge" --pid-file="$shared/munge.pid" --seed-file="$shared/seed" 2>"$shared/munge.log" 3>&- &
  daemons=($!)
  eventually test -S "$shared/munge"
  slurmctld -D >"$shared/controller.log" 2>&1 3>&- &
  daemons+=($!)
  slurmd -D -N node >"$shared/node.log" 2>&1 3>&- &
  daemons+=($!)
  eventually node_is_idle
}

node_is_idle() { [[ $(sinfo -h -o %T 2>/dev/null) == idle ]]; }

@test "four shards under Slurm merge to the union of their findings" {
  command -v slurmd >/dev/null || skip "Slurm is not installed"
  ((EUID == 0)) || skip "a Slurm node needs root"
  start_slurm
  run "$ROOT/scripts/slurm" --dir c --shards 4 --jobs 2 --time 10s --seed 1 --wait
  cat c/nights/*/*.log
  ((status == 1))
  shards=(c/nights/*/shard-?)
  ((${#shards[@]} == 4))
  [[ $(sql c "SELECT count(DISTINCT seed) FROM runs") == 4 && $(sql c "SELECT DISTINCT jobs FROM runs") == 2 && -s c/report.html ]]
  # A finding that the merge job has reduced keeps its earlier key as first_key.
  for shard in "${shards[@]}"; do
    [[ $(sql c "ATTACH '$shard/findings.db' AS s; SELECT count(*) FROM s.findings WHERE key NOT IN (SELECT key FROM main.findings UNION SELECT first_key FROM main.findings)") == 0 ]]
  done
  [[ $(sql c "SELECT sum(hits) FROM findings") == $(for shard in "${shards[@]}"; do sql "$shard" "SELECT hits FROM findings"; done | jq -s add) ]]
  before=$(sql c .dump)
  gcnfuzz merge --dir c "${shards[@]}"
  [[ $(sql c .dump) == "$before" ]]
}

@test "from the package, an ordinary user runs a campaign in any folder" {
  shared=$(mktemp -d) && chmod 777 "$shared" && cd "$shared"
  cpack --config "$BUILD/CPackConfig.cmake" -B package >/dev/null
  dpkg-deb -x package/*.deb root
  [[ $(dpkg-deb -f package/*.deb Depends) == *libsqlite3* ]]
  [[ -e root/usr/share/man/man1/gcnfuzz.1 && -e root/usr/share/bash-completion/completions/gcnfuzz && -x root/usr/bin/gcnfuzz-slurm ]]
  as_user=(env PATH=/usr/bin:/bin)
  ((EUID)) || as_user+=(setpriv --reuid 65534 --regid 65534 --clear-groups)
  for engine in libfuzzer afl; do
    run "${as_user[@]}" root/usr/bin/gcnfuzz-nightly --dir $engine --engine $engine --runs 5 --time 2m --isel dag --seeds root/usr/share/gcnfuzz/seeds
    ((status <= 1))
    grep -q "5 cases" $engine/summary.md
  done
}

@test "completion offers commands and options" {
  # shellcheck source=packaging/gcnfuzz.bash
  source "$ROOT/packaging/gcnfuzz.bash"
  COMP_WORDS=(gcnfuzz rec) COMP_CWORD=1 && _gcnfuzz gcnfuzz
  [[ ${COMPREPLY[*]} == recheck ]]
  COMP_WORDS=(gcnfuzz fuzz --en) COMP_CWORD=2 && _gcnfuzz gcnfuzz
  [[ ${COMPREPLY[*]} == --engine ]]
}
