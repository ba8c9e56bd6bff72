/* Say why a loop is gone, when the pass that took it did not. */
#include "bridge/dominance.h"
#include "report/track/tracker.h"

bool has_ending(Report *report) {
    static const RemarkId endings[] = {REMARK_FULLY_UNROLLED, REMARK_IDIOM,  REMARK_DELETED,
                                       REMARK_ONE_TRIP,       REMARK_PRUNED, REMARK_NEVER_REPEATS,
                                       REMARK_MERGED,         REMARK_GONE};
    for (unsigned i = 0; i < COUNT_OF(endings); i++)
        if (report_has(report, endings[i]))
            return true;
    return false;
}

/* Whether the block is on a cycle that no natural loop accounts for. */
static bool is_on_stray_cycle(const Census *census, LLVMBasicBlockRef start) {
    enum { MAX_SEARCHED_BLOCKS = 256 };
    Analyses *analyses = census->tracker->analyses;
    Map seen = {0};
    VEC(LLVMBasicBlockRef) pending = {0};
    vec_push(census->arena, &pending, start);
    vec_each (block, pending) {
        if (block_index == MAX_SEARCHED_BLOCKS)
            return false;
        LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(last); i++) {
            LLVMBasicBlockRef next = LLVMGetSuccessor(last, i);
            if (ir_dominates(analyses, next, block) || map_get(&seen, next))
                continue;
            if (next == start)
                return true;
            map_put(census->arena, &seen, next, next);
            vec_push(census->arena, &pending, next);
        }
    }
    return false;
}

static bool jumps_back(const Census *census, LLVMBasicBlockRef block) {
    const FoundLoop *around = loop_around(census, block);
    LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; around && i < LLVMGetNumSuccessors(last); i++)
        if (LLVMGetSuccessor(last, i) == ir_loop_header(around->loop))
            return LLVMGetNumSuccessors(last) > 1;
    return false;
}

typedef VEC(LLVMBasicBlockRef) IrBlocks;

/* What is left of its blocks has to tell. */
static void deduce_ending(const Census *census, Report *lost, IrBlocks remains) {
    enum { MAX_SEARCHES = 4 };
    bool is_merged = false;
    vec_each (block, remains) {
        is_merged |= jumps_back(census, block);
        if (block_index < MAX_SEARCHES && is_on_stray_cycle(census, block)) {
            report_remark(lost, IRREDUCIBLE);
            return;
        }
    }
    if (is_merged)
        report_remark(lost, MERGED);
    else
        report_remark(lost, NEVER_REPEATS);
}

void give_endings(const Census *census) {
    Map remains = {0};
    vec_each (lost, census->lost) {
        if (lost.is_replaced || has_ending(lost.report))
            continue;
        if (census->known->is_behind)
            report_remark(lost.report, GONE);
        else
            map_put(census->arena, &remains, lost.report, NEW(census->arena, IrBlocks));
    }
    if (remains.count == 0)
        return;
    each_ir_block (block, census->known->function) {
        Report *mark = block_mark(block, census->tracker->mark_kind);
        IrBlocks *blocks = mark ? map_get(&remains, mark) : NULL;
        if (blocks && ir_is_reachable(census->tracker->analyses, block))
            vec_push(census->arena, blocks, block);
    }
    vec_each (lost, census->lost) {
        const IrBlocks *blocks = map_get(&remains, lost.report);
        if (blocks)
            deduce_ending(census, lost.report, *blocks);
    }
}
