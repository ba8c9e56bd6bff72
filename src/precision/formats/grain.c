/* A range that holds zero says nothing of how near to zero a value comes. But one that is made from
 * integers and constants keeps its distance, and can be given enough bits. */
#include "precision/formats/grain.h"

#include "precision/program/layout.h"

/* A cycle that has made a value finer this often will go on doing so. */
enum { MAX_REFINEMENTS = 8 };

static const Grain only_zero = {INFINITY, INFINITY, true, false};

static Grain grain_of_number(double number) {
    if (number == 0 || !isfinite(number))
        return (Grain){INFINITY, INFINITY, true, number != 0};
    int exponent;
    uint64_t mantissa = (uint64_t)ldexp(frexp(fabs(number), &exponent), 53);
    return (Grain){ldexp(1, exponent - 53 + __builtin_ctzll(mantissa)), fabs(number), true, false};
}

static Grain either(Grain a, Grain b) {
    return (Grain){lesser(a.grid, b.grid), lesser(a.least, b.least),
                   a.is_difference && b.is_difference, a.may_be_nan || b.may_be_nan};
}

typedef struct {
    const Program *program;
    const Cell *cell;
    Grain grain;
} Table;

static void add_entry(void *context, LLVMValueRef part, int64_t offset) {
    Table *table = context;
    int64_t within;
    LLVMBool loses_bits;
    if (LLVMIsAConstantFP(part) &&
        cell_at(table->program, table->cell->object, offset, &within) == table->cell)
        table->grain =
            either(table->grain, grain_of_number(LLVMConstRealGetDouble(part, &loses_bits)));
}

static Grain initial_grain(const Program *program, const Node *node) {
    if (comes_from_outside(node))
        return (Grain){.may_be_nan = true};
    if (node->op == OP_CONSTANT)
        return grain_of_number(node->number);
    Table table = {.program = program, .grain = only_zero};
    for (unsigned i = 0; is_contents(node) && i < node->cells.count; i++) {
        table.cell = node->cells.items[i];
        LLVMValueRef global = table.cell->object->global;
        if (global)
            visit_constant(program, LLVMGetInitializer(global), 0, add_entry, &table);
    }
    return table.grain;
}

bool may_cancel(const Node *sum) {
    if (sum->op == OP_STORE)
        return sum->opcode == STORE_DIFFERENCE || hull(sum->seen, sum->uses[1].seen).lo < 0;
    Bounds second = sum->op == OP_SUBTRACT ? negated(sum->uses[1].seen) : sum->uses[1].seen;
    Bounds both = hull(sum->uses[0].seen, second);
    return both.lo < 0 && both.hi > 0;
}

static Grain computed_grain(const Grain *grains, const Node *node) {
    Grain all = only_zero;
    vec_each (source, node->sources)
        if (source->is_real)
            all = either(all, grains[source->id]);
    if (is_sum(node) && may_cancel(node))
        return (Grain){all.grid, 0, true, all.may_be_nan};
    if (is_sum(node) || is_move(node))
        return all;
    if (node->op == OP_FROM_INTEGER || node->op == OP_FLOOR || node->op == OP_CEIL)
        return (Grain){1, 1, true, all.may_be_nan};
    if (node->sources.count == 0)
        return only_zero;

    const Node *first = node->sources.items[0], *second = vec_last(node->sources);
    Grain a = grains[first->id], b = grains[second->id];
    bool may_be_nan = all.may_be_nan || !is_bounded(node->saturation.raw);
    switch (node->op) {
    case OP_NEGATE:
    case OP_ABS:
    case OP_MIN:
    case OP_MAX:
        return all;
    case OP_MULTIPLY:
        return (Grain){times(a.grid, b.grid), times(a.least, b.least),
                       all.is_difference && (first->op == OP_CONSTANT || second->op == OP_CONSTANT),
                       all.may_be_nan};
    case OP_DIVIDE:
        return (Grain){0, times(a.least, 1 / magnitude(node->uses[1].seen)), false, may_be_nan};
    case OP_SQRT:
        return (Grain){0, sqrt(a.least), false, may_be_nan || node->uses[0].seen.lo < 0};
    default:
        return (Grain){.may_be_nan = may_be_nan};
    }
}

static bool is_same_grain(Grain a, Grain b) {
    return a.grid == b.grid && a.least == b.least && a.is_difference == b.is_difference &&
           a.may_be_nan == b.may_be_nan;
}

const Grain *find_grains(const Program *program) {
    Grain *grains = NEW_ARRAY(program->arena, Grain, program->flow.count);
    unsigned *refinements = NEW_ARRAY(program->arena, unsigned, program->flow.count);
    Worklist list = worklist_new(program);
    vec_each (node, program->flow) {
        grains[node->id] = node->is_real ? initial_grain(program, node) : only_zero;
        if (node->is_real)
            worklist_add(&list, node);
    }
    for (Node *node; (node = worklist_next(&list));) {
        Grain before = grains[node->id], after = either(before, computed_grain(grains, node));
        if (node->cycle && refinements[node->id]++ > MAX_REFINEMENTS) {
            after.grid = after.grid < before.grid ? 0 : after.grid;
            after.least = after.least < before.least ? 0 : after.least;
        }
        after.least = greater(after.least, greater(after.grid, least_magnitude(range_of(node))));
        if (node->stated.has_range)
            after.least = greater(after.least, node->stated.least / MEASURED_MARGIN);
        grains[node->id] = after;
        for (unsigned i = 0; !is_same_grain(before, after) && i < node->readers.count; i++)
            if (node->readers.items[i]->is_real)
                worklist_add(&list, node->readers.items[i]);
    }
    return grains;
}
