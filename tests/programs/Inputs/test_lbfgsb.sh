#!/bin/sh
# Debian's tests, which fail unless they reach the minimum, on this build instead of the installed one.
set -e
"$FC" -O2 -c lbfgsb.f timer.f
for test in debian/tests/test*.f90; do
    "$FC" -O2 "$test" lbfgsb.o timer.o -llapack -lblas -o test
    ./test
done
./x.lbfgsb_77_1 | grep CONVERGENCE
./x.lbfgsb_90_1 | grep CONVERGENCE
