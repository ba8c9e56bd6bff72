/* Move a struct of narrow fields as one integer.
 *
 *     r = load i8 p[i].r; g = load i8 p[i].g; ...     =>     w = load i32 p[i]
 *                                                            r = trunc w; g = trunc (w >> 8); ...
 *
 * That is one contiguous access, which can be masked, or one gather in place of several. */
#include "vectorize/memory/pack_fields.h"

#include "plan/builder.h"

static Inst *build_wide_access(Builder *b, const AccessGroup *group) {
    Plan *plan = b->plan;
    const Inst *first = group->fields.items[0];
    int64_t position = 0;
    while (group->fields.items[position] != group->leader)
        position++;
    Inst *address = build_ptradd(
        b, operand(group->leader, 0),
        plan_int(plan, offset_type(plan), -position * type_bytes(plan, accessed_type(first))));
    Inst *access = build_copy(b, group->leader);
    access->operands.items[0] = address;
    access->access.alignment = first->access.alignment;
    access->is_original = false;
    access->flags |= SPANS_FIELDS;
    return access;
}

static void pack_loads(Builder *b, const AccessGroup *group, LLVMTypeRef wide, unsigned bits) {
    Inst *load = build_wide_access(b, group);
    load->type = wide;
    vec_each (field, group->fields) {
        if (!field)
            continue;
        Builder at = builder_before(b->plan, field);
        Inst *shifted =
            field_index ? build_binary_int(&at, OP_LSHR, load, field_index * bits) : load;
        Inst *narrow = build_cast(&at, OP_TRUNC, shifted, int_type(b->plan, bits));
        inst_replace(field, build_cast(&at, OP_BITCAST, narrow, field->type));
    }
}

/* One field that is poison must not spoil the others. A conversion may as well make a whole word.
 */
static Inst *build_widened(Builder *b, Inst *value, LLVMTypeRef wide, unsigned bits) {
    bool is_converted = (value->op == OP_FPTOUI || value->op == OP_FPTOSI);
    value = is_converted
                ? build_cast(b, OP_FPTOSI, operand(value, 0), wide)
                : build_cast(b, OP_ZEXT, build_cast(b, OP_BITCAST, value, int_type(b->plan, bits)),
                             wide);
    return build_binary_int(b, OP_AND, build_inst(b, OP_FREEZE, wide, value, NULL, NULL),
                            (1 << bits) - 1);
}

static void pack_stores(Builder *b, const AccessGroup *group, LLVMTypeRef wide, unsigned bits) {
    Inst *whole = plan_int(b->plan, wide, 0);
    vec_each (field, group->fields) {
        Inst *part = build_widened(b, stored_value(field), wide, bits);
        whole =
            build_binary(b, OP_OR, whole, build_binary_int(b, OP_SHL, part, field_index * bits));
    }
    Inst *store = build_wide_access(b, group);
    vec_last(store->operands) = whole;
    vec_each (field, group->fields)
        inst_remove(field);
}

bool pack_fields(Plan *plan, const AccessGroup *group) {
    unsigned bits = type_bits(plan, accessed_type(group->leader)),
             span = bits * group->fields.count;
    if (bits == span || (span != 16 && span != 32) ||
        LLVMByteOrder(plan->layout) != LLVMLittleEndian ||
        (group->is_dense && span != 8 * group->leader->access.scale))
        return false;
    Builder b = builder_before(plan, group->leader);
    if (group->leader->op == OP_LOAD)
        pack_loads(&b, group, int_type(plan, span), bits);
    else
        pack_stores(&b, group, int_type(plan, span), bits);
    return true;
}
