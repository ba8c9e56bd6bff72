#!/bin/sh
# Usage: cached.sh OUTCOME FLAG... Compiles through ccache, and fails unless ccache logs that outcome.
set -e
outcome=$1
shift
rm -f outcomes pragmas.o
CCACHE_DIR=$PWD/cache CCACHE_STATSLOG=outcomes \
    ccache weft/bin/weftcc -O2 -march=x86-64-v3 -c pragmas.c "$@"
test -f pragmas.o
grep -x "$outcome" outcomes || { cat outcomes >&2; exit 1; }
