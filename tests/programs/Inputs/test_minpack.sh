#!/bin/sh
# MINPACK's test programs only print, so they must print the same with flang's unoptimized library.
set -e
flang-22 -O0 -ffp-contract=off -shared -fPIC ./*.f -o plain.so
for pair in 15:21 16:21 17:22 18:22 19:22 20:23; do
    cp "ex/file${pair%:*}" ex/driver.f
    "$FC" ex/driver.f -L.libs -lminpack -o driver
    LD_LIBRARY_PATH=.libs ./driver < "ex/file${pair#*:}" > ours
    LD_LIBRARY_PATH=.libs LD_PRELOAD=./plain.so ./driver < "ex/file${pair#*:}" > expected
    grep -q SUMMARY ours
    cmp ours expected
done
