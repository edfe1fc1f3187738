# shellcheck shell=bash
# Bash completion for gcnfuzz. Commands and options come from its own help, so they cannot go stale.

_gcnfuzz() {
  local word=${COMP_WORDS[COMP_CWORD]} choices
  case ${COMP_WORDS[COMP_CWORD - 1]} in
  --engine) choices="libfuzzer afl" ;;
  --profile) choices="mainstream all" ;;
  --isel) choices="dag global" ;;
  --format) choices="html summary junit markdown lit" ;;
  --wave) choices="32 64" ;;
  --severity) choices="high medium low" ;;
  --kind) choices="wrong-code abi ordering hazard chain crash hang verifier fatal-error" ;;
  --state) choices="open new confirmed reported fixed regressed duplicate invalid suppressed" ;;
  --cpu) choices="gfx600 gfx700 gfx803 gfx900 gfx908 gfx90a gfx942 gfx950 gfx1010 gfx1030 gfx1100 gfx1200" ;;
  *)
    if ((COMP_CWORD == 1)); then
      choices=$("$1" --help | sed -n 's/^  \([a-z]*\) .*/\1/p')
    elif [[ $word == -* ]]; then
      choices="--help $("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^  \(-[^ ]*\).*/\1/p')"
    fi
    ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "${choices:-}" -- "$word")
}

complete -o default -F _gcnfuzz gcnfuzz
