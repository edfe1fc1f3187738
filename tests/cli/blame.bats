#!/usr/bin/env bats
# Which stage a bug is laid to where no pass can be skipped, with a wrapper around llc that plants the bug.
load helpers

gfx900=34

# usage: broken_llc SED-SCRIPT [OPTION-THAT-AVOIDS-THE-BUG]
broken_llc() {
  local real
  real=$(llvm_prefix)/bin/llc
  cat >llc <<END && chmod +x llc
#!/bin/bash
set -o pipefail
[[ \$* == *"${2:-no such option}"* ]] && exec $real "\$@"
$real "\$@" | LC_ALL=C sed '$1'
END
  export GCNFUZZ_LLVM=$PWD/llc
}

@test "lanes that stay off after a branch are laid to control flow, whatever is computed" {
  local condition
  broken_llc '/s_or_b64 exec, exec/d'
  for condition in 'trunc i32 %t to i1' 'icmp slt i32 %t, 7'; do
    printf '%s\n' 'define amdgpu_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q) {' \
      '  %t = call i32 @llvm.amdgcn.workitem.id.x()' '  %a = getelementptr i32, ptr addrspace(1) %p, i32 %t' \
      '  %b = getelementptr i32, ptr addrspace(1) %q, i32 %t' \
      "  %c = $condition" \
      '  br i1 %c, label %then, label %end' 'then:' '  store i32 1, ptr addrspace(1) %a' '  br label %end' 'end:' \
      '  store i32 2, ptr addrspace(1) %b' '  ret void' '}' 'declare i32 @llvm.amdgcn.workitem.id.x()' >case.ll
    record c case.ll $gfx900 2 0
  done
  [[ $(sql c "SELECT pass, hits FROM findings") == "the lowering of divergent control flow|2" ]]
}

@test "a lane that is turned on though it never entered is one finding, whatever it spoils" {
  local tail
  broken_llc 's/\ts_or_b64 exec, exec, \(.*\)/\ts_mov_b64 \1, -1\n&/'
  for tail in 'store i32 2, ptr addrspace(1) %p' ''; do
    printf '%s\n' 'define void @f(ptr addrspace(1) %p, ptr addrspace(1) %q, i1 %c) {' \
      '  br i1 %c, label %then, label %end' 'then:' '  store i32 1, ptr addrspace(1) %q' '  br label %end' 'end:' \
      "  $tail" '  ret void' '}' >case.ll
    record c case.ll $gfx900 2 0
  done
  [[ $(sql c "SELECT pass, hits FROM findings") == "the lowering of divergent control flow|2" ]]
  [[ $(sql c "SELECT title FROM findings") == *"s_or_b64 turns on a lane that never entered" ]]
}

@test "so is one that has left an outer loop, and that an inner loop turns on again" {
  broken_llc 's/\ts_and_b64 \(s.*\), exec, \(.*\)/\ts_mov_b64 \1, \2/'
  printf '%s\n' 'define void @f(i32 %n, ptr addrspace(1) %p, i1 %c) {' 'entry:' '  %last = and i32 %n, 3' '  br label %outer' \
    'outer:' '  %i = phi i32 [0, %entry], [%next, %after]' '  br label %inner' \
    'inner:' '  %again = phi i1 [0, %outer], [1, %rest]' '  br i1 %c, label %after, label %rest' \
    'rest:' '  br i1 %again, label %after, label %inner' \
    'after:' '  %next = add i32 %i, 1' '  %done = icmp uge i32 %i, %last' '  br i1 %done, label %end, label %outer' \
    'end:' '  store i32 %i, ptr addrspace(1) %p' '  ret void' '}' >case.ll
  run -1 gcnfuzz check --llvm ./llc --json case.ll
  [[ $(jq -r '.findings[0] | .data_set, (.first_wrong as $line | .at_fault[] | select(.line == $line).text)' <<<"$output" | xargs) == "0 s_or_b64 exec, exec,"* ]]
}

@test "a value that is reloaded from the wrong lane is laid to the spilling of SGPRs" {
  broken_llc 's/\(v_readlane_b32 .*,\) 0$/\1 63/' -amdgpu-spill-sgpr-to-vgpr=0
  printf '%s\n' 'define amdgpu_kernel void @k(ptr addrspace(1) %p) {' '  %v = load i32, ptr addrspace(1) %p' \
    "  call void asm sideeffect \"\", \"$(printf '~{s%d},' {0..100})~{s101},~{vcc}\"()" \
    '  %w = add i32 %v, 1' '  store i32 %w, ptr addrspace(1) %p' '  ret void' '}' >case.ll
  record c case.ll $gfx900 2 0
  [[ $(sql c "SELECT pass FROM findings") == si-lower-sgpr-spills ]]
}

@test "so is a callee-saved SGPR, and of the lanes that hold SGPRs only its own is at fault" {
  broken_llc 's/\(v_readlane_b32 s50, v[0-9]*,\) .*/\1 0/' -amdgpu-spill-sgpr-to-vgpr=0
  printf '%s\n' 'define void @f() {' '  call void asm sideeffect "", "~{s48},~{s49},~{s50},~{s51}"()' '  ret void' '}' >case.ll
  record c case.ll $gfx900 2 0
  [[ $(sql c "SELECT rule, pass FROM findings") == "callee-saved|si-lower-sgpr-spills" ]]
  [[ $(gcnfuzz show --dir c 1 | grep -c 'line .*v_writelane') == 1 ]]
}

@test "a reduced case moves to a GPU on which it breaks no second rule" {
  # The two instructions that are added are a hazard before gfx10.
  broken_llc 's/\tv_xor_b32\(.*\)/\tv_readfirstlane_b32 s4, v0\n\tv_readlane_b32 s5, v0, s4\n\tv_or_b32\1/'
  printf '%s\n' '; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2' \
    'define i32 @f(i32 %a, i32 %b) {' '  %c = xor i32 %a, %b' '  ret i32 %c' '}' >case.ll
  run -1 gcnfuzz check --llvm ./llc --json case.ll
  [[ $(jq -c '[.findings[].rule]' <<<"$output") == '["value","hazard"]' ]]
  gcnfuzz reduce --llvm ./llc case.ll --out small.ll
  run -1 gcnfuzz check --llvm ./llc --json small.ll
  [[ $(jq -c '[.findings[].rule]' <<<"$output") == '["value"]' ]]
}

@test "whole-wave code that runs in too few lanes is laid to whole-quad mode" {
  broken_llc 's/\(s_or_saveexec_b64 .*,\) -1/\1 0/'
  printf '%s\n' 'define amdgpu_kernel void @k(ptr addrspace(1) %p) {' '  %t = call i32 @llvm.amdgcn.workitem.id.x()' \
    '  %a = getelementptr i32, ptr addrspace(1) %p, i32 %t' '  %v = load i32, ptr addrspace(1) %a' \
    '  %c = icmp ult i32 %t, 5' '  br i1 %c, label %then, label %end' 'then:' \
    '  %i = call i32 @llvm.amdgcn.set.inactive.i32(i32 %v, i32 9)' '  %s = add i32 %i, 3' \
    '  %d = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %s, i32 257, i32 15, i32 15, i1 false)' \
    '  %w = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %d)' '  store i32 %w, ptr addrspace(1) %a' '  br label %end' \
    'end:' '  ret void' '}' >case.ll
  record c case.ll $gfx900 2 0
  [[ $(sql c "SELECT pass FROM findings") == "SI Whole Quad Mode" ]]
}

@test "a reduced case keeps its barrier's fences, and loses a function with its last call" {
  broken_llc '/s_barrier/,$ s/v_xor_b32/v_or_b32/'
  printf '%s\n' '; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2' \
    'define internal void @helper() noinline {' '  ret void' '}' \
    'define amdgpu_kernel void @k(ptr addrspace(1) %p) {' '  call void @helper()' \
    '  %t = call i32 @llvm.amdgcn.workitem.id.x()' '  %a = getelementptr i32, ptr addrspace(1) %p, i32 %t' \
    '  fence syncscope("workgroup") release' '  call void @llvm.amdgcn.s.barrier()' \
    '  fence syncscope("workgroup") acquire' '  %v = load i32, ptr addrspace(1) %a' '  %w = xor i32 %v, %t' \
    '  store i32 %w, ptr addrspace(1) %a' '  ret void' '}' >case.ll
  gcnfuzz reduce --llvm ./llc case.ll --out small.ll
  [[ $(grep -c '^ *fence' small.ll) == 2 && $(grep -c ^define small.ll) == 1 ]]
}

@test "a wrong result that was only never written is reduced to that" {
  broken_llc '/v_mov_b32_e32 v1, v/d; s/^\tglobal_load/\tv_mov_b32_e32 v1, 0\n&/'
  printf '%s\n' '; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2' \
    'define <2 x i32> @f(i32 %a, i32 %b, ptr addrspace(1) %p, <2 x i32> %v) {' \
    '  %s = load volatile <2 x i32>, ptr addrspace(1) %p' '  ret <2 x i32> %v' '}' >case.ll
  run -1 gcnfuzz check --llvm ./llc --json case.ll
  [[ $(jq -c '[.findings[].rule]' <<<"$output") == '["value"]' ]]
  gcnfuzz reduce --llvm ./llc case.ll --out small.ll
  run -1 gcnfuzz check --llvm ./llc --json small.ll
  [[ $(jq -c '[.findings[].rule]' <<<"$output") == '["result-missing"]' ]]
}

@test "a loop that a wrong value needs still ends when it is reduced" {
  broken_llc '/^.LBB/,$ s/v_xor_b32/v_or_b32/'
  printf '%s\n' '; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2' \
    'define i32 @f(i32 %a, i32 %b, ptr addrspace(1) %p) {' 'entry:' '  %n = and i32 %a, 3' '  br label %loop' 'loop:' \
    '  %i = phi i32 [0, %entry], [%next, %loop]' '  store volatile i32 0, ptr addrspace(1) %p' '  %next = add i32 %i, 1' \
    '  %done = icmp eq i32 %i, %n' '  br i1 %done, label %end, label %loop' 'end:' '  %c = xor i32 %a, %b' '  ret i32 %c' '}' >case.ll
  gcnfuzz reduce --llvm ./llc case.ll --out small.ll
  run -0 gcnfuzz check --llvm "$(llvm_prefix)" small.ll
}

@test "broken IR is laid to the pass that broke it" {
  needs_release 22
  GCNFUZZ_LLVM=22 record c "$ROOT/corpus/findings/phi-of-odd-vector-bitcast.ll" $gfx900 2 0
  [[ $(sql c "SELECT pass FROM findings WHERE title LIKE 'Invalid bitcast%'") == amdgpu-late-codegenprepare ]]
}

@test "a failure is laid to a combiner, and not to the IR pass that gave it the chance" {
  cat >llc <<END && chmod +x llc
#!/bin/bash
text=\$(cat)
$(llvm_prefix)/bin/llc "\$@" <<<"\$text" || exit
[[ \$text != *" = xor "* || \$* == *postlegalizercombiner-disable-rule* || \$* =~ bisect-limit=[0-3]( |$) ]] && exit
echo "LLVM ERROR: cannot select: %1:_(s32) = G_XOR %0 (in function: f)" >&2 && kill -ABRT \$\$
END
  printf '%s\n' 'define i32 @f(i32 %a, i32 %b) {' '  %c = xor i32 %a, %b' '  ret i32 %c' '}' >case.ll
  GCNFUZZ_LLVM=$PWD/llc record c case.ll $gfx900 2 1 </dev/null
  [[ $(sql c "SELECT reduced, pass FROM findings") == "1|AMDGPUPostLegalizerCombiner" ]]
}

@test "failures that one rule of a combiner prepared are one finding, and another rule's are another" {
  local operation
  cat >llc <<END && chmod +x llc
#!/bin/bash
text=\$(cat)
for row in xor:7 and:7 mul:40; do
  [[ \$* == *-global-isel* && \$text == *" = \${row%:*} "* && \$* != *postlegalizercombiner-disable-rule=[*]* ]] || continue
  [[ \$* =~ postlegalizercombiner-disable-rule=0-([0-9]+) ]] && ((BASH_REMATCH[1] >= \${row#*:})) && continue
  echo "LLVM ERROR: cannot select: %1:_(s32) = G_\${row%:*} %0 (in function: f)" >&2 && kill -ABRT \$\$
done
$(llvm_prefix)/bin/llc "\$@" <<<"\$text"
END
  for operation in xor and mul and; do
    printf '%s\n' 'define i32 @f(i32 %a, i32 %b) {' "  %c = $operation i32 %a, %b" '  ret i32 %c' '}' >case.ll
    GCNFUZZ_LLVM=$PWD/llc record c case.ll $gfx900 2 1 </dev/null
  done
  [[ $(sql c "SELECT group_concat(hits) FROM findings WHERE pass = 'AMDGPUPostLegalizerCombiner'") == 3,1 ]]
  [[ $(sql c "SELECT pattern FROM examples") == "key:"*"cannot select G_and" ]]
}

@test "wrong values of one generation and one stage are one finding if they need the same intrinsic" {
  local gfx1100=61 operation
  needs_release 22
  broken_llc '/amdgcn_target.*gfx11/,$ { /v_readlane/,$ s/s_bcnt1_i32_b32\|s_brev_b32/s_mov_b32/ }'
  for operation in ctpop bitreverse; do
    printf '%s\n' 'define i32 @f(i32 %a) {' '  %r = call i32 @llvm.amdgcn.readlane.i32(i32 %a, i32 5)' \
      "  %u = call i32 @llvm.$operation.i32(i32 %r)" '  ret i32 %u' '}' >case.ll
    record c case.ll $gfx1100 2 0
  done
  [[ $(sql c "SELECT group_concat(hits) FROM findings") == 2 ]]
}
