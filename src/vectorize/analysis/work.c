#include "vectorize/analysis/work.h"

enum { MASKED_LOAD = 2, PRIVATE_STORE = 3, BLEND = 2 };

static unsigned work_of_load(const Plan *plan, const Inst *load) {
    bool is_narrow = type_is_integer(load->type) && type_bits(plan, load->type) < 32;
    bool is_plain = load->flags & (OWN_MEMORY | ALL_LANES) || !is_narrow ||
                    can_mask(&plan->machine, load->type, false);
    return load->access.kind == ACCESS_STRIDED && is_plain ? MASKED_LOAD : HEAVY_WORK;
}

unsigned work_of(const Plan *plan, const Inst *inst) {
    if (inst->op == OP_CALL || inst->op == OP_SERIAL || inst->op == OP_STORE ||
        inst->op == OP_ENQUEUE)
        return inst->flags & OWN_MEMORY ? PRIVATE_STORE : HEAVY_WORK;
    if (inst->op == OP_LOAD)
        return work_of_load(plan, inst);
    if (inst->op == OP_FDIV || inst->op == OP_FREM || op_is(inst->op, DIVIDES) ||
        is_intrinsic(inst, "llvm.sqrt"))
        return SLOW_WORK;
    return op_is(inst->op, PURE) && is_varying(inst);
}

unsigned work_of_masking(const Inst *inst) {
    if (inst->op == OP_SELECT)
        return type_is_bool(inst->type) ? 1 : BLEND;
    bool is_dear = is_access(inst) && (inst->op == OP_STORE || inst->access.kind != ACCESS_STRIDED);
    return is_dear ? 2 * BLEND : BLEND;
}
