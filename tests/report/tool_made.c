// AddressSanitizer names a stack variable's line if it can, which the report must not let it.
// DEFINE: %{sanitized} = %weftcc -O1 -fsanitize=address -c %s
// RUN: %{sanitized} -o %t.plain.o && %{sanitized} -qopt-report -o %t.o && cmp %t.o %t.plain.o
// RUN: %{sanitized} -Rpass=none -o %t.plain.o && %{sanitized} -Rpass=none -qopt-report -o %t.o && cmp %t.o %t.plain.o
// RUN: %{sanitized} -O0 -o %t.plain.o && %{sanitized} -O0 -qopt-report=3 -o %t.o && cmp %t.o %t.plain.o

// The routines that precision tuning links in are not the user's functions.
// RUN: %weftcc -O2 -fprecision-tuning -qopt-report=3 -qopt-report-stdout -c %s -o %t.o | FileCheck %s --implicit-check-not=weft_
// RUN: llvm-nm %t.o | grep weft_
// CHECK: for: buffered
// CHECK: for: wave
#include <math.h>

void fill(int *buffer);

int buffered(int n) {
    int buffer[16], sum = 0;
    fill(buffer);
    for (int i = 0; i < n; i++)
        sum += buffer[i];
    return sum;
}

float wave(float input) {
    float angle __attribute__((annotate("scalar(range(1, 3) final)"))) = input;
    float height __attribute__((annotate("scalar()"))) = sinf(angle) / angle;
    return height;
}
