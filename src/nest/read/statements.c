/* A statement for each store, with all the work that it needs as one expression.
 *
 * Each operand is read from where it still lies, or is computed again, or as a last resort is kept
 * in a temporary by a statement of its own. Branches become choices, of which only one side runs,
 * so nothing is computed or read that the source would skip. */
#include "nest/read/reader.h"

#include <stdlib.h>

enum { MAX_EXPRESSIONS = 4000, MAX_REPEATED = 6, MAX_GROWTH = 4 };

typedef struct {
    Reader *reader;
    Point at;
    LLVMValueRef root; /* the value that this statement is there to compute */
    Map built;         /* values, to Exprs */
} Builder;

static Expr *build(Builder *b, LLVMValueRef value);
static void add_statement(Reader *reader, Point at, Site *target, LLVMValueRef value, bool defines);

static Expr *new_expr(Builder *b, Expr expr) {
    Expr *kept = NEW(b->reader->arena, Expr);
    *kept = expr;
    b->reader->budget -= b->reader->budget > 0;
    return kept;
}

static Expr *truth(Builder *b, bool value) {
    LLVMTypeRef type = LLVMInt1TypeInContext(ir_context(b->reader->model->nest->function));
    return new_expr(b, (Expr){EXPR_FIXED, type, .value = LLVMConstInt(type, value, false)});
}

/* A null condition is true. */
static Expr *choice(Builder *b, Expr *condition, Expr *then, Expr *otherwise) {
    if (!condition)
        return then;
    Expr *expr = new_expr(b, (Expr){EXPR_CHOICE, .type = then->type});
    vec_push(b->reader->arena, &expr->operands, condition);
    vec_push(b->reader->arena, &expr->operands, then);
    vec_push(b->reader->arena, &expr->operands, otherwise);
    return expr;
}

static Expr *both(Builder *b, Expr *first, Expr *second) {
    return second ? choice(b, first, second, truth(b, false)) : first;
}

/* Whether `place` runs, given that its dominator `from` does. With no `from`, given its facts. */
static Expr *reaches(Builder *b, Place *place, Place *from) {
    if (place == from || b->reader->budget == 0 || (!from && !place->is_conditional))
        return NULL;
    Place *above = place->dominator;
    if (loops_down_to(above->loop) > loops_down_to(place->loop))
        above = above->loop->entry;
    Expr *step = NULL;
    if (place->condition && (from || !place->is_absorbed)) {
        step = build(b, place->condition);
        step = place->is_taken_if ? step : choice(b, step, truth(b, false), truth(b, true));
    } else if (!place->to && !place->is_like_dominator) {
        step = truth(b, false);
        vec_each (edge, place->sources)
            step = choice(b, reaches(b, edge, above), truth(b, true), step);
    }
    return both(b, reaches(b, above, from), step);
}

static Site *site_of_temporary(Reader *reader, Array *array, Point at, bool writes) {
    Site *site = NEW(reader->arena, Site);
    *site = (Site){array,
                   NULL,
                   at,
                   at.place->facts,
                   writes,
                   at.place->is_conditional,
                   .width = number(reader->model, 1),
                   .type = array->temporary_type,
                   .alignment = 1};
    return site;
}

static Expr *read_of(Builder *b, Site *site) {
    return new_expr(b, (Expr){EXPR_READ, site->type, .site = site});
}

static void store_to_variable(Reader *reader, Array *variable) {
    variable->is_written = true;
    vec_each (merge, reader->merges) {
        if (merge.variable != variable)
            continue;
        vec_each (edge, merge.place->sources) {
            Point at = point_of_copy(merge, edge);
            LLVMValueRef value = incoming_on(reader, merge.phi, edge);
            if (!variable_holds(reader, variable, value, at))
                add_statement(reader, at, site_of_temporary(reader, variable, at, true), value,
                              false);
        }
    }
}

static Array *temporary_for(Reader *reader, LLVMValueRef inst) {
    Array *array = map_get(&reader->temporaries, inst);
    if (array)
        return array;
    array = add_array(reader->model);
    array->temporary_type = LLVMTypeOf(inst);
    array->is_written = true;
    map_put(reader->arena, &reader->temporaries, inst, array);
    Point at = point_of(reader, inst);
    add_statement(reader, at, site_of_temporary(reader, array, at, true), inst, true);
    return array;
}

static bool is_slow(LLVMValueRef inst) {
    switch (LLVMGetInstructionOpcode(inst)) {
    case LLVMFDiv:
    case LLVMFRem:
    case LLVMSDiv:
    case LLVMUDiv:
    case LLVMSRem:
    case LLVMURem:
        return !type_is_integer(LLVMTypeOf(inst)) || !LLVMIsAConstant(LLVMGetOperand(inst, 1));
    case LLVMCall:
        return !is_one_of(ir_name(LLVMGetCalledValue(inst)),
                          "llvm.fm* llvm.fabs.* llvm.abs.* llvm.min* llvm.max* llvm.smin.* "
                          "llvm.smax.* llvm.umin.* llvm.umax.*");
    default:
        return false;
    }
}

static bool is_merge(const Reader *reader, LLVMValueRef phi) {
    vec_each (merge, reader->merges)
        if (merge.phi == phi)
            return true;
    return false;
}

/* Counts the quick operations that a value is made of, until there are too many. */
static bool is_brief(const Reader *reader, LLVMValueRef value, unsigned *left) {
    value = resolved(reader->model, value);
    if (!is_inside(reader->model, value) || map_get(&reader->cells, value) ||
        map_get(&reader->inductions, value) || map_get(&reader->temporaries, value) ||
        is_merge(reader, value) || is_slow(value))
        return true;
    if (*left == 0)
        return false;
    --*left;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!is_brief(reader, LLVMGetOperand(value, i), left))
            return false;
    return true;
}

/* Two copies of a freeze could disagree. */
static bool can_compute_here(Builder *b, LLVMValueRef inst) {
    Reader *reader = b->reader;
    SourceLoop *own = loop_at(point_of(reader, inst));
    if (!encloses(own, loop_at(b->at)) || map_get(&reader->cells, inst) || is_merge(reader, inst) ||
        LLVMIsAFreezeInst(inst) || errno_effect(reader->analyses, inst) != ERRNO_KEPT)
        return false;
    /* The new order may leave no loop to hoist it from. */
    if (own != loop_at(b->at))
        return !is_slow(inst) && is_brief(reader, inst, &(unsigned){MAX_REPEATED});
    return !is_slow(inst) || inst == b->root || ir_only_user(inst);
}

static Expr *compute(Builder *b, LLVMValueRef inst) {
    Reader *reader = b->reader;
    if (LLVMIsAPHINode(inst)) {
        Place *place = point_of(reader, inst).place;
        Expr *expr = NULL;
        vec_each_reversed (edge, place->sources) {
            Expr *value = build(b, incoming_on(reader, inst, edge));
            expr = expr ? choice(b, reaches(b, edge, place->dominator), value, expr) : value;
        }
        return expr;
    }
    Expr *expr = new_expr(b, (Expr){EXPR_OPERATION, LLVMTypeOf(inst), .value = inst});
    for (int i = 0; i < LLVMGetNumOperands(inst); i++)
        vec_push(reader->arena, &expr->operands, build(b, LLVMGetOperand(inst, i)));
    return expr;
}

/* Whether the guard has the values of all its symbols. */
static bool is_known(const Model *model, Polynomial a) {
    vec_each (term, a.terms)
        for (unsigned i = 0; i < term.degree; i++)
            if (meaning_of(model, term.symbols[i])->loads_needed > model->held.count)
                return false;
    return !a.is_unknown && !has_rows(model, a);
}

static Expr *find_in_storage(Builder *b, LLVMValueRef value) {
    Reader *reader = b->reader;
    Site *cell = cell_holding(reader, value, b->at);
    if (cell)
        return read_of(b, cell);
    Array *variable = variable_holding(reader, value, b->at);
    if (!variable)
        return NULL;
    if (!variable->is_written)
        store_to_variable(reader, variable);
    return read_of(b, site_of_temporary(reader, variable, b->at, false));
}

static Expr *build_anew(Builder *b, LLVMValueRef value) {
    Reader *reader = b->reader;
    Model *model = reader->model;
    if (!is_inside(model, value) || reader->budget == 0)
        return new_expr(b, (Expr){EXPR_FIXED, LLVMTypeOf(value), .value = value});
    Polynomial *induction = map_get(&reader->inductions, value);
    if (induction) {
        Polynomial here =
            after_loops(model, *induction, loop_at(point_of(reader, value)), loop_at(b->at));
        if (!is_known(model, here))
            refuse_nest(model, "a counter's start or step cannot be read ahead of it");
        return new_expr(b, (Expr){EXPR_POLYNOMIAL, LLVMTypeOf(value), .polynomial = here});
    }
    Expr *stored = find_in_storage(b, value);
    if (stored)
        return stored;
    if (!map_get(&reader->temporaries, value) && can_compute_here(b, value))
        return compute(b, value);
    return read_of(b, site_of_temporary(reader, temporary_for(reader, value), b->at, false));
}

static Expr *build(Builder *b, LLVMValueRef value) {
    value = resolved(b->reader->model, value);
    Expr *expr = map_get(&b->built, value) ?: build_anew(b, value);
    map_put(b->reader->arena, &b->built, value, expr);
    return expr;
}

/* The call's first operand is the target. */
static Expr *build_transfer(Builder *b, LLVMValueRef call) {
    Site *source = map_get(&b->reader->cells, call);
    Expr *expr = new_expr(b, (Expr){EXPR_OPERATION, .value = call});
    vec_push(b->reader->arena, &expr->operands,
             source ? read_of(b, source) : build(b, LLVMGetOperand(call, 1)));
    return expr;
}

/* A statement that `defines` its value stands where the instruction does. */
static void add_statement(Reader *reader, Point at, Site *target, LLVMValueRef value,
                          bool defines) {
    if (reader->model->statements.count > MAX_STATEMENTS)
        return;
    Statement *statement = NEW(reader->arena, Statement);
    vec_push(reader->arena, &reader->model->statements, statement);
    Builder b = {reader, at, value, .built = {0}};
    *statement = (Statement){.at = at, reaches(&b, at.place, NULL), target};
    if (!target->type)
        statement->value = build_transfer(&b, target->inst);
    else if (!defines)
        statement->value = build(&b, value);
    else
        statement->value = find_in_storage(&b, value) ?: compute(&b, value);
}

static bool is_used_outside(const Model *model, LLVMValueRef inst) {
    each_ir_use (use, inst)
        if (!is_inside(model, LLVMGetUser(use)))
            return true;
    return false;
}

/* A value that does not dominate the exit reaches the code beyond it only by other ways. */
static void add_results(Reader *reader) {
    Model *model = reader->model;
    for (Place *place = model->exit; place; place = place->dominator) {
        if (place->to)
            continue;
        each_ir_inst (inst, place->block) {
            if (!is_used_outside(model, inst))
                continue;
            Array *array = add_array(model);
            array->temporary_type = LLVMTypeOf(inst);
            array->result = inst;
            array->is_written = true;
            Point at = end_of(model->exit);
            add_statement(reader, at, site_of_temporary(reader, array, at, true),
                          resolved(model, inst), false);
        }
    }
}

/* Results share an order, and keep the one in which they were made. */
static void sort_statements(Model *model) {
    Statement **items = model->statements.items;
    for (unsigned i = 1; i < model->statements.count; i++) {
        for (unsigned j = i; j > 0 && items[j - 1]->at.order > items[j]->at.order; j--) {
            Statement *later = items[j - 1];
            items[j - 1] = items[j];
            items[j] = later;
        }
    }
}

static void expand_temporary(Model *model, Array *array) {
    SourceLoop *scope = loop_at(array->sites.items[0]->at);
    vec_each (site, array->sites)
        scope = common_loop(scope, loop_at(site->at));
    for (unsigned depth = 0; depth < loops_down_to(scope); depth++)
        vec_push(model->arena, &array->expanded, loop_at_depth(scope, depth));
    subscript_temporary(model, array);
}

typedef struct {
    Arena *arena;
    Map is_computed, is_seen;
    VEC(const Expr *) trail;
    unsigned copies, distinct;
} Growth;

static void count_copies(Growth *g, const Expr *expr) {
    if (!expr || map_get(&g->is_computed, expr) || ++g->copies > MAX_GROWTH * MAX_EXPRESSIONS)
        return;
    g->distinct += !map_get(&g->is_seen, expr);
    map_put(g->arena, &g->is_seen, expr, g);
    vec_each (operand, expr->operands) {
        unsigned known = g->trail.count;
        count_copies(g, operand);
        while (expr->kind == EXPR_CHOICE && operand_index > 0 && g->trail.count > known)
            map_put(g->arena, &g->is_computed, vec_pop(&g->trail), NULL);
    }
    map_put(g->arena, &g->is_computed, expr, g);
    vec_push(g->arena, &g->trail, expr);
}

/* What both arms of a choice need is computed in each, so a chain of choices doubles at each link.
 */
static bool grows_too_much(Model *model) {
    vec_each (statement, model->statements) {
        Growth g = {model->arena, .copies = 0};
        count_copies(&g, statement->condition);
        count_copies(&g, statement->value);
        if (g.copies > MAX_GROWTH * g.distinct)
            return true;
    }
    return false;
}

bool build_statements(Reader *reader) {
    Model *model = reader->model;
    reader->budget = MAX_EXPRESSIONS;
    vec_each (call, reader->anchored)
        temporary_for(reader, call);
    vec_each (site, model->sites)
        if (site->writes)
            add_statement(reader, site->at, site, operand_of(reader, site->inst, 0), false);
    add_results(reader);
    if (reader->budget == 0 || model->statements.count > MAX_STATEMENTS || grows_too_much(model))
        return refuse_nest(model, "it is too large");
    sort_statements(model);
    list_sites(model);
    vec_each (array, model->arrays)
        if (is_temporary(array) && array->sites.count > 0)
            expand_temporary(model, array);
    return !model->refusal;
}
