#!/usr/bin/env bash
# usage: try_installed.sh PREFIX
# Uses each part of the Weft that is installed under PREFIX, on the examples that came with it.
set -euo pipefail
prefix=$(realpath "$1")
PATH=$prefix/bin:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "FAILED at line $LINENO: $BASH_COMMAND" >&2' ERR
cd "$scratch"
cp "$prefix"/share/doc/weft/examples/* .
test "$(command -v weftcc)" = "$prefix/bin/weftcc"

flags=(-O2 -fopenmp-simd -ffp-contract=off -fweft-lanes=4)
weftcc -O0 -ffp-contract=off mandelbrot.c -o plain
./plain >plain.pgm 2>/dev/null
draws_the_same() {
    ./demo 2>/dev/null | cmp - plain.pgm
}

weftcc "${flags[@]}" -Rpass=weft-vectorize -qopt-report mandelbrot.c -o demo 2>remarks
grep -q 'mandelbrot.c:.* vectorized' remarks
draws_the_same
echo "vectorizes the demo"

grep -q 'LOOP WAS VECTORIZED' mandelbrot.optrpt
weftcc "${flags[@]}" -flto=thin -qopt-report-format=json mandelbrot.c -o demo
weft report | grep -E '^ +[1-9] +vectorized' >/dev/null
draws_the_same
echo "writes its report, at the link too"

weftcc "${flags[@]}" -fprofile-ml-use -Werror=weft-no-model -qopt-report mandelbrot.c -o demo
grep -q 'the model predicted [1-9]' mandelbrot.optrpt
draws_the_same
echo "uses the embedded model"

if command -v flang-22 >/dev/null; then
    printf '%s\n' "include 'omp_lib.h'" "print *, 6 * 7" "end" >answer.f90
    weftfc -O2 answer.f90 -o answer
    test "$(./answer)" -eq 42
    echo "compiles Fortran"
fi

weftcc -O2 filter.c filter_main.c -o floating
weftcc -O2 -fprecision-tuning -qopt-report filter.c filter_main.c -o fixed
grep -q 'operations in .* are fixed point' ./*.optrpt
cmp <(./floating) <(./fixed)
echo "converts an annotated program"
