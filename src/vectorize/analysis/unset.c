#include "vectorize/analysis/unset.h"

#include "depend/unset.h"
#include "plan/flow.h"
#include "vectorize/analysis/cache.h"

static bool is_loaded(const Inst *value, unsigned *budget) {
    if (value->op == OP_INPUT)
        return may_be_loaded_early(value->origin);
    if (value->op == OP_LOAD || *budget == 0)
        return true;
    --*budget;
    if (value->op == OP_PHI && is_header(value->block))
        return is_loaded(value_on_entry(value), budget);
    for (unsigned i = 0; i < value->operands.count; i++)
        if (is_loaded(operand(value, i), budget))
            return true;
    return false;
}

bool may_be_unset(const Inst *value) {
    return is_loaded(value, &(unsigned){MAX_EXPRESSION_DEPTH});
}
