#include "vectorize/legality/facts.h"

#include "bridge/ir.h"
#include "vectorize/analysis/ranges.h"
#include "vectorize/analysis/trips.h"
#include "vectorize/legality/dependence.h"
#include "vectorize/legality/private_arrays.h"

/* These are in a touch's `detail`, below its size, and go to the checker as they are. */
enum { TOUCH_WRITES = 1, TOUCH_IS_REPEATABLE = 2, TOUCH_BYTE = 4 };

static void build_fact(Builder *b, Fact fact, Inst *value, Range range) {
    build_inst(b, OP_ASSERT, NULL, value, plan_int(b->plan, value->type, range.least),
               plan_int(b->plan, value->type, range.greatest))
        ->detail = fact;
}

void build_fact_of_equality(Builder *b, Fact fact, Inst *actual, Inst *claimed) {
    build_fact(b, fact, build_binary(b, OP_XOR, actual, claimed), (Range){0, 0});
}

void build_fact_of_address(Builder *b, const Inst *access, Inst *actual) {
    Plan *plan = b->plan;
    LLVMTypeRef type = offset_type(plan);
    AccessKind kind = access->access.kind;
    if (kind == ACCESS_POINTERS)
        return;
    Inst *index = kind == ACCESS_INDEXED ? build_resize(b, operand(access, 1), type)
                                         : build_inst(b, OP_LANE, type, NULL, NULL, NULL);
    Inst *step =
        kind == ACCESS_SPACED ? operand(access, 1) : plan_int(plan, type, access->access.scale);
    Inst *claimed = build_binary(b, OP_ADD, build_cast(b, OP_PTRTOINT, operand(access, 0), type),
                                 build_binary(b, OP_MUL, index, step));
    build_fact_of_equality(b, FACT_CONTIGUITY, build_cast(b, OP_PTRTOINT, actual, type), claimed);
}

/* A range in the linear plan is found later, so its fact starts as an empty promise. */
static void claim_ranges(Plan *plan, Inst *value) {
    if (!value->is_original || !type_is_integer(value->type) || type_is_bool(value->type) ||
        type_bits(plan, value->type) > 64 || is_uniform(value))
        return;
    /* One that LLVM has moved ahead of its test keeps the range that it had behind it. */
    if (value->op == OP_INTRINSIC)
        return;
    Builder b = builder_after(plan, value);
    Range all = signed_values(type_bits(plan, value->type));
    Range range = range_of_integer(plan, value);
    if (!is_empty(range) && !is_within(all, range))
        build_fact(&b, FACT_RANGE, value, range);
    if (value->op == OP_PHI || value->op == OP_LOAD || value->op == OP_ADD)
        build_fact(&b, FACT_LATE_RANGE, value, all);
}

/* LLVM may count the zeros of 0 ahead of the test for it. That is poison, of which nothing can be
 * asserted, so the word gets a bit at its far end. */
static void define_count_of_zeros(Plan *plan, Inst *count) {
    bool is_leading = is_intrinsic(count, "llvm.ctlz");
    if (!(is_leading || is_intrinsic(count, "llvm.cttz")) ||
        is_constant_equal(operand(count, 1), 0))
        return;
    Builder b = builder_before(plan, count);
    int64_t place = is_leading ? 0 : type_bits(plan, count->type) - 1;
    Inst *bit = build_binary_int(&b, OP_SHL, plan_int(plan, count->type, 1), place);
    count->operands.items[0] = build_binary(&b, OP_OR, operand(count, 0), bit);
}

static void claim_trips(Plan *plan, Region *region) {
    uint64_t most = trips_of(plan, region)->most_back_edges;
    if (most >= INT64_MAX)
        return;
    Inst *trips = trips_so_far(plan, &(Map){0}, region);
    Builder b = builder_at_start(plan, region->header);
    build_fact(&b, FACT_TRIPS, trips, (Range){0, (int64_t)most});
}

/* A touch of no bytes tells the checker to forget the others. */
static void claim_independence(Plan *plan, InstVec insts, const Dependences *dependences) {
    Inst *nowhere = plan_input(plan, LLVMConstNull(LLVMPointerTypeInContext(plan->context, 0)));
    Builder start = builder_at_start(plan, plan->entry), end = builder_at_end(plan, plan->exit);
    build_inst(&start, OP_TOUCH, NULL, nowhere, NULL, NULL);
    build_inst(&end, OP_TOUCH, NULL, nowhere, NULL, NULL);
    vec_each (access, insts) {
        if (!is_access(access) || !access->is_original ||
            is_private(plan, access->access.pointer) ||
            scratch_area_of(&dependences->scratch, access->origin, access->access.pointer))
            continue;
        Builder b = builder_before(plan, access);
        build_inst(&b, OP_TOUCH, NULL, operand(access, 0), NULL, NULL)->detail =
            TOUCH_BYTE * type_bytes(plan, accessed_type(access)) +
            TOUCH_WRITES * (access->op == OP_STORE) +
            TOUCH_IS_REPEATABLE * dependences->is_repeatable;
    }
}

static bool claim_facts(Plan *plan, const PassContext *context) {
    if (!checks_facts(context) || plan->searched.count > 0)
        return false;
    InstVec insts = plan_list_insts(plan);
    vec_each (inst, insts)
        claim_ranges(plan, inst);
    vec_each (region, plan->regions)
        claim_trips(plan, region);
    vec_each (inst, insts)
        define_count_of_zeros(plan, inst);
    /* In a compaction, lanes are no consecutive iterations. */
    if (context->phase == PHASE_WHOLE)
        claim_independence(plan, insts, context->dependences);
    return true;
}

const Pass pass_claim_facts = {
    .form = FORM_SCALAR,
    .before = ADDRESSES_SPLIT,
    .needs = PLAN_SHAPES,
    .keeps = PLAN_FLOW,
    .run = claim_facts,
};

static bool claim_late_ranges(Plan *plan, const PassContext *context) {
    if (!checks_facts(context))
        return false;
    InstVec insts = plan_list_insts(plan);
    vec_each (inst, insts) {
        if (inst->op != OP_ASSERT || inst->detail != FACT_LATE_RANGE)
            continue;
        LLVMTypeRef type = operand(inst, 0)->type;
        Range range = range_of_integer(plan, operand(inst, 0));
        if (is_empty(range) || is_within(signed_values(type_bits(plan, type)), range)) {
            inst_remove(inst);
            continue;
        }
        inst->operands.items[1] = plan_int(plan, type, range.least);
        inst->operands.items[2] = plan_int(plan, type, range.greatest);
    }
    return true;
}

const Pass pass_claim_late_ranges = {
    .form = FORM_LINEAR, .keeps = PLAN_FLOW, .run = claim_late_ranges};
