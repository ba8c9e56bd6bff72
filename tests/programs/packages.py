"""Real programs from Debian's sources: how to build each, test it, and keep it busy.

Commands run in a shell, in the source's folder, with CC and CFLAGS set. INPUTS names the folder
of that name here, and SAMPLE a file of about 1 MB of text and binary data.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Package:
    build: str
    test: str
    workload: str  # One program, with no pipe. What it prints must not depend on the compiler.


def round_trip(pack, unpack):
    return f'{pack} < "$SAMPLE" | {unpack} | cmp - "$SAMPLE"'


PACKAGES = {
    "zlib": Package(
        build="./configure --static && make",
        test=f"make test && {round_trip('./minigzip', './minigzip -d')}",
        workload='./minigzip -9 < "$SAMPLE"',
    ),
    # Debian's makefile builds every file four times through libtool, and ships no tests.
    "lua5.4": Package(
        build="""cd src && echo '#define DEB_HOST_MULTIARCH ""' > lua5.4-deb-multiarch.h &&
            rm luac.c && for file in *.c; do $CC $CFLAGS -DLUA_USE_LINUX -c $file || exit; done &&
            $CC *.o -lm -o ../lua""",
        test='./lua "$INPUTS/exercise.lua"',
        workload='./lua "$INPUTS/exercise.lua"',
    ),
    "bzip2": Package(
        build='make CC="$CC" CFLAGS="$CFLAGS" bzip2',
        test=f'make CC="$CC" test && {round_trip("./bzip2", "./bzip2 -d")}',
        workload='./bzip2 -9 < "$SAMPLE"',
    ),
    "libdeflate": Package(
        build="make gzip test_programs",
        test=" && ".join(
            f"./test_{name}"
            for name in ("checksums", "incomplete_codes", "litrunlen_overflow", "overread")
        )
        + f" && {round_trip('./gzip -12', './gzip -d')}",
        workload='./gzip -10 < "$SAMPLE"',
    ),
    "xxhash": Package(
        build="make xxhsum",
        test="make check",
        workload='./xxhsum -H2 "$SAMPLE" "$SAMPLE" "$SAMPLE" "$SAMPLE"',
    ),
    "libgsm": Package(
        build='make CC="$CC -ansi" CCFLAGS="-c $CFLAGS -DNeedFunctionPrototypes" all add-test/add',
        test="add-test/add < add-test/add_test.dta > log 2>&1 && ! grep '!=' log",
        workload='./bin/toast -l < "$SAMPLE"',
    ),
    "kissfft": Package(
        build="""for file in kiss_fft.c kiss_fftr.c kiss_fftnd.c test/twotonetest.c \
            test/test_real.c; do $CC $CFLAGS -I. -c $file || exit; done &&
            $CC kiss_*.o twotonetest.o -lm -o twotonetest &&
            $CC kiss_*.o test_real.o -lm -o real""",
        test="./real",
        workload="./twotonetest",
    ),
}
