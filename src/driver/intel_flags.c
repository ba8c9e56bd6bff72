/* Translate the flags of Intel's compilers into clang's and Weft's. */
#include "driver/translate.h"

#include <strings.h>

static const Translation translations[] = {
    {"-ipo -ipo0 -ipo1", "-flto"},
    {"-no-ipo", "-fno-lto"},
    {"-qopenmp -fiopenmp -openmp -qopenmp=parallel", "-fopenmp"},
    {"-qno-openmp -fno-iopenmp", "-fno-openmp"},
    {"-qopenmp-simd -fiopenmp-simd -openmp-simd", "-fopenmp-simd"},
    {"-qno-openmp-simd -fno-iopenmp-simd", "-fno-openmp-simd"},
    {"-qopt-zmm-usage=low", "-mprefer-vector-width=256"},
    {"-qopt-zmm-usage=high", "-mprefer-vector-width=512"},
    {"-fp-model=fast", "-ffp-model=fast"},
    {"-fp-model=fast=1", "-ffp-model=fast"},
    {"-fp-model=fast=2", "-ffp-model=aggressive"},
    {"-fp-model=precise", "-ffp-model=precise"},
    {"-fp-model=source", "-ffp-model=precise"},
    {"-fp-model=strict", "-ffp-model=strict"},
    {"-fp-model=consistent", "-ffp-model=precise -Wno-overriding-option -ffp-contract=off"},
    {"-vec", "-fvectorize -fslp-vectorize"},
    {"-no-vec", "-fno-vectorize -fno-slp-vectorize"},
    {"-vec-threshold100 -ip -prec-div -prec-sqrt -no-ftz -restrict -static-intel -shared-intel",
     NEEDLESS},
    {"-diag-disable=*", NEEDLESS},
    {"-fma", "-ffp-contract=fast"},
    {"-no-fma", "-ffp-contract=off"},
    {"-ansi-alias", "-fstrict-aliasing"},
    {"-no-ansi-alias", "-fno-strict-aliasing"},
    {"-fast", "-O3 -flto -ffp-model=fast -march=native"},
    {"-unroll", "-funroll-loops"},
    {"-unroll0", "-fno-unroll-loops"},
    {"-unroll=0", "-fno-unroll-loops"},
    {"-qno-opt-prefetch -qopt-prefetch=0", "-fno-weft-prefetch"},
    {"-opt-report*", "-qopt-report%s"},
    {"-vec-report", "-qopt-report-phase=vec"},
    {"-vec-report0", "-qopt-report=0"},
    {"-vec-report*", "-qopt-report-phase=vec -qopt-report%s"},
    {"-qopt-report*", "-qopt-report%s"},
    {"-unroll* -vec-threshold* -ax* -qopt-* -qno-opt-* -opt-* -qopenmp-* -openmp-* -fimf-*",
     IGNORED},
    {"-no-simd -no-prec-div -no-prec-sqrt -ftz -fp-speculation=* -parallel -qoverride-limits",
     IGNORED},
    {"-use-intel-optimized-headers", IGNORED},
    /* A program that needs these libraries then fails to link, and the warning says why. */
    {"-qmkl* -mkl -mkl=* -qipp* -ipp -ipp=* -ipp-link=* -qtbb -tbb -qdaal* -daal*", IGNORED},
};

/* What follows -x, in either case. Clang would take it for the name of a language. */
static const Translation targets[] = {
    {"HOST", "-march=native"},
    {"SSE2", "-march=x86-64"},
    {"SSE3", "-march=nocona"},
    {"SSSE3", "-march=core2"},
    {"SSE4.1", "-march=penryn"},
    {"SSE4.2", "-march=nehalem"},
    {"ATOM_SSSE3", "-march=bonnell"},
    {"ATOM_SSE4.2", "-march=silvermont"},
    {"AVX", "-march=sandybridge"},
    {"CORE-AVX-I", "-march=ivybridge"},
    {"CORE-AVX2", "-march=haswell"},
    {"CORE-AVX512", "-march=skylake-avx512"},
    {"COMMON-AVX512", "-march=haswell -mavx512f -mavx512cd"},
    {"AMBERLAKE", "-march=skylake"},
    {"COFFEELAKE", "-march=skylake"},
    {"KABYLAKE", "-march=skylake"},
    {"WHISKEYLAKE", "-march=skylake"},
};

static const char *const processors[] = {
    "alderlake",      "broadwell",      "cannonlake",    "cascadelake",    "cooperlake",
    "emeraldrapids",  "goldmont",       "goldmont-plus", "graniterapids",  "haswell",
    "icelake-client", "icelake-server", "ivybridge",     "rocketlake",     "sandybridge",
    "sapphirerapids", "silvermont",     "skylake",       "skylake-avx512", "tigerlake",
    "tremont",        "arrowlake",      "lunarlake",     "meteorlake",     "raptorlake",
    "sierraforest",
};

static const char *target_flags(Arena *arena, const char *code) {
    for (unsigned i = 0; i < COUNT_OF(targets); i++)
        if (strcasecmp(code, targets[i].theirs) == 0)
            return targets[i].ours;
    for (unsigned i = 0; i < COUNT_OF(processors); i++)
        if (strcasecmp(code, processors[i]) == 0)
            return arena_format(arena, "-march=%s", processors[i]);
    return NULL;
}

bool translate_intel_flag(Arena *arena, const char *word, StringVec *words) {
    const char *code = string_after(word, "-x");
    const char *target = code ? target_flags(arena, code) : NULL;
    if (target) {
        *words = string_split(arena, target, ' ');
        return true;
    }
    const Dialect intel = {"Intel's", translations, COUNT_OF(translations)};
    if (translate_by(arena, &intel, word, words))
        return true;
    /* The names of languages are in lower case. */
    if (code && *code >= 'A' && *code <= 'Z') {
        driver_warn("Weft does not know the processor in '%s', and ignores it; use -march=", word);
        return true;
    }
    if (string_after(word, "-fp-model"))
        driver_fail("invalid value in '%s': expected fast, precise, strict or consistent", word);
    return false;
}

ValueUse intel_value_use(const char *flag) {
    if (is_one_of(flag, "-fp-model -fp-speculation -diag-disable"))
        return VALUE_NEEDED;
    if (!driver_language()->is_fortran)
        return VALUE_NONE;
    if (is_one_of(flag, "-assume -convert -integer-size -real-size"))
        return VALUE_NEEDED;
    return is_one_of(flag, "-align -check -extend-source -heap-arrays -stand -warn")
               ? VALUE_OPTIONAL
               : VALUE_NONE;
}
