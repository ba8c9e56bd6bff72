/* Translate the flags of Intel's compilers into clang's and Weft's. Clang would misread many as -o,
 * -u, -d, -l or -B with a value joined on, so each such family has a row that catches all of it. */
#include "driver/dialects/translate.h"

#include <string.h>

static const Translation rows[] = {
    /* Floating point. flag_order.c keeps these from undoing each other, and has some imply
     * -fp-model=precise. */
    {"-fp-model=fast -fp-model=fast=1", "-ffp-model=fast"},
    {"-fp-model=fast=2", "-ffp-model=aggressive"},
    {"-fp-model=precise", NO_WARNING_OF_OVERRIDE "-ffp-model=precise"},
    {"-fp-model=strict", NO_WARNING_OF_OVERRIDE "-ffp-model=strict"},
    {"-fp-model=consistent", NO_WARNING_OF_OVERRIDE EXACT_MATH "-ffp-contract=off"},
    {"-fp-model=source -fltconsistency -nofltconsistency -pc80", NEEDLESS},
    {"-fp-model=double", "-ffp-eval-method=double"},
    {"-fp-model=extended", "-ffp-eval-method=extended"},
    {"-fp-model=except", NO_WARNING_OF_OVERRIDE "-ffp-exception-behavior=strict"},
    {"-fp-model=no-except", NO_WARNING_OF_OVERRIDE "-ffp-exception-behavior=ignore"},
    {"-fma", NO_WARNING_OF_OVERRIDE "-ffp-contract=fast"},
    {"-no-fma", NO_WARNING_OF_OVERRIDE "-ffp-contract=off"},
    {"-prec-div", NO_WARNING_OF_OVERRIDE "-fno-reciprocal-math"},
    {"-no-prec-div", NO_WARNING_OF_OVERRIDE "-freciprocal-math"},
    {"-prec-sqrt", "-mrecip=none"},
    {"-mp1", NO_WARNING_OF_OVERRIDE EXACT_MATH
     "-fno-reciprocal-math -mrecip=none -fno-approx-func -fhonor-nans"},
    {"-ftz", "-mdaz-ftz"},
    {"-no-ftz", "-mno-daz-ftz"},
    /* Vector math is within 4 ulp, which is Intel's medium precision. */
    {"-fimf-precision=low* -fimf-precision=medium* -fimf-arch-consistency=false* "
     "-fimf-max-error=4 -fast-transcendentals",
     NEEDLESS},
    {"-fimf-precision* -fimf-arch-consistency* -fimf-max-error=* -fimf-accuracy-bits=* "
     "-fimf-absolute-error=* -no-fast-transcendentals",
     NO_WARNING_OF_OVERRIDE EXACT_MATH "-fno-approx-func"},
    {"-fimf-* -no-prec-sqrt -fp-speculation=* -fp-trap* -fp-stack-check -fp-port -no-fp-port",
     IGNORED},
    {"-pc32 -pc64", REFUSED("the x87 unit always keeps its full precision")},
    {"-rcd", REFUSED("conversions to integers always truncate; call lrint")},

    /* Vectors and threads */
    {"-vec", "-fvectorize -fslp-vectorize"},
    {"-no-vec", "-fno-vectorize -fno-slp-vectorize"},
    {"-qopt-zmm-usage=low", "-mprefer-vector-width=256"},
    {"-qopt-zmm-usage=high", "-mprefer-vector-width=512"},
    {"-qopenmp -fiopenmp -openmp -qopenmp=parallel", "-fopenmp"},
    {"-qno-openmp -fno-iopenmp -no-openmp", "-fno-openmp"},
    {"-qopenmp-simd -fiopenmp-simd -openmp-simd", "-fopenmp-simd"},
    {"-qno-openmp-simd -fno-iopenmp-simd -no-openmp-simd", "-fno-openmp-simd"},
    {"-simd -vec-threshold100 -vecabi=gcc -no-parallel", NEEDLESS},
    {"-no-simd -vec-threshold* -vecabi=* -fvec-* -fno-vec-* -vec-guard-write -no-vec-guard-write "
     "-ax* -qopenmp-* -qno-openmp-* -openmp-* -parallel -parallel-source-info* -par-* "
     "-offload -offload=* -offload-option* -offload-attribute-target=* -qoffload* -qno-offload",
     IGNORED},

    /* Reports */
    {"-opt-report* -qopt-report*", "-qopt-report%s"},
    {"-qno-opt-report-embed", "-qno-opt-report-embed"},
    {"-vec-report", "-qopt-report-phase=vec"},
    {"-vec-report0", "-qopt-report=0"},
    {"-vec-report*", "-qopt-report-phase=vec -qopt-report%s"},

    /* Other optimizations */
    {"-fast", "-O3 -flto -ffp-model=fast -march=native"},
    {"-ipo -ipo#", "-flto"},
    {"-no-ipo", "-fno-lto"},
    {"-ipo-c -ipo-S", REFUSED("files are optimized together only when they are linked; use -ipo")},
    {"-ansi-alias", "-fstrict-aliasing"},
    {"-no-ansi-alias", "-fno-strict-aliasing"},
    {"-unroll", "-funroll-loops"},
    {"-unroll0 -unroll=0", "-fno-unroll-loops"},
    {"-qno-opt-prefetch -qopt-prefetch=0", "-fno-weft-prefetch"},
    {"-inline-level=0 -Ob0", "-fno-inline-functions"},
    {"-inline-level=1 -Ob1", "-finline-hint-functions"},
    {"-inline-level=2 -Ob2", "-finline-functions"},
    {"-nolib-inline", "-fno-builtin"},
    {"-ip -no-ip -ipo-jobs# -ipo-separate -falias -ffnalias -fargument-alias -no-alias-const "
     "-ansi-alias-check -no-ansi-alias-check",
     NEEDLESS},
    {"-unroll* -qopt-* -qno-opt-* -opt-* -no-opt-* -ip-no-* -inline-* -no-inline-* -fno-alias "
     "-fno-fnalias -fargument-noalias* -alias-const -scalar-rep -no-scalar-rep -qoverride-limits "
     "-override-limits -use-intel-optimized-headers -use-asm -no-use-asm -auto-ilp32 -auto-p32 "
     "-complex-limited-range -prof-file=* -prof-src-* -prof-func-* -prof-value-profiling*",
     IGNORED},

    /* The language */
    {"-Zp#", "-fpack-struct=%s"},
    {"-use-msasm", "-fasm-blocks"},
    {"-restrict -no-restrict", NEEDLESS},

    /* Debugging and messages */
    {"-debug=none -nodebug", "-g0"},
    {"-debug=minimal", "-gline-tables-only"},
    {"-debug -debug=all -debug=full -debug=extended -debug=inline-debug-info", "-g"},
    {"-dryrun", "-###"},
    {"-w0", "-w"},
    {"-diag-disable=* -wd# -wo# -wn# -w1 -diag-error-limit=* -diag-once=* -notraceback -sox "
     "-no-sox",
     NEEDLESS},
    {"-debug=* -traceback -ftrapuv -diag-* -we# -ww# -wr# -w2 -w3 -w4 -w5", IGNORED},

    /* Linking. Clang and GCC take -Bstatic for a folder of programs, so builds have it to no
     * effect.
     */
    {"-static-intel -shared-intel -i-static -i-dynamic -no-intel-lib*", NEEDLESS},
    {"-Bstatic -Bdynamic -Bsymbolic -Bsymbolic-functions", IGNORED},
    {"-dynamic-linker=*", "-Wl,-dynamic-linker=%s"},
    /* A program that needs these libraries then fails to link, and the warning says why. */
    {"-qmkl* -mkl -mkl=* -qipp* -ipp -ipp=* -ipp-link=* -qtbb -tbb -qdaal* -daal*", IGNORED},
};

const Dialect intel_dialect = {"Intel's", rows, COUNT_OF(rows)};

ValueUse intel_value_use(const char *flag) {
    if (is_one_of(flag,
                  "-fp-model -fp-speculation -diag-disable -diag-enable -diag-error "
                  "-diag-warning -diag-remark -diag-once -diag-error-limit -prof-dir -prof-file "
                  "-qopt-streaming-stores -opt-streaming-stores -qopenmp-lib -openmp-lib "
                  "-qopenmp-link -openmp-link -qopenmp-threadprivate -openmp-threadprivate "
                  "-opt-report-file -opt-report-routine -dynamic-linker"))
        return VALUE_NEEDED;
    if (is_one_of(flag, "-debug -opt-report-phase"))
        return VALUE_OPTIONAL;
    if (!driver_language()->is_fortran)
        return VALUE_NONE;
    if (is_one_of(flag, "-assume -convert -integer-size -real-size -double-size -names -reentrancy "
                        "-error-limit"))
        return VALUE_NEEDED;
    return is_one_of(flag, "-align -check -extend-source -heap-arrays -stand -warn -fpscomp "
                           "-debug-parameters -gen-interfaces")
               ? VALUE_OPTIONAL
               : VALUE_NONE;
}

StringVec split_intel_keywords(Arena *arena, const char *flag) {
    StringVec flags = {0};
    if (!is_one_of(flag, "-fp-model=* -debug=* -assume=* -init=* -align=* -fpscomp=*") ||
        !strchr(flag, ',')) {
        vec_push(arena, &flags, flag);
        return flags;
    }
    const char *list = strchr(flag, '=') + 1;
    StringVec keywords = string_split(arena, list, ',');
    vec_each (keyword, keywords)
        vec_push(arena, &flags, arena_format(arena, "%.*s%s", (int)(list - flag), flag, keyword));
    return flags;
}
