/* Translate the flags of Intel's compilers into clang's and Weft's. */
#include "driver/driver.h"

#include <string.h>
#include <strings.h>

typedef struct {
    const char *intel; /* a * at the end stands for any text, which %s then repeats */
    const char *ours;  /* words with spaces between; null if nothing does the same */
} Translation;

/* The first row that matches counts. */
static const Translation translations[] = {
    {"-ipo", "-flto"},
    {"-no-ipo", "-fno-lto"},
    {"-qopenmp", "-fopenmp"},
    {"-fiopenmp", "-fopenmp"},
    {"-openmp", "-fopenmp"},
    {"-qno-openmp", "-fno-openmp"},
    {"-fno-iopenmp", "-fno-openmp"},
    {"-qopenmp-simd", "-fopenmp-simd"},
    {"-fiopenmp-simd", "-fopenmp-simd"},
    {"-openmp-simd", "-fopenmp-simd"},
    {"-qno-openmp-simd", "-fno-openmp-simd"},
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
    {"-vec-threshold100", ""},
    {"-fma", "-ffp-contract=fast"},
    {"-no-fma", "-ffp-contract=off"},
    {"-ansi-alias", "-fstrict-aliasing"},
    {"-no-ansi-alias", "-fno-strict-aliasing"},
    {"-fast", "-O3 -flto -ffp-model=fast -march=native"},
    {"-unroll", "-funroll-loops"},
    {"-unroll0", "-fno-unroll-loops"},
    {"-unroll=0", "-fno-unroll-loops"},
    {"-opt-report*", "-qopt-report%s"},
    {"-vec-report", "-qopt-report-phase=vec"},
    {"-vec-report0", "-qopt-report=0"},
    {"-vec-report*", "-qopt-report-phase=vec -qopt-report%s"},
    {"-qopt-report*", "-qopt-report%s"},
    {"-unroll*", NULL},
    {"-vec-threshold*", NULL},
    {"-ax*", NULL},
    {"-qopt-*", NULL},
    {"-qno-opt-*", NULL},
    {"-qopenmp-*", NULL},
    {"-openmp-*", NULL},
    {"-fimf-*", NULL},
    {"-no-simd", NULL},
    {"-no-prec-div", NULL},
    {"-no-prec-sqrt", NULL},
};

/* What follows -x, in either case. Clang would take it for the name of a language. */
static const Translation targets[] = {
    {"HOST", "-march=native"},
    {"SSE2", "-march=x86-64"},
    {"SSE3", "-march=nocona"},
    {"SSSE3", "-march=core2"},
    {"SSE4.1", "-march=penryn"},
    {"SSE4.2", "-march=nehalem"},
    {"AVX", "-march=sandybridge"},
    {"CORE-AVX-I", "-march=ivybridge"},
    {"CORE-AVX2", "-march=haswell"},
    {"CORE-AVX512", "-march=skylake-avx512"},
    {"COMMON-AVX512", "-march=haswell -mavx512f -mavx512cd"},
};

static const char *const processors[] = {
    "alderlake",      "broadwell",      "cannonlake",    "cascadelake",    "cooperlake",
    "emeraldrapids",  "goldmont",       "goldmont-plus", "graniterapids",  "haswell",
    "icelake-client", "icelake-server", "ivybridge",     "rocketlake",     "sandybridge",
    "sapphirerapids", "silvermont",     "skylake",       "skylake-avx512", "tigerlake",
    "tremont",
};

static const char *target_flags(Arena *arena, const char *code) {
    for (unsigned i = 0; i < COUNT_OF(targets); i++)
        if (strcasecmp(code, targets[i].intel) == 0)
            return targets[i].ours;
    for (unsigned i = 0; i < COUNT_OF(processors); i++)
        if (strcasecmp(code, processors[i]) == 0)
            return arena_format(arena, "-march=%s", processors[i]);
    return NULL;
}

/* The text that the pattern's * stands for, or null if the word does not match. */
static const char *match(const char *pattern, const char *word) {
    size_t length = strcspn(pattern, "*");
    bool matches = strncmp(pattern, word, length) == 0 && (pattern[length] || !word[length]);
    return matches ? word + length : NULL;
}

bool translate_intel_flag(Arena *arena, const char *word, StringVec *words) {
    const char *code = string_after(word, "-x");
    const char *target = code ? target_flags(arena, code) : NULL;
    if (target) {
        *words = string_split(arena, target, ' ');
        return true;
    }
    for (unsigned i = 0; i < COUNT_OF(translations); i++) {
        const char *rest = match(translations[i].intel, word);
        if (!rest)
            continue;
        if (!translations[i].ours)
            driver_warn("Weft has no equivalent of Intel's '%s', and ignores it", word);
        StringVec pieces = string_split(arena, translations[i].ours, ' ');
        vec_each (ours, pieces) {
            int length = (int)strcspn(ours, "%");
            vec_push(arena, words,
                     arena_format(arena, "%.*s%s", length, ours, ours[length] ? rest : ""));
        }
        return true;
    }
    if (string_after(word, "-fp-model"))
        driver_fail("invalid value in '%s': expected fast, precise, strict or consistent", word);
    return false;
}
