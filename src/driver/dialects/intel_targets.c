/* Intel's -x, which names a processor. */
#include "driver/dialects/translate.h"

#include <strings.h>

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

bool translate_intel_target(Arena *arena, const char *word, StringVec *words) {
    const char *code = string_after(word, "-x");
    const char *target = code ? target_flags(arena, code) : NULL;
    if (target) {
        *words = string_split(arena, target, ' ');
        return true;
    }
    /* The names of languages are in lower case. */
    if (!code || *code < 'A' || *code > 'Z')
        return false;
    driver_warn("Weft does not know the processor in '%s', and ignores it; use -march=", word);
    return true;
}
