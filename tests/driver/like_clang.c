// The driver takes what clang takes, adds no warning, and leaves loop-free code as clang writes it.
// RUN: rm -rf %t && mkdir -p "%t/déjà vu" && cd %t
// RUN: %weftcc -Werror -O2 -g -fno-weft-vectorize -c %s -o weft.o
// RUN: clang -O2 -g -c %s -o clang.o && cmp weft.o clang.o
// RUN: %weftcc -Werror -fno-weft-vectorize weft.o -o program && ./program
// RUN: %weftcc -Werror -E %s | FileCheck %s --check-prefix=PREPROCESSED
// RUN: %weftcc -Werror -M %s | FileCheck %s --check-prefix=DEPENDS
// RUN: %weftcc -Werror -S -emit-llvm -x c - -o - < %s | FileCheck %s --check-prefix=IR
// RUN: %weftcc -Werror --target=aarch64-linux-gnu -S %s -o - | FileCheck %s --check-prefix=ARM
// RUN: %weftcc -S %s -o text.s && %weftcc -Werror -fweft-lanes=4 -c text.s -o text.o
// RUN: %weftcxx -Werror -x c++ %s -o program && ./program
// RUN: not %weftcc -c -Dmain=+ %s
//
// A response file may hold Weft's flags, quotes, a byte order mark and CRLF line ends.
// RUN: printf '\357\273\277-c\r\n-fno-weft-vectorize\r\n@inner\r\n' > outer
// RUN: echo '-o "déjà vu/quoted.o"' > inner
// RUN: %weftcc -Werror @outer %s && test -f "déjà vu/quoted.o"
// RUN: echo @circle > circle && not %weftcc @circle
//
// The value of a flag is never taken for a flag.
// RUN: %weftcc -c %s -o -fweft-lanes=x && test -f ./-fweft-lanes=x

// PREPROCESSED: int main(void)
// DEPENDS: like_clang.o:
// IR: define {{.*}} @main
// ARM: mov w0, wzr
int main(void) {
    return 0;
}
