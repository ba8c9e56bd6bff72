/* Where many gathers hang on one index, test whether all lanes have the same.
 *
 *     x = gather t[j].x             if (all lanes have the same j)
 *     y = gather t[j].y      =>         x = load t[j].x; y = load t[j].y; ...
 *     ...                           else as before
 *
 * Neighbouring iterations often do: the bones of a mesh, the materials of a picture, the pieces of
 * a curve. What uses the fields is copied too, so that none of them waits in a register. */
#include "vectorize/analysis/cache.h"
#include "vectorize/analysis/rebuild.h"
#include "vectorize/analysis/shapes.h"
#include "vectorize/version/offers.h"
#include "vectorize/version/versioner.h"

/* With so many gathers the test costs a few percent where it always fails. */
enum { LEAST_GATHERS = 6 };
static const double CHANCE_OF_SHARING = 0.55, SAVING_PER_GATHER = 12;

/* The gathers that follow from `key`. */
typedef struct {
    Inst *key, *mask;
    Inst *start;  /* the test goes ahead of this */
    Block *last;  /* that has any */
    double count; /* for each test */
} Family;

static bool is_gather(const Inst *inst) {
    return inst->op == OP_LOAD && inst->access.kind == ACCESS_INDEXED &&
           !(inst->flags & OWN_MEMORY) && is_varying(operand(inst, 1));
}

/* The one varying value that an index is made from. */
static Inst *key_of(Inst *index) {
    for (unsigned depth = 1; depth < MAX_EXPRESSION_DEPTH && op_is(index->op, PURE); depth++) {
        Inst *source = NULL;
        vec_each (value, index->operands) {
            if (!is_uniform(value) && (source || !is_varying(value) ||
                                       !type_is_integer(value->type) || type_is_bool(value->type)))
                return index;
            source = is_uniform(value) ? source : value;
        }
        index = source ?: index;
    }
    return index;
}

/* What is computed from the iteration's number alone seldom repeats. */
static bool may_repeat(const Inst *key) {
    vec_each (value, key->operands)
        if (op_is(key->op, PURE) && value->shape.kind == SHAPE_STRIDED)
            return false;
    return true;
}

/* Under a mask there is a lane to sample only in the gather's own block. Without one, the test can
 * come as early as the key, and so ahead of loops. */
static Family *family_of(Plan *plan, Map *families, Inst *gather) {
    Inst *key = gather->mask ? operand(gather, 1) : key_of(operand(gather, 1));
    Family *family = map_get(families, key);
    if (family && family->mask == gather->mask && (!gather->mask || family->last == gather->block))
        return family;
    family = NEW(plan->arena, Family);
    *family = (Family){key, gather->mask, gather->mask ? gather : builder_after(plan, key).before,
                       gather->block, 0};
    map_put(plan->arena, families, key, family);
    return family;
}

static Block *first_block(const Family *family) {
    return family->mask ? family->last : family->key->block;
}

/* A masked gather stands under a guard, so some lane wants the element. */
static void load_once(Plan *plan, Inst *load, const Family *family, Inst *sample) {
    if (family->mask ? load->mask != family->mask || operand(load, 1) != family->key
                     : key_of(operand(load, 1)) != family->key)
        return;
    Rebuilder r = {builder_before(plan, load), .is_sure = true, .makes_scalars = true};
    map_put(plan->arena, &r.copies, family->key, sample);
    Inst *index = rebuild(&r, operand(load, 1));
    if (!index)
        return;
    Inst *offset = build_binary_int(&r.b, OP_MUL, build_resize(&r.b, index, offset_type(plan)),
                                    load->access.scale);
    load->operands.items[0] = build_ptradd(&r.b, operand(load, 0), offset);
    load->operands.count = 1;
    load->access = (Access){ACCESS_UNIFORM, .alignment = load->access.alignment,
                            .pointer = load->access.pointer};
    load->mask = NULL;
}

/* From the start of the family to the end of the block or loop where it ends. */
static bool offer_family(Plan *plan, const Family *family, Map *is_versioned) {
    const Region *inner = outermost_region_left(family->last, first_block(family));
    Offer offer = {first_block(family),
                   family->start,
                   inner ? inner->latch : family->last,
                   .chance = CHANCE_OF_SHARING,
                   .saving = family->count * SAVING_PER_GATHER,
                   .versioned = is_versioned};
    Builder b = {plan, offer.first, offer.start, NULL};
    Inst *key = build_inst(&b, OP_FREEZE, family->key->type, family->key, NULL, NULL);
    Inst *sample = build_inst(&b, OP_SAMPLE, key->type, key, NULL, NULL);
    sample->mask = family->mask;
    Inst *is_same = build_icmp(&b, LLVMIntEQ, key, sample);
    if (family->mask)
        is_same = build_select(&b, family->mask, is_same, plan_bool(plan, true));
    Inst *is_shared = build_inst(&b, OP_ALL, is_same->type, is_same, NULL, NULL);
    vec_push(plan->arena, &offer.conditions, is_shared);
    BlockVec copies = add_version(plan, &offer);
    vec_each (copy, copies)
        each_inst (inst, copy)
            if (is_gather(inst))
                load_once(plan, inst, family, sample);
    return copies.count > 0;
}

static bool offer_first_family(Plan *plan, Map *is_versioned) {
    const double *frequency = plan_estimate_frequencies(plan, TYPICAL_LANES);
    Map families = {0};
    VEC(Family *) all = {0};
    vec_each (block, plan->blocks) {
        each_inst (inst, block) {
            if (!is_gather(inst) || map_get(is_versioned, block))
                continue;
            Family *family = family_of(plan, &families, inst);
            if (family->count == 0)
                vec_push(plan->arena, &all, family);
            family->last = block;
            family->count += frequency[block->id] / frequency[first_block(family)->id];
        }
    }
    vec_each (family, all)
        if (family->count >= LEAST_GATHERS && may_repeat(family->key) &&
            offer_family(plan, family, is_versioned))
            return true;
    return false;
}

void offer_shared_indices(Plan *plan) {
    Map is_versioned = {0};
    while (offer_first_family(plan, &is_versioned))
        analyze_shapes(plan);
}
