#include "vectorize/analysis/rebuild.h"

#include "vectorize/analysis/cache.h"

static Inst *build_again(Rebuilder *r, const Inst *value) {
    InstVec operands = {0};
    for (unsigned i = 0; i < value->operands.count; i++) {
        vec_push(r->b.plan->arena, &operands, rebuild(r, operand(value, i)));
        if (!vec_last(operands))
            return NULL;
    }
    Inst *copy = build_copy(&r->b, value);
    copy->operands = operands;
    copy->is_original = false;
    copy->flags = r->is_sure ? copy->flags : 0;
    map_put(r->b.plan->arena, &r->copies, value, copy);
    return copy;
}

Inst *rebuild(Rebuilder *r, Inst *value) {
    Inst *copy = map_get(&r->copies, value);
    if (copy ||
        (r->makes_scalars ? is_uniform(value) : inst_dominates_block_end(value, r->b.block)))
        return copy ?: value;
    if (value->op == OP_PHI && r->loop && value->block == r->loop->header)
        return value_on_entry(value);
    if (!op_is(value->op, PURE) || op_is(value->op, DIVIDES) || value->op == OP_ESCAPE ||
        (is_varying(value) && !r->is_sure) || r->depth == MAX_EXPRESSION_DEPTH)
        return NULL;
    r->depth++;
    copy = build_again(r, value);
    r->depth--;
    return copy;
}
