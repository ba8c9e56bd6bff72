/* LLVM's inliner weighs the call that it saves, and knows nothing of the vectors that it allows.
 *
 *     for (c...) {                              for (c...) {
 *         double x[8] = ...;            =>          x0 = ..., x7 = ...;
 *         size[c] = measure(x);                     size[c] = x0 * x1 - ...;
 *     }                                         }
 *
 * A function in which no loop gains must not be touched. So the calls of all its likely loops are
 * inlined in a copy, which is simplified and shown to the vectorizer. Those of the loops that it
 * takes are then inlined for good. */
#include "vectorize/helpers/helpers.h"

#include "bridge/cloning.h"
#include "bridge/diagnostics.h"
#include "bridge/inlining.h"
#include "bridge/metadata.h"
#include "options/skipped_passes.h"
#include "report/locations.h"
#include "report/metadata.h"
#include "target/function_options.h"
#include "target/tested_targets.h"
#include "vectorize/choose/triage.h"
#include "vectorize/finite_loops.h"
#include "vectorize/helpers/inline.h"
#include "vectorize/helpers/invariants.h"
#include "vectorize/vectorize.h"

#define LOOP_ON_TRIAL "weft.loop.on_trial" /* i32, its place among the hopefuls */

enum { MAX_FUNCTION_SIZE = 30000 }; /* instructions, with the helpers of all its loops */
enum { MOST_IN_VAIN = 20000 };      /* instructions in a module's trials that came to nothing */
enum { NO_PARENT = -1 };

typedef struct {
    LLVMBasicBlockRef header;
    int parent; /* the hopeful around it */
    bool keeps_call;
    bool wins;
    const char *obstacle; /* if it was judged, and lost */
} Hopeful;

typedef struct {
    Surveyor *surveyor;
    Arena *arena;
    LLVMValueRef function;
    VEC(Hopeful) hopefuls; /* outer loops first */
    unsigned size;
} Trial;

static bool is_wanted(Analyses *analyses, IrLoop *loop) {
    Request request = read_request(loop);
    return !request.is_forbidden && !request.is_variant &&
           (is_directed(&request) || may_take_unasked(analyses, loop));
}

/* Only the loop right around such a call is copied. */
static bool keeps_call_inside(IrLoop *loop) {
    for (unsigned i = 0; i < ir_loop_child_count(loop); i++)
        each_loop_block (block, ir_loop_child(loop, i))
            each_ir_inst (inst, block)
                if ((LLVMIsACallInst(inst) || LLVMIsAInvokeInst(inst)) && is_kept_call(inst))
                    return true;
    return false;
}

static void find_hopefuls(Trial *trial, IrLoop *loop, int parent) {
    Survey survey;
    if (is_worth_a_trial(trial->surveyor, loop, &survey) &&
        is_wanted(trial->surveyor->analyses, loop) &&
        !(survey.keeps_call && keeps_call_inside(loop)) &&
        (parent != NO_PARENT || trial->size + survey.size <= MAX_FUNCTION_SIZE)) {
        trial->size += parent == NO_PARENT ? survey.size : 0;
        vec_push(trial->arena, &trial->hopefuls,
                 (Hopeful){ir_loop_header(loop), parent, survey.keeps_call, .wins = false});
        if (survey.keeps_call)
            return;
        parent = (int)trial->hopefuls.count - 1;
    }
    for (unsigned i = 0; i < ir_loop_child_count(loop); i++)
        find_hopefuls(trial, ir_loop_child(loop, i), parent);
}

/* They are the original's reports, which must not hear of the copy. */
static void drop_reports(LLVMValueRef copy) {
    unsigned kind = report_mark_kind(ir_context(copy));
    md_attach(copy, kind, NULL);
    each_ir_block (block, copy)
        each_ir_inst (inst, block)
            md_attach(inst, kind, NULL);
}

static IrLoop *loop_on_trial(Analyses *analyses, LLVMValueRef copy, size_t place) {
    each_ir_block (block, copy) {
        IrLoop *loop = ir_loop_of_block(analyses, block);
        if (loop && ir_loop_header(loop) == block &&
            loop_id_number(ir_loop_id(loop), LOOP_ON_TRIAL, -1) == (int64_t)place)
            return loop;
    }
    return NULL;
}

/* Returns the header of the loop that has no calls now; or null. */
static LLVMBasicBlockRef open_loop(const Trial *trial, Hopeful hopeful, const char *pass) {
    LLVMBasicBlockRef header = hopeful.keeps_call
                                   ? copy_for_long_runs(trial->surveyor->analyses, hopeful.header)
                                   : hopeful.header;
    if (header)
        inline_into_loop(trial->surveyor, header, pass);
    return header;
}

static LLVMValueRef make_inlined_copy(Trial *trial) {
    Analyses *analyses = trial->surveyor->analyses;
    LLVMValueRef copy = ir_scratch_copy(trial->function);
    VEC(LLVMBasicBlockRef) headers = {0};
    vec_each (hopeful, trial->hopefuls)
        vec_push(trial->arena, &headers, ir_block_in_copy(copy, hopeful.header));
    vec_each (hopeful, trial->hopefuls) {
        hopeful.header = headers.items[hopeful_index];
        LLVMBasicBlockRef header = open_loop(trial, hopeful, NULL);
        IrLoop *loop = header ? ir_loop_of_block(analyses, header) : NULL;
        if (loop)
            ir_loop_set_id(loop, loop_id_with_number(ir_context(copy), ir_loop_id(loop),
                                                     LOOP_ON_TRIAL, (int32_t)hopeful_index));
    }
    if (report_is_on())
        drop_reports(copy);
    ir_simplify_inlined(analyses, copy, anchor_invariants);
    return copy;
}

static bool is_inside_winner(const Trial *trial, Hopeful hopeful) {
    for (int at = hopeful.parent; at != NO_PARENT; at = trial->hopefuls.items[at].parent)
        if (trial->hopefuls.items[at].wins)
            return true;
    return false;
}

static void try_on_copy(void *state) {
    Trial *trial = state;
    Analyses *analyses = trial->surveyor->analyses;
    LLVMValueRef copy = make_inlined_copy(trial);
    mark_finite_loops(copy, analyses);
    for (size_t i = 0; i < trial->hopefuls.count; i++) {
        Hopeful *hopeful = &trial->hopefuls.items[i];
        IrLoop *loop = loop_on_trial(analyses, copy, i);
        if (!loop || is_inside_winner(trial, *hopeful))
            continue;
        hopeful->obstacle = find_obstacle(trial->arena, analyses, loop);
        hopeful->wins = !hopeful->obstacle;
    }
    ir_discard_copy(analyses, copy);
}

static void explain_losses(const Trial *trial) {
    vec_each (hopeful, trial->hopefuls) {
        if (!hopeful.obstacle)
            continue;
        IrLoop *loop = ir_loop_of_block(trial->surveyor->analyses, hopeful.header);
        report_remark(loop_report(trial->surveyor->analyses, loop), HELPERS_TRIED,
                      hopeful.obstacle);
        emit_llvm_remark(LLVM_REMARK_MISSED, pass_inline_helpers.name, "NotInlined",
                         ir_loop_location(loop), hopeful.header,
                         arena_format(trial->arena, REMARK_TEXT_HELPERS_TRIED, hopeful.obstacle));
    }
}

static bool inline_for_winners(const Trial *trial) {
    bool has_changed = false;
    vec_each (hopeful, trial->hopefuls) {
        if (!hopeful.wins || !bisect_allows(ir_context(trial->function), pass_inline_helpers.name,
                                            "calls of a loop"))
            continue;
        open_loop(trial, hopeful, pass_inline_helpers.name);
        ir_set_string_attribute(trial->function, INLINED_ATTRIBUTE, "");
        has_changed = true;
    }
    return has_changed;
}

/* Its size; or 0 for most functions, which are thus spared any analysis. */
static unsigned size_if_it_calls_helpers(Surveyor *surveyor, LLVMValueRef function) {
    unsigned size = 0;
    bool has_phi = false, has_call = false;
    each_ir_block (block, function)
        has_phi |= LLVMIsAPHINode(LLVMGetFirstInstruction(block)) != NULL;
    if (!has_phi)
        return 0;
    each_ir_block (block, function) {
        each_ir_inst (inst, block) {
            size++;
            has_call = has_call || calls_helper(surveyor, inst);
        }
    }
    return has_call ? size : 0;
}

static bool may_vectorize_in(LLVMValueRef function) {
    if (!ir_is_emitted(function) || ir_has_attribute(function, "optnone"))
        return false;
    Options options = options_of(function);
    return options.vectorize && !is_skipped(&options, "helpers");
}

static bool is_tested_target(Trial *trial) {
    Machine machine = machine_of(trial->arena, trial->surveyor->analyses, trial->function);
    return !objection_to_target(trial->function, machine.costs);
}

static bool visit_function(Surveyor *surveyor, LLVMValueRef function, unsigned *in_vain) {
    Analyses *analyses = surveyor->analyses;
    unsigned size = may_vectorize_in(function) ? size_if_it_calls_helpers(surveyor, function) : 0;
    if (size == 0)
        return false;
    Trial trial = {surveyor, arena_new(), function, .size = size};
    for (unsigned i = 0; i < ir_function_loop_count(analyses, function); i++)
        find_hopefuls(&trial, ir_function_loop(analyses, function, i), NO_PARENT);
    bool has_changed = false;
    if (trial.hopefuls.count > 0 && is_tested_target(&trial)) {
        ir_run_quietly(ir_context(function), try_on_copy, &trial);
        explain_losses(&trial);
        has_changed = inline_for_winners(&trial);
        *in_vain += has_changed ? 0 : trial.size;
    }
    arena_free(trial.arena);
    return has_changed;
}

static bool run(LLVMModuleRef module, Analyses *analyses) {
    Surveyor surveyor = {arena_new(), analyses, .nesting = 0};
    bool has_changed = false;
    unsigned in_vain = 0;
    each_function (function, module)
        if (in_vain <= MOST_IN_VAIN)
            has_changed |= visit_function(&surveyor, function, &in_vain);
    arena_free(surveyor.arena);
    return has_changed;
}

const IrPass pass_inline_helpers = {.name = "weft-inline", .run_on_module = run};
