#include "vectorize/cost/prices.h"

#include "plan/classes.h"
#include "plan/match.h"
#include "vectorize/cost/access_method.h"
#include "vectorize/cost/carried.h"
#include "vectorize/cost/corrections.h"
#include "vectorize/cost/packing.h"
#include "vectorize/math/math.h"
#include "vectorize/math/vector_calls.h"

#include <math.h>
#include <stdlib.h>

/* Prices are instructions and cycles. Arithmetic has LLVM's. The others count what the emitter
 * makes for one register or one lane, as AVX2 has it, and were then fitted to bench/ on Zen 3 and
 * Zen 4; so were these. */
static const double LINE_COST = 6; /* of a line that no prefetcher has foreseen */
static const double SHARE_OF_SPLIT_LINES =
    0.75;                              /* more, as a strip of columns seldom starts a line */
static const double FREE_STREAMS = 16; /* rows walked at once, for a cost of one each */
static const double SERIAL_INST_COST = 3;
static const double LANE_LOOP_COST = 40, LANE_STEP_COST = 4, LANE_SPILL_COST = 8, SHARE_ON = 0.5;
static const double LANE_LOAD_COST = 1.5, LANE_STORE_COST = 2.5; /* with its insert or extract */
static const double LANE_ADDRESS_COST = 0.75;                    /* to extract one */
static const double EXTREME_LATENCY = 2;                         /* 1 on Zen 3, and 4 on Intel's */
static const double SHARE_OF_BLENDS = 0.5;  /* the others become masks on the arithmetic */
static const double PAIR_SHARE = 0.65;      /* of a gather, for each of two fields that share one */
static const double LOSS_BESIDE_WIDE = 1.6; /* of scalar code, which loses a pipe to 512 bits */
static const double LEAVE_COST = 3, CLASS_COST = 10;
static const double PIECE_COST = 3, PACK_COST = 5;

static LLVMTypeRef type_of(const Model *model, const Inst *inst) {
    return is_vector(model, inst) ? LLVMVectorType(inst->type, model->layout.width) : inst->type;
}

static double operation_cost(const Model *model, const Inst *inst, CostKind kind) {
    LLVMTypeRef type = type_of(model, inst);
    if (inst->op == OP_INTRINSIC) {
        LLVMTypeRef *types = NEW_ARRAY(model->scratch, LLVMTypeRef, inst->operands.count);
        vec_each (value, inst->operands)
            types[value_index] = type_of(model, value);
        return target_intrinsic_cost(model->plan->machine.costs, kind, (unsigned)inst->detail, type,
                                     types, inst->operands.count);
    }
    const Inst *second = inst->operands.count > 1 ? unspread(operand(inst, 1)) : NULL;
    /* A mask's negation becomes part of the `and` or the blend that uses it. */
    if (type_is_bool(inst->type) && inst->op != OP_ICMP && inst->op != OP_FCMP)
        return !is_vector(model, inst) || inst->op != OP_XOR || !is_constant_equal(second, -1);
    int64_t constant;
    return target_operation_cost(model->plan->machine.costs, kind, op_table[inst->op].opcode, type,
                                 type_of(model, operand(inst, 0)),
                                 second && is_constant(second, &constant) ? second->origin : NULL);
}

/* A product that its one user will fuse into a multiply-add. */
static bool is_fused_away(const Model *model, const Inst *inst) {
    if (inst->op != OP_FMUL || !(inst->fast_math & LLVMFastMathAllowContract) ||
        !model->plan->machine.has_multiply_add || model->users[inst->id].count != 1)
        return false;
    const Inst *user = model->users[inst->id].items[0], *other = operand(user, 0);
    bool is_second_product =
        other != inst && other->op == OP_FMUL && model->users[other->id].count == 1;
    return (user->op == OP_FADD || user->op == OP_FSUB) && !is_second_product;
}

static bool is_negated_for_free(const Model *model, const Inst *inst) {
    return inst->op == OP_FNEG && model->users[inst->id].count == 1 &&
           is_intrinsic(model->users[inst->id].items[0], "llvm.fmuladd");
}

/* x86 has one instruction for `a < b ? a : b`, which does not wait for the compare. */
static bool is_float_extreme(const Model *model, const Inst *select) {
    const Inst *compare = select->op == OP_SELECT ? operand(select, 0) : NULL;
    if (!model->plan->machine.is_x86 || !compare || compare->op != OP_FCMP ||
        (compare->detail != LLVMRealOLT && compare->detail != LLVMRealOGT))
        return false;
    bool is_swapped = operand(select, 1) != operand(compare, 0);
    return operand(select, 1) == operand(compare, is_swapped) &&
           operand(select, 2) == operand(compare, !is_swapped);
}

/* A mask register has a bit for each lane, and is joined or shifted for each further register. */
static double cost_of_split_mask(const Model *model, LLVMTypeRef element) {
    return model->plan->machine.mask_registers > 0 ? registers_for(model, element) - 1 : 0;
}

/* Two pipes multiply at either width. Where a third does not, the narrow rate overstates them. */
static double crowding_of_products(const Machine *machine) {
    return machine->processor->vector_pipes == 3 ? 1.3 : 1;
}

static Price price_of_operation(const Model *model, const Inst *inst) {
    if (is_fused_away(model, inst) || is_negated_for_free(model, inst))
        return (Price){0};
    double registers = registers_for(model, inst->type) * model->layout.parts;
    if (is_float_extreme(model, inst))
        return (Price){registers, 0, EXTREME_LATENCY};
    for (unsigned i = 0; inst->op == OP_FCMP && i < model->users[inst->id].count; i++)
        if (is_float_extreme(model, model->users[inst->id].items[i]))
            return (Price){model->users[inst->id].count > 1 ? registers : 0, 0, 0};
    if (pairs_lanes(model->plan, inst, model->layout))
        return inst->op == OP_TRUNC ? (Price){1.5 * registers, 0, 2}
                                    : (Price){0.5 * registers, 0, 1};
    if (is_vector(model, inst) && op_is(inst->op, CAST) && type_is_bool(operand(inst, 0)->type) &&
        type_is_integer(inst->type))
        return (Price){inst->op == OP_ZEXT ? registers : 0, 0, 1};
    if (inst->flags & NARROW_FACTORS)
        return (Price){registers, 0, PRODUCT_LATENCY};
    double cost = operation_cost(model, inst, COST_THROUGHPUT);
    double latency = operation_cost(model, inst, COST_LATENCY);
    const Inst *second = inst->operands.count > 1 ? unspread(operand(inst, 1)) : NULL;
    cost =
        corrected_cost(model->plan, cost, op_table[inst->op].opcode,
                       inst->op == OP_INTRINSIC ? intrinsic_base_name((unsigned)inst->detail) : "",
                       type_of(model, inst), second && is_constant(second, &(int64_t){0}));
    bool is_float_arithmetic = type_is_float(inst->type) && inst->op != OP_SELECT &&
                               inst->op != OP_FNEG && !is_intrinsic(inst, "llvm.fabs");
    if (is_float_arithmetic)
        latency = fmax(latency, FLOAT_LATENCY);
    const Machine *machine = &model->plan->machine;
    /* The divider is one unit, however many pipes there are. */
    if (model->is_wide && (inst->op == OP_FDIV || is_intrinsic(inst, "llvm.sqrt")))
        cost *= machine->wide_issue_rate / machine->vector_issue_rate;
    if (is_vector(model, inst) && inst->op == OP_SELECT && machine->mask_registers > 0)
        cost *= SHARE_OF_BLENDS;
    if (is_vector(model, inst) && is_float_arithmetic && !model->is_wide && machine->chooses_width)
        cost *= crowding_of_products(machine);
    if (is_vector(model, inst) &&
        (inst->op == OP_SELECT || inst->op == OP_ICMP || inst->op == OP_FCMP))
        cost += cost_of_split_mask(model, operand(inst, 1)->type);
    if (is_vector(model, inst))
        return (Price){cost * model->layout.parts, 0, latency};
    return type_is_float(inst->type) || inst->op == OP_FCMP ? (Price){cost, 0, latency}
                                                            : (Price){0, cost, latency};
}

static unsigned members_of(const AccessGroup *group) {
    unsigned members = 0;
    vec_each (field, group->fields)
        members += field != NULL;
    return members;
}

static Price price_of_method(const Model *model, const Inst *access, bool is_masked) {
    Layout layout = model->layout;
    LLVMTypeRef element = accessed_type(access);
    double registers = registers_for(model, element) * layout.parts, lanes = lanes_of(layout);
    bool is_store = access->op == OP_STORE;
    bool has_index =
        access->access.kind == ACCESS_INDEXED || access->access.kind == ACCESS_POINTERS;
    switch (access_method(model->plan, access, layout.width, is_masked)) {
    case METHOD_SCALAR:
        return (Price){0, is_store && is_varying(stored_value(access)) ? 4 : 1, LOAD_LATENCY};
    case METHOD_CONTIGUOUS: {
        const Machine *machine = &model->plan->machine;
        double masking =
            !is_masked ? 0
            : machine->mask_registers > 0
                ? cost_of_split_mask(model, element)
                : masked_access_cost(machine, LLVMVectorType(element, layout.width), is_store);
        masking *= layout.parts;
        bool splits = type_bits(model->plan, element) * layout.width >= WIDE_BITS &&
                      model->is_wide && !(access->flags & OWN_MEMORY);
        return (Price){masking + (is_store + (access->access.scale < 0)) * registers,
                       registers * (1 + splits * (is_store ? SPLIT_STORE_COST : SPLIT_LOAD_COST)),
                       LOAD_LATENCY};
    }
    case METHOD_GROUP: {
        if (model->mixes_lanes)
            return (Price){registers * (1 + is_store), registers, LOAD_LATENCY + 1};
        double fields = (double)access->access.scale / type_bytes(model->plan, element);
        double masking = is_masked * 2 * fields / members_of(access->access.group);
        return (Price){registers * (1 + 1.5 * fields + masking), 0,
                       LOAD_LATENCY + (2 + is_masked) * SHUFFLE_LATENCY};
    }
    case METHOD_RECORDS: {
        if (gathers_pairs(model->plan, access))
            return (Price){registers +
                               PAIR_SHARE * lanes *
                                   gather_cost(&model->plan->machine, false, model->is_wide),
                           0, 4 * LOAD_LATENCY + SHUFFLE_LATENCY};
        double share = 1.0 / access->access.group->fields.count;
        return (Price){registers * (2 + is_store) +
                           share * lanes * (0.5 + has_index * LANE_ADDRESS_COST + is_masked * 0.5),
                       share * lanes * (has_index ? 2.5 : 1), 4 * LOAD_LATENCY};
    }
    case METHOD_PERMUTE:
        return (Price){layout.parts * cost_of_permuting(model->plan, access, layout.width), 0,
                       LOAD_LATENCY};
    case METHOD_GATHER:
        return (Price){lanes * gather_cost(&model->plan->machine, is_store, model->is_wide), 0,
                       4 * LOAD_LATENCY};
    case METHOD_SET_BITS: /* whose bits may take more than one register */
        return (Price){registers + layout.parts,
                       SHARE_ON * lanes * LANE_STEP_COST * ceil(lanes / 64) + LANE_LOOP_COST, 0};
    case METHOD_LANES:
        break;
    }
    bool borrows_index = access->access.kind == ACCESS_INDEXED && !is_store;
    if (borrows_index && first_with_same_indices(access) != access)
        return (Price){lanes * LANE_LOAD_COST, lanes, (4 + 2 * is_masked) * LOAD_LATENCY};
    double masking = !is_masked ? 0 : borrows_index ? 3 * layout.parts + 6 : lanes;
    bool has_addresses = has_index || is_masked;
    return (Price){lanes * ((is_store ? LANE_STORE_COST : LANE_LOAD_COST) +
                            LANE_ADDRESS_COST * has_addresses) +
                       masking,
                   lanes * (has_addresses ? 2.25 : 0.5),
                   (has_addresses ? 4 + 2 * is_masked : 2) * LOAD_LATENCY};
}

static Price price_in_cache(const Model *model, const Inst *access) {
    if (model->plan->form != FORM_LINEAR)
        return (Price){0, 1, LOAD_LATENCY};
    Price price = price_of_method(model, access, access->mask);
    if (!access->mask || !has_unmasked_version(model->plan, access, model->layout.width))
        return price;
    Price unmasked = price_of_method(model, access, false);
    double chance = chance_of_needing_no_mask(model->plan, access);
    return (Price){chance * unmasked.vector + (1 - chance) * price.vector + model->layout.parts,
                   chance * unmasked.scalar + (1 - chance) * price.scalar + 2, unmasked.latency};
}

/* Walking down a column brings in a new line at every step, which no prefetcher hides. Many rows
 * at once are more streams than it follows, and may share a cache set. */
static Price price_of_access(const Model *model, const Inst *access) {
    Price price = price_in_cache(model, access);
    double lanes = is_vector(model, access) ? lanes_of(model->layout) : 1;
    double bytes = lanes * type_bytes(model->plan, accessed_type(access));
    unsigned line = model->plan->machine.processor->line_bytes;
    bool is_contiguous =
        access->access.kind == ACCESS_STRIDED && llabs(access->access.scale) < line;
    if (access->access.jumps && !(access->flags & OWN_MEMORY))
        price.scalar += LINE_COST * (is_contiguous ? SHARE_OF_SPLIT_LINES + bytes / line : lanes);
    else if (access->access.kind == ACCESS_SPACED)
        price.scalar += lanes * lanes / FREE_STREAMS;
    return price;
}

/* The loads and stores that scalar code has in place of a short memcpy or memset; or 0. */
static double moves_of_copy(const Plan *plan, const Inst *call) {
    enum { LENGTH = 2, MOST_REGISTERS = 8 };
    int64_t bytes, width = plan->machine.llvm_bits / 8;
    if (call->op != OP_CALL || !call->origin || !LLVMIsAMemIntrinsic(call->origin) ||
        !is_constant(operand(call, LENGTH), &bytes) || bytes <= 0 || bytes > MOST_REGISTERS * width)
        return 0;
    int64_t registers = bytes / width + (bytes % width != 0);
    bool needs_two = bytes < width && __builtin_popcountll(bytes) > 1;
    return (double)(registers + needs_two) * (LLVMIsAMemSetInst(call->origin) ? 1 : 2);
}

static Price price_of_lane_loop(const Model *model, const Inst *inst) {
    double moves = model->plan->form == FORM_LINEAR ? 0 : moves_of_copy(model->plan, inst);
    if (moves > 0)
        return (Price){0, moves, LOAD_LATENCY};
    double each = inst->op == OP_SERIAL ? SERIAL_INST_COST * inst->run->insts.count : CALL_COST;
    if (is_math_inst(model->plan, inst))
        each = model->plan->machine.issue_rate * cycles_of_math(model->plan, inst->origin);
    if (!is_vector(model, inst))
        return (Price){0, each, each / model->plan->machine.issue_rate};
    const Variant *variant =
        inst->op == OP_CALL ? choose_vector_form(inst, lanes_of(model->layout)) : NULL;
    if (variant)
        return (Price){calls_needed(variant, lanes_of(model->layout)) * each, 0, 0};
    each *= model->is_wide ? LOSS_BESIDE_WIDE : 1;
    double lanes = lanes_of(model->layout) * (inst->mask ? SHARE_ON : 1);
    return (Price){LANE_SPILL_COST * model->layout.parts,
                   lanes * (each + LANE_STEP_COST + inst->operands.count) + LANE_LOOP_COST, 0};
}

/* Each piece has a shuffle and a store; the columns share the counting. */
static Price price_of_pack(const Model *model, const Inst *pack) {
    if (model->plan->form != FORM_LINEAR)
        return (Price){0, 1, 0};
    if (only_marks(pack))
        return (Price){model->layout.parts, 2 * model->layout.parts, 0};
    double vector = model->layout.parts, most_pieces = 0;
    for (unsigned i = 2; i < pack->operands.count; i += 2) {
        Packing packing = packing_of(model->plan, operand(pack, i), model->layout);
        double pieces = ceil((double)lanes_of(model->layout) / packing.lanes);
        vector += pieces * (packing.method == PACK_LANES ? LANE_STORE_COST : PIECE_COST);
        most_pieces = fmax(most_pieces, pieces);
    }
    return (Price){vector, PIECE_COST * most_pieces + PACK_COST, 0};
}

/* Unpacking two operands from outside the loop is done ahead of it. */
static Price price_of_fixed_point(const Model *model, const Inst *inst) {
    double each = 1;
    if (inst->op == OP_SCALED_SUM)
        each = 9 +
               2 * (!is_uniform(unspread(operand(inst, 1))) ||
                    !is_uniform(unspread(operand(inst, 3)))) -
               2 * is_constant_equal(operand(inst, 4), 0);
    else if (inst->detail == (model->plan->machine.is_x86 ? OVERFLOW_SATURATES : OVERFLOW_WRAPS))
        each = 3;
    return (Price){each * model->layout.parts * registers_for(model, inst->type), 0,
                   PRODUCT_LATENCY};
}

Price price_of(const Model *model, const Inst *inst) {
    double parts = model->layout.parts, lanes = model->layout.width;
    if (is_math_inst(model->plan, inst))
        return price_of_lane_loop(model, inst);
    switch (inst->op) {
    case OP_LOAD:
    case OP_STORE:
        return price_of_access(model, inst);
    case OP_CALL:
    case OP_SERIAL:
        return price_of_lane_loop(model, inst);
    case OP_SPREAD:
        if (!operand(inst, 0)->block)
            return (Price){0};
        return (Price){(operand(inst, 0)->op == OP_LOAD ? 0 : 2) +
                           !is_uniform(operand(inst, 0)) * parts * registers_for(model, inst->type),
                       0, SHUFFLE_LATENCY};
    case OP_ANY:
    case OP_ALL:
        return (Price){parts, 1, MASK_TEST_LATENCY};
    case OP_ACTIVE:
        return model->plan->machine.mask_registers > 0 ? (Price){parts + 1, parts + 2, 0}
                                                       : (Price){0};
    case OP_IDLE_LANES:
        return (Price){0, 2 * parts + 1, 0};
    case OP_ENQUEUE: {
        double registers = 0;
        vec_each (value, inst->operands)
            registers += parts * registers_for(model, value->type);
        return (Price){4 * registers + 2 * parts, 3 * parts, 0};
    }
    case OP_PACK:
        return price_of_pack(model, inst);
    case OP_SAMPLE:
        return inst->mask ? (Price){2 * parts, 2 * parts + 2, 2 * LOAD_LATENCY}
                          : (Price){1, 0, SHUFFLE_LATENCY};
    case OP_WATCH:
        return is_uniform(inst) ? (Price){0, 1, 0} : (Price){(1 + !!inst->mask) * parts, 2, 0};
    case OP_LEAVE:
    case OP_COUNT_LANES:
    case OP_LAST_LANE:
        return (Price){parts, LEAVE_COST, MASK_TEST_LATENCY};
    case OP_ELEMENT:
        return (Price){inst->operands.count + (behind_of(inst) > 0) * 2.0,
                       1 + 4.0 * inst->operands.count, LOAD_LATENCY};
    case OP_IN_CLASS:
        return (Price){CLASS_COST, 0, 2 * SHUFFLE_LATENCY};
    case OP_FOLD:
        return (Price){parts * lanes * FLOAT_LATENCY * model->plan->machine.vector_issue_rate, 0,
                       0};
    case OP_INTERLEAVE: {
        /* LLVM hoists a pattern of values from outside the loop. */
        const Inst *first = operand(inst, 0);
        bool is_hoisted = first->op == OP_SPREAD && !operand(first, 0)->block;
        return (Price){is_hoisted ? 0 : 2 * parts * registers_for(model, inst->type), 0,
                       SHUFFLE_LATENCY};
    }
    case OP_PREVIOUS:
        return (Price){2 * parts, 0, SHUFFLE_LATENCY};
    case OP_SEQUENCE:
        return price_of_sequence(model, inst);
    case OP_SCAN:
        return price_of_scan(model, inst);
    case OP_CLAMPED_FOLD:
        return price_of_clamped_fold(model, inst);
    case OP_TALLY:
        return price_of_tally(model, inst);
    case OP_DATE:
        return (Price){0, 2, 1};
    case OP_RESTART:
        return (Price){parts * registers_for(model, operand(inst, 1)->type), 2, 0};
    case OP_ROUNDED_PRODUCT:
    case OP_HIGH_PRODUCT:
    case OP_SCALED_SUM:
        return price_of_fixed_point(model, inst);
    case OP_PTRADD:
        return (Price){is_vector(model, inst) * parts * registers_for(model, inst->type), 0, 1};
    case OP_FREEZE:
        return (Price){0};
    default:
        return op_table[inst->op].opcode || inst->op == OP_INTRINSIC
                   ? price_of_operation(model, inst)
                   : (Price){0};
    }
}
