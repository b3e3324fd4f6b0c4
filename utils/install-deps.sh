#!/usr/bin/env bash
# Installs the missing packages of the named groups of packages.txt.
# usage: install-deps.sh GROUP...
set -euo pipefail

missing=()
for group in "$@"; do
  for package in $(sed -n "/^\[$group\]/,/^\$/{/^[a-z]/p}" "$(dirname "$0")/packages.txt"); do
    status=$(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null || true)
    [ "$status" = installed ] || missing+=("$package")
  done
done
[ ${#missing[@]} -gt 0 ] || exit 0

as_root=(env DEBIAN_FRONTEND=noninteractive)
[ "$(id -u)" -eq 0 ] || as_root=(sudo "${as_root[@]}")
echo "Installing ${missing[*]}"
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}"
