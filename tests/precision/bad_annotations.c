// RUN: rm -f %t.o && not %weftcc -fprecision-tuning -DWRONG -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: not test -e %t.o
// RUN: %weftcc -fprecision-tuning -Werror %s -o %t 2>&1 | FileCheck %s --check-prefix=SMALL
// RUN: %t | FileCheck %s --check-prefix=OUTPUT
// RUN: not %weftcc -fprecision-tuning -Werror=weft-precision -c %s -o %t.o
// RUN: %weftcc -fprecision-tuning -w -S -emit-llvm %s -o - | FileCheck %s --check-prefix=FOREIGN
//
// With no annotation of ours, the object is clang's.
// RUN: %weftcc -fprecision-tuning -O2 -DONLY_FOREIGN -c %s -o %t.o
// RUN: clang -O2 -DONLY_FOREIGN -c %s -o %t.clang.o && cmp %t.o %t.clang.o
#include <stdio.h>
#define NOTE(text) __attribute__((annotate(text)))

#ifdef WRONG
// CHECK-DAG: bad_annotations.c:[[@LINE+1]]: in annotation, at character 14: the range is reversed
float reversed NOTE("scalar(range(2, 1))");

struct Pair {
    float a, b;
};

float wrong(struct Pair *through) {
    // CHECK-DAG: bad_annotations.c:[[@LINE+1]]: in annotation, at character 16: expected ','
    float malformed NOTE("scalar(range(0 1))") = 0;
    // CHECK-DAG: c:[[@LINE+1]]: in annotation, at character 13: 3 members are described, but the struct has 2
    struct Pair three NOTE("target('t') struct[scalar(), void, scalar()]") = {1, 2};
    // CHECK-DAG: c:[[@LINE+1]]: in annotation, at character 1: 1 members are described, but the struct has 2
    struct Pair *one NOTE("struct[scalar()]") = through;
    // CHECK-DAG: c:[[@LINE+1]]: in annotation, at character 1: this describes a struct, but the object is not one
    float plain NOTE("struct[scalar()]") = three.a + one->b;
    return malformed + plain;
}
#endif

// FOREIGN: @llvm.global.annotations = {{.*}} [1 x {{.*}} @theirs
float theirs NOTE("reflect:serialize") = 100;

int main(int count, char **words) {
    // FOREIGN: call void @llvm.var.annotation
    // FOREIGN-NOT: call void @llvm.var.annotation
    float also_theirs NOTE("target(avx2)") = 0.25F;
#ifndef ONLY_FOREIGN
    // SMALL: c:[[@LINE+1]]: warning: type(signed 16 12) is too small for range(0, 200), so it gets fewer fraction bits [-Wweft-precision]
    float small NOTE("scalar(range(0, 200) type(16 12))") = theirs * count;
    // OUTPUT: 100.25
    printf("%g\n", small + also_theirs);
#endif
    return !words;
}
