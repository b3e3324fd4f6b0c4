#!/usr/bin/env bash
# Installs what the build needs, builds, and runs the worked example.
set -euo pipefail
cd "$(dirname "$0")/.."

utils/build.sh -DWAVEFIT_BUILD_TESTS=OFF
PATH=$PWD/build/bin:/usr/lib/llvm-22/bin:$PATH examples/separate/run.sh build/example
