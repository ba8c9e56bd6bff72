/* Estimates of what accesses and statements cost. None of them bears on legality. */
#include "nest/choose/chooser.h"

#include "bridge/target.h"

#include <math.h>

static double typical_stride(Model *model, const Site *site, const SourceLoop *loop) {
    if (is_temporary(site->array))
        return moves_with(site, loop) ? (double)bytes_of_type(model, site->type) : 0;
    Polynomial stride = stride_in(model, site->address, loop);
    double typical = fabs(poly_typical_value(model->nest, stride));
    int64_t constant;
    return poly_is_constant(stride, &constant) ? typical : fmax(typical, LINE_BYTES);
}

double lines_per_trip(Model *model, const Site *site, const SourceLoop *loop) {
    double lines = typical_stride(model, site, loop) / LINE_BYTES;
    return lines < 1 ? lines : 1 + log2(lines) / 100;
}

bool is_contiguous(Model *model, const Site *site, const SourceLoop *loop) {
    return site->type &&
           typical_stride(model, site, loop) == (double)bytes_of_type(model, site->type);
}

Polynomial most_trips(Model *model, const SourceLoop *loop, Facts facts) {
    return shifted(model, extreme_of(model, minus(model, loop->last, loop->first), facts, true), 1);
}

/* In a band a counter goes far, and its loop is short all the same. A branch may do the reverse. */
void need_trips(Model *model, Facts *needs, const SourceLoop *loop, Facts facts, int64_t trips) {
    add_fact(model, needs, shifted(model, most_trips(model, loop, facts), -trips));
    add_fact(model, needs, shifted(model, extent_of(model, loop, facts), -trips));
}

Polynomial footprint_of(Model *model, const Site *site, const SourceLoop *outer) {
    if (is_temporary(site->array) || has_counter(model, site->bytes))
        return number(model, 0);
    /* Loops with one stride, as in a[i + k], cover the same ground. */
    Polynomial bytes = site->bytes;
    PolynomialVec strides = {0};
    for (unsigned depth = outer->depth; depth < loops_down_to(loop_at(site->at)); depth++) {
        SourceLoop *loop = loop_at_depth(loop_at(site->at), depth);
        Polynomial stride = stride_in(model, site->address, loop);
        bool is_new = !is_number(stride, 0);
        vec_each (known, strides)
            is_new &= !are_equal(model, known, stride) && !is_number(plus(model, known, stride), 0);
        vec_push(model->arena, &strides, stride);
        if (is_new)
            bytes = times(model, bytes, most_trips(model, loop, site->facts));
    }
    return bytes;
}

void need_footprint(Chooser *c, Facts *needs, Target loop, int64_t bytes) {
    Model *model = c->model;
    Polynomial total = number(model, -bytes);
    vec_each (array, model->arrays) {
        Polynomial most = {0};
        each_piece (piece, c->choice.schedule, loop.span) {
            vec_each (site, piece->statement->sites) {
                Polynomial own = site->array == array
                                     ? footprint_of(model, site, piece->levels[loop.depth].loop)
                                     : most;
                if (poly_typical_value(model->nest, own) > poly_typical_value(model->nest, most))
                    most = own;
            }
        }
        total = plus(model, total, most);
    }
    add_fact(model, needs, total);
}

typedef struct {
    Arena *arena;
    Map seen;
    unsigned work;
    bool is_irregular;
} Tally;

static void tally(Tally *t, const Expr *expr) {
    enum { SLOW = 8 };
    if (!expr || map_get(&t->seen, expr))
        return;
    map_put(t->arena, &t->seen, expr, t);
    vec_each (operand, expr->operands)
        tally(t, operand);
    t->work += expr->kind != EXPR_FIXED;
    t->is_irregular |= expr->kind == EXPR_CHOICE || !expr->type;
    if (expr->kind != EXPR_OPERATION || !expr->type)
        return;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(expr->value);
    unsigned intrinsic =
        opcode == LLVMCall ? LLVMGetIntrinsicID(LLVMGetCalledValue(expr->value)) : 0;
    bool is_quick_call =
        intrinsic && is_one_of(intrinsic_base_name(intrinsic),
                               "llvm.fmuladd llvm.fabs llvm.abs llvm.smin llvm.smax llvm.umin "
                               "llvm.umax llvm.minnum llvm.maxnum llvm.copysign llvm.sqrt");
    bool is_division = opcode == LLVMSDiv || opcode == LLVMUDiv || opcode == LLVMSRem ||
                       opcode == LLVMURem || opcode == LLVMFRem;
    t->is_irregular |= opcode == LLVMLoad || is_division ||
                       (opcode == LLVMCall && !is_quick_call) ||
                       !(type_is_integer(expr->type) || type_is_float(expr->type));
    if (opcode == LLVMFDiv || is_division || ir_calls(expr->value, "llvm.sqrt") ||
        (opcode == LLVMCall && !is_quick_call))
        t->work += SLOW;
}

static Tally tally_of(const Statement *statement) {
    Tally t = {arena_new(), .work = 1};
    tally(&t, statement->condition);
    tally(&t, statement->value);
    arena_free(t.arena);
    return t;
}

unsigned work_of_statement(const Statement *statement) {
    return tally_of(statement).work;
}

static unsigned cycles_of_operation(const Expr *expr) {
    if (expr->kind == EXPR_CHOICE)
        return 1;
    switch (LLVMGetInstructionOpcode(expr->value)) {
    case LLVMMul:
        return 3;
    case LLVMCall:
        return 2;
    default:
        return LLVMIsACastInst(expr->value) ? 0 : 1;
    }
}

/* Negative if the expression does not depend on the target. */
static int cycles_after_target(Model *model, const Site *target, const Expr *expr, Map *known) {
    int64_t gap;
    if (expr->site)
        return expr->site->array == target->array &&
                       poly_is_constant(minus(model, expr->site->address, target->address), &gap)
                   ? 0
                   : -1;
    int *cycles = map_get(known, expr);
    if (cycles)
        return *cycles;
    int most = -1;
    vec_each (operand, expr->operands) {
        int own = cycles_after_target(model, target, operand, known);
        most = own > most ? own : most;
    }
    map_put(model->arena, known, expr, cycles = NEW(model->arena, int));
    return *cycles = most < 0 ? most : most + (int)cycles_of_operation(expr);
}

unsigned cycles_of_recurrence(Model *model, const Statement *statement) {
    int cycles = cycles_after_target(model, statement->target, statement->value, &(Map){0});
    return cycles < 0 ? 0 : (unsigned)cycles;
}

bool is_vector_friendly(Model *model, const Statement *statement, const SourceLoop *loop) {
    vec_each (site, statement->sites)
        if (moves_with(site, loop) ? !is_contiguous(model, site, loop) : site->writes)
            return false;
    return !statement->condition && !tally_of(statement).is_irregular;
}

bool is_free_sum(const Statement *statement, const SourceLoop *loop) {
    LLVMValueRef last = statement->value->kind == EXPR_OPERATION ? statement->value->value : NULL;
    if (moves_with(statement->target, loop) || !last || !statement->value->type)
        return false;
    return !type_is_float(statement->value->type) ||
           (LLVMCanValueUseFastMathFlags(last) &&
            LLVMGetFastMathFlags(last) & LLVMFastMathAllowReassoc);
}

bool feeds_itself(Chooser *c, Schedule pieces, Span span, unsigned depth) {
    Model *model = c->model;
    each_piece (from, pieces, span) {
        const Site *write = from->statement->target;
        each_piece (to, pieces, span) {
            vec_each (read, to->statement->sites) {
                if (read->writes || read->array != write->array)
                    continue;
                isl_aff *distance = distance_between(model, frames_of_pieces(from, to),
                                                     from->levels[depth], to->levels[depth]);
                isl_set *pairs = open_meetings(model, from, write, to, read, depth);
                if (!is_surely_empty(where_negative(pairs, isl_aff_neg(distance))))
                    return true;
            }
        }
    }
    return false;
}
