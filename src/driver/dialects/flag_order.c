#include "driver/dialects/flag_order.h"

#define FAST_MODELS                                                                                \
    "-ffp-model=fast -ffp-model=aggressive -ffast-math -Ofast -funsafe-math-optimizations"

typedef struct {
    const char *answers; /* Intel's flags, of which the last holds */
    const char *rivals;  /* clang's, which end it too */
} Question;

static const Question questions[] = {
    {"-fp-model=consistent", FAST_MODELS},
    {"-fp-model=source -fp-model=double -fp-model=extended", "-ffp-eval-method=*"},
    {"-fp-model=except -fp-model=no-except", "-ffp-exception-behavior=* -fno-trapping-math"},
    {"-fma -no-fma", "-ffp-contract=*"},
    {"-prec-div -no-prec-div", "-freciprocal-math -fno-reciprocal-math"},
    {"-prec-sqrt -no-prec-sqrt", "-mrecip*"},
    {"-mp1", ""},
    {"-ftz -no-ftz", "-mdaz-ftz -mno-daz-ftz"},
    {"-fimf-precision=low -fimf-precision=medium -fimf-precision=high", ""},
    {"-fimf-arch-consistency=true -fimf-arch-consistency=false", ""},
    {"-fast-transcendentals -no-fast-transcendentals", ""},
    {"-ansi-alias -no-ansi-alias", "-fstrict-aliasing -fno-strict-aliasing"},
    {"-vec -no-vec", "-fvectorize -fno-vectorize -ftree-vectorize -fno-tree-vectorize"},
    /* What these turn on, a later answer would not turn off. */
    {"-xCOMMON-AVX512 -xcommon-avx512", "-march=*"},
    {"-r4 -r8 -autodouble -real-size=32 -real-size=64", ""},
    {"-i4 -i8 -integer-size=32 -integer-size=64", ""},
    {"-save -noauto -noautomatic -auto -automatic -auto-scalar", ""},
};

static const Question *question_of(const char *flag) {
    for (const Question *question = questions; question < questions + COUNT_OF(questions);
         question++)
        if (is_one_of(flag, question->answers))
            return question;
    return NULL;
}

static void forget(FlagOrder *order, const char *flags) {
    unsigned kept = 0;
    vec_each (flag, order->held)
        if (!is_one_of(flag, flags))
            order->held.items[kept++] = flag;
    order->held.count = kept;
}

static bool implies_precise(const char *flag) {
    return is_one_of(flag, "-fp-model=consistent -fp-model=source -fp-model=double "
                           "-fp-model=extended -fp-model=except -fltconsistency");
}

const char *order_flag(Arena *arena, FlagOrder *order, const char *flag) {
    if (order->forbids_fusing && is_one_of(flag, "-fp-model=* -fltconsistency -fast"))
        order_flag(arena, order, "-no-fma");
    const Question *question = question_of(flag);
    if (question)
        forget(order, question->answers);
    /* The other -fimf flags are for some functions only, so none answers for another. */
    bool is_held = question || string_after(flag, "-fimf-");
    if (is_held)
        vec_push(arena, &order->held, flag);
    order->forbids_fusing &= !is_one_of(flag, "-fma -no-fma");
    if (order->is_fast && implies_precise(flag))
        return "-fp-model=precise";
    return is_held ? NULL : flag;
}

void order_note(FlagOrder *order, const char *flag) {
    for (unsigned i = 0; order->held.count > 0 && i < COUNT_OF(questions); i++)
        if (is_one_of(flag, questions[i].rivals))
            forget(order, questions[i].answers);
    if (is_one_of(flag, FAST_MODELS " -ffp-model=* -fno-fast-math"))
        order->is_fast = is_one_of(flag, FAST_MODELS);
    if (string_after(flag, "-ffp-contract="))
        order->forbids_fusing = string_equals(flag, "-ffp-contract=off");
}

StringVec order_release(Arena *arena, FlagOrder *order, const Job *job) {
    /* Flushing to zero is set as a program starts, and is no library's business. */
    if (job->skips_link || job->is_shared)
        forget(order, "-ftz -no-ftz");
    StringVec flags = {0};
    vec_each (flag, order->held) {
        if (string_equals(flag, "-no-ftz") && order->is_fast && driver_language()->is_fortran)
            driver_fail("cannot honour Intel's '-no-ftz': flang flushes to zero under fast math; "
                        "link with -fp-model precise");
        vec_push(arena, &flags, flag);
    }
    order->held.count = 0;
    return flags;
}
