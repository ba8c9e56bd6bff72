#!/usr/bin/env bash
# usage: make_deb.sh BUILD FOLDER
# Packs a finished build as FOLDER/weft_VERSION_ARCH.deb. Its maintainer is whoever runs this.
set -euo pipefail
here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
WEFT_BUILD=$(realpath "$1")
export WEFT_BUILD
folder=$(realpath "$2")

version=$("$WEFT_BUILD/bin/weft" --version)
name=${DEBFULLNAME:-$(git config user.name || echo "Weft maintainers")}
address=${DEBEMAIL:-$(git config user.email || echo "$(id -un)@$(uname -n)")}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/weft"
cd "$scratch/weft"
cp -r "$here/debian" .
control=$(<debian/control)
echo "${control/@MAINTAINER@/"$name <$address>"}" >debian/control
cat >debian/changelog <<END
weft (${version##* }) unstable; urgency=medium

  * Release ${version##* }.

 -- $name <$address>  $(date -R)
END

if ! debian/rules binary >../log 2>&1; then
    cat ../log >&2
    exit 1
fi
rm -f "$folder"/weft_*.deb
mv ../weft_*.deb "$folder"
echo "Wrote" "$folder"/weft_*.deb
