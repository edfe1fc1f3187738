# LLVM after the releases that can be installed. A script around llc stands in for it.
load helpers

# Makes ./llc, which calls itself LLVM 99 and refuses what matches either pattern.
# usage: later_llc ARGUMENT-PATTERN PROGRAM-PATTERN
later_llc() {
  cat >llc <<SCRIPT
#!/usr/bin/env bash
real=$(llvm_prefix)/bin/llc
[[ \$1 == --version ]] && exec sed 's/LLVM version [0-9]*/LLVM version 99/' <(\$real --version)
[[ \$* =~ $1 ]] && echo "error: no longer supported" >&2 && exit 1
program=\$(cat)
grep -qE '$2' <<<"\$program" && echo "error: no longer supported" >&2 && exit 1
exec \$real "\$@" <<<"\$program"
SCRIPT
  chmod +x llc
}

@test "IR in the newer syntax is judged against its listing" {
  printf '%s\n' 'target triple = "amdgpu9.00-amd-amdhsa"' 'define float @f(float %a) denormal_fpenv(float: preservesign) {' \
    '  %b = fmul float %a, f0x00A00000' '  %c = call float @llvm.minnum.f32(float %b, float +inf)' '  ret float %c' '}' >new.ll
  sed 's/amdgpu9.00/amdgcn/; s/denormal_fpenv(.*) {/"denormal-fp-math-f32"="preserve-sign" {/; s/f0x00A00000/0x3814000000000000/
    s/+inf/0x7FF0000000000000/' new.ll | "$(llvm_prefix)/bin/llc" -mcpu=gfx900 -o new.s
  run -0 gcnfuzz check --asm new.s new.ll
  sed -i 's/v_mul_f32/v_add_f32/' new.s
  run -1 gcnfuzz check --asm new.s new.ll
}

@test "a later release gets xnack as a flag of the module" {
  later_llc xnack '^never$'
  sound_case >case.ll
  run -0 gcnfuzz check --llvm ./llc --cpu gfx90a:xnack- case.ll
}

@test "a campaign leaves out what a later release refuses, and says so" {
  later_llc 'xnack|cumode|early-ifcvt' 'llvm\.ctpop| exact '
  run gcnfuzz fuzz --llvm ./llc --cpu gfx900,gfx1030 -O2 --isel dag --dir out --runs 3 --seed 1 --json
  ((status <= 1))
  [[ $(jq -rs '.[0].left_out | split(" ") | sort | join(" ")' <<<"$output") == "-amdgpu-early-ifcvt -enable-new-pm -mattr=+cumode @llvm.ctpop exact" ]]
  [[ $(sql out "SELECT count(*) FROM findings WHERE evidence LIKE '%no longer supported%'") == 0 ]]
  [[ $(sql out "SELECT count(*) FROM inconclusive WHERE reason LIKE '%rejected%'") == 0 ]]
}

@test "a release that refuses everything that was asked for is an error" {
  later_llc gfx1030 '^never$'
  refuses "because of: " gen --llvm ./llc --cpu gfx1030 --out cases
}
