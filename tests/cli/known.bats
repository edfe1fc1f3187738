# Findings that have a report already.
load helpers

@test "a known bug gets its link, and is listed after the others until a person marks it" {
  needs_release 22
  local gfx900=34 gfx90a=42
  record out "$ROOT/corpus/regressions/sdwa-ashr16-sign-leak.ll" $gfx90a 2 0
  record out "$ROOT/corpus/regressions/gisel-zextload-i64-to-i128.ll" $gfx900 2 1
  run -0 gcnfuzz list --dir out
  [[ ${lines[1]} == *fatal-error* && ${lines[1]} != *known* ]]
  [[ ${lines[2]} == *wrong-code*"(known: https://github.com/llvm/llvm-project/pull/198491)"* ]]
  gcnfuzz mark --dir out 1 confirmed
  [[ $(gcnfuzz list --dir out --json | jq -rs '.[0] | .state + " " + .link') == "confirmed https://"* ]]
}

@test "users add their own known cases" {
  needs_release 22
  local gfx900=34 case=$ROOT/corpus/regressions/gisel-zextload-i64-to-i128.ll
  mkdir -p out/known
  { echo '; upstream: https://bugs.example/7' && cat "$case"; } >out/known/ours.ll
  record out "$case" $gfx900 2 1
  [[ $(sql out "SELECT link FROM findings") == https://bugs.example/7 ]]
  : >out/known/empty.ll
  refuses "empty.ll: this file is empty" fuzz --dir out --runs 1
}
