/* Run like statements on the fields of a struct in memory order, with no shuffles (SLP).
 *
 *     c[i].x = a[i].x * s;  c[i].y = a[i].y * t     =>     c0 = a0 * <s, t, s, t>
 *                                                          c1 = a1 * <s, t, s, t>
 *
 * There are still as many statements as fields. But where each had one field of every lane's
 * struct, the first now has the first elements of all these structs, the second the next, and so
 * on. The same bytes are read and written, at the same points. */
#include "vectorize/pass/pass.h"

/* One value for each field, which are computed alike. */
typedef struct {
    InstVec fields;
    InstVec packed; /* once built */
} Bundle;

typedef struct {
    Plan *plan;
    Map bundles;    /* of each instruction that is in one */
    InstVec leaves; /* values that are used as they are */
    unsigned *position;
} Packer;

static InstVec operands_of(Packer *p, InstVec fields, unsigned index) {
    InstVec operands = {0};
    vec_each (field, fields)
        vec_push(p->plan->arena, &operands, operand(field, index));
    return operands;
}

static bool are_same(InstVec a, InstVec b) {
    for (unsigned i = 0; a.count == b.count && i < a.count; i++)
        if (a.items[i] != b.items[i])
            return false;
    return a.count == b.count;
}

/* Values that are cheap to put in memory order: one that all fields share, or uniform ones. */
static bool is_leaf(InstVec values) {
    bool is_shared = true, are_uniform = true;
    vec_each (value, values) {
        is_shared &= value == values.items[0];
        are_uniform &= is_uniform(value);
    }
    return is_shared || are_uniform;
}

static bool is_whole_group(const Plan *plan, InstVec accesses) {
    const Inst *first = accesses.items[0];
    const AccessGroup *group = is_access(first) ? first->access.group : NULL;
    if (!group || !group->is_dense || !are_same(group->fields, accesses) ||
        first->access.scale != (int64_t)accesses.count * type_bytes(plan, accessed_type(first)))
        return false;
    vec_each (access, accesses)
        if (!access || accessed_type(access) != accessed_type(first) || access->flags & ~ONE_OBJECT)
            return false;
    return true;
}

static bool are_alike(const Inst *a, const Inst *b) {
    bool is_elementwise = (op_table[a->op].opcode || a->op == OP_INTRINSIC) && a->op != OP_FREM;
    return is_elementwise && is_varying(b) && a->op == b->op && a->type == b->type &&
           a->detail == b->detail && operand(a, 0)->type == operand(b, 0)->type;
}

static bool find_bundle(Packer *p, InstVec fields, unsigned depth) {
    if (is_leaf(fields)) {
        vec_push(p->plan->arena, &p->leaves, fields.items[0]);
        return true;
    }
    const Inst *first = fields.items[0];
    Bundle *bundle = map_get(&p->bundles, first);
    if (bundle)
        return are_same(bundle->fields, fields);
    bundle = NEW(p->plan->arena, Bundle);
    bundle->fields = fields;
    vec_each (field, fields) {
        if (!field || map_get(&p->bundles, field) || !(is_access(first) || are_alike(first, field)))
            return false;
        map_put(p->plan->arena, &p->bundles, field, bundle);
    }
    if (depth == MAX_EXPRESSION_DEPTH || (is_access(first) && !is_whole_group(p->plan, fields)))
        return false;
    for (unsigned i = is_access(first); i < first->operands.count; i++) {
        InstVec operands = operands_of(p, fields, i);
        bool stays_scalar = first->op == OP_INTRINSIC && intrinsic_takes_scalar(first->detail, i);
        vec_each (value, operands)
            if (stays_scalar && value != operands.items[0])
                return false;
        if (!find_bundle(p, operands, depth + 1))
            return false;
    }
    return true;
}

/* Otherwise a value would be computed in both orders. */
static bool is_closed(Packer *p, InstVec insts) {
    vec_each (leaf, p->leaves)
        if (map_get(&p->bundles, leaf))
            return false;
    vec_each (inst, insts)
        vec_each (value, inst->operands)
            if (map_get(&p->bundles, value) &&
                (!map_get(&p->bundles, inst) || (is_access(inst) && value_index == 0)))
                return false;
    return true;
}

static Inst *build_access(Builder *b, const AccessGroup *group, unsigned piece) {
    Plan *plan = b->plan;
    Inst *access = build_copy(b, group->leader);
    int64_t bytes = type_bytes(plan, accessed_type(access)), leader_offset = 0;
    vec_each (field, group->fields) {
        leader_offset = field == group->leader ? field_index * bytes : leader_offset;
        if (field->access.alignment < access->access.alignment)
            access->access.alignment = field->access.alignment;
    }
    Builder before = builder_before(plan, access);
    Inst *lanes = build_inst(&before, OP_LANE_COUNT, offset_type(plan), NULL, NULL, NULL);
    Inst *offset = build_binary_int(
        &before, OP_SUB, build_binary_int(&before, OP_MUL, lanes, piece * bytes), leader_offset);
    access->operands.items[0] = build_ptradd(&before, operand(access, 0), offset);
    access->access.scale = bytes;
    access->access.group = NULL;
    return access;
}

static Inst *packed_value(Packer *p, Inst *user, InstVec fields, unsigned piece);

static void build_bundle(Packer *p, Bundle *bundle) {
    Inst *last = bundle->fields.items[0];
    vec_each (field, bundle->fields)
        last = p->position[field->id] > p->position[last->id] ? field : last;
    const AccessGroup *group = is_access(last) ? last->access.group : NULL;
    Builder b = builder_before(p->plan, group ? group->leader : last);
    for (unsigned piece = 0; piece < bundle->fields.count; piece++) {
        Inst *packed = group ? build_access(&b, group, piece) : build_copy(&b, last);
        packed->is_original = false;
        vec_each (field, bundle->fields) {
            packed->flags &= field->flags;
            packed->fast_math &= field->fast_math;
        }
        for (unsigned i = group != NULL; i < packed->operands.count; i++)
            packed->operands.items[i] =
                packed_value(p, packed, operands_of(p, bundle->fields, i), piece);
        vec_push(p->plan->arena, &bundle->packed, packed);
    }
}

static Inst *packed_value(Packer *p, Inst *user, InstVec fields, unsigned piece) {
    Bundle *bundle = map_get(&p->bundles, fields.items[0]);
    if (bundle && bundle->packed.count == 0)
        build_bundle(p, bundle);
    if (bundle)
        return bundle->packed.items[piece];
    bool is_plain = is_uniform(fields.items[0]);
    vec_each (field, fields)
        is_plain &= field == fields.items[0];
    if (is_plain)
        return fields.items[0];
    Builder b = builder_before(p->plan, user);
    Inst *mixed = build_inst(&b, OP_INTERLEAVE, fields.items[0]->type, NULL, NULL, NULL);
    vec_each (field, fields)
        vec_push(p->plan->arena, &mixed->operands, field);
    mixed->detail = piece;
    return mixed;
}

static bool run(Plan *plan, const PassContext *context) {
    (void)context;
    vec_each (block, plan->blocks)
        if (block->condition)
            return false;
    Packer p = {plan, .position = NEW_ARRAY(plan->arena, unsigned, plan->inst_count)};
    InstVec insts = plan_list_insts(plan), leaders = {0};
    vec_each (inst, insts) {
        p.position[inst->id] = inst_index;
        const AccessGroup *group = inst->op == OP_STORE ? inst->access.group : NULL;
        if (inst->mask || (group && !find_bundle(&p, group->fields, 0)))
            return false;
        if (group && group->leader == inst)
            vec_push(plan->arena, &leaders, inst);
    }
    if (leaders.count == 0 || !is_closed(&p, insts))
        return false;
    vec_each (leader, leaders)
        build_bundle(&p, map_get(&p.bundles, leader));
    vec_each (inst, insts)
        if (map_get(&p.bundles, inst))
            inst_remove(inst);
    plan->has_packed_statements = true;
    return true;
}

const Pass pass_pack_statements = {
    .form = FORM_LINEAR,
    .after = ACCESSES_GROUPED,
    .needs = PLAN_SHAPES,
    .keeps = PLAN_FLOW,
    .run = run,
};
