/* Plan a loop again as if the user had changed something, and suggest the change if it works. */
#include "vectorize/advice.h"

#include "bridge/cloning.h"
#include "bridge/ir.h"
#include "bridge/scev.h"
#include "formats/loop_properties.h"
#include "report/llvm/refusals.h"
#include "report/metadata.h"
#include "report/words.h"
#include "vectorize/advice_locals.h"
#include "vectorize/choose/levels.h"
#include "vectorize/choose/triage.h"
#include "vectorize/explain/promises.h"
#include "vectorize/judge/judge.h"
#include "vectorize/math/math.h"

static const double WORTH_MENTIONING = 1.5; /* a lesser estimated gain is too often none */

/* The mildest first. */
typedef enum {
    REMEDY_RESTRICT,
    REMEDY_IVDEP,
    REMEDY_SIMD,
    REMEDY_REASSOCIATE,
    REMEDY_COUNT
} Remedy;

typedef struct {
    Levels levels;
    IrLoop *loop;
    Report *report;
    Request asked;
    bool is_fortran;
    bool calls_rounding_math;
} Adviser;

static void note_math(Adviser *adviser) {
    Arena *arena = adviser->levels.arena;
    InstructionVec insts = instructions_in(arena, adviser->loop);
    const Plan *plan = NULL;
    vec_each (inst, insts) {
        if (!LLVMIsACallInst(inst))
            continue;
        if (!plan)
            plan =
                prepare_loop(arena, adviser->levels.analyses, NULL, adviser->loop, adviser->asked)
                    .plan;
        adviser->calls_rounding_math |=
            is_math_call(plan, inst) && !is_exact_function(math_function(plan, inst));
    }
}

/* Whether the user can make the change, has not yet, and it bears on the obstacle. */
static bool is_open(const Adviser *adviser, Remedy remedy) {
    Report *report = adviser->report;
    const Request *asked = &adviser->asked;
    bool has_dependence = report_has(report, REMARK_DEPENDENCE);
    switch (remedy) {
    case REMEDY_RESTRICT:
        return has_dependence && !adviser->is_fortran;
    case REMEDY_IVDEP:
        return has_dependence && !asked->ignores_unproven && !is_vouched(asked) &&
               loop_form(adviser->loop) >= LOOP_IS_WRITTEN_OUT;
    case REMEDY_SIMD:
        return !asked->directive && !report_has(report, REMARK_SIMD_IGNORED) &&
               loop_form(adviser->loop) == LOOP_IS_COUNTED &&
               (adviser->calls_rounding_math || !report_has(report, REMARK_UNPROFITABLE));
    default:
        return report_has(report, REMARK_FLOAT_ORDER) && !asked->may_reorder;
    }
}

static Request request_with(Request request, Remedy remedy) {
    request.assumes_restrict = remedy == REMEDY_RESTRICT;
    request.ignores_unproven |= remedy == REMEDY_IVDEP;
    request.may_reorder |= remedy == REMEDY_SIMD || remedy == REMEDY_REASSOCIATE;
    if (remedy == REMEDY_SIMD) {
        request.safe_lanes = SAFELEN_UNBOUNDED;
        request.is_demanded = true;
    }
    return request;
}

/* Null if there is no such parameter, or one has lost its name. */
static const char *words_for_restrict(const Verdict *verdict) {
    Arena *arena = verdict->plan->arena;
    StringVec names = {0};
    vec_each (parameter, verdict->trusted.restricted) {
        const char *name = words_for_value(arena, parameter);
        if (!name)
            return NULL;
        vec_push(arena, &names, arena_format(arena, "`%s`", name));
    }
    const char *source = module_source(LLVMGetGlobalParent(verdict->plan->function));
    const char *keyword =
        string_equals(strrchr(source, '.') ?: "", ".c") ? "restrict" : "__restrict";
    return names.count > 0
               ? arena_format(arena, "`%s` on %s", keyword, words_for_list(arena, names, "and"))
               : NULL;
}

static void add_rounding(const Plan *plan, StringVec *conditions) {
    StringVec sums = {0};
    vec_each (carried, plan->carried)
        if (carried.kind == CARRIED_REDUCTION && carried.result &&
            (carried.combiner == COMBINE_FADD || carried.combiner == COMBINE_FMUL))
            vec_push(plan->arena, &sums, words_for_variable(plan->arena, carried.result));
    if (sums.count > 0)
        vec_push(plan->arena, conditions,
                 arena_format(plan->arena, "%s may round differently",
                              words_for_list(plan->arena, sums, "and")));
}

/* With nothing to vouch for, a dependence that the report has named is real, even if Weft would
 * find a way around it. */
static bool add_promises(const Adviser *adviser, const Verdict *verdict, StringVec *conditions) {
    if (!list_promises(verdict, conditions))
        return false;
    if (conditions->count == 0)
        return !report_has(adviser->report, REMARK_DEPENDENCE);
    vec_last(*conditions) = arena_format(
        verdict->plan->arena, "%s (-fweft-check-directives tests that)", vec_last(*conditions));
    return true;
}

static const char *words_for_simd(const Adviser *adviser, const Verdict *verdict,
                                  StringVec *conditions) {
    const Plan *plan = verdict->plan;
    const char *clauses = simd_clauses(verdict);
    if (!clauses || !plan->ends_at_latch || plan->searched.count > 0 ||
        !add_promises(adviser, verdict, conditions))
        return NULL;
    add_rounding(plan, conditions);
    if (adviser->calls_rounding_math && !verdict->request.options.exact_math)
        vec_push(plan->arena, conditions, "math functions may round differently");
    return arena_format(plan->arena, "`%s simd%s`", adviser->is_fortran ? "!$omp" : "#pragma omp",
                        clauses);
}

/* Null if the change cannot be put into words, or should not be made. */
static const char *words_for_remedy(const Adviser *adviser, const Verdict *verdict, Remedy remedy,
                                    StringVec *conditions) {
    Arena *arena = verdict->plan->arena;
    switch (remedy) {
    case REMEDY_RESTRICT:
        vec_push(arena, conditions, "no other pointer in the function reaches the same memory");
        return words_for_restrict(verdict);
    case REMEDY_IVDEP:
        if (!add_promises(adviser, verdict, conditions))
            return NULL;
        return adviser->is_fortran ? "`!dir$ ivdep`" : "`#pragma ivdep`";
    case REMEDY_SIMD:
        return words_for_simd(adviser, verdict, conditions);
    default:
        vec_push(arena, conditions, "any sum or product in the file may round differently");
        return "-fassociative-math -fno-signed-zeros";
    }
}

static bool suggest(const Adviser *adviser, const Verdict *verdict, Remedy remedy, double gain) {
    StringVec conditions = {0};
    const char *words = words_for_remedy(adviser, verdict, remedy, &conditions);
    Text all = text_new(verdict->plan->arena);
    vec_each (condition, conditions)
        text_printf(&all, "%s%s", all.length ? ", and " : "", condition);
    if (words)
        report_remark(adviser->report, CHECKED_ADVICE, words,
                      all.length ? text_string(&all) : "the iterations are independent", gain);
    return words;
}

/* Gathers are no faster than loads, so all that is gained is the wait for the sum. The processor
 * already fills that with the next iteration of the loop around, if rows are short. */
static bool sums_sparse_row(const Adviser *adviser, const Verdict *verdict) {
    const Plan *plan = verdict->plan;
    if (!report_has(adviser->report, REMARK_FLOAT_ORDER) || !ir_loop_parent(plan->loop) ||
        ir_loop_child_count(plan->loop) > 0)
        return false;
    InstructionVec insts = instructions_in(plan->arena, plan->loop);
    vec_each (inst, insts) {
        Scev *address =
            LLVMIsALoadInst(inst) ? scev_of(plan->evolution, LLVMGetOperand(inst, 0)) : NULL;
        if (address && scev_kind(address) != SCEV_RECURRENCE &&
            !scev_is_invariant(plan->evolution, address, plan->loop))
            return true;
    }
    return false;
}

static bool wins_unasked(const Verdict *verdict, double gain) {
    return may_take_unasked(verdict->plan->analyses, verdict->loop) &&
           gain >= required_gain(verdict->plan);
}

/* 0 unless it is worth mentioning. It has to beat not only scalar code, but also what the loops
 * inside can do as they are. */
static double gain_if_taken(Levels *levels, const Verdict *verdict) {
    if (is_refused(verdict->plan) || verdict->dependences->disproves_directive)
        return 0;
    double gain = cost_with_inner_vectors(levels, verdict) / verdict->candidates.items[0].cost;
    bool is_taken = is_directed(&verdict->request) || wins_unasked(verdict, gain);
    return is_taken && gain >= WORTH_MENTIONING ? gain : 0;
}

static bool try_remedy(Adviser *adviser, Remedy remedy) {
    Arena *arena = arena_new();
    Levels *levels = &adviser->levels;
    Verdict verdict =
        judge_loop(arena, levels->analyses, adviser->loop, request_with(adviser->asked, remedy));
    double gain = gain_if_taken(levels, &verdict);
    bool works =
        gain > 0 && !sums_sparse_row(adviser, &verdict) && suggest(adviser, &verdict, remedy, gain);
    arena_free(arena);
    return works;
}

/* The estimate is against the scalar loop with those variables, which is itself the faster. */
static void try_locals(const Adviser *adviser) {
    Arena *arena = arena_new();
    Levels levels = {.arena = arena, .analyses = adviser->levels.analyses};
    WithLocals copy = copy_with_locals(arena, levels.analyses, adviser->loop);
    if (copy.function) {
        Arena *plans = arena_new();
        Verdict verdict = judge_loop(plans, levels.analyses, copy.loop, read_request(copy.loop));
        double gain = gain_if_taken(&levels, &verdict);
        if (gain > 0)
            report_remark(
                adviser->report, ADVICE,
                arena_format(arena, "a local variable for %s%s",
                             words_for_list(arena, copy.names, "and"),
                             copy.has_stores ? ", with what changes stored after the loop" : ""),
                gain);
        arena_free(plans);
        ir_discard_copy(levels.analyses, copy.function);
    }
    arena_free(arena);
}

static bool is_real(LLVMValueRef value) {
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(value));
    return kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

/* Planning takes time. Nothing gets a loop past a call with effects that is no math function, and
 * the only recurrences that LLVM misjudges are floating-point sums and extremes. */
static bool is_worth_planning(const IrLoop *loop, Report *report) {
    bool carries_real = false;
    each_loop_block (block, loop) {
        each_ir_inst (inst, block) {
            if (LLVMIsACallInst(inst) && !LLVMIsAIntrinsicInst(inst) && !is_real(inst) &&
                ir_may_access_memory(inst))
                return false;
            carries_real |= LLVMIsAPHINode(inst) && is_real(inst);
        }
    }
    return carries_real || !report_has(report, REMARK_RECURRENCE);
}

void advise_on_loop(Analyses *analyses, IrLoop *loop, Report *report) {
    LLVMModuleRef module = LLVMGetGlobalParent(ir_loop_function(loop));
    Adviser adviser = {{.analyses = analyses},
                       loop,
                       report,
                       read_request(loop),
                       .is_fortran = is_fortran_module(module)};
    if (adviser.asked.is_forbidden || !adviser.asked.options.vectorize ||
        !is_worth_planning(loop, report))
        return;
    adviser.levels.arena = arena_new();
    bool is_uncountable = report_has(report, REMARK_UNCOUNTABLE), is_advised = false;
    if (!is_uncountable)
        note_math(&adviser);
    for (Remedy remedy = 0; remedy < REMEDY_COUNT && !is_uncountable && !is_advised; remedy++)
        is_advised = is_open(&adviser, remedy) && try_remedy(&adviser, remedy);
    if (!is_advised && (is_uncountable || report_has(report, REMARK_DEPENDENCE)))
        try_locals(&adviser);
    arena_free(adviser.levels.arena);
}
