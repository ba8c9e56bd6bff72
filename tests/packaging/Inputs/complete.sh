#!/usr/bin/env bash
# usage: complete.sh SCRIPT LINE. Prints, on one line, what bash would offer at the end of LINE.
# shellcheck source=packaging/completion.bash
source "$1"
COMP_LINE=$2 COMP_POINT=${#2} COMP_WORDBREAKS=' =' _weft "${2%% *}"
echo "[${COMPREPLY[*]}]"
