// DEFINE: %{cc} = %weftcc -O2 -fopenmp-simd --target=x86_64-linux-gnu -mavx2 -fweft-print-plans
// DEFINE: %{ran} = grep -oE 'after (divide|access-groups)' | sort -u | xargs echo ran | grep -x
// RUN: %{cc} -c %s -o %t.o 2>&1 | %{ran} 'ran after access-groups after divide'
// RUN: %{cc} -c %s -o %t.o -fweft-skip-pass=divide 2>&1 | %{ran} 'ran after access-groups'
// RUN: %{cc} -c %s -o %t.o -fweft-skip-pass=divide -fweft-skip-pass=jam,access-groups 2> %t.txt
// RUN: grep 'after masks' %t.txt && not grep -E 'after (divide|access-groups)' %t.txt
//
// The flag holds at the link, whether it was given there or for the file.
// DEFINE: %{compile} = %weftcc -O2 -fopenmp-simd -flto=thin -fPIC -c %s -o %t.o
// DEFINE: %{link} = %weftcc -O2 -flto=thin -shared %t.o -o %t.so -fweft-print-plans
// RUN: %{compile} -fweft-skip-pass=divide && %{link} 2>&1 | %{ran} 'ran after access-groups'
// RUN: %{compile} && %{link} -fweft-skip-pass=access-groups 2>&1 | %{ran} 'ran after divide'
//
// RUN: %weftcc -fweft-skip-pass=help | FileCheck %s --check-prefix=HELP --implicit-check-not=linearize
// HELP: divide Divide integers
// HELP: compact Pack together
// RUN: not %weftcc -c %s -fweft-skip-pass=divide,div 2>&1 | grep "there is no pass 'div'"
// RUN: not %weftcc -c %s -fweft-skip-pass=masks 2>&1 | grep "the pass 'masks' is required"
// RUN: not %weftcc -c %s -fweft-skip-pass= 2>&1 | grep "no pass is named"

void steps(int n, int limit, const int *by, int *x) {
#pragma omp simd simdlen(4)
    for (int i = 0; i < n; i++) {
        int rest = x[i], divisor = by[2 * i], k = by[2 * i + 1];
        for (; (k < limit) & (rest > 3); k++)
            rest /= divisor;
        x[i] = k;
    }
}
