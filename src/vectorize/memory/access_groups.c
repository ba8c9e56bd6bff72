/* Find strided accesses that are the fields of one array of structs.
 *
 *     re = load a[2 * i]; im = load a[2 * i + 1]     =>     one wide load, and two shuffles
 *
 * Loads may leave gaps, since nothing is read beyond the first and last field that the loop itself
 * reads; but not under a sanitizer, which would see them. Stores may leave none: those that fill
 * only a part of the struct go lane by lane, each lane's fields together. */
#include "bridge/memory.h"
#include "plan/import.h"
#include "vectorize/analysis/affine.h"
#include "vectorize/memory/pack_fields.h"
#include "vectorize/pass/pass.h"

enum { MAX_FIELDS = 8, MAX_DISTANCE = 256 };

/* The fields of a struct, if neighbouring lanes have adjacent ones; otherwise 0. */
static unsigned dense_field_count(const Plan *plan, const Inst *access) {
    int64_t bytes = type_bytes(plan, accessed_type(access)), stride = access->access.scale;
    bool is_dense = access->access.kind == ACCESS_STRIDED && stride > 0 && stride % bytes == 0 &&
                    stride / bytes <= MAX_FIELDS;
    return is_dense ? (unsigned)(stride / bytes) : 0;
}

/* Whether all lanes' addresses are a multiple of the access's scale apart. */
static bool has_fixed_pitch(const Inst *access) {
    return (access->access.kind == ACCESS_STRIDED || access->access.kind == ACCESS_INDEXED) &&
           access->access.scale > 0;
}

/* How many fields a group around this instruction could span. */
static unsigned field_count(const Plan *plan, const Inst *inst) {
    if (!is_access(inst) || inst->access.group || inst->access.kind == ACCESS_UNIFORM ||
        type_is_pointer(accessed_type(inst)) || inst->flags & OWN_MEMORY)
        return 0;
    unsigned bytes = type_bytes(plan, accessed_type(inst));
    if (dense_field_count(plan, inst) > 0)
        return dense_field_count(plan, inst);
    if (inst->op == OP_STORE)
        return has_fixed_pitch(inst) && bytes >= 4 ? MAX_RECORD_FIELDS : 0;
    if (inst->access.scale == -(int64_t)bytes)
        return 0;
    /* Narrow fields are gathered together only as one 32-bit integer. */
    return bytes < 4 ? 4 / bytes : MAX_RECORD_FIELDS;
}

static bool is_same_array(const Inst *a, const Inst *b) {
    bool has_index = a->access.kind == ACCESS_INDEXED || a->access.kind == ACCESS_SPACED;
    return a->access.kind == b->access.kind && a->access.scale == b->access.scale &&
           place_of(a).base == place_of(b).base && (!has_index || operand(a, 1) == operand(b, 1));
}

/* Whether two accesses can be swapped, for all lanes. */
static bool commute(const Plan *plan, const Inst *access, const Inst *other) {
    if (other->op == OP_CALL || other->op == OP_SERIAL)
        return other->op == OP_CALL && !ir_writes_memory(other->origin) &&
               (access->op == OP_LOAD || !ir_reads_memory(other->origin));
    if (!is_access(other) || (access->op == OP_LOAD && other->op == OP_LOAD))
        return true;
    if (has_fixed_pitch(access) && is_same_array(access, other)) {
        int64_t stride = access->access.scale;
        int64_t gap =
            ((place_of(other).offset - place_of(access).offset) % stride + stride) % stride;
        return gap >= type_bytes(plan, accessed_type(access)) &&
               stride - gap >= type_bytes(plan, accessed_type(other));
    }
    return !accesses_may_overlap(plan, access, other);
}

/* Loads move up to the first of them, and stores down to the last. */
static Inst *step_away_from_leader(const Inst *inst, const Inst *leader) {
    return leader->op == OP_LOAD ? inst->next : inst->previous;
}

/* A member of an earlier group has moved too, to its own leader, which the walk may not reach. */
static bool can_join(const Plan *plan, const Inst *leader, const Inst *member) {
    for (const Inst *crossed = leader; crossed != member;
         crossed = step_away_from_leader(crossed, leader)) {
        AccessGroup *group = is_access(crossed) ? crossed->access.group : NULL;
        /* Loads have moved up, so a store that moves down meets them only at their leader. */
        if (group && crossed->op == OP_LOAD && member->op == OP_STORE && crossed != group->leader)
            continue;
        if (!commute(plan, member, crossed))
            return false;
        for (unsigned i = 0; group && i < group->fields.count; i++)
            if (group->fields.items[i] && !commute(plan, member, group->fields.items[i]))
                return false;
    }
    return true;
}

/* The accesses that can join the leader, by position. Gaps are null, and neither end is one. */
static InstVec find_fields(Plan *plan, Inst *leader, int count) {
    int64_t bytes = type_bytes(plan, accessed_type(leader));
    Inst *window[2 * MAX_FIELDS] = {0}, **fields = window + MAX_FIELDS;
    int first = 0, last = 0;
    fields[0] = leader;

    Inst *other = step_away_from_leader(leader, leader);
    for (unsigned distance = 0; other && distance < MAX_DISTANCE;
         other = step_away_from_leader(other, leader), distance++) {
        if (other->op != leader->op || (int)field_count(plan, other) != count ||
            type_bytes(plan, accessed_type(other)) != bytes || !is_same_array(leader, other))
            continue;
        int64_t offset = place_of(other).offset - place_of(leader).offset, field = offset / bytes;
        if (offset % bytes != 0 || field - first >= count || last - field >= count ||
            fields[field] || !can_join(plan, leader, other))
            continue;
        fields[field] = other;
        first = field < first ? (int)field : first;
        last = field > last ? (int)field : last;
    }
    InstVec found = {0};
    for (int field = first; field <= last; field++)
        vec_push(plan->arena, &found, fields[field]);
    return found;
}

/* Narrow fields that are gathered travel as one integer or not at all. None has three bytes. */
static bool pack_gathered_fields(Plan *plan, AccessGroup group) {
    if (group.fields.count == 3) {
        group.fields.items += vec_last(group.fields) == group.leader;
        group.fields.count--;
    }
    return group.leader->op == OP_LOAD && group.fields.items[0] && vec_last(group.fields) &&
           pack_fields(plan, &group);
}

static bool form_group(Plan *plan, Inst *leader) {
    unsigned count = field_count(plan, leader), found = 0;
    if (count < 2)
        return false;
    AccessGroup *group = NEW(plan->arena, AccessGroup);
    *group = (AccessGroup){.fields = find_fields(plan, leader, (int)count), .leader = leader};
    vec_each (field, group->fields)
        found += field != NULL;
    bool is_store = leader->op == OP_STORE;
    group->is_dense = dense_field_count(plan, leader) > 0 && (!is_store || found == count);

    if (found < (group->is_dense ? count : group->fields.count) &&
        checks_every_byte(plan->function))
        return false;
    /* Sparse loads would bring in mostly gaps. */
    if (group->is_dense ? 4 * found < count : found < 2)
        return false;
    if (!group->is_dense && type_bytes(plan, accessed_type(leader)) < 4)
        return pack_gathered_fields(plan, *group);
    if (!group->is_dense && is_store && (found > MAX_RECORD_FIELDS || found < group->fields.count))
        return false;
    if (pack_fields(plan, group))
        return true;
    vec_each (field, group->fields)
        if (field)
            field->access.group = group;
    return true;
}

static bool run(Plan *plan, const PassContext *context) {
    (void)context;
    bool changed = false;
    InstVec insts = plan_list_insts(plan);
    vec_each (inst, insts)
        changed |= inst->block && inst->op == OP_LOAD && form_group(plan, inst);
    vec_each_reversed (inst, insts)
        changed |= inst->block && inst->op == OP_STORE && form_group(plan, inst);
    return changed;
}

const Pass pass_access_groups = {
    .form = FORM_SCALAR,
    .after = ADDRESSES_SPLIT,
    .before = ACCESSES_GROUPED,
    .reaches = ACCESSES_GROUPED,
    .keeps = PLAN_FLOW,
    .run = run,
};
