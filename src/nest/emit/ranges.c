/* The bounds of a kernel's loops, from its facts. A counter's coefficients there are 1 or -1. */
#include "nest/emit/emitter.h"

Range bounds_from(Emitter *e, Facts facts, const SourceLoop *loop, Range within) {
    vec_each (fact, facts) {
        Polynomial rest, slope = slope_in(e->model, fact, loop->symbol, &rest);
        if (is_number(slope, 1))
            within.first =
                emit_max(e, within.first, emit_polynomial(e, scaled(e->model, rest, -1)));
        else if (is_number(slope, -1))
            within.last = emit_min(e, within.last, emit_polynomial(e, rest));
    }
    return within;
}

LLVMValueRef emit_facts_without(Emitter *e, Facts facts, const SourceLoop *loop) {
    LLVMValueRef all = NULL;
    vec_each (fact, facts)
        if (!mentions(fact, loop->symbol))
            all = emit_and(e, all, emit_at_most(e, word(e, 0), emit_polynomial(e, fact)));
    return all;
}

Facts projected(Emitter *e, Facts facts, const SourceLoop *loop) {
    bool is_exact = true;
    return eliminate(e->model, facts, loop, &is_exact);
}

Sweep open_sweep(Emitter *e, const SourceLoop *loop, Range range, int64_t step) {
    Sweep sweep = {.end = open_if(e, emit_at_most(e, range.first, range.last))};
    sweep.loop = open_loop(e, loop, range, step);
    LLVMValueRef first = sweep.loop.counter;
    sweep.part = (Range){
        first, step == 1 ? first : emit_min(e, emit_offset(e, first, step - 1), range.last)};
    bind_counter(e, loop, first);
    return sweep;
}

void close_sweep(Emitter *e, Sweep sweep) {
    close_loop(e, sweep.loop, id_for_loop(e, sweep.loop.source, LEAVE_AS_IT_IS));
    close_if(e, sweep.end);
}
