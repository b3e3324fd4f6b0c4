#!/usr/bin/env bash
# Builds the example project, outside the checkout, with a wavefit from the .deb
# and with one from FetchContent. The second builds all of wavefit again, from
# the last commit. The tests cover `cmake --install`.
# usage: check_install.sh [deb] [fetch]
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
[ $# -gt 0 ] || set -- deb fetch
"$root/utils/install-deps.sh" build package

build_example() {
  local name=$1
  shift
  cp -r "$root/examples/cmake" "$work/$name"
  cmake -S "$work/$name" -B "$work/$name/build" -G Ninja "$@" >/dev/null
  cmake --build "$work/$name/build" --parallel "$(nproc)"
  "$work/$name/build/demo" | grep 'kernel smoothAll on gfx942: .* 1024 B of LDS, .* fixed stack'
  test -s "$work/$name/build/image.hipfb"
  echo "$name: the example builds"
}

for way; do
  case $way in
  deb)
    cpack --config "$root/build/CPackConfig.cmake" -B "$work/package" >/dev/null
    dpkg-deb --field "$work"/package/*.deb Package Version Depends
    dpkg-deb --extract "$work"/package/*.deb "$work/root"
    build_example deb -DCMAKE_PREFIX_PATH="$work/root/usr"
    ;;
  fetch)
    build_example fetch -DWAVEFIT_GIT_URL="file://$root"
    ;;
  *)
    echo "error: '$way' is neither deb nor fetch" >&2
    exit 1
    ;;
  esac
done
