#!/usr/bin/env bash
# Builds the last commit in a clone of its own, installs it with CMake and as a .deb, deletes the
# clone, and tries both. The .deb is installed on this machine and removed again, which takes root.
set -euo pipefail
here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
if dpkg-query -W -f='${db:Status-Status}' weft 2>/dev/null | grep -qx installed; then
    echo "check: the package weft is installed already; remove it first" >&2
    exit 1
fi
as_root=()
((EUID == 0)) || as_root=(sudo)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

git clone --quiet "file://$(dirname "$here")" "$scratch/clone"
"$scratch/clone/dev" package | tail
cmake --install "$scratch/clone/build" --prefix "$scratch/prefix" >/dev/null
mv "$scratch"/clone/build/weft_*.deb "$scratch/weft.deb"
rm -rf "$scratch/clone"

echo "From a clone, then moved:"
mv "$scratch/prefix" "$scratch/déjà installé"
"$here/try_installed.sh" "$scratch/déjà installé"

echo "From the .deb:"
trap 'rm -rf "$scratch"; "${as_root[@]}" dpkg --purge weft >/dev/null' EXIT
"${as_root[@]}" apt-get install -y -qq --no-install-recommends "$scratch/weft.deb" >/dev/null
"$here/try_installed.sh" /usr
