/* Add up narrow terms without widening each to the type of their sum.
 *
 *     total = add i64 total, (zext (byte == 10))          tally (zext i8 (byte == 10))
 *     total = add i32 total, (sext a) * (sext b)     =>   tally a, b
 *
 * A sum does not care which lane a term is in, so a tally may use the instructions that add
 * neighbouring lanes together, and keep partial sums that are emptied before they can overflow
 * (cost/carried.h). A sum is rewritten only if all of its terms are narrow. */
#include "vectorize/carried/carried.h"

#include "plan/cleanup.h"
#include "vectorize/analysis/ranges.h"

enum { MAX_TERMS = 8 };
enum { FEWEST_IN_A_LANE = 30 }; /* terms, to be worth emptying it for */

/* How a value comes into the sum. */
typedef struct {
    Block *block; /* at whose end it counts */
    Inst *guard;  /* or null */
    bool is_guard_inverted;
    bool is_exact; /* as a signed number, and not only in the bits of the total */
    bool is_subtracted;
} Share;

typedef struct {
    Share share;
    NarrowSum tally;
    Inst *operands[2];
    unsigned bits;
    bool squares_distance; /* between its operands, which are bytes */
} Addend;

typedef struct {
    Plan *plan;
    unsigned bits; /* of the total */
    VEC(Addend) addends;
    unsigned budget;
} Sum;

static bool fits(const Sum *sum, const Inst *value, Range range) {
    return is_within(range_of_integer(sum->plan, value), range);
}

static unsigned bits_to_hold(Range range) {
    unsigned bits = 8;
    while (bits < 64 && !is_within(range, signed_values(bits)) &&
           !is_within(range, unsigned_values(bits)))
        bits *= 2;
    return bits;
}

static bool add_addend(Sum *sum, Addend addend, Range range) {
    range = hull(range, (Range){0, 0});
    addend.tally.is_subtracted = addend.share.is_subtracted;
    addend.tally.least = range.least;
    addend.tally.greatest = range.greatest;
    vec_push(sum->plan->arena, &sum->addends, addend);
    return sum->addends.count <= MAX_TERMS;
}

static bool add_plain(Sum *sum, Inst *value, Share share) {
    Range range = range_of_integer(sum->plan, value);
    unsigned needed = bits_to_hold(range),
             given = value->block ? width_of_data(sum->plan, value) : 8;
    unsigned bits = needed > given ? needed : given;
    if (bits >= sum->bits)
        return false;
    Range many = range_of_product(range, (Range){FEWEST_IN_A_LANE, FEWEST_IN_A_LANE});
    bool is_small = bits < 32 && bits_to_hold(many) <= bits;
    bool is_signed = is_small || bits != 16 ? range.least < 0 : range.greatest <= INT16_MAX;
    NarrowSum tally = {is_small ? TALLY_IN_PLACE : TALLY_NEIGHBOURS, .is_signed = is_signed};
    return add_addend(sum, (Addend){share, tally, {value}, .bits = bits}, range);
}

static Inst *unextended(Inst *value) {
    while (value->op == OP_ZEXT)
        value = operand(value, 0);
    return value;
}

static bool is_difference(Inst *value, Inst *a, Inst *b) {
    return value->op == OP_SUB && unextended(operand(value, 0)) == unextended(a) &&
           unextended(operand(value, 1)) == unextended(b);
}

/* The subtraction whose magnitude a value is; or null. */
static Inst *as_distance(Inst *value) {
    if (is_intrinsic(value, "llvm.abs") && operand(value, 0)->op == OP_SUB)
        return operand(value, 0);
    Inst *test = value->op == OP_SELECT ? operand(value, 0) : NULL;
    if (!test || test->op != OP_ICMP || !is_unsigned_order(test->detail))
        return NULL;
    bool is_less = is_upper_bound(test->detail);
    Inst *high = operand(test, is_less), *low = operand(test, !is_less);
    return is_difference(operand(value, 1), high, low) &&
                   is_difference(operand(value, 2), low, high)
               ? operand(value, 1)
               : NULL;
}

static bool add_distance(Sum *sum, Inst *value, Share share) {
    Inst *difference = as_distance(value);
    Range bytes = unsigned_values(8);
    if (!difference || !fits(sum, operand(difference, 0), bytes) ||
        !fits(sum, operand(difference, 1), bytes) || type_bits(sum->plan, value->type) < 16 ||
        width_of_data(sum->plan, value) > 8)
        return false;
    Addend addend = {share,
                     {.method = TALLY_DISTANCES},
                     {operand(difference, 0), operand(difference, 1)},
                     .bits = 8};
    return add_addend(sum, addend, bytes);
}

/* Which signs the target multiplies most cheaply, if the factors allow a choice. */
static int rank_of_signs(const Machine *machine, bool is_signed, bool is_second_signed) {
    if (machine->is_x86)
        return !is_signed && is_second_signed ? 2 : 1;
    return is_signed == is_second_signed ? 2 : machine->has_mixed_byte_dot;
}

/* Of mixed factors, the unsigned one goes first. */
static void choose_byte_product(const Sum *sum, Addend *addend, Range products) {
    const Machine *machine = &sum->plan->machine;
    Inst *factors[] = {addend->operands[0], addend->operands[1]};
    Range kinds[] = {unsigned_values(8), signed_values(8)};
    bool is_small = machine->is_x86 && !machine->has_byte_dot &&
                    is_within(range_of_sum(products, products), signed_values(16));
    int best = 0;
    for (unsigned signs = 0; signs < 4; signs++) {
        bool first = signs & 1, second = signs >> 1; /* whether each is read as signed */
        bool both = first && second, either = first || second, swaps = first && !second;
        int rank = rank_of_signs(machine, both, either);
        if (rank <= best || !fits(sum, factors[0], kinds[first]) ||
            !fits(sum, factors[1], kinds[second]) || (!machine->has_rounded_product && either))
            continue;
        best = rank;
        *addend = (Addend){addend->share,
                           {is_small && first != second ? TALLY_SMALL_PRODUCTS : TALLY_PRODUCTS,
                            .is_signed = both, .is_second_signed = either},
                           {factors[swaps], factors[!swaps]},
                           .bits = 8};
    }
}

static bool is_difference_of_bytes(const Sum *sum, const Inst *value) {
    return value->op == OP_SUB && type_bits(sum->plan, value->type) > 8 &&
           fits(sum, operand(value, 0), unsigned_values(8)) &&
           fits(sum, operand(value, 1), unsigned_values(8));
}

static bool add_product(Sum *sum, Inst *product, Share share) {
    Inst *a = operand(product, 0), *b = operand(product, 1);
    Range products =
        range_of_product(range_of_integer(sum->plan, a), range_of_integer(sum->plan, b));
    products.least = a == b ? 0 : products.least;
    unsigned given = width_of_data(sum->plan, product);
    if (!fits(sum, a, signed_values(16)) || !fits(sum, b, signed_values(16)) || given > 16 ||
        sum->bits < 32)
        return false;
    Addend addend = {
        share, {TALLY_PRODUCTS, .is_signed = true, .is_second_signed = true}, {a, b}, .bits = 16};
    if (given == 8 && a == b && is_difference_of_bytes(sum, a))
        addend = (Addend){share,
                          {.method = TALLY_PRODUCTS},
                          {operand(a, 0), operand(a, 1)},
                          .bits = 8,
                          .squares_distance = true};
    else if (given == 8)
        choose_byte_product(sum, &addend, products);
    return add_addend(sum, addend, products);
}

static bool may_wrap(const Sum *sum, const Inst *inst) {
    Range a = range_of_integer(sum->plan, operand(inst, 0));
    Range b = range_of_integer(sum->plan, operand(inst, 1));
    Range exact = inst->op == OP_MUL   ? range_of_product(a, b)
                  : inst->op == OP_ADD ? range_of_sum(a, b)
                                       : range_of_sum(a, range_of_product(b, (Range){-1, -1}));
    unsigned bits = type_bits(sum->plan, inst->type);
    return !(inst->flags & NO_SIGNED_WRAP) &&
           !is_within(exact, signed_values(bits < 63 ? bits : 63));
}

static bool add_value(Sum *sum, Inst *value, Share share);

static bool add_arms(Sum *sum, Inst *choice, Share share) {
    const Block *place = share.block;
    while (place != choice->block && place->predecessors.count == 1 && !place->dominator->condition)
        place = place->dominator;
    bool is_here = place == choice->block || dominates(share.block, sum->plan->exit);
    if (share.guard || (choice->op == OP_PHI && (!is_here || choice->block->region)))
        return false;
    for (unsigned i = choice->op == OP_SELECT; i < choice->operands.count; i++) {
        Share own = share;
        if (choice->op == OP_PHI)
            own.block = choice->block->predecessors.items[i];
        else
            own.guard = operand(choice, 0);
        own.is_guard_inverted = choice->op == OP_SELECT && i == 2;
        if (!add_value(sum, operand(choice, i), own))
            return false;
    }
    return true;
}

/* Takes apart what would need wider lanes than its data has. */
static bool add_parts(Sum *sum, Inst *value, Share share) {
    if (value->op == OP_SELECT || value->op == OP_PHI)
        return add_arms(sum, value, share);
    if (value->op == OP_SEXT ||
        (value->op == OP_ZEXT && range_of_integer(sum->plan, operand(value, 0)).least >= 0)) {
        share.is_exact = true;
        return add_value(sum, operand(value, 0), share);
    }
    if ((value->op != OP_ADD && value->op != OP_SUB && value->op != OP_MUL) ||
        (share.is_exact && may_wrap(sum, value)))
        return false;
    if (value->op == OP_MUL)
        return add_product(sum, value, share);
    Share second = share;
    second.is_subtracted ^= value->op == OP_SUB;
    return add_value(sum, operand(value, 0), share) && add_value(sum, operand(value, 1), second);
}

static bool add_value(Sum *sum, Inst *value, Share share) {
    if (is_constant_equal(value, 0))
        return true;
    if (!spend(&sum->budget))
        return false;
    unsigned known = sum->addends.count;
    if (add_distance(sum, value, share))
        return true;
    sum->addends.count = known;
    bool is_extension = value->op == OP_SEXT || value->op == OP_ZEXT;
    bool is_wide =
        bits_to_hold(range_of_integer(sum->plan, value)) > width_of_data(sum->plan, value);
    if (value->block && (is_wide || (is_extension && as_distance(operand(value, 0)))) &&
        add_parts(sum, value, share))
        return true;
    sum->addends.count = known;
    return add_plain(sum, value, share);
}

/* Its terms are unsigned, and must be added exactly. */
static bool add_saturating(Sum *sum, Inst *gain, Share share) {
    if (is_intrinsic(gain, "llvm.uadd.sat"))
        return add_saturating(sum, operand(gain, 0), share) &&
               add_saturating(sum, operand(gain, 1), share);
    share.is_exact = true;
    if (range_of_integer(sum->plan, gain).least < 0 || !add_value(sum, gain, share))
        return false;
    vec_each (addend, sum->addends)
        if (addend.tally.is_subtracted || addend.tally.least < 0 || addend.bits == 32)
            return false;
    return true;
}

static Inst *build_narrowed(Builder *b, Inst *value, LLVMTypeRef type) {
    if (type_bits(b->plan, value->type) < type_bits(b->plan, type))
        return build_cast(b, OP_SEXT, value, type);
    return build_truncated(b, value, type);
}

static void build_tally(Plan *plan, unsigned total, Addend addend) {
    Builder b = builder_at_end(plan, addend.share.block);
    LLVMTypeRef type = int_type(plan, addend.bits);
    Inst *zero = plan_int(plan, type, 0), *guard = addend.share.guard, **in = addend.operands;
    for (unsigned i = 0; i < 2 && in[i]; i++)
        in[i] = build_narrowed(&b, in[i], type);
    if (addend.squares_distance)
        in[0] = in[1] =
            build_binary(&b, OP_SUB, build_intrinsic(&b, "llvm.umax", in[0], in[1], NULL),
                         build_intrinsic(&b, "llvm.umin", in[0], in[1], NULL));
    for (unsigned i = 0; i < 2 && in[i]; i++) {
        if (guard && i == 1 && addend.tally.method != TALLY_DISTANCES)
            in[i] = build_inst(&b, OP_FREEZE, type, in[i], NULL, NULL);
        else if (guard)
            in[i] = addend.share.is_guard_inverted ? build_select(&b, guard, zero, in[i])
                                                   : build_select(&b, guard, in[i], zero);
    }
    build_inst(&b, OP_TALLY, NULL, in[0], in[1], NULL)->detail = plan->carried.count;
    addend.tally.total = total;
    vec_push(plan->arena, &plan->carried,
             (Carried){.kind = CARRIED_TALLY, .type = type, .tally = addend.tally});
}

static bool is_extreme(Combiner combiner) {
    return is_signed_extreme(combiner) || combiner == COMBINE_UMIN || combiner == COMBINE_UMAX;
}

/* A minimum of bytes or shorts needs no tally, but only lanes as narrow as they are. */
static bool narrow_extreme(Plan *plan, unsigned total, Inst *gain) {
    Carried wide = plan->carried.items[total];
    Range range = range_of_integer(plan, gain);
    unsigned needed = bits_to_hold(range), given = width_of_data(plan, gain);
    unsigned bits = needed > given ? needed : given;
    if (bits >= type_bits(plan, wide.type) ||
        (range.least < 0 && !is_signed_extreme(wide.combiner)))
        return false;
    bool is_signed = range.least < 0;
    Combiner minimum = is_signed ? COMBINE_SMIN : COMBINE_UMIN;
    Combiner maximum = is_signed ? COMBINE_SMAX : COMBINE_UMAX;
    Carried narrow = {CARRIED_REDUCTION, int_type(plan, bits),
                      .combiner = is_integer_maximum(wide.combiner) ? maximum : minimum,
                      .is_narrowed = true,
                      .tally = {.total = total,
                                .least = range.least,
                                .greatest = range.greatest,
                                .is_signed = is_signed}};
    Builder b = builder_at_start(plan, plan->entry);
    Inst *start = build_inst(&b, OP_CARRIED, narrow.type, NULL, NULL, NULL);
    b = builder_at_end(plan, plan->exit);
    Inst *next = build_intrinsic(&b, combiner_forms[narrow.combiner].intrinsic, start,
                                 build_truncated(&b, gain, narrow.type), NULL);
    start->detail = build_inst(&b, OP_CARRY, NULL, next, NULL, NULL)->detail = plan->carried.count;
    vec_push(plan->arena, &plan->carried, narrow);
    return true;
}

static bool make_tallies(Plan *plan, unsigned total, Inst *gain) {
    Carried carried = plan->carried.items[total];
    bool saturates = carried.combiner == COMBINE_SATURATING;
    Sum sum = {plan, saturates ? 64 : type_bits(plan, carried.type), .budget = EXPRESSION_BUDGET};
    Share share = {.block = plan->exit};
    if (saturates ? !add_saturating(&sum, gain, share) : !add_value(&sum, gain, share))
        return false;
    vec_each (addend, sum.addends)
        build_tally(plan, total, addend);
    return sum.addends.count > 0;
}

static bool may_be_narrow(const Plan *plan, Carried carried) {
    if (carried.kind != CARRIED_REDUCTION || !carried.phi || carried.is_irregular)
        return false;
    unsigned bits = type_bits(plan, carried.type);
    if (carried.combiner == COMBINE_SATURATING)
        return bits >= 8;
    return bits > 8 && (carried.combiner == COMBINE_ADD || is_extreme(carried.combiner));
}

static bool run(Plan *plan, const PassContext *context) {
    unsigned count = plan->carried.count;
    Inst **gains = NEW_ARRAY(plan->arena, Inst *, count);
    InstVec *users = NULL;
    /* A search takes back a vector by restoring the carried values, and runs no legs. */
    for (unsigned i = 0; i < count && plan->searched.count == 0; i++) {
        if (!may_be_narrow(plan, plan->carried.items[i]) || !find_state(plan->exit, OP_CARRY, i))
            continue;
        users = users ?: plan_find_users(plan->arena, plan);
        Chain chain = trace_chain(plan, context->request, i, users);
        gains[i] = chain.start && carries_all_bits(&chain)
                       ? build_gain(&chain, operand(chain.carry, 0))
                       : NULL;
    }
    if (!users)
        return false;
    plan_keep_only(plan, PLAN_FLOW);
    for (unsigned i = 0; i < count; i++) {
        if (!gains[i])
            continue;
        bool seeks_extreme = is_extreme(plan->carried.items[i].combiner);
        if (seeks_extreme ? narrow_extreme(plan, i, gains[i]) : make_tallies(plan, i, gains[i]))
            inst_remove(find_state(plan->exit, OP_CARRY, i));
    }
    return true;
}

const Pass pass_tallies = {
    .form = FORM_SCALAR, .before = REREADS_MARKED, .keeps = PLAN_FLOW, .run = run};
