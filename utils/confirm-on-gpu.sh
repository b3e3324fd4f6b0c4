#!/usr/bin/env bash
# Builds a small program through wavefit, runs it on the first AMD GPU with the
# HIP runtime, and compares every result with the host's.
#
# UNTESTED ON HARDWARE: it has run only against a stand-in for the runtime.
#
# usage: confirm-on-gpu.sh [--build=DIR] [--groups=N] [--code-object-version=N]
#   --build=DIR              wavefit's build folder (default: build)
#   --groups=N               workgroups to launch (default: 4096)
#   --code-object-version=N  default 5; ROCm before 5.3 needs 4
# ROCM_PATH names the HIP installation (default: /opt/rocm, or else /usr), and
# CLANG the clang that wavefit was built against (default: clang-22).
set -euo pipefail
sources=$(cd "$(dirname "$0")" && pwd)/confirm
build=$sources/../../build
groups=4096
version=5

fail() {
  echo "confirm-on-gpu: error: $1" >&2
  exit 1
}

for argument; do
  case $argument in
  --build=*) build=${argument#*=} ;;
  --groups=*) groups=${argument#*=} ;;
  --code-object-version=*) version=${argument#*=} ;;
  --help) sed -n '2,/^set /s/^# \?//p' "$0" && exit ;;
  *) fail "unknown option '$argument'; see --help" ;;
  esac
done

rocm=${ROCM_PATH:-$([ -d /opt/rocm ] && echo /opt/rocm || echo /usr)}
clang=${CLANG:-clang-22}
wavefit=$build/bin/wavefit
[[ $groups =~ ^[1-9][0-9]{0,5}$ ]] || fail "--groups takes a number from 1 to 999999"
[ -x "$wavefit" ] || fail "'$wavefit' does not exist; run utils/build.sh, or give --build"
[ -f "$rocm/include/hip/hip_runtime_api.h" ] ||
  fail "no HIP headers under '$rocm'; install libamdhip64-dev or ROCm, or set ROCM_PATH"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$clang" --driver-mode=g++ -std=c++17 -O1 -D__HIP_PLATFORM_AMD__ -I"$rocm/include" \
  -x c++ "$sources/run.cpp" "$sources/callees.hip" \
  -L"$rocm/lib" -Wl,-rpath,"$rocm/lib" -lamdhip64 -o "$work/run"
target=$("$work/run" --target)
echo "GPU: $target"

compile() {
  "$clang" -x hip --offload-device-only --no-gpu-bundle-output --offload-arch="$target" \
    -mcode-object-version="$version" -nogpuinc -nogpulib -fgpu-rdc -O2 -c "$@"
}

# One unit goes through the plugin, and the other through `wavefit compile`.
compile "$sources/kernel.hip" -o "$work/kernel.o" -Xclang -emit-obj -ffunction-sections \
  -fstack-size-section -fpass-plugin="$build/lib/libWavefitPlugin.so"
compile "$sources/callees.hip" -o "$work/callees.bc"
"$wavefit" compile "$work/callees.bc" -o "$work/callees.o" --max-workgroup-size=256
"$wavefit" link "$work/kernel.o" "$work/callees.o" -o "$work/program.co"
"$work/run" "$work/program.co" "$groups"
