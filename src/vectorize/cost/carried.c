#include "vectorize/cost/carried.h"
#include "vectorize/cost/packing.h"

#include "depend/loops.h"

#include <math.h>

/* Runs of a short loop overlap, so this is between the instructions and their latency. */
static const double CYCLES_TO_HALVE = 1.5, CYCLES_FOR_A_PART = 1, CYCLES_TO_FIND_LANE = 4;

enum { LARGEST_WHOLE_TERM = 1 << 20, MOST_SPLIT_TERMS = 1 << 14 };

TallyPlan plan_tally(const Plan *plan, Carried carried, Layout layout) {
    const Machine *machine = &plan->machine;
    NarrowSum tally = carried.tally;
    unsigned bits = type_bits(plan, carried.type);
    bool multiplies = tally.method == TALLY_PRODUCTS || tally.method == TALLY_SMALL_PRODUCTS;
    TallyPlan how = {.register_bits = short_register_bits(plan, bits, layout),
                     .sum_bits = machine->is_x86 && bits == 8 && !multiplies ? 64 : 32};
    how.pieces = (bits * layout.width + how.register_bits - 1) / how.register_bits;
    how.uses_dot =
        bits == 8 && machine->has_byte_dot &&
        (machine->is_x86 ? tally.method == TALLY_PRODUCTS : tally.method != TALLY_IN_PLACE);
    how.has_excess = how.uses_dot && machine->is_x86 && tally.is_signed == tally.is_second_signed;
    how.accumulators = how.uses_dot ? layout.parts : 1;

    Carried total = plan->carried.items[tally.total];
    bool may_wrap = total.combiner == COMBINE_ADD && type_bits(plan, total.type) <= how.sum_bits;
    int64_t largest = tally.greatest > -tally.least ? tally.greatest : -tally.least;
    how.is_split = !may_wrap && largest > LARGEST_WHOLE_TERM;
    how.most_terms = how.is_split ? MOST_SPLIT_TERMS
                     : may_wrap   ? UINT64_MAX
                                  : (UINT64_MAX >> (65 - how.sum_bits)) / (uint64_t)(largest ?: 1);
    if (tally.method == TALLY_IN_PLACE)
        how.most_terms = ((UINT64_C(1) << (bits - tally.is_signed)) - 1) /
                         (uint64_t)(largest ?: 1) * (layout.width / how.pieces);
    return how;
}

/* For one register, with its addition. */
static double instructions_to_tally(const Machine *machine, NarrowSum tally, unsigned bits,
                                    TallyPlan how) {
    double upper_halves =
        how.is_split ? 2 + (tally.method == TALLY_PRODUCTS && tally.least < 0) : 0;
    if (how.uses_dot)
        return how.has_excess ? 3 : 1 + (tally.method == TALLY_DISTANCES);
    if (tally.method == TALLY_IN_PLACE || bits == 32)
        return 1 + upper_halves;
    if (bits == 8 && tally.method == TALLY_PRODUCTS)
        return machine->is_x86 ? 8 : 5;
    if (!machine->is_x86)
        return 1 + (bits == 8) + (tally.method != TALLY_NEIGHBOURS) + upper_halves;
    bool is_moved = tally.method == TALLY_NEIGHBOURS && tally.is_signed == (bits == 8);
    return 2 + is_moved + (tally.method == TALLY_SMALL_PRODUCTS) + upper_halves;
}

Price price_of_tally(const Model *model, const Inst *tally) {
    const Plan *plan = model->plan;
    Carried carried = plan->carried.items[tally->detail];
    TallyPlan how = plan_tally(plan, carried, model->layout);
    const Inst *term = operand(tally, 0);
    /* A mask is subtracted as it is. */
    bool is_count = carried.tally.method == TALLY_IN_PLACE && term->op == OP_ZEXT &&
                    type_is_bool(operand(term, 0)->type);
    double each =
        instructions_to_tally(&plan->machine, carried.tally, type_bits(plan, carried.type), how) -
        is_count + (tally->mask ? tally->operands.count : 0);
    return (Price){each * how.pieces * model->layout.parts, 0,
                   how.uses_dot ? how.pieces * PRODUCT_LATENCY : 1};
}

/* A shuffle and a combination for each doubling, and for the running total. Terms that were
 * widened to several registers take more shuffles than their casts are priced at. */
Price price_of_scan(const Model *model, const Inst *scan) {
    Combiner combiner = model->plan->carried.items[scan->detail].combiner;
    bool is_slow = combiner == COMBINE_MUL || combiner == COMBINE_SATURATING ||
                   (combiner_forms[combiner].intrinsic && type_bits(model->plan, scan->type) == 64);
    double registers = registers_for(model, scan->type);
    double steps = log2(model->layout.width / registers), each = is_slow ? 4 : 2;
    double latency = type_is_float(scan->type) ? FLOAT_LATENCY : 2;
    return (Price){model->layout.parts * registers * (each * (steps + 1) + 1 + 2 * (registers > 1)),
                   0, latency * steps};
}

/* Each lane waits for the one before it, and its values go out of and into vectors. */
Price price_of_sequence(const Model *model, const Inst *inst) {
    const Plan *plan = model->plan;
    double moves = 0;
    vec_each (input, inst->operands)
        moves += !is_uniform(input);
    moves = plan->form == FORM_LINEAR ? moves + 1 : 0;
    double lanes = lanes_of(model->layout), steps = inst->sequence->steps.count;
    return (Price){lanes * fmax(inst->sequence->cycles * plan->machine.vector_issue_rate, steps) +
                       lanes * moves,
                   0, 0};
}

/* A step for each register, and one for each halving of the last. Scalar code waits for each clamp.
 */
Price price_of_clamped_fold(const Model *model, const Inst *fold) {
    LLVMTypeRef type = operand(fold, 0)->type;
    if (model->plan->form != FORM_LINEAR)
        return (Price){0, 4 * model->plan->machine.issue_rate, 0};
    double registers = exp2(ceil(log2(model->layout.parts))) * registers_for(model, type);
    double halvings = log2(model->layout.width / registers_for(model, type));
    bool has_extremes =
        type_bits(model->plan, type) < 64 || model->plan->machine.mask_registers > 0;
    return (Price){(has_extremes ? 14 : 20) * (registers - 1 + halvings), 10, 0};
}

static uint64_t vectors_that_fit(const Plan *plan, Layout layout, Carried carried) {
    if (carried.kind == CARRIED_TALLY) {
        uint64_t terms = plan_tally(plan, carried, layout).most_terms;
        return terms == UINT64_MAX ? terms : terms / lanes_of(layout);
    }
    if (carried.kind != CARRIED_CHOICE || !carried.is_dated || plan->searched.count > 0)
        return UINT64_MAX;
    unsigned bits = type_bits(plan, plan->carried.items[carried.chooser].type);
    return bits < 64 ? ((UINT64_C(1) << bits) - 2) / layout.parts : UINT64_MAX;
}

uint64_t longest_leg(const Plan *plan, Layout layout) {
    uint64_t vectors = UINT64_MAX;
    vec_each (carried, plan->carried) {
        uint64_t own = vectors_that_fit(plan, layout, carried);
        vectors = own < vectors ? own : vectors;
    }
    if (vectors == UINT64_MAX)
        return 0;
    uint64_t iterations = vectors * lanes_of(layout);
    return back_edges_of_loop(plan->evolution, plan->loop).limit < iterations ? 0 : iterations;
}

double cycles_to_settle(const Plan *plan, Layout layout) {
    double across = CYCLES_TO_HALVE * log2(layout.width) + CYCLES_FOR_A_PART * layout.parts;
    double cycles = 0;
    vec_each (carried, plan->carried) {
        bool is_passenger = carried.ranking.beats && carried.ranking.key != carried_index;
        if (carried.kind == CARRIED_CHOICE && !is_passenger)
            cycles += across * (!!carried.ranking.beats + carried.is_dated) +
                      CYCLES_TO_FIND_LANE * carried.is_dated;
    }
    return cycles;
}

bool allows_overlap(Carried carried) {
    return !carried.phi || carried.kind != CARRIED_SCALAR;
}

bool counts_repeats(Carried carried) {
    return carried.kind == CARRIED_TALLY ||
           (carried.kind == CARRIED_REDUCTION &&
            (carried.is_irregular || combiner_identity(carried.combiner, carried.type)));
}

double cycles_to_skip_repeats(Plan *plan, Layout layout) {
    const Model model = {.plan = plan, .layout = layout};
    double masked = 0;
    vec_each (block, plan->blocks)
        each_inst (inst, block)
            if ((inst->op == OP_PACK && !only_marks(inst)) ||
                ((inst->op == OP_CARRY || inst->op == OP_TALLY) &&
                 counts_repeats(plan->carried.items[inst->detail])))
                masked += layout.parts * registers_for(&model, operand(inst, 0)->type);
    return masked > 0 ? (3 + layout.parts + masked) / plan->machine.vector_issue_rate : 0;
}
