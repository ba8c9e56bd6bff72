/* Each loop's counter and bounds, and the facts that hold in each place. */
#include "nest/read/reader.h"

#include <stdlib.h>

static const Polynomial UNKNOWN = {.is_unknown = true};

#define UNEVEN_STEPS "a counter goes up by different steps on different branches"

typedef enum { IS_NOT_NEGATIVE, IS_ZERO, IS_NOT_ZERO } Test;

/* Says that `compare` has this outcome just when the result passes `test`. */
static Polynomial read_comparison(Reader *reader, LLVMValueRef compare, bool outcome,
                                  SourceLoop *loop, Test *test) {
    Model *model = reader->model;
    if (!LLVMIsAICmpInst(compare))
        return UNKNOWN;
    LLVMValueRef left = LLVMGetOperand(compare, 0), right = LLVMGetOperand(compare, 1);
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(compare);
    if (predicate == LLVMIntEQ || predicate == LLVMIntNE) {
        *test = (predicate == LLVMIntEQ) == outcome ? IS_ZERO : IS_NOT_ZERO;
        Polynomial gap = read_integer(reader, left, loop);
        gap = minus(model, gap, read_integer(reader, right, loop));
        unsigned bits = (unsigned)LLVMSizeOfTypeInBits(model->nest->layout, LLVMTypeOf(left));
        int64_t limit = (INT64_C(1) << (bits < 62 ? bits : 62)) - 1;
        vec_push(reader->arena, &reader->pending, shifted(model, gap, limit));
        vec_push(reader->arena, &reader->pending, minus(model, number(model, limit), gap));
        return gap;
    }
    bool is_signed = predicate == LLVMIntSLT || predicate == LLVMIntSLE ||
                     predicate == LLVMIntSGT || predicate == LLVMIntSGE;
    bool is_less = predicate == LLVMIntSLT || predicate == LLVMIntSLE || predicate == LLVMIntULT ||
                   predicate == LLVMIntULE;
    bool is_strict = predicate == LLVMIntSLT || predicate == LLVMIntSGT ||
                     predicate == LLVMIntULT || predicate == LLVMIntUGT;
    Polynomial gap = read_exactly(reader, left, loop, is_signed);
    gap = minus(model, gap, read_exactly(reader, right, loop, is_signed));
    gap = shifted(model, scaled(model, gap, is_less ? -1 : 1), -is_strict);
    *test = IS_NOT_NEGATIVE;
    return outcome ? gap : minus(model, number(model, -1), gap);
}

/* Branches */

/* `i != 0` is `i > 0` if it is never less. */
static Polynomial side_of(Reader *reader, Polynomial gap, Facts facts) {
    Model *model = reader->model;
    for (int sign = 1; sign >= -1; sign -= 2) {
        int64_t least;
        Polynomial side = scaled(model, gap, sign);
        if (poly_is_constant(extreme_of(model, side, facts, false), &least) && least >= 0)
            return shifted(model, side, -1);
    }
    return UNKNOWN;
}

static bool absorb(Reader *reader, LLVMValueRef condition, bool outcome, Place *edge) {
    Model *model = reader->model;
    condition = resolved(model, condition);
    LLVMValueRef second =
        LLVMIsAInstruction(condition) ? second_conjunct(condition, outcome) : NULL;
    if (second)
        return absorb(reader, LLVMGetOperand(condition, 0), outcome, edge) &&
               absorb(reader, second, outcome, edge);
    Test test = IS_NOT_NEGATIVE;
    Polynomial gap =
        as_affine(model, read_comparison(reader, condition, outcome, edge->loop, &test));
    if (test == IS_NOT_ZERO && !gap.is_unknown)
        gap = side_of(reader, gap, edge->facts);
    if (gap.is_unknown || !commit_pending(reader, edge->facts))
        return false;
    edge->facts = with_fact(model, edge->facts, gap);
    if (test == IS_ZERO)
        edge->facts = with_fact(model, edge->facts, scaled(model, gap, -1));
    return true;
}

static void read_branch(Reader *reader, Place *edge) {
    Model *model = reader->model;
    Facts assumed = with_facts(model, model->assumed, (Facts){0});
    edge->is_absorbed = !is_fixed(reader, edge->condition) &&
                        absorb(reader, edge->condition, edge->is_taken_if, edge);
    edge->is_restricted |= edge->is_absorbed;
    if (edge->is_absorbed)
        return;
    reader->pending.count = 0;
    model->assumed = assumed;
    edge->facts = edge->dominator->facts;
    edge->is_conditional = true;
}

/* Counters */

typedef struct {
    LLVMValueRef phi;
    Polynomial start, step;
    LLVMValueRef join; /* a phi that is taken to be the next value, until its block is reached */
} Progression;
typedef VEC(Progression) ProgressionVec;

/* Jump threading copies the increment into each way to the latch, and may fold it in some. */
static LLVMValueRef past_join(Reader *reader, Progression *it, LLVMValueRef next,
                              SourceLoop *loop) {
    Place *place = LLVMIsAPHINode(next) && is_inside(reader->model, next)
                       ? point_of(reader, next).place
                       : NULL;
    if (!place || place->loop != loop || place == loop->header)
        return next;
    LLVMValueRef increment = NULL;
    vec_each (edge, place->sources) {
        LLVMValueRef value = incoming_on(reader, next, edge);
        if (value == it->phi || LLVMIsAPHINode(value))
            return next;
        increment = is_inside(reader->model, value) ? value : increment;
    }
    it->join = next;
    return increment ?: next;
}

/* What `value` adds to `phi`, if that is fixed. */
static Polynomial gain_over(Reader *reader, LLVMValueRef value, LLVMValueRef phi,
                            SourceLoop *loop) {
    Model *model = reader->model;
    if (value == phi)
        return number(model, 0);
    LLVMOpcode opcode = is_inside(model, value) ? LLVMGetInstructionOpcode(value) : LLVMRet;
    if (opcode == LLVMOr && LLVMGetIsDisjoint(value))
        opcode = LLVMAdd;
    if (opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMGetElementPtr)
        return UNKNOWN;
    unsigned moving = opcode == LLVMAdd && is_fixed(reader, LLVMGetOperand(value, 0));
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (i != (int)moving && !is_fixed(reader, LLVMGetOperand(value, i)))
            return UNKNOWN;
    Polynomial gain = opcode == LLVMGetElementPtr
                          ? read_offset(reader, value, loop)
                          : read_integer(reader, LLVMGetOperand(value, !moving), loop);
    return plus(model, scaled(model, gain, opcode == LLVMSub ? -1 : 1),
                gain_over(reader, operand_of(reader, value, moving), phi, loop));
}

static ProgressionVec find_progressions(Reader *reader, SourceLoop *loop) {
    ProgressionVec found = {0};
    each_ir_phi (phi, loop->header->block) {
        Progression it = {phi, .step = UNKNOWN};
        it.start = read_integer(reader, incoming_on(reader, phi, loop->entry), loop->parent);
        LLVMValueRef next = past_join(reader, &it, incoming_on(reader, phi, loop->back_edge), loop);
        if (!it.start.is_unknown)
            it.step = gain_over(reader, next, phi, loop);
        if (!it.step.is_unknown && commit_pending(reader, loop->entry->facts))
            vec_push(reader->arena, &found, it);
        reader->pending.count = 0;
    }
    return found;
}

/* Any start would be right. That of the user's own counter keeps subscripts simple, so that the
 * loops of a triangle can change places. A counter that falls is negated. */
static void choose_counter(Model *model, SourceLoop *loop, ProgressionVec progressions) {
    enum { TYPICAL_POSITION = 400 };
    unsigned most_uses = 0;
    int64_t direction = 1, step;
    vec_each (it, progressions) {
        unsigned uses = 0;
        each_ir_use (use, it.phi)
            uses++;
        if (!poly_is_constant(it.step, &step) || (step != 1 && step != -1))
            continue;
        Polynomial first = as_affine(model, scaled(model, it.start, step));
        if (!first.is_unknown && 2 * uses + (step > 0) > most_uses) {
            most_uses = 2 * uses + (step > 0);
            loop->first = first;
            direction = step;
        }
    }
    loop->symbol = model->meanings.count;
    loop->counter = add_symbol(model, (Meaning){SYMBOL_COUNTER, .loop = loop},
                               (double)direction * TYPICAL_POSITION);
}

static void set_induction(Reader *reader, LLVMValueRef phi, Polynomial value) {
    Polynomial *kept = NEW(reader->arena, Polynomial);
    *kept = value;
    map_put(reader->arena, &reader->inductions, phi, kept);
}

static void set_progressions(Reader *reader, SourceLoop *loop, ProgressionVec progressions) {
    Model *model = reader->model;
    Polynomial trip = minus(model, loop->counter, loop->first);
    vec_each (it, progressions) {
        Polynomial value = plus(model, it.start, times(model, it.step, trip));
        set_induction(reader, it.phi, value);
        if (it.join)
            set_induction(reader, it.join, plus(model, value, it.step));
    }
}

/* That of the first store that moves with the loop, less what inner loops add to it; or unknown. */
static Polynomial find_written_address(Reader *reader, SourceLoop *loop) {
    each_loop_block (block, loop->ir) {
        each_ir_inst (inst, block) {
            LLVMValueRef pointer = LLVMIsAStoreInst(inst) ? pointer_of(inst) : NULL;
            for (; LLVMIsAGetElementPtrInst(pointer); pointer = LLVMGetOperand(pointer, 0)) {
                Polynomial address = read_integer(reader, pointer, loop);
                reader->pending.count = 0;
                if (stride_in(reader->model, address, loop).terms.count == 1)
                    return address;
            }
        }
    }
    return UNKNOWN;
}

/* Flang counts through `a(k + 1:n)` from 1. A loop over the subscript itself would start at `k`. */
static void count_by_subscript(Reader *reader, SourceLoop *loop, ProgressionVec progressions) {
    Model *model = reader->model;
    if (!loop->parent || has_counter(model, loop->first) ||
        !is_fortran_module(LLVMGetGlobalParent(model->nest->function)))
        return;
    Polynomial address = find_written_address(reader, loop);
    for (SourceLoop *outer = loop->parent; outer && !address.is_unknown; outer = outer->parent) {
        Polynomial stride = stride_in(model, address, outer);
        vec_each (term, stride.terms)
            if (are_equal(model, polynomial_of_term(model, term), stride_in(model, address, loop)))
                loop->first = plus(model, loop->first, outer->counter);
    }
    set_progressions(reader, loop, progressions);
}

/* The first iteration whose exit test fails. */
static Polynomial find_last(Reader *reader, SourceLoop *loop) {
    Model *model = reader->model;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(loop->back_edge->dominator->block);
    Test test = IS_ZERO;
    Polynomial left =
        read_comparison(reader, resolved(model, LLVMGetCondition(branch)),
                        ir_loop_contains(loop->ir, LLVMGetSuccessor(branch, 0)), loop, &test);
    int64_t slope;
    if (test == IS_ZERO || !poly_is_constant(stride_in(model, left, loop), &slope) || slope == 0 ||
        slope < -INT32_MAX || slope > INT32_MAX || (slope > 0 && test == IS_NOT_NEGATIVE))
        return UNKNOWN;
    left = scaled(model, substitute(model, left, loop->symbol, loop->first), slope > 0 ? -1 : 1);
    Polynomial steps;
    if (!divide_exactly(model, left, llabs(slope), &steps) || as_affine(model, steps).is_unknown)
        steps = quotient_symbol(model, left, llabs(slope));
    if (test == IS_NOT_ZERO)
        vec_push(reader->arena, &reader->pending,
                 minus(model, scaled(model, steps, llabs(slope)), left));
    return as_affine(model, shifted(model, plus(model, loop->first, steps), test != IS_NOT_ZERO));
}

/* A phi that keeps what another induction was in the iteration before. */
static void find_trailing_induction(Reader *reader, SourceLoop *loop, LLVMValueRef phi) {
    Model *model = reader->model;
    Polynomial start = read_integer(reader, incoming_on(reader, phi, loop->entry), loop->parent);
    LLVMValueRef next = incoming_on(reader, phi, loop->back_edge);
    Polynomial value = substitute(model, read_integer(reader, next, loop), loop->symbol,
                                  shifted(model, loop->counter, -1));
    if (are_equal(model, substitute(model, value, loop->symbol, loop->first), start) &&
        commit_pending(reader, loop->header->facts))
        set_induction(reader, phi, value);
    reader->pending.count = 0;
}

static bool read_loop_bounds(Reader *reader, SourceLoop *loop) {
    Model *model = reader->model;
    if (loop->entry->is_conditional)
        return refuse_nest(model, "one of its loops runs only under a condition");
    ProgressionVec progressions = find_progressions(reader, loop);
    choose_counter(model, loop, progressions);
    Map joins = {0};
    vec_each (it, progressions) {
        if (it.join && map_get(&joins, it.join))
            return refuse_nest(model, UNEVEN_STEPS);
        map_put(reader->arena, &joins, it.join ?: it.phi, it.phi);
    }
    set_progressions(reader, loop, progressions);
    count_by_subscript(reader, loop, progressions);

    loop->last = find_last(reader, loop);
    if (loop->last.is_unknown ||
        !assume_where(model, minus(model, loop->last, loop->first), loop->entry->facts))
        return refuse_nest(model, "the bounds of a loop are not linear in those around it");
    Facts *facts = &loop->header->facts;
    *facts = with_fact(model, loop->entry->facts, minus(model, loop->counter, loop->first));
    add_fact(model, facts, minus(model, loop->last, loop->counter));
    if (!commit_pending(reader, *facts))
        return refuse_nest(model, "a counter may wrap around");
    each_ir_phi (phi, loop->header->block)
        if (!map_get(&reader->inductions, phi))
            find_trailing_induction(reader, loop, phi);
    return true;
}

/* After `if (j > 0)`, GVN may have made `j` a phi of `j` and 0. */
static bool is_value_on_all_edges(Reader *reader, LLVMValueRef phi, Place *join, Polynomial value) {
    vec_each (edge, join->sources) {
        Polynomial own = read_integer(reader, incoming_on(reader, phi, edge), join->loop);
        if (!agree_where(reader->model, own, value, edge->facts) ||
            !commit_pending(reader, edge->facts))
            return false;
    }
    return true;
}

static bool find_agreeing_phis(Reader *reader, Place *join) {
    each_ir_phi (phi, join->block) {
        const Polynomial *guess = map_get(&reader->inductions, phi);
        if (guess && !is_value_on_all_edges(reader, phi, join, *guess))
            return refuse_nest(reader->model, UNEVEN_STEPS);
        vec_each (edge, join->sources) {
            Polynomial value = read_integer(reader, incoming_on(reader, phi, edge), join->loop);
            reader->pending.count = 0;
            if (!map_get(&reader->inductions, phi) &&
                is_value_on_all_edges(reader, phi, join, value))
                set_induction(reader, phi, value);
            reader->pending.count = 0;
        }
    }
    return true;
}

bool read_bounds(Reader *reader) {
    vec_each (loop, reader->model->loops)
        loop->last = UNKNOWN;
    vec_each (place, reader->model->places) {
        Place *like = place->dominator;
        if (!like)
            continue;
        if (loops_down_to(like->loop) > loops_down_to(place->loop))
            like = like->loop->entry;
        place->facts = like->facts;
        place->is_restricted = like->is_restricted;
        place->is_conditional = like->is_conditional || (!place->to && !place->is_like_dominator);
        if (place->condition)
            read_branch(reader, place);
        bool is_header = place->loop && place == place->loop->header;
        if (is_header && !read_loop_bounds(reader, place->loop))
            return false;
        if (!is_header && place->sources.count > 1 && !find_agreeing_phis(reader, place))
            return false;
    }
    return true;
}
