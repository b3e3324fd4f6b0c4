#!/usr/bin/env bash
# Compiles three HIP files apart, links them with lld and with wavefit, and shows
# what each kernel gets. Needs clang++, ld.lld and wavefit on PATH.
# usage: run.sh OUTPUT_FOLDER
set -euo pipefail
sources=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1"
cd "$1"

for name in kernels matrix median; do
  clang++ -x hip --offload-arch=gfx942 --offload-device-only --no-gpu-bundle-output \
    -nogpuinc -nogpulib -O2 -gline-tables-only -fgpu-rdc -Xclang -emit-obj \
    -Xclang -fstack-size-section -c "$sources/$name.hip" -o "$name.o"
done

echo "Before: ld.lld -shared kernels.o matrix.o median.o -o plain.co"
ld.lld -shared kernels.o matrix.o median.o -o plain.co
wavefit report plain.co
echo
wavefit check plain.co || [ $? -eq 1 ]

echo
echo "After: wavefit link kernels.o matrix.o median.o -o linked.co"
wavefit link kernels.o matrix.o median.o -o linked.co --map=linked.map
wavefit report linked.co
echo
wavefit check linked.co
