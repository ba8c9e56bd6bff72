#!/bin/sh
# Usage: copy_weft.sh BIN DESTINATION. Makes a Weft that a test may change or hand to another user.
set -e
mkdir -p "$2/bin" "$2/lib/weft"
cp "$1/weftcc" "$2/bin"
cp "$1"/../lib/weft/weft-*.so "$2/lib/weft"
chmod -R a+rX "$2"
