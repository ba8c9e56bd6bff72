/* Where many gathers hang on one index, test whether all lanes have the same.
 *
 *     x = gather t[j].x             if (all lanes have the same j)
 *     y = gather t[j].y      =>         x = load t[j].x; y = load t[j].y; ...
 *     ...                           else as before
 *
 * Neighbouring iterations often do: the bones of a mesh, the materials of a picture, the pieces of
 * a curve. What uses the fields is copied too, so that none of them waits in a register. */
#include "plan/copy.h"
#include "vectorize/passes.h"

/* With so many gathers the test costs a few percent where it always fails. */
enum { LEAST_GATHERS = 6, MAX_COPIED = 300, MAX_VERSIONS = 4, MAX_DEPTH = 6, TYPICAL_LANES = 16 };
static const double CHANCE_OF_DIFFERING = 0.2; /* for one lane */

/* The gathers that follow from `key`. */
typedef struct {
    Inst *key, *mask;
    Inst *start;       /* the test goes ahead of this */
    const Block *last; /* that has any */
    double count;      /* for each test */
} Family;

static bool is_gather(const Inst *inst) {
    return inst->op == OP_LOAD && inst->access.kind == ACCESS_INDEXED &&
           !(inst->flags & OWN_MEMORY) && is_varying(operand(inst, 1));
}

/* The one varying value that an index is made from. */
static Inst *key_of(Inst *index) {
    for (unsigned depth = 1; depth < MAX_DEPTH && op_is(index->op, PURE); depth++) {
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

static bool splits_group(const Plan *plan, const Inst *start) {
    Map begun = {0};
    for (const Inst *inst = start->previous; inst; inst = inst->previous)
        if (is_access(inst) && inst->access.group)
            map_put(plan->arena, &begun, inst->access.group, inst->access.group);
    for (const Inst *inst = start; inst; inst = inst->next)
        if (is_access(inst) && inst->access.group && map_get(&begun, inst->access.group))
            return true;
    return false;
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

static const Block *first_block(const Family *family) {
    return family->mask ? family->last : family->key->block;
}

/* From the start of the family to the end of the block or loop where it ends. */
static bool find_blocks(Plan *plan, const Family *family, BlockVec *blocks) {
    const Block *first = first_block(family);
    const Region *inner = outermost_region_left(family->last, first);
    const Block *last = inner ? inner->latch : family->last;
    return region_contains(first->region, last) &&
           plan_take_blocks(plan, first, last, MAX_COPIED, blocks) &&
           (!family->start || !splits_group(plan, family->start));
}

static Family *find_family(Plan *plan, const Map *is_tested, BlockVec *blocks) {
    const double *frequency = plan_estimate_frequencies(plan, TYPICAL_LANES);
    Map families = {0};
    VEC(Family *) all = {0};
    vec_each (block, plan->blocks) {
        each_inst (inst, block) {
            if (!is_gather(inst) || map_get(is_tested, block))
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
            find_blocks(plan, family, blocks))
            return family;
    return NULL;
}

/* The index as a scalar, if it follows from the key; otherwise null. */
static Inst *build_shared(Builder *b, Inst *value, const Inst *key, Inst *sample, unsigned depth) {
    if (value == key || is_uniform(value))
        return value == key ? sample : value;
    if (depth == MAX_DEPTH || !is_varying(value) || !op_is(value->op, PURE) ||
        value->op == OP_INDUCTION || value->op == OP_ACTIVE)
        return NULL;
    InstVec operands = {0};
    for (unsigned i = 0; i < value->operands.count; i++) {
        vec_push(b->plan->arena, &operands,
                 build_shared(b, operand(value, i), key, sample, depth + 1));
        if (!vec_last(operands))
            return NULL;
    }
    Inst *scalar = build_copy(b, value);
    scalar->operands = operands;
    return scalar;
}

/* A masked gather stands under a guard, so some lane wants the element. */
static void load_once(Plan *plan, Inst *load, const Inst *key, Inst *sample) {
    Builder b = builder_before(plan, load);
    Inst *index = build_shared(&b, operand(load, 1), key, sample, 0);
    if (!index)
        return;
    Inst *offset = build_binary_int(&b, OP_MUL, build_resize(&b, index, offset_type(plan)),
                                    load->access.scale);
    load->operands.items[0] = build_ptradd(&b, operand(load, 0), offset);
    load->operands.count = 1;
    load->access = (Access){ACCESS_UNIFORM, .alignment = load->access.alignment,
                            .pointer = load->access.pointer};
    load->mask = NULL;
}

static Block *split_off(Plan *plan, Block *head, Inst *first) {
    Block *tail = split_block(plan, head, first);
    block_jump(plan, head, tail);
    tail->mask = head->mask;
    tail->is_guard = head->is_guard;
    head->is_guard = false;
    return tail;
}

/* The first block's head, and the last one's branch, stay outside. */
static void add_version(Plan *plan, const Family *family, BlockVec blocks, Map *is_tested) {
    Block *test = blocks.items[0];
    bool ends_in_loop = vec_last(blocks)->region != test->region;
    blocks.items[0] = split_off(plan, test, family->start);
    if (!ends_in_loop)
        split_off(plan, vec_last(blocks), NULL);

    Builder b = builder_at_end(plan, test);
    Inst *key = build_inst(&b, OP_FREEZE, family->key->type, family->key, NULL, NULL);
    Inst *sample = build_inst(&b, OP_SAMPLE, key->type, key, NULL, NULL);
    sample->mask = family->mask;
    Inst *differs = build_icmp(&b, LLVMIntNE, key, sample);
    differs = family->mask ? build_mask_and(&b, family->mask, differs) : differs;
    BlockVec copies =
        plan_add_version(plan, test, blocks, build_any(&b, differs), CHANCE_OF_DIFFERING);
    test->is_guard = true;
    vec_each (block, blocks) {
        each_inst (inst, block)
            if (is_gather(inst) && (!family->mask || inst->mask == family->mask))
                load_once(plan, inst, family->key, sample);
        map_put(plan->arena, is_tested, block, block);
        map_put(plan->arena, is_tested, copies.items[block_index], block);
    }
}

static bool run(Plan *plan, const PassContext *context) {
    Map is_tested = {0};
    for (unsigned versions = 0; !context->has_partial_vectors && versions < MAX_VERSIONS;
         versions++) {
        BlockVec blocks;
        const Family *family = find_family(plan, &is_tested, &blocks);
        if (!family)
            break;
        add_version(plan, family, blocks, &is_tested);
        settle_copies(plan);
    }
    return is_tested.count > 0;
}

const Pass pass_shared_index = {
    .form = FORM_LINEAR, .needs = PLAN_SHAPES, .keeps = PLAN_FLOW, .run = run};
