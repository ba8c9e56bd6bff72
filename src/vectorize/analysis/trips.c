#include "vectorize/analysis/trips.h"

#include "bridge/ir.h"

IrLoop *source_loop_of(const Plan *plan, const Block *header) {
    IrLoop *loop = header->origin ? ir_loop_of_block(plan->analyses, header->origin) : NULL;
    return loop && loop != plan->loop && ir_loop_header(loop) == header->origin ? loop : NULL;
}

static Scev *evolution_of_value(const Plan *plan, const Inst *value) {
    if (value->op == OP_ESCAPE)
        return NULL;
    if (value->op == OP_INVARIANT)
        return value->scev;
    return value->op == OP_INPUT || value->is_original ? scev_of(plan->evolution, value->origin)
                                                       : NULL;
}

bool starts_short_of(const Plan *plan, const Region *region, const Inst *start, const Inst *bound,
                     int64_t step, bool may_start_at_it) {
    LLVMIntPredicate below = may_start_at_it ? LLVMIntSLE : LLVMIntSLT;
    IrLoop *loop = source_loop_of(plan, region->header);
    Scev *from = evolution_of_value(plan, start), *to = evolution_of_value(plan, bound);
    if (!loop || !from || !to || !type_is_integer(start->type) || !type_is_integer(bound->type))
        return false;
    /* The loop's test may look at fewer bits than its counter has. */
    from = scev_multiply(plan->evolution, from,
                         scev_of(plan->evolution, LLVMConstInt(bound->type, 1, false)));
    return scev_holds_on_entry(plan->evolution, loop, step > 0 ? below : swapped_predicate(below),
                               from, to);
}

bool has_one_exit(const Plan *plan, const Region *region) {
    IrLoop *loop = source_loop_of(plan, region->header);
    unsigned exits = 0;
    for (unsigned i = 0; loop && i < ir_loop_block_count(loop); i++) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(ir_loop_block(loop, i));
        for (unsigned j = 0; j < LLVMGetNumSuccessors(terminator); j++)
            exits += !ir_loop_contains(loop, LLVMGetSuccessor(terminator, j));
    }
    return exits == 1;
}
