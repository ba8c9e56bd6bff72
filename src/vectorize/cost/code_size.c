#include "vectorize/cost/code_size.h"

#include "bridge/ir.h"
#include "vectorize/cost/access_method.h"
#include "vectorize/cost/prices.h"
#include "vectorize/math/vector_calls.h"

#include <math.h>

/* The budget leaves ordinary loops their best layout, and takes about 0.3 s to compile. */
enum { SET_BITS_SIZE = 10 };

static const double BUDGET = 4500;
/* The limit grows with the scalar loop, from what takes about a second. */
static const double LEAST_LIMIT = 10000, GROWTH = 3;
/* In instructions, fitted to the assembly for the benchmarks and for bench/limits.py. */
static const double LANE_LOOP = 16, VECTOR_CALL = 8, SECOND_VERSION = 8;
/* These count for their time: registers are allocated across each, and the loop passes visit one.
 */
static const double BRANCH = 12, INNER_LOOP = 50;

static double size_of_method(const Model *model, const Inst *access, bool is_masked) {
    Layout layout = model->layout;
    double registers = registers_for(model, accessed_type(access)) * layout.parts;
    bool has_index =
        access->access.kind == ACCESS_INDEXED || access->access.kind == ACCESS_POINTERS;
    switch (access_method(model->plan, access, layout.width, is_masked)) {
    case METHOD_SCALAR:
        return 1;
    case METHOD_CONTIGUOUS:
        return registers;
    case METHOD_GROUP:
    case METHOD_PERMUTE:
    case METHOD_GATHER:
        return 4 * registers;
    case METHOD_RECORDS:
        return 2 * registers + 2.0 * lanes_of(layout) / access->access.group->fields.count;
    case METHOD_SET_BITS:
        return SET_BITS_SIZE + 3 * layout.parts;
    case METHOD_LANES:
        break;
    }
    return lanes_of(layout) * (has_index || is_masked ? 4.0 : 2.0);
}

static double size_of_access(const Model *model, const Inst *access) {
    double size = size_of_method(model, access, access->mask);
    if (access->mask && has_unmasked_version(model->plan, access, model->layout.width))
        size += SECOND_VERSION + size_of_method(model, access, false);
    return size;
}

static double size_of_call(const Model *model, const Inst *call) {
    unsigned lanes = lanes_of(model->layout);
    const Variant *variant = call->op == OP_CALL ? choose_vector_form(call, lanes) : NULL;
    double by_lanes = LANE_LOOP + (call->operands.count + 1.0) * model->layout.parts +
                      (call->op == OP_SERIAL ? call->run->insts.count : 0);
    if (!variant)
        return by_lanes;
    return VECTOR_CALL * calls_needed(variant, lanes) + (call->flags & ORDERS_ERRNO ? by_lanes : 0);
}

static double size_of(const Model *model, const Inst *inst) {
    if (is_access(inst))
        return size_of_access(model, inst);
    if (inst->op == OP_SERIAL || (inst->op == OP_CALL && is_varying(inst)))
        return size_of_call(model, inst);
    if (inst->op == OP_SEQUENCE)
        return (inst->sequence->steps.count + 2.0) * lanes_of(model->layout);
    if (inst->op == OP_ANY || inst->op == OP_ALL)
        return 1 + model->layout.parts;
    return is_varying(inst) ? fmax(1, registers_for(model, inst->type)) * model->layout.parts : 1;
}

double code_size(Plan *plan, Layout layout) {
    const Model model = {plan, layout, .scratch = NULL};
    double size = INNER_LOOP * plan->regions.count;
    vec_each (block, plan->blocks) {
        size += block->condition ? BRANCH : 0;
        each_inst (inst, block)
            size += size_of(&model, inst);
    }
    return size;
}

static double scalar_size(const Plan *plan) {
    double size = INNER_LOOP * plan->regions.count;
    each_loop_block (block, plan->loop)
        each_ir_inst (inst, block)
            size += LLVMIsABranchInst(inst) && LLVMIsConditional(inst) ? BRANCH : 1;
    return size;
}

double code_budget(const Request *request) {
    return request->is_among_many ? 0 : BUDGET;
}

double code_limit(const Plan *plan) {
    return fmax(LEAST_LIMIT, GROWTH * scalar_size(plan));
}
