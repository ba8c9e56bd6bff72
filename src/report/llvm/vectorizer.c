/* Follow LLVM's loop vectorizer. One remark of its stands for up to three loops:
 *
 *     [run-time checks] -> vector.body -> [vec.epilog.vector.body] -> the old loop
 *
 * Only the names of the new blocks tell which is which, so names are kept while the pass runs. The
 * remark comes before the blocks are made: they are looked for at the next remark, or at the end.
 */
#include "bridge/dominance.h"
#include "bridge/memory.h"
#include "bridge/target.h"
#include "depend/loops.h"
#include "formats/loop_properties.h"
#include "options/options.h"
#include "report/llvm/handlers.h"
#include "report/llvm/refusals.h"
#include "report/track/remedy.h"
#include "report/vector_remarks.h"
#include "report/words.h"

#include <string.h>

typedef struct {
    Heard heard; /* its report is the old loop's */
    double scalar_cost;
    Report *main, *epilogue;
    LLVMBasicBlockRef body; /* of the main loop */
    bool checks_overlap, checks_strides, has_remainder;
} Vectorized;

struct Vectorizing {
    bool discarded_names;
    Map old_bodies;
    Map scalar_costs; /* of each loop's own blocks, by its report */
    VEC(Vectorized) loops;
};

static const char *block_name(LLVMBasicBlockRef block) {
    return ir_name(LLVMBasicBlockAsValue(block));
}

static bool is_body(LLVMBasicBlockRef block) {
    const char *name = block_name(block);
    return string_after(name, "vector.body") || string_after(name, "vec.epilog.vector.body");
}

static bool may_reach_old_loop(LLVMBasicBlockRef middle) {
    LLVMValueRef last = LLVMGetBasicBlockTerminator(middle);
    if (LLVMGetNumSuccessors(last) == 1)
        return strstr(block_name(LLVMGetSuccessor(last, 0)), "scalar.ph");
    LLVMValueRef is_done = LLVMIsABranchInst(last) ? LLVMGetCondition(last) : NULL;
    return !LLVMIsAConstantInt(is_done) || LLVMIsNull(is_done);
}

/* The checks stand in a row above the vector loop, and the middle block follows it. */
static void look_around(Tracker *tracker, Vectorized *loop) {
    LLVMBasicBlockRef block = ir_immediate_dominator(tracker->analyses, loop->body);
    for (; block && string_after(block_name(block), "vector.") && !is_body(block);
         block = ir_immediate_dominator(tracker->analyses, block)) {
        loop->checks_overlap |= string_after(block_name(block), "vector.memcheck") != NULL;
        loop->checks_strides |= string_after(block_name(block), "vector.scevcheck") != NULL;
    }
    for (block = loop->body; block && !string_after(block_name(block), "middle.block");)
        block = LLVMGetNextBasicBlock(block);
    loop->has_remainder = !block || may_reach_old_loop(block);
}

static void note_new_blocks(Tracker *tracker, LLVMValueRef function) {
    Vectorizing *state = tracker->vectorizing;
    Vectorized *loop = state->loops.count > 0 ? &vec_last(state->loops) : NULL;
    each_ir_block (block, function) {
        if (!is_body(block) || map_get(&state->old_bodies, block))
            continue;
        map_put(tracker->pass_arena, &state->old_bodies, block, block);
        if (!loop)
            continue;
        bool is_main = string_after(block_name(block), "vector.body");
        Report *made = *(is_main ? &loop->main : &loop->epilogue) = report_copy(loop->heard.report);
        set_block_mark(block, tracker->mark_kind, made);
        if (is_main)
            loop->body = block;
    }
}

static void note_scalar_costs(Tracker *tracker, LLVMValueRef function) {
    Map *costs = &tracker->vectorizing->scalar_costs;
    each_ir_block (block, function) {
        Report *mark = block_mark(block, tracker->mark_kind);
        if (!mark)
            continue;
        double *cost = map_get(costs, mark) ?: NEW(tracker->pass_arena, double);
        map_put(tracker->pass_arena, costs, mark, cost);
        each_ir_inst (inst, block)
            *cost += ir_instruction_cost(tracker->analyses, inst);
    }
    analyses_clear(tracker->analyses);
}

static void before_vectorizer(Tracker *tracker, const PassRun *run) {
    LLVMContextRef context = LLVMGetModuleContext(run->module);
    tracker->vectorizing = NEW(tracker->pass_arena, Vectorizing);
    tracker->vectorizing->discarded_names = LLVMContextShouldDiscardValueNames(context);
    LLVMContextSetDiscardValueNames(context, false);
    note_new_blocks(tracker, run->function);
}

static void after_vectorizer(Tracker *tracker, const PassRun *run, bool has_changed) {
    note_new_blocks(tracker, run->function);
    vec_each (loop, tracker->vectorizing->loops)
        if (loop.body)
            look_around(tracker, &tracker->vectorizing->loops.items[loop_index]);
    analyses_clear(tracker->analyses);
    if (!tracker->vectorizing->discarded_names)
        return;
    each_ir_block (block, run->function) {
        LLVMSetValueName2(LLVMBasicBlockAsValue(block), "", 0);
        each_ir_inst (inst, block)
            if (has_changed && *ir_name(inst))
                LLVMSetValueName2(inst, "", 0);
    }
    LLVMContextSetDiscardValueNames(LLVMGetModuleContext(run->module), true);
}

static void hear_vectorizer(Tracker *tracker, const LlvmRemark *remark) {
    keep_remark(tracker, remark);
    Heard heard = vec_last(tracker->heard);
    if (!string_equals(heard.name, "Vectorized") && !string_equals(heard.name, "Interleaved"))
        return;
    note_new_blocks(tracker, remark->function);
    if (tracker->vectorizing->loops.count == 0)
        note_scalar_costs(tracker, remark->function);
    const double *cost =
        heard.report ? map_get(&tracker->vectorizing->scalar_costs, heard.report) : NULL;
    Vectorized loop = {.heard = heard, .scalar_cost = cost ? *cost : 0};
    vec_push(tracker->pass_arena, &tracker->vectorizing->loops, loop);
}

static bool classify_access(const IrLoop *loop, LLVMValueRef inst, unsigned lanes,
                            ReportedAccess *access) {
    const char *masked = LLVMIsACallInst(inst)
                             ? string_after(ir_name(LLVMGetCalledValue(inst)), "llvm.masked.")
                             : NULL;
    if (!masked && !LLVMIsALoadInst(inst) && !LLVMIsAStoreInst(inst))
        return false;
    bool is_store = LLVMGetTypeKind(LLVMTypeOf(inst)) == LLVMVoidTypeKind;
    unsigned width = instruction_lanes(inst);
    AccessForm form = masked ? BY_MASK : BY_UNIT_STRIDE;
    if (masked && (string_after(masked, "gather") || string_after(masked, "scatter")))
        form = BY_INDEX;
    else if (width > 1 && width != lanes)
        form = BY_STRIDE;
    else if (width == 1 && !masked)
        form = is_in(loop, access_address(inst)) ? BY_SCALARS : BY_ONE_FOR_ALL;
    *access = (ReportedAccess){inst, form, is_store};
    return true;
}

static void describe_body(const Census *census, const FoundLoop *found, unsigned lanes) {
    InstructionVec instructions = instructions_in(census->arena, found->loop);
    ReportedAccessVec accesses = {0};
    vec_each (inst, instructions) {
        ReportedAccess access;
        if (classify_access(found->loop, inst, lanes, &access))
            vec_push(census->arena, &accesses, access);
    }
    report_accesses(found->report, accesses);

    /* A vector phi whose last value is used after the loop, and that feeds no other. */
    each_ir_inst (phi, ir_loop_header(found->loop)) {
        LLVMValueRef next = LLVMIsAPHINode(phi) ? phi_input(found->loop, phi, true) : NULL;
        if (!LLVMIsAInstruction(next) || instruction_lanes(phi) == 1 || LLVMIsALoadInst(next))
            continue;
        each_ir_use (use, next) {
            LLVMValueRef user = LLVMGetUser(use);
            if (!ir_loop_contains(found->loop, LLVMGetInstructionParent(user)) &&
                !LLVMIsAExtractElementInst(user))
                report_remark(found->report, REDUCTION, words_for_variable(census->arena, next));
        }
    }
}

static double cost_of_loop(const Census *census, const FoundLoop *found) {
    InstructionVec instructions = instructions_in(census->arena, found->loop);
    double cost = 0;
    vec_each (inst, instructions)
        cost += ir_instruction_cost(census->tracker->analyses, inst);
    return cost;
}

/* The fewest lanes in any vector, since wider ones are groups of strided accesses. */
static unsigned lanes_in_loop(const Census *census, const FoundLoop *found) {
    InstructionVec instructions = instructions_in(census->arena, found->loop);
    unsigned fewest = 0;
    vec_each (inst, instructions) {
        unsigned lanes = instruction_lanes(inst);
        if (lanes > 1 && (fewest == 0 || lanes < fewest))
            fewest = lanes;
    }
    return fewest;
}

/* The code generator turns these intrinsics into a call for each lane, unless it has a library. */
static bool stays_scalar(const Census *census, LLVMValueRef call) {
    bool is_vector = instruction_lanes(call) > 1;
    if (!LLVMIsAIntrinsicInst(call))
        return !is_vector;
    return is_one_of(name_of_callee(census->arena, call),
                     "acos asin atan atan2 cos cosh exp exp10 exp2 log log10 log2 pow sin sincos "
                     "sinh tan tanh") &&
           !(is_vector &&
             ir_has_vector_library(census->tracker->analyses, census->known->function));
}

static void name_scalar_calls(const Census *census, const FoundLoop *found) {
    InstructionVec instructions = instructions_in(census->arena, found->loop), calls = {0};
    vec_each (inst, instructions)
        if (LLVMIsACallInst(inst) && stays_scalar(census, inst))
            vec_push(census->arena, &calls, inst);
    report_scalar_calls(found->report, calls.items, calls.count);
}

static void explain_main_loop(const Census *census, const Vectorized *loop) {
    const FoundLoop *found = map_get(&census->by_report, loop->main);
    unsigned lanes = loop->heard.lanes, interleave = loop->heard.interleave ?: 1;
    if (lanes == 0) {
        report_remark(loop->main, ONLY_INTERLEAVED, interleave);
        return;
    }
    double cost = found ? cost_of_loop(census, found) / (lanes * interleave) : 0;
    report_vectorized(loop->main, lanes, loop->scalar_cost, cost);
    if (interleave > 1)
        report_remark(loop->main, INTERLEAVED, interleave);
    if (found && report_level() >= 3)
        describe_body(census, found, lanes);
    report_remark(loop->main, VECTORIZED_BY, "LLVM");
    if (found)
        name_scalar_calls(census, found);
}

static void label_checked(Report *report, const Vectorized *loop) {
    report_origin(report, FROM_VERSIONING, 1);
    if (loop->checks_overlap)
        report_remark(report, VERSIONED, "its arrays do not overlap");
    if (loop->checks_strides)
        report_remark(report, VERSIONED, "its strides are 1 and its subscripts do not wrap");
}

/* A vector loop that covers all its iterations in one step is made without a back edge. */
static void keep_if_straight(Census *census, Report *made, Report *parent) {
    if (made && !map_get(&census->by_report, made))
        vec_push(census->arena, &census->lost,
                 (LostLoop){report_remark(made, ONE_TRIP), parent, false});
}

static void explain_vectorized(Census *census, const Vectorized *loop) {
    Report *old = loop->heard.report;
    if (!old || !loop->main)
        return;
    bool is_checked = loop->checks_overlap || loop->checks_strides;
    explain_main_loop(census, loop);
    if (is_checked)
        label_checked(loop->main, loop);
    if (loop->epilogue) {
        const FoundLoop *found = map_get(&census->by_report, loop->epilogue);
        report_as_remainder(loop->epilogue);
        report_remark(loop->epilogue, REMAINDER_VECTORIZED);
        if (found && lanes_in_loop(census, found))
            report_remark(loop->epilogue, VECTOR_LENGTH, lanes_in_loop(census, found));
    }

    if (loop->has_remainder || !is_checked)
        report_as_remainder(old);
    else
        report_forget_remarks(old);
    if (is_checked)
        report_remark(report_origin(old, FROM_VERSIONING, 2), FALLBACK);
    for (unsigned i = 0; i < census->lost.count; i++)
        census->lost.items[i].is_replaced |= census->lost.items[i].report == old;
    Report *parent = old_parent(census, old);
    keep_if_straight(census, loop->main, parent);
    keep_if_straight(census, loop->epilogue, parent);
}

/* These say nothing of the cause, or speak only of interleaving. */
static bool is_uninformative(const Heard *heard) {
    return string_after(heard->name, "Missed") || string_after(heard->name, "Interleav") ||
           string_equals(heard->name, "AllDisabled") || string_equals(heard->name, "Vectorized") ||
           string_after(heard->name, "Scalable") || string_equals(heard->name, "DontUnroll");
}

static const FoundLoop *loop_awaiting_verdict(const Census *census, const Heard *heard) {
    const FoundLoop *found = heard->report ? map_get(&census->by_report, heard->report) : NULL;
    bool is_awaiting = found && report_level() >= 2 && ir_loop_child_count(found->loop) == 0 &&
                       !has_vector_verdict(found->report) &&
                       !is_forbidden_to_vectorize(found->loop) &&
                       !loop_id_number(ir_loop_id(found->loop), LOOP_IS_VECTORIZED, 0);
    return is_awaiting ? found : NULL;
}

/* LLVM's vectorizer is on at -Os, where Weft's takes only loops with a directive. */
static bool is_switched_off(const Census *census) {
    LLVMValueRef function = census->known->function;
    const char *carried = ir_string_attribute(function, "weft-vectorize-unasked");
    if (carried ? string_equals(carried, "0") : !options()->vectorize_unasked)
        return true;
    return !census->tracker->wants_speed &&
           (!ir_has_attribute(function, "optsize") || ir_has_attribute(function, "minsize"));
}

static void explain_vectorizer(Census *census) {
    vec_each (loop, census->tracker->vectorizing->loops)
        explain_vectorized(census, &loop);
    vec_each (heard, census->tracker->heard) {
        const FoundLoop *found = loop_awaiting_verdict(census, &heard);
        if (!found || is_uninformative(&heard))
            continue;
        explain_llvm_refusal(census, found, &heard);
        report_remedy(found->report, ir_loop_header(found->loop));
    }
    /* What is left was refused with no reason, or not even looked at. */
    vec_each (heard, census->tracker->heard) {
        const FoundLoop *found =
            string_after(heard.name, "Missed") ? loop_awaiting_verdict(census, &heard) : NULL;
        if (found && is_switched_off(census))
            report_remark(found->report, VECTORIZER_OFF);
        else if (found)
            explain_llvm_refusal(census, found, &heard);
    }
}

const PassHandler vectorizer_handler = {"LoopVectorizePass", .before = before_vectorizer,
                                        .hear = hear_vectorizer, .after = after_vectorizer,
                                        .explain = explain_vectorizer};
