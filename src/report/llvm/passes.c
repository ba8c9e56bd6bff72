/* What LLVM's passes mean when they copy a loop, lose one, or send a remark. */
#include "bridge/dominance.h"
#include "depend/loops.h"
#include "report/llvm/handlers.h"
#include "report/vector_remarks.h"
#include "report/words.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

static const char *access_words(Arena *arena, const Heard *heard) {
    if (heard->expression)
        return arena_format(arena, "`%s`", heard->expression);
    if (heard->line == 0)
        return "a value in memory";
    return arena_format(arena, "the access at (%u, %u)", heard->line, heard->column);
}

static unsigned line_of(Report *report) {
    return location_line(report_location(report));
}

/* Hoisting and promotion */

static void note_loads(Tracker *tracker, LLVMBasicBlockRef block) {
    if (map_get(&tracker->noted, block))
        return;
    map_put(tracker->pass_arena, &tracker->noted, block, block);
    each_ir_inst (inst, block)
        if (LLVMIsALoadInst(inst))
            map_put(tracker->pass_arena, &tracker->noted, inst, location_of(inst));
}

/* A hoisted load loses its location, and with that its name in later remarks. */
static void locate_hoisted_loads(Tracker *tracker, const PassRun *run, bool has_changed) {
    LLVMValueRef phi = run->loop ? LLVMGetFirstInstruction(ir_loop_header(run->loop)) : NULL;
    if (!has_changed || tracker->noted.count == 0 || !LLVMIsAPHINode(phi))
        return;
    LLVMBasicBlockRef preheader =
        LLVMGetIncomingBlock(phi, ir_loop_contains(run->loop, LLVMGetIncomingBlock(phi, 0)));
    each_ir_inst (inst, preheader)
        if (LLVMIsALoadInst(inst) && !location_of(inst) && map_get(&tracker->noted, inst))
            remember_location(inst, map_get(&tracker->noted, inst));
}

/* In `s->data[i]`, the loads of the pointer and of the element have one location. */
static const char *hoisted_words(Arena *arena, const Heard *heard, LLVMBasicBlockRef block) {
    const char *words = access_words(arena, heard);
    each_ir_inst (inst, block) {
        LLVMMetadataRef at = LLVMIsALoadInst(inst) ? location_of(inst) : NULL;
        if (location_line(at) == heard->line && location_column(at) == heard->column) {
            bool is_pointer = LLVMGetTypeKind(LLVMTypeOf(inst)) == LLVMPointerTypeKind;
            return is_pointer && strchr(words, '[') ? arena_format(arena, "a pointer in %s", words)
                                                    : words;
        }
    }
    return words;
}

static void hear_licm(Tracker *tracker, const LlvmRemark *remark) {
    bool is_promotion = string_equals(remark->name, "PromoteLoopAccessesToScalar");
    bool is_hoist = string_equals(remark->name, "Hoisted");
    if (is_hoist && (!string_equals(remark_argument(remark, "Inst"), "load") || !remark->line)) {
        report_remark(tracker->current_loop, HOISTED);
    } else if (is_hoist && remark->block) {
        note_loads(tracker, remark->block);
        keep_remark(tracker, remark);
        report_remark(tracker->current_loop, LOAD_HOISTED,
                      hoisted_words(tracker->pass_arena, &vec_last(tracker->heard), remark->block));
    } else if (is_promotion) {
        keep_remark(tracker, remark);
        report_remark(tracker->current_loop, PROMOTED,
                      access_words(tracker->pass_arena, &vec_last(tracker->heard)));
    }
}

/* Idioms */

static void hear_idiom(Tracker *tracker, const LlvmRemark *remark) {
    const char *callee = remark_argument(remark, "NewFunction");
    bool is_length = string_equals(remark->name, "recognizeAndInsertStrLen");
    if (!*callee && !is_length)
        return;
    keep_remark(tracker, remark);
    Arena *arena = tracker->pass_arena;
    if (is_length) {
        report_remark(tracker->current_loop, IDIOM, "the search", "a call to strlen or wcslen");
        return;
    }
    callee = string_after(callee, "llvm.experimental.") ?: string_after(callee, "llvm.") ?: callee;
    report_remark(
        tracker->current_loop, IDIOM,
        arena_format(arena, "the store to %s", access_words(arena, &vec_last(tracker->heard))),
        arena_format(arena, "a call to %.*s", (int)strcspn(callee, "."), callee));
}

/* The pass does not admit to a change when it makes a table. */
static const char *bit_idiom_in(LLVMBasicBlockRef block, bool has_changed) {
    each_ir_inst (inst, block) {
        if (has_changed && ir_calls(inst, "llvm.ct"))
            return "a bit-counting instruction";
        if (LLVMIsALoadInst(inst) && string_after(ir_name(access_base(inst)), ".crctable"))
            return "a CRC table";
    }
    return NULL;
}

/* Bit counts and checksums are recognized in silence. What replaces them is in the loop, or in one
 * of the two blocks before it. */
static void after_idiom(Tracker *tracker, const PassRun *run, bool has_changed) {
    if (!run->loop || tracker->heard.count > 0)
        return;
    LLVMBasicBlockRef block = ir_loop_header(run->loop);
    for (unsigned above = 0; block && above <= 2; above++) {
        const char *idiom = bit_idiom_in(block, has_changed);
        if (idiom) {
            report_remark(tracker->current_loop, IDIOM, "the bit-by-bit computation", idiom);
            break;
        }
        block = has_changed ? ir_immediate_dominator(tracker->analyses, block) : NULL;
    }
    analyses_clear(tracker->analyses);
}

/* Deletion */

static void explain_deletion(Census *census) {
    const Tracker *tracker = census->tracker;
    const char *why = tracker->heard.count > 0 ? tracker->heard.items[0].name : NULL;
    vec_each (lost, census->lost) {
        if (has_ending(lost.report))
            continue;
        if (!why)
            report_remark(lost.report, ONE_TRIP);
        else if (string_equals(why, "NeverExecutes"))
            report_remark(lost.report, NEVER_REPEATS);
        else
            report_remark(lost.report, DELETED);
    }
}

/* Unrolling and peeling */

static bool is_no_verdict(const RemarkInfo *info) {
    return info->number != remark_table[REMARK_VECTORIZED].number &&
           info->number != remark_table[REMARK_VECTOR_LENGTH].number &&
           info->number != remark_table[REMARK_RUNS_IN_LANES].number;
}

static void explain_partial_unrolling(Census *census, const Heard *heard, bool is_jammed) {
    const FoundLoop *unrolled = map_get(&census->by_report, heard->report);
    FoundLoop *remainder = unrolled ? unrolled->next_copy : NULL;
    if (remainder) {
        report_drop_remarks(remainder->report, is_no_verdict);
        report_origin(remainder->report, FROM_UNROLL_REMAINDER);
    }
    if (is_jammed)
        report_remark(heard->report, JAMMED, heard->count);
    else if (remainder || strstr(heard->message, "run-time"))
        report_remark(heard->report, UNROLLED_WITH_REMAINDER, heard->count);
    else
        report_remark(heard->report, UNROLLED, heard->count);
}

static void explain_unrolling(Census *census) {
    const Tracker *tracker = census->tracker;
    bool is_jammed = strcasestr(tracker->handler->pass, "jam");
    Map unrolled = {0};
    vec_each (heard, tracker->heard) {
        if (string_equals(heard.name, "FullyUnrolled"))
            report_remark(heard.report, FULLY_UNROLLED, heard.count);
        else if (string_equals(heard.name, "Peeled"))
            report_remark(heard.report, PEELED, heard.count);
        else if (string_equals(heard.name, "PartialUnrolled") && heard.report)
            explain_partial_unrolling(census, &heard, is_jammed);
        else
            continue;
        if (heard.report && !is_jammed)
            map_put(census->arena, &unrolled, heard.report, heard.report);
    }
    vec_each (found, census->found) {
        Report *parent = old_parent(census, found->source);
        if ((found->original || found->next_copy) && parent && map_get(&unrolled, parent))
            report_origin(found->report, FROM_UNROLLED_PARENT, line_of(parent));
    }
}

/* Unswitching */

static LLVMValueRef tested_value(LLVMValueRef terminator) {
    LLVMValueRef value = NULL;
    if (LLVMIsASwitchInst(terminator))
        value = LLVMGetOperand(terminator, 0);
    else if (LLVMIsABranchInst(terminator) && LLVMIsConditional(terminator))
        value = LLVMGetCondition(terminator);
    return LLVMIsAFreezeInst(value) ? LLVMGetOperand(value, 0) : value;
}

/* The test that moves out of the loop loses its location on the way. */
static void remember_tests(Tracker *tracker, const PassRun *run) {
    each_loop_block (block, run->loop) {
        LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
        if (tested_value(last))
            map_put(tracker->pass_arena, &tracker->noted, tested_value(last), location_of(last));
    }
}

static const char *words_for_case(Arena *arena, LLVMValueRef choice, unsigned way) {
    const char *value = words_for_value(arena, tested_value(choice)) ?: "the switch's operand";
    if (way == 0)
        return arena_format(arena, "%s matches no case", value);
    return arena_format(arena, "%s == %s", value,
                        words_for_value(arena, LLVMGetSwitchCaseValue(choice, way)) ?: "a case");
}

static const char *words_for_way(const Census *census, LLVMValueRef branch, unsigned way) {
    if (LLVMIsASwitchInst(branch))
        return words_for_case(census->arena, branch, way);
    LLVMMetadataRef test = map_get(&census->tracker->noted, tested_value(branch));
    const char *words = words_for_condition(census->arena, tested_value(branch), way == 0);
    const char *outcome = way == 0 ? "goes one way" : "goes the other way";
    if (words || !test)
        return words ?: arena_format(census->arena, "a test before the loop %s", outcome);
    return arena_format(census->arena, "the test at (%u, %u) %s", location_line(test),
                        location_column(test), outcome);
}

static void label_unswitched(const Census *census, const FoundLoop *copy) {
    Analyses *analyses = census->tracker->analyses;
    LLVMBasicBlockRef header = ir_loop_header(copy->loop);
    const FoundLoop *other = copy->original ?: copy->next_copy;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(
        ir_common_dominator(analyses, header, ir_loop_header(other->loop)));
    for (unsigned way = 0; tested_value(branch) && way < LLVMGetNumSuccessors(branch); way++) {
        if (ir_dominates(analyses, LLVMGetSuccessor(branch, way), header)) {
            report_origin(copy->report, FROM_UNSWITCHING, words_for_way(census, branch, way));
            break;
        }
    }
}

static void explain_unswitching(Census *census) {
    bool has_copies = false;
    vec_each (found, census->found) {
        if (is_top_copy(found)) {
            label_unswitched(census, found);
            has_copies = true;
        }
    }
    if (!has_copies)
        report_remark(census->tracker->current_loop, UNSWITCHED_EXIT);
}

/* Versioning and distribution. The checked version keeps the old blocks. */

static void label_versions(const FoundLoop *checked, const FoundLoop *fallback) {
    report_origin(checked->report, FROM_VERSIONING, 1);
    report_remark(checked->report, VERSIONED, "its arrays do not overlap");
    report_origin(fallback->report, FROM_VERSIONING, 2);
}

static void explain_versioning(Census *census) {
    vec_each (found, census->found)
        if (found->original && is_top_copy(found))
            label_versions(found->original, found);
}

static unsigned count_phis(LLVMBasicBlockRef block) {
    unsigned count = 0;
    each_ir_inst (inst, block)
        count += LLVMIsAPHINode(inst) != NULL;
    return count;
}

/* Forwarding is silent, but leaves a new phi in the header. */
static void count_header_phis(Tracker *tracker, const PassRun *run) {
    each_ir_block (block, run->function) {
        if (!block_mark(block, tracker->mark_kind))
            continue;
        unsigned *count = NEW(tracker->pass_arena, unsigned);
        *count = count_phis(block);
        map_put(tracker->pass_arena, &tracker->noted, block, count);
    }
}

static void explain_forwarding(Census *census) {
    explain_versioning(census);
    vec_each (found, census->found) {
        LLVMBasicBlockRef header = ir_loop_header(found->loop);
        const unsigned *before = map_get(&census->tracker->noted, header);
        if (before && count_phis(header) > *before)
            report_remark(found->report, FORWARDED);
    }
}

/* The old blocks become the last chunk, after the others. A copy elsewhere is the fallback. */
static void explain_distribution(Census *census) {
    vec_each (last, census->found) {
        if (last->original || !last->next_copy)
            continue;
        unsigned chunks = 0;
        for (const FoundLoop *copy = last->next_copy; copy; copy = copy->next_copy) {
            if (ir_dominates(census->tracker->analyses, ir_loop_header(copy->loop),
                             ir_loop_header(last->loop)))
                report_origin(copy->report, FROM_DISTRIBUTION, ++chunks);
            else
                label_versions(last, copy);
        }
        report_origin(last->report, FROM_DISTRIBUTION, ++chunks);
        report_remark(last->report, DISTRIBUTED, chunks);
    }
}

/* Others */

static void explain_interchange(Census *census) {
    vec_each (heard, census->tracker->heard) {
        Report *other = heard.report ? old_parent(census, heard.report) : NULL;
        if (other && string_equals(heard.name, "Interchanged")) {
            report_remark(heard.report, INTERCHANGED, line_of(other));
            report_remark(other, INTERCHANGED, line_of(heard.report));
        }
    }
}

static void explain_merging(Census *census) {
    vec_each (lost, census->lost)
        report_remark(lost.report, MERGED);
}

static void explain_recursion(Census *census) {
    LLVMMetadataRef scope = LLVMGetSubprogram(census->known->function);
    vec_each (found, census->found) {
        if (found->source || census->tracker->heard.count == 0)
            continue;
        Heard call = census->tracker->heard.items[0];
        report_origin(found->report, FROM_RECURSION);
        if (scope)
            report_set_location(found->report, location_new(scope, call.line, call.column, NULL));
    }
}

static void explain_lane_loops(Census *census) {
    vec_each (found, census->found)
        if (!found->source && found->parent)
            report_origin(found->report, FROM_LANES);
}

static void hear_packing(Tracker *tracker, const LlvmRemark *remark) {
    if (remark->block && string_after(remark->message, "Stores SLP vectorized"))
        report_remark(block_mark(remark->block, tracker->mark_kind), SLP);
}

static const PassHandler handlers[] = {
    {"LICMPass", .keeps_loops = true, .hear = hear_licm, .after = locate_hoisted_loads},
    {"LoopRotatePass", .keeps_loops = true},
    {"IndVarSimplifyPass", .keeps_loops = true},
    {"LoopInstSimplifyPass", .keeps_loops = true},
    {"LoopIdiomRecognizePass", .keeps_loops = true, .hear = hear_idiom, .after = after_idiom},
    {"LoopDeletionPass", .hear = keep_remark, .explain = explain_deletion},
    {"LoopFullUnrollPass", .hear = keep_remark, .explain = explain_unrolling},
    {"LoopUnrollPass", .hear = keep_remark, .explain = explain_unrolling},
    {"LoopUnrollAndJamPass", .hear = keep_remark, .explain = explain_unrolling},
    {"weft-unroll-and-jam", .hear = keep_remark, .explain = explain_unrolling},
    {"SimpleLoopUnswitchPass", .before = remember_tests, .explain = explain_unswitching},
    {"LoopVersioningPass", .explain = explain_versioning},
    {"LoopVersioningLICMPass", .explain = explain_versioning},
    {"LoopLoadEliminationPass", .before = count_header_phis, .explain = explain_forwarding},
    {"LoopDistributePass", .explain = explain_distribution},
    {"LoopInterchangePass", .hear = keep_remark, .explain = explain_interchange},
    {"LoopFusePass", .explain = explain_merging},
    {"LoopFlattenPass", .explain = explain_merging},
    {"TailCallElimPass", .hear = keep_remark, .explain = explain_recursion},
    {"weft-vectorize", .explain = explain_lane_loops},
    {"weft-vectorize-directed", .explain = explain_lane_loops},
    {"SLPVectorizerPass", .hear = hear_packing},
    {"InlinerPass", .hear = hear_inlining},
    {"weft-inline", .hear = hear_inlining},
    {"ModuleInlinerPass", .hear = hear_inlining},
    {"AlwaysInlinerPass", .hear = hear_inlining},
    {"SampleProfileLoaderPass", .hear = hear_inlining},
};

const PassHandler *handler_for(const char *pass) {
    for (unsigned i = 0; i < COUNT_OF(handlers); i++)
        if (string_equals(pass, handlers[i].pass))
            return &handlers[i];
    return string_equals(pass, vectorizer_handler.pass) ? &vectorizer_handler : NULL;
}
