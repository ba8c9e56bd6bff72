#include "vectorize/analysis/widths.h"

/* Integer arithmetic is as narrow as its operands, once the shrink pass has run. */
static unsigned widest(const Plan *plan, const Inst *value, unsigned *budget) {
    if (!value->block || !spend(budget))
        return 0;
    bool is_data = type_is_float(value->type) || value->op == OP_INDUCTION ||
                   (!op_is(value->op, PURE) && value->op != OP_PHI);
    unsigned bits = is_data ? type_bits(plan, value->type) : 0;
    if (value->op == OP_INDUCTION)
        return bits < 32 ? bits : 32;
    if (value->op == OP_PHI && !is_data && value->block->dominator->condition)
        bits = widest(plan, value->block->dominator->condition, budget);
    for (unsigned i = 0; !is_data && i < value->operands.count; i++) {
        unsigned own = widest(plan, operand(value, i), budget);
        bits = own > bits ? own : bits;
    }
    return bits;
}

unsigned width_of_data(const Plan *plan, const Inst *value) {
    unsigned budget = EXPRESSION_BUDGET, bits = widest(plan, value, &budget);
    return bits > 32 ? 64 : bits > 16 || bits < 8 ? 32 : bits > 8 ? 16 : 8;
}
