#!/usr/bin/env bash
# Installs what the build needs and builds into build/. Arguments go to CMake.
set -euo pipefail
cd "$(dirname "$0")/.."

utils/install-deps.sh build
first_time=()
if [ ! -f build/CMakeCache.txt ]; then
  first_time=(-G Ninja -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22
    -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG" -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld)
fi
cmake -S . -B build "${first_time[@]}" "$@"
cmake --build build --parallel "$(nproc)"
