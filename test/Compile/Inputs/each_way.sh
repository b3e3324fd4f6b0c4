#!/bin/bash
# Usage: each_way.sh PLUGIN PROCESSOR COMMAND FILE.ll...
#
# Runs the shell command once for each way to turn IR into a link's input, with
# FILE.o standing for that input: an object of the plugin, an object of
# `wavefit compile`, and plain bitcode.
set -euo pipefail
plugin=$1 processor=$2 command=$3
shift 3
target=(-mtriple=amdgcn-amd-amdhsa "-mcpu=$processor")

for way in plugin compile bitcode; do
  for source in "$@"; do
    output=${source%.ll}.o
    case $way in
    plugin)
      opt "${target[@]}" -load-pass-plugin "$plugin" -passes=wavefit "$source" |
        llc "${target[@]}" -filetype=obj -stack-size-section -o "$output"
      ;;
    compile) wavefit compile "--mcpu=$processor" "$source" -o "$output" ;;
    bitcode) opt "${target[@]}" "$source" -o "$output" ;;
    esac
  done
  bash -euo pipefail -c "$command" || {
    echo "failed by way of $way" >&2
    exit 1
  }
done
