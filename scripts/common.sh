# shellcheck shell=bash
# Sourced by the scripts that work on a checkout.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export root

# Prints the path of an LLVM tool: release 22's, else the newest installed.
llvm_tool() {
  local release
  for release in 22 $(seq 40 -1 14); do
    command -v "$1-$release" && return
  done
  command -v "$1"
}
