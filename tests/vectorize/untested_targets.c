// On a target that Weft is not tested on, and where vector registers are off limits, the code is
// clang's to the byte, and the report says why.
// DEFINE: %{flags} =
// DEFINE: %{why} =
// DEFINE: %{check} = clang -O2 %{flags} -S %s -o %t.clang.s \
// DEFINE:     && %weftcc -O2 %{flags} -S %s -o %t.s -qopt-report-stdout \
// DEFINE:     | FileCheck %s --check-prefix=%{why} && diff %t.clang.s %t.s
//
// REDEFINE: %{why} = OTHER
// OTHER: loop was not vectorized: Weft vectorizes only for little-endian x86-64 and AArch64
// REDEFINE: %{flags} = --target=aarch64_be-linux-gnu
// RUN: %{check}
// REDEFINE: %{flags} = --target=arm64_32-apple-watchos
// RUN: %{check}
// REDEFINE: %{flags} = --target=x86_64-linux-gnux32
// RUN: %{check}
// REDEFINE: %{flags} = --target=i686-linux-gnu -msse2
// RUN: %{check}
// REDEFINE: %{flags} = --target=armv7a-linux-gnueabihf -mfpu=neon
// RUN: %{check}
// REDEFINE: %{flags} = --target=powerpc64le-linux-gnu
// RUN: %{check}
// REDEFINE: %{flags} = --target=riscv64-linux-gnu -march=rv64gcv
// RUN: %{check}
// REDEFINE: %{flags} = --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
// RUN: %{check}
//
// REDEFINE: %{why} = UNASKED
// UNASKED: loop was not vectorized: its function may not use vector registers unasked
// REDEFINE: %{flags} = --target=x86_64-linux-gnu -mno-implicit-float
// RUN: %{check}
// REDEFINE: %{flags} = --target=x86_64-linux-gnu -msoft-float
// RUN: %{check}
// REDEFINE: %{flags} = --target=x86_64-linux-gnu -mkernel
// RUN: %{check}
// REDEFINE: %{flags} = --target=aarch64-linux-gnu -mno-implicit-float
// RUN: %{check}
//
// REDEFINE: %{why} = WITHOUT
// WITHOUT: loop was not vectorized: its function is compiled without SSE2 or NEON
// REDEFINE: %{flags} = --target=x86_64-linux-gnu -mgeneral-regs-only
// RUN: %{check}
// REDEFINE: %{flags} = --target=x86_64-linux-gnu -mno-sse
// RUN: %{check}
// REDEFINE: %{flags} = --target=x86_64-linux-gnu -mno-sse2
// RUN: %{check}
// REDEFINE: %{flags} = --target=x86_64-linux-gnu -Xclang -target-feature -Xclang +soft-float
// RUN: %{check}
// REDEFINE: %{flags} = --target=aarch64-linux-gnu -mgeneral-regs-only
// RUN: %{check}
// REDEFINE: %{flags} = --target=aarch64-linux-gnu -march=armv8-a+nosimd
// RUN: %{check}
//
// REDEFINE: %{why} = STREAMING
// STREAMING: loop was not vectorized: its function may run in SME's streaming mode
// REDEFINE: %{flags} = --target=aarch64-linux-gnu -march=armv9-a+sme -DMODE=__arm_streaming
// RUN: %{check}
// REDEFINE: %{flags} = --target=aarch64-linux-gnu -march=armv9-a+sme -DMODE=__arm_streaming_compatible
// RUN: %{check}
// REDEFINE: %{flags} = --target=aarch64-linux-gnu -march=armv9-a+sme -DPREFIX=__arm_locally_streaming
// RUN: %{check}
//
// The same loops are taken on the targets that are tested.
// RUN: %weftcc -O2 --target=x86_64-linux-gnu -S %s -o %t.s -Rpass=weft 2>&1 | FileCheck %s
// RUN: %weftcc -O2 --target=aarch64-linux-gnu -march=armv9-a+sme -S %s -o %t.s -Rpass=weft 2>&1 \
// RUN:     | FileCheck %s
// CHECK: vectorized outer loop
// CHECK: vectorized loop

#ifndef MODE
#define MODE
#endif
#ifndef PREFIX
#define PREFIX
#endif

PREFIX void hash_columns(int n, int m, const unsigned *restrict a, unsigned *restrict out) MODE {
    for (int i = 0; i < n; i++) {
        unsigned hash = 0;
        for (int k = 0; k < m; k++)
            hash = hash * 3 + a[k * n + i];
        out[i] = hash;
    }
}

PREFIX int find(const int *table, int key) MODE {
    for (int i = 0; i < 200; i++)
        if (table[i] == key)
            return i;
    return -1;
}
