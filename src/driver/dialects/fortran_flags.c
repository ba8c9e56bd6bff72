/* Flang takes few flags but its own. Those that change how procedures are called, such as -ff2c,
 * are in no table, and so stay errors. */
#include "driver/dialects/translate.h"
#include "options/warnings.h"

#define FEATURE "-Xflang -target-feature -Xflang +"

static const Translation rows[] = {
    /* Clang's, which Intel's flags come down to */
    {"-ffp-model=fast", "-ffast-math -fhonor-nans -fhonor-infinities"},
    {"-ffp-model=aggressive", "-ffast-math"},
    {"-ffp-model=precise", "-fno-fast-math"},
    {"-ffp-model=strict", "-fno-fast-math -ffp-contract=off -fveclib=NoLibrary"},
    {"-fveclib=none", "-fveclib=NoLibrary"},
    {"-mprefer-vector-width=*", "-Xflang -mprefer-vector-width=%s"},
    {"-mdaz-ftz", "-l:crtfastmath.o"},
    {"-fstrict-aliasing -mno-daz-ftz -Wno-overriding-option", NEEDLESS},

    /* gfortran's */
    {"-Og", "-O1"},
    {"-Os -Oz", "-O2"},
    {"-g3 -ggdb*", "-g"},
    {"-s", "-Xlinker -s"},
    {"-isystem*", "-I%s"},
    {"-msse*", FEATURE "sse%s"},
    {"-mavx*", FEATURE "avx%s"},
    {"-mfma", FEATURE "fma"},
    {"-funsafe-math-optimizations", "-ffast-math -fhonor-nans -fhonor-infinities"},
    {"-ffinite-math-only", "-fno-honor-nans -fno-honor-infinities"},
    {"-fno-strict-aliasing", "-Xflang -mllvm -Xflang -disable-fir-alias-tags"},
    {"-std=legacy -std=gnu -std=f95 -std=f2003 -std=f2008* -std=f2023 -ffree-line-length-* "
     "-fallow-argument-mismatch -fallow-invalid-boz -fno-range-check -fcray-pointer -fdollar-ok "
     "-frecursive -fautomatic -fmax-stack-var-size=* -fno-second-underscore -fno-f2c -fsign-zero "
     "-fno-math-errno -fno-trapping-math -fno-protect-parens -mfpmath=sse -finline-functions "
     "-fno-optimize-sibling-calls -fno-backtrace -fmax-errors=* -pipe",
     NEEDLESS},
    {"-finit-real=zero -finit-integer=0 -finit-local-zero",
     REFUSED("flang zeroes only variables that are saved; use -fno-automatic")},
    {"-fbacktrace -fcheck=* -fbounds-check -ffpe-* -finit-real=* -finit-integer=* -fexternal-blas "
     "-fstack-protector* -fstack-clash-protection -fcf-protection* -ffile-prefix-map=* "
     "-fdebug-prefix-map=* -ffunction-sections -fdata-sections -fvisibility=* -fexceptions",
     IGNORED},

    /* Meson 1.0 takes flang for the older compiler of that name. */
    {"-Minform=*", NEEDLESS},
    {"-mp", "-fopenmp"},
    /* Libtool knows no flag that passes a word on to the linker. */
    {"-soname", "-Xlinker -soname -Xlinker"},
    {"-version-script", "-Xlinker -version-script -Xlinker"},
    {"-retain-symbols-file", "-Xlinker -retain-symbols-file -Xlinker"},
    {"--whole-archive", "-Xlinker --whole-archive"},
    {"--no-whole-archive", "-Xlinker --no-whole-archive"},
    {"--export-dynamic", "-Xlinker --export-dynamic"},
};

/* Flang fails on a warning that it does not have, even one that is turned off, and on any -Werror=.
 */
static bool is_foreign_warning(const char *flag) {
    const char *name = string_after(flag, "-W");
    if (!name || is_weft_warning_flag(flag))
        return false;
    name = string_after(name, "no-") ?: name;
    return string_after(name, "error=") ||
           is_one_of(
               name,
               "all extra aliasing align-commons ampersand argument-mismatch array-temporaries "
               "c-binding-type character-truncation compare-reals conversion conversion-extra "
               "date-time "
               "do-subscript format format-security function-elimination implicit-interface "
               "implicit-procedure integer-division intrinsic-shadow intrinsics-std invalid-pch "
               "line-truncation maybe-uninitialized missing-include-dirs pedantic real-q-constant "
               "realloc-lhs realloc-lhs-all shadow surprising tabs target-lifetime underflow "
               "uninitialized unused unused-dummy-argument unused-function unused-label "
               "unused-parameter "
               "unused-value use-without-only zerotrip");
}

bool translate_for_flang(Arena *arena, const char *word, StringVec *words) {
    return is_foreign_warning(word) ||
           translate_by(arena, &(Dialect){"gfortran's", rows, COUNT_OF(rows)}, word, words);
}
