/* Format allocation.
 *
 * Each value first gets the most fraction bits that its range leaves in a word. Neighbours whose
 * points are close then share the coarser format, which saves a shift. Last, each product takes the
 * format of the high word of the multiplication, where that costs little. */
#include "precision/formats/formats.h"
#include "options/options.h"
#include "precision/formats/grain.h"

#include <float.h>

enum {
    MAX_LOST_BITS = 12, /* by which analysis may widen a stated range before a word is too small */
    SUM_BITS = 4,       /* by which a sum may outgrow the widest data and stay in a word */
    KERNEL_BITS = 26,   /* of fraction, that a sine, a logarithm or an angle is good to */
    CONSTANT_BITS = 25, /* that a constant factor keeps at least */
    WIDE_FRACTION = 32, /* makes most shifts of a double word into moves */
};

/* Values that share a format. */
typedef struct Group {
    struct Group *parent;
    int least, most; /* of the members' own fraction bits */
    int required;    /* by the most demanding member */
    Format format;
    bool is_forced;
} Group;

typedef struct {
    Program *program;
    int word, similar;
    int coarsest;  /* the fraction bits that the widest stated range leaves in a word */
    Group *groups; /* by node, then by the first cell of a storage */
} Allocator;

/* What a format must hold, and what would be welcome. */
typedef struct {
    Bounds range, stated;
    Format forced;
    Demand demand;
    int max_width;
    bool is_annotated;
} Need;

static bool takes_one_format(const Node *node) {
    return node->op != OP_MULTIPLY && !needs_kernel(node->op);
}

/* A constant limit may lie far outside the values. It then becomes the end of their format. */
static bool is_limit(const Node *node, const Use *use) {
    return (node->op == OP_MIN || node->op == OP_MAX) && use->node->op == OP_CONSTANT;
}

/* The room lets a value that an annotation vouches for be off by its rounding errors. */
static Bounds with_room(Bounds range) {
    return padded(range, magnitude(range) / 32);
}

static Format short_format(Bounds range) {
    return (Format){SHORT_BITS, most_fraction(SHORT_BITS, with_room(range)), false};
}

static Format forced_format(const Need *need) {
    Format format = need->forced;
    format.width = format.width < need->max_width ? format.width : need->max_width;
    format.is_unsigned &= !(need->range.lo < 0);
    while (format.fraction >= -MAX_FRACTION && !format_holds(format, need->range))
        format.fraction--;
    return format.fraction >= -MAX_FRACTION ? format : FLOATING;
}

static int required_fraction(Demand demand) {
    return demand.cause ? demand.required : -MAX_FRACTION;
}

static Format format_for(const Allocator *allocator, const Need *need) {
    if (!is_bounded(need->range))
        return FLOATING;
    if (is_fixed(need->forced))
        return forced_format(need);

    Bounds range = with_room(need->range);
    int word = allocator->word < need->max_width ? allocator->word : need->max_width;
    int fraction = most_fraction(word, range);
    /* A range that was inferred may be far too wide, so it must leave more bits than a stated one.
     */
    int least =
        allocator->program->has_measures ? -MAX_FRACTION : (int)options()->precision_min_fraction;
    int enough = need->is_annotated && word == need->max_width ? word / 3 : word / 2;
    enough = enough < allocator->coarsest - SUM_BITS ? enough : allocator->coarsest - SUM_BITS;
    if (magnitude(need->stated) > 0)
        enough = most_fraction(word, need->stated) - MAX_LOST_BITS;
    enough = enough > least ? enough : least;
    int wanted = need->demand.cause ? need->demand.wanted : -MAX_FRACTION;
    int required = required_fraction(need->demand);
    if (fraction >= enough && fraction >= (word == need->max_width ? required : wanted))
        return (Format){word, fraction, false};

    int ample = enough > WIDE_FRACTION ? enough + MAX_LOST_BITS : WIDE_FRACTION;
    ample = wanted > fraction ? MAX_FRACTION : ample;
    fraction = most_fraction(need->max_width, range);
    if (fraction < enough || fraction < required)
        return FLOATING;
    return (Format){need->max_width, fraction < ample ? fraction : ample, false};
}

static int widest(const Allocator *allocator) {
    int width = (int)options()->precision_max_bits;
    return width > allocator->word ? width : allocator->word;
}

static Need need_of(const Allocator *allocator, Bounds range, Demand demand) {
    return (Need){range, NO_VALUES, FLOATING, demand, widest(allocator), false};
}

static void add_statement(Need *need, const Scalar *scalar) {
    need->stated = hull(need->stated, stated_range(scalar));
    /* The range that has been proved may be far narrower. A stated format is meant for this one. */
    if (is_fixed(scalar->type))
        need->range = hull(need->range, need->stated);
    need->forced = is_fixed(scalar->type) ? scalar->type : need->forced;
    need->is_annotated = true;
}

static Group *start_group(Group *group, Format format, const Need *need) {
    *group = (Group){.least = format.fraction,
                     .most = format.fraction,
                     .required = required_fraction(need->demand),
                     .format = format,
                     .is_forced = is_fixed(need->forced)};
    /* Any format will do for a value that is never computed, or is always zero. */
    if (magnitude(need->range) == 0 && !group->is_forced) {
        group->least = MAX_FRACTION;
        group->most = -MAX_FRACTION;
    }
    return group;
}

static Group *group_of_storage(const Allocator *allocator, const Storage *storage) {
    return &allocator->groups[allocator->program->nodes.count + storage->cells.items[0]->id];
}

/* Chooses a format, and notes if accuracy is what rules one out. */
static Format choose_format(const Allocator *allocator, Node *node, const Need *need) {
    Format format = format_for(allocator, need);
    Need plain = *need;
    plain.demand.cause = NULL;
    node->kept_for = is_fixed(format_for(allocator, &plain)) ? KEPT_FOR_ACCURACY : KEPT_FOR_RANGE;
    return format;
}

/* A global that is one float, and is only ever loaded and stored, can be given a second word. */
static bool can_grow(const Storage *storage) {
    const Object *object = storage->cells.items[0]->object;
    bool can = storage->cells.count == 1 && object->global &&
               is_real_type(LLVMGlobalGetValueType(object->global)) && !storage->is_moved_as_bytes;
    vec_each (load, storage->loads)
        can &= LLVMIsALoadInst(load->ir) && !LLVMIsAtomic(load->ir);
    vec_each (store, storage->stores)
        can &= store->opcode == STORE_PLAIN && !LLVMIsAtomic(store->ir);
    return can;
}

static void size_storage(Allocator *allocator, Storage *storage) {
    storage->format = FLOATING;
    if (!storage->is_wanted || storage->refusal)
        return;
    Need need = need_of(allocator, storage->needed, storage->contents->demand);
    if (storage->is_contended)
        need.range = hull(need.range, storage->assumed);
    int slot = LLVMGetTypeKind(storage->cells.items[0]->type) == LLVMFloatTypeKind ? 32 : 64;
    vec_each (cell, storage->cells)
        vec_each (claim, cell->claims)
            add_statement(&need, claim.scalar);
    vec_each (store, storage->stores) {
        if (store->stated.is_measured)
            add_statement(&need, &store->stated);
        if (store->opcode >= STORE_SUM && is_bounded(store->uses[1].needed))
            need.range = hull(need.range, store->uses[1].needed);
    }
    if (storage->is_short) {
        need.forced = short_format(need.range);
        need.forced.fraction -= storage->dropped_bits;
    }
    int width = need.max_width;
    need.max_width = slot < width || is_fixed(need.forced) ? slot : width;
    storage->format = choose_format(allocator, storage->contents, &need);
    if (need.demand.cause && need.demand.wanted > storage->format.fraction &&
        !is_fixed(need.forced) && can_grow(storage)) {
        need.max_width = width;
        storage->format = choose_format(allocator, storage->contents, &need);
    }
    start_group(group_of_storage(allocator, storage), storage->format, &need);
}

/* For an operand of a product or a routine that comes as floating point. */
static Format format_of_import(const Allocator *allocator, const Use *use) {
    Need need = need_of(allocator, use->needed, use->demand);
    if (use->node->op == OP_CONSTANT) {
        int word = allocator->word > 32 ? 64 : 32;
        int fraction = most_fraction(word, exactly(use->node->number));
        bool is_kept = fabs(use->node->number) > 0x1p-60 || use->node->number == 0;
        return fraction >= -WIDE_FRACTION && is_kept ? (Format){word, fraction, false} : FLOATING;
    }
    return format_for(allocator, &need);
}

static void note_stated(Allocator *allocator, const Pattern *pattern, Bounds proved) {
    const Scalar *scalar = &pattern->scalar;
    int fraction = most_fraction(allocator->word, overlap(stated_range(scalar), proved));
    if (!scalar->is_disabled && fraction < allocator->coarsest)
        allocator->coarsest = fraction;
    vec_each (member, pattern->members)
        note_stated(allocator, member, proved);
}

static void find_coarsest(Allocator *allocator) {
    vec_each (node, allocator->program->nodes)
        if (node->stated.is_measured)
            note_stated(allocator, &(Pattern){.scalar = node->stated}, range_of(node));
    vec_each (mark, allocator->program->marks) {
        Bounds proved = NO_VALUES;
        vec_each (cell, mark->cells)
            proved = hull(proved, cell->escape ? ALL_VALUES : cell->storage->needed);
        vec_each (pin, mark->pins)
            proved = hull(proved, pin->needed);
        if (!is_empty(proved))
            note_stated(allocator, mark->annotation.pattern, proved);
    }
}

/* If accuracy is what is lacking, the node takes over the demand that says why. */
static bool operands_can_be_fixed(const Allocator *allocator, Node *node) {
    bool can = true;
    for (unsigned i = 0; i < node->use_count; i++) {
        const Use *use = &node->uses[i];
        if (is_fixed(format_of_import(allocator, use)))
            continue;
        can = false;
        if (use->demand.cause && is_bounded(use->needed)) {
            keep_floating(node, use->demand.cause, use->demand.purpose);
            node->kept_for = KEPT_FOR_ACCURACY;
        }
    }
    bool has_fixed_error =
        node->op == OP_SIN || node->op == OP_COS || node->op == OP_LOG || node->op == OP_ATAN2;
    if (has_fixed_error && required_fraction(node->demand) > KERNEL_BITS) {
        node->kept_for = KEPT_FOR_ACCURACY;
        return false;
    }
    if (node->op == OP_EXP || node->op == OP_SIN || node->op == OP_COS)
        can &= magnitude(node->uses[0].needed) < 0x1p20 && fabs(node->number) < 0x1p9;
    /* The routines are good to 26 bits, which a user who asks for long words would not want. */
    return can && (!needs_kernel(node->op) || allocator->word <= 32);
}

static void size_node(Allocator *allocator, Node *node) {
    node->format = FLOATING;
    if (!node->is_wanted || node->refusal || is_access(node) || node->op == OP_CALL ||
        node->op == OP_LIBRARY)
        return;
    /* There is no place between an invoke and a phi to convert its result. */
    for (unsigned i = 0; node->op == OP_PHI && i < node->use_count; i++)
        if (operand(node, i)->block && LLVMIsAInvokeInst(operand(node, i)->ir))
            return;
    Need need = need_of(allocator, node->needed, node->demand);
    for (unsigned i = 0; takes_one_format(node) && i < node->use_count; i++)
        if (!is_limit(node, &node->uses[i]))
            need.range = hull(need.range, node->uses[i].needed);
    /* A sum that has room to pass its limit is clamped in one word. */
    if (is_sum(node) && magnitude(node->saturation.raw) <= 2 * magnitude(need.range))
        need.range = hull(need.range, node->saturation.raw);
    if (node->op == OP_PIN)
        add_statement(&need, &node->stated);
    else
        need.stated = stated_range(&node->stated);
    if (is_fixed(need.forced))
        need.max_width = 64;
    if (node->op == OP_TO_INTEGER || node->op == OP_FLOOR || node->op == OP_CEIL)
        need.range = padded(hull(need.range, exactly(0)), 1);
    if (!takes_one_format(node) && !operands_can_be_fixed(allocator, node))
        return;
    node->format = choose_format(allocator, node, &need);

    /* An integer is exact with no fraction at all. */
    Format whole = {allocator->word, 0, false};
    if (node->op == OP_FROM_INTEGER && node->format.width != whole.width &&
        format_holds(whole, need.range))
        node->format = (Format){whole.width, most_fraction(whole.width, need.range), false};
    if (node->op == OP_FROM_INTEGER && node->format.fraction < 0 && format_holds(whole, need.range))
        node->format = whole;
    start_group(&allocator->groups[node->id], node->format, &need);
}

/* Gives loads, stores and calls the formats of what they stand for. */
static void follow_formats(Program *program) {
    vec_each_reversed (node, program->nodes) {
        if (is_access(node) && node->is_real && storage_of(node))
            node->format = storage_of(node)->format;
        else if (node->op == OP_CALL && node->use_count > 0)
            node->format = operand(node, 0)->format;
        else if (node->is_tied)
            node->format = storage_of(node->users.items[0])->format;
    }
}

static Group *root_of(Group *group) {
    while (group->parent)
        group = group->parent->parent ? (group->parent = group->parent->parent) : group->parent;
    return group;
}

static Group *group_of(const Allocator *allocator, const Node *node) {
    if (node->op == OP_CALL)
        return group_of(allocator, operand(node, 0));
    if (node->is_tied || is_access(node))
        return root_of(
            group_of_storage(allocator, storage_of(node->is_tied ? node->users.items[0] : node)));
    return root_of(&allocator->groups[node->id]);
}

static void merge_groups(const Allocator *allocator, Group *a, Group *b) {
    int least = a->least < b->least ? a->least : b->least;
    int most = a->most > b->most ? a->most : b->most;
    bool keeps_forced =
        (!a->is_forced || a->least == least) && (!b->is_forced || b->least == least);
    int required = a->required > b->required ? a->required : b->required;
    if (a == b || least < required || a->format.width != b->format.width || a->format.is_unsigned ||
        b->format.is_unsigned || most - least > allocator->similar || !keeps_forced)
        return;
    b->parent = a;
    a->least = least;
    a->most = most;
    a->required = required;
    a->is_forced |= b->is_forced;
    if (least <= most)
        a->format.fraction = least;
}

/* A shift between a variable and itself, around a loop, is the first that should go. */
static int merging_round(const Node *node) {
    return node->op == OP_PHI || node->op == OP_PIN ? 0 : is_arithmetic(node->op) ? 2 : 1;
}

static void merge_neighbours(Allocator *allocator) {
    Program *program = allocator->program;
    for (int round = 0; round < 3; round++) {
        vec_each (node, program->nodes) {
            if (!is_fixed(node->format) || !takes_one_format(node) || merging_round(node) != round)
                continue;
            for (unsigned i = 0; i < node->use_count; i++) {
                const Node *other = operand(node, i);
                if (other->is_real && is_fixed(other->format) && takes_one_format(other) &&
                    other->op != OP_FROM_INTEGER)
                    merge_groups(allocator, group_of(allocator, node), group_of(allocator, other));
            }
        }
    }
    vec_each (storage, program->storages)
        if (is_fixed(storage->format))
            storage->format = root_of(group_of_storage(allocator, storage))->format;
    vec_each (node, program->nodes)
        if (is_fixed(node->format))
            node->format = group_of(allocator, node)->format;
}

/* The most fraction bits that the users of a value keep. */
static int fraction_used(const Node *node) {
    int used = -MAX_FRACTION;
    vec_each (user, node->users) {
        if (!is_fixed(user->format) || !takes_one_format(user) || is_short_access(user))
            return MAX_FRACTION;
        used = user->format.fraction > used ? user->format.fraction : used;
    }
    return node->users.count > 0 ? used : MAX_FRACTION;
}

/* Bits that no user keeps would only have to be shifted in and out again. */
static void trim_fractions(Allocator *allocator) {
    for (int round = 0; round < 2; round++) {
        vec_each_reversed (node, allocator->program->nodes) {
            if (!has_own_format(node) || !node->is_real || node->op == OP_PIN ||
                !takes_one_format(node) || node->op == OP_FLOOR || node->op == OP_CEIL ||
                fraction_used(node) >= node->format.fraction)
                continue;
            Group *group = &allocator->groups[node->id];
            node->format.fraction = group->least = group->most = fraction_used(node);
            group->format = node->format;
        }
    }
}

static bool is_power_of_two(double number) {
    int exponent;
    return fabs(frexp(number, &exponent)) == 0.5;
}

/* An exact quotient comes out exactly if the reciprocal's error moves it by less than half a unit,
 * since it is then rounded to nearest. */
static void fit_quotient(Node *node, const Use *dividend, Use *reciprocal) {
    double number = reciprocal->node->number;
    if (node->format.width > 32)
        reciprocal->format = (Format){64, most_fraction(DBL_MANT_DIG, exactly(number)), false};
    if (magnitude(dividend->needed) == 0)
        return;
    int exact = reciprocal->format.fraction - ilogb(magnitude(dividend->needed)) - 2;
    node->format.fraction = exact < node->format.fraction ? exact : node->format.fraction;
}

static void fit_product(const Allocator *allocator, Node *node) {
    Format *result = &node->format;
    Use *a = &node->uses[0], *b = &node->uses[1];
    if (a->node->op == OP_CONSTANT) {
        a = b;
        b = &node->uses[0];
    }
    int wanted = fraction_used(node) < result->fraction ? fraction_used(node) : result->fraction;
    bool is_one_word = a->format.width <= 32 && b->format.width == 32 && result->width == 32;
    if (b->node->op == OP_CONSTANT && is_power_of_two(b->node->number)) {
        b->format.fraction = -ilogb(b->node->number);
    } else if (node->is_quotient && b->node->op == OP_CONSTANT && !node->is_tied) {
        fit_quotient(node, a, b);
    } else if (b->node->op == OP_CONSTANT && is_one_word) {
        int spare = b->format.fraction - (wanted + 32 - a->format.fraction);
        if (spare > 0)
            b->format.fraction -= spare < 31 - CONSTANT_BITS ? spare : 31 - CONSTANT_BITS;
    }
    if (node->is_tied)
        return;
    int exact = a->format.fraction + b->format.fraction, high_word = exact - 32;
    /* Rounding once is cheaper than rounding the high word again. */
    if (node->is_unbiased || node->is_term)
        result->fraction = wanted;
    if (is_one_word && high_word <= result->fraction && high_word >= wanted - allocator->similar &&
        high_word >= required_fraction(node->demand))
        result->fraction = high_word;
    else if (exact >= -MAX_FRACTION)
        result->fraction = exact < result->fraction ? exact : result->fraction;
}

/* State has guard bits for its own sake, which a product need not pay for. */
static Format format_of_operand(const Allocator *allocator, const Use *use) {
    Format own = use->node->format, least = format_of_import(allocator, use);
    const Node *whole =
        use->node->op == OP_LOAD && is_fixed(own) ? storage_of(use->node)->contents : use->node;
    bool has_guard_bits = whole->demand.cause && whole->demand.purpose == FOR_STEP &&
                          own.width > least.width && !is_fixed(use->node->stated.type);
    return is_fixed(own) && !has_guard_bits ? own : least;
}

/* Both factors are short, or both are words, of which a processor gives the high word at once. */
static void match_factors(Node *product) {
    Format stored[2];
    bool are_short = true;
    for (unsigned i = 0; i < 2; i++) {
        const Node *source = stripped_of_copies(operand(product, i));
        stored[i] = is_short_access(source) ? source->format : FLOATING;
        are_short &= is_fixed(stored[i]);
    }
    for (unsigned i = 0; i < 2; i++) {
        Use *use = &product->uses[i];
        if (are_short || product->is_short)
            use->format = is_fixed(stored[i]) ? stored[i] : short_format(use->needed);
        else if (is_short_access(use->node))
            use->format = (Format){32, stored[i].fraction + 32 - SHORT_BITS, false};
    }
}

static void choose_operand_formats(const Allocator *allocator, Node *node) {
    for (unsigned i = 0; i < node->use_count; i++) {
        Use *use = &node->uses[i];
        if (!use->node->is_real || !is_fixed(node->format))
            use->format = FLOATING;
        else if (takes_one_format(node))
            use->format = node->format;
        else
            use->format = format_of_operand(allocator, use);
    }
    if (node->op == OP_ATAN2 && is_fixed(node->format)) {
        Need need = need_of(allocator, hull(node->uses[0].needed, node->uses[1].needed),
                            node->uses[0].demand);
        need.demand.required = -MAX_FRACTION;
        node->uses[0].format = node->uses[1].format = format_for(allocator, &need);
    }
    if (node->op == OP_COMPARE && is_fixed(node->format) && tests_for_denormal(node))
        node->uses[1].nudge = last_place(node->format);
    if (node->op == OP_MULTIPLY && is_fixed(node->format)) {
        match_factors(node);
        fit_product(allocator, node);
    }
}

/* The identity of a minimum or a maximum becomes the far end of what the variable ever holds. */
static void choose_identity(Node *store) {
    Bounds ever = is_empty(storage_of(store)->needed) ? exactly(0) : storage_of(store)->needed;
    ever = rounded_either_way(ever, last_place(store->format));
    store->number = quantized(operand(store, 1)->number < 0 ? ever.lo : ever.hi, store->format);
}

static void gather_needs(Program *program) {
    vec_each (storage, program->storages)
        storage->needed = hull(storage->needed, storage->seen);
    vec_each (node, program->nodes) {
        node->needed = hull(node->needed, node->seen);
        for (unsigned i = 0; i < node->use_count; i++)
            node->uses[i].needed = hull(node->uses[i].needed, node->uses[i].seen);
    }
}

void allocate_formats(Program *program) {
    Allocator allocator = {
        .program = program,
        .word = program->word,
        .similar = (int)options()->precision_similar_bits,
        .coarsest = MAX_FRACTION,
        .groups = NEW_ARRAY(program->arena, Group, program->nodes.count + program->cells.count),
    };
    gather_needs(program);
    find_coarsest(&allocator);
    vec_each (storage, program->storages)
        size_storage(&allocator, storage);
    vec_each (node, program->nodes)
        size_node(&allocator, node);
    follow_formats(program);
    drop_unprofitable(program);
    trim_fractions(&allocator);
    merge_neighbours(&allocator);
    vec_each (node, program->nodes) {
        choose_operand_formats(&allocator, node);
        if (node->is_identity && is_fixed(node->format))
            choose_identity(node);
    }
}

static bool node_fits(const Node *node) {
    bool fits = !node->is_real || format_holds(node->format, node->seen);
    for (unsigned i = 0; i < node->use_count; i++) {
        const Use *use = &node->uses[i];
        fits &= !use->node->is_real || is_limit(node, use) ||
                (is_fixed(use->format) && format_holds(use->format, use->seen));
    }
    return fits;
}

/* An atomic update takes its operand in the format of the memory. */
static bool storage_fits(const Storage *storage) {
    bool fits = format_holds(storage->format, storage->seen);
    vec_each (store, storage->stores)
        fits &= store->opcode < STORE_SUM || format_holds(storage->format, store->uses[1].seen);
    return fits;
}

bool formats_hold(Program *program, bool gives_up_on_misfits) {
    static const char drifts[] = "its rounding errors grow without bound: give it a `final` range";
    bool all_hold = true;
    vec_each (storage, program->storages) {
        if (!is_fixed(storage->format) || storage_fits(storage))
            continue;
        all_hold = false;
        storage->refusal = gives_up_on_misfits || !is_bounded(storage->seen) ? drifts : NULL;
    }
    vec_each (node, program->nodes) {
        if (!has_own_format(node) || node_fits(node))
            continue;
        all_hold = false;
        node->refusal = gives_up_on_misfits || !is_bounded(node->seen) ? drifts : NULL;
    }
    return all_hold;
}
