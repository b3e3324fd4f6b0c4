#!/usr/bin/env bash
# Installs what the tests need, builds, and runs them. Arguments go to ctest.
set -euo pipefail
cd "$(dirname "$0")/.."

utils/install-deps.sh build test
utils/build.sh -DWAVEFIT_BUILD_TESTS=ON -DWAVEFIT_BUILD_PROF=ON -DWAVEFIT_BUILD_OMPT=ON
ctest --test-dir build --output-on-failure --parallel "$(nproc)" "$@"
