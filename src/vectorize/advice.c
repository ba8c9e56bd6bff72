/* Plan a loop again as if the user had changed something, and suggest the change if it works. */
#include "vectorize/advice.h"

#include "bridge/ir.h"
#include "formats/loop_properties.h"
#include "report/metadata.h"
#include "report/words.h"
#include "vectorize/contest.h"
#include "vectorize/math.h"

static const double WORTH_MENTIONING = 1.2;

typedef struct {
    const char *remedy, *promise;
    bool restricts, ignores_unproven, may_reorder, vouches;
} Remedy;

/* The mildest first. */
static const Remedy remedies[] = {
    {"`restrict`", "no other pointer in the function reaches the same memory", .restricts = true},
    {"`#pragma ivdep`", "no iteration touches memory that another writes",
     .ignores_unproven = true},
    {"-ffast-math, or `#pragma omp simd reduction(...)`", "rounding may differ",
     .may_reorder = true},
    {"`#pragma omp simd`", "the iterations are independent", .vouches = true},
    {"`#pragma omp simd reduction(...)`", "the iterations are independent and rounding may differ",
     .may_reorder = true, .vouches = true},
};

static Request request_with(Request request, const Remedy *remedy) {
    request.assumes_restrict = remedy->restricts;
    request.ignores_unproven |= remedy->ignores_unproven;
    request.may_reorder |= remedy->may_reorder;
    if (remedy->vouches) {
        request.safe_lanes = SAFELEN_UNBOUNDED;
        request.is_demanded = true;
    }
    return request;
}

/* Null if there is no such parameter, or one has lost its name. */
static const char *words_for_restrict(Arena *arena, ValueVec parameters) {
    Text text = text_new(arena);
    vec_each (parameter, parameters) {
        const char *name = words_for_value(arena, parameter);
        if (!name)
            return NULL;
        bool is_last = parameter_index + 1 == parameters.count;
        text_printf(&text, "%s`%s`",
                    parameter_index == 0 ? "`restrict` on "
                    : is_last            ? " and "
                                         : ", ",
                    name);
    }
    return parameters.count > 0 ? text_string(&text) : NULL;
}

/* A directive also lets math functions run as vectors. */
static bool calls_math(const Plan *plan) {
    for (unsigned i = 0; i < ir_loop_block_count(plan->loop); i++)
        each_ir_inst (inst, ir_loop_block(plan->loop, i))
            if (is_math_call(plan, inst) && !ir_calls(inst, "llvm.sqrt") && !ir_calls(inst, "sqrt"))
                return true;
    return false;
}

static bool suggest(Report *report, const Verdict *verdict, const Remedy *remedy) {
    Arena *arena = verdict->plan->arena;
    const char *words = remedy->restricts
                            ? words_for_restrict(arena, verdict->dependences->restricted)
                            : remedy->remedy;
    const char *promise = remedy->promise;
    if (remedy->vouches && !remedy->may_reorder && calls_math(verdict->plan))
        promise = arena_format(arena, "%s and math functions may round differently", promise);
    if (words)
        report_remark(report, CHECKED_ADVICE, words, promise,
                      verdict->scalar_cost / verdict->candidates.items[0].cost);
    return words;
}

/* It has to beat not only scalar code, but also what the loops inside can do as they are. */
static bool try_remedy(Contest *contest, IrLoop *loop, const Remedy *remedy, Report *report) {
    Arena *arena = arena_new();
    Verdict verdict =
        judge_loop(arena, contest->analyses, loop, request_with(read_request(loop), remedy));
    bool works =
        !is_refused(verdict.plan) && !verdict.dependences->disproves_directive &&
        cost_of_rival(contest, &verdict) >= WORTH_MENTIONING * verdict.candidates.items[0].cost &&
        suggest(report, &verdict, remedy);
    end_contest(contest, &verdict);
    arena_free(arena);
    return works;
}

static bool is_slowed_by_math(Contest *contest, IrLoop *loop, Request request) {
    return !is_vouched(&request) &&
           calls_math(prepare_loop(contest->arena, contest->analyses, loop, request).plan);
}

void advise_on_loop(Analyses *analyses, IrLoop *loop, Report *report) {
    Request asked = read_request(loop);
    if (asked.is_forbidden || !asked.options.vectorize)
        return;
    Contest contest = {.arena = arena_new(), .analyses = analyses};
    bool is_legal = report_has(report, REMARK_UNPROFITABLE);
    bool is_done = is_legal && !is_slowed_by_math(&contest, loop, asked);
    for (unsigned i = 0; !is_done && i < COUNT_OF(remedies); i++)
        if (!is_legal || remedies[i].vouches)
            is_done = try_remedy(&contest, loop, &remedies[i], report);
    arena_free(contest.arena);
}
