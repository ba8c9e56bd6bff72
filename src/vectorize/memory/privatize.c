/* Give each lane its own copy of the arrays and structs that belong to one iteration.
 *
 *     interleaved   t[k][lane]     if it is only loaded and stored, in elements of one size
 *     whole copies  t[lane][k]     otherwise
 *
 * Interleaved, an index that is the same in all lanes makes one contiguous access. */
#include "vectorize/pass/pass.h"

/* Narrow elements have more lanes to a register, so more of them are worth it. */
enum { MAX_SELECTED = 8, MAX_SELECTED_BYTES = 32 };

typedef struct {
    InstVec pointers; /* into the array, the array itself first */
    InstVec accesses;
    InstVec compares; /* of two pointers */
    bool *is_pointer; /* by id */
} Web;

static bool forwards_pointer(const Inst *inst) {
    return inst->op == OP_PTRADD || inst->op == OP_PHI || inst->op == OP_SELECT ||
           inst->op == OP_ESCAPE;
}

static bool takes_only_web_pointers(const Web *web, const Inst *inst) {
    vec_each (value, inst->operands)
        if (type_is_pointer(value->type) && !web->is_pointer[value->id])
            return false;
    return true;
}

/* Returns whether the array's address goes nowhere else. */
static bool trace_web(Plan *plan, const InstVec *users, Inst *array, Web *web) {
    web->is_pointer[array->id] = true;
    vec_push(plan->arena, &web->pointers, array);
    vec_each (pointer, web->pointers) {
        vec_each (user, users[pointer->id]) {
            if (is_access(user) && (user->op == OP_LOAD || stored_value(user) != pointer)) {
                vec_push(plan->arena, &web->accesses, user);
            } else if (user->op == OP_ICMP) {
                vec_push(plan->arena, &web->compares, user);
            } else if (!forwards_pointer(user)) {
                return false;
            } else if (!web->is_pointer[user->id]) {
                web->is_pointer[user->id] = true;
                vec_push(plan->arena, &web->pointers, user);
            }
        }
    }
    vec_each (pointer, web->pointers)
        if (!takes_only_web_pointers(web, pointer))
            return false;
    vec_each (compare, web->compares)
        if (!takes_only_web_pointers(web, compare))
            return false;
    return true;
}

static bool is_multiple_of(const Inst *offset, int64_t bytes) {
    int64_t constant;
    if (offset->op == OP_MUL && is_constant(operand(offset, 1), &constant))
        return constant % bytes == 0;
    return is_constant(offset, &constant) && constant % bytes == 0;
}

/* The size that all accesses have and are aligned to, or 0. */
static unsigned common_element_bytes(const Plan *plan, const Web *web, const Inst *array) {
    unsigned bytes = 0;
    bool claims_alignment = true, moves_by_elements = true;
    vec_each (access, web->accesses) {
        unsigned own = type_bytes(plan, accessed_type(access));
        if (bytes && own != bytes)
            return 0;
        bytes = own;
        claims_alignment &=
            access->access.alignment >= own && LLVMGetAlignment(array->origin) >= own;
    }
    vec_each (pointer, web->pointers)
        if (bytes && pointer->op == OP_PTRADD)
            moves_by_elements &= is_multiple_of(operand(pointer, 1), bytes);
    return claims_alignment || moves_by_elements ? bytes : 0;
}

/* A few blends beat a gather, and with only constant indices left the array fits in registers. */
static void select_among_elements(Plan *plan, Web *web, Inst *access, int64_t array_bytes) {
    Builder b = builder_before(plan, access);
    LLVMTypeRef type = accessed_type(access);
    Inst *offset =
        build_cast(&b, OP_TRUNC, operand(access, 0),
                   int_type(plan, type_bytes(plan, type) < 4 ? type_bits(plan, type) : 32));
    Inst *result = NULL;
    for (int64_t at = 0; at + type_bytes(plan, type) <= array_bytes; at += type_bytes(plan, type)) {
        Inst *is_wanted = build_icmp(&b, LLVMIntEQ, offset, plan_int(plan, offset->type, at));
        Inst *load = build_load(&b, type, plan_int(plan, offset_type(plan), at), 0);
        load->access = access->access;
        vec_push(plan->arena, &web->accesses, load);
        if (access->op == OP_LOAD) {
            result = result ? build_select(&b, is_wanted, load, result) : load;
            continue;
        }
        Inst *store = build_store(&b, operand(load, 0),
                                  build_select(&b, is_wanted, stored_value(access), load), 0);
        store->access = access->access;
        vec_push(plan->arena, &web->accesses, store);
    }
    inst_replace(access, result);
}

/* The web's pointers become offsets into one copy, which each access then scales. */
static void interleave(Plan *plan, Web *web, Inst *array, unsigned element_bytes) {
    Builder b = builder_before(plan, array);
    Inst *storage = build_copy(&b, array);
    Inst *lanes = build_inst(&b, OP_LANE_COUNT, offset_type(plan), NULL, NULL, NULL);
    Inst *first = build_ptradd(&b, storage, build_lane_offset(&b, element_bytes));

    inst_replace(array, plan_int(plan, offset_type(plan), 0));
    vec_each (pointer, web->pointers) {
        pointer->op = pointer->op == OP_PTRADD ? OP_ADD : pointer->op;
        pointer->type = offset_type(plan);
        pointer->is_original = false;
    }
    /* A pointer that runs down an array often ends up before its start. */
    vec_each (compare, web->compares)
        if (is_unsigned_order(compare->detail))
            compare->detail += LLVMIntSGT - LLVMIntUGT;
    vec_each (access, web->accesses) {
        if (is_varying(operand(access, 0)) && (storage->detail <= MAX_SELECTED * element_bytes ||
                                               storage->detail <= MAX_SELECTED_BYTES)) {
            select_among_elements(plan, web, access, storage->detail);
            continue;
        }
        b = builder_before(plan, access);
        access->operands.items[0] =
            build_ptradd(&b, first, build_binary(&b, OP_MUL, operand(access, 0), lanes));
        access->access.alignment = element_bytes;
        access->flags |= OWN_MEMORY;
    }
}

static void replicate(Plan *plan, Inst *array) {
    int64_t alignment = LLVMGetAlignment(array->origin);
    array->detail = (array->detail + alignment - 1) / alignment * alignment;
    Builder b = builder_before(plan, array);
    Inst *storage = build_copy(&b, array);
    inst_replace(array, build_ptradd(&b, storage, build_lane_offset(&b, array->detail)));
}

static bool run(Plan *plan, const PassContext *context) {
    (void)context;
    InstVec arrays = {0};
    each_inst (inst, plan->entry)
        if (inst->op == OP_PRIVATE)
            vec_push(plan->arena, &arrays, inst);
    if (arrays.count == 0)
        return false;

    const InstVec *users = plan_find_users(plan->arena, plan);
    vec_each (array, arrays) {
        if (array->detail == 0)
            return refuse(plan, REFUSED_INSTRUCTION, array->origin,
                          "it holds an array of variable length");
        plan_apply_replacements(plan);
        Web web = {.is_pointer = NEW_ARRAY(plan->arena, bool, plan->inst_count)};
        bool is_contained = trace_web(plan, users, array, &web);
        unsigned element_bytes = is_contained ? common_element_bytes(plan, &web, array) : 0;
        if (element_bytes)
            interleave(plan, &web, array, element_bytes);
        else
            replicate(plan, array);
    }
    return true;
}

const Pass pass_privatize = {
    .form = FORM_SCALAR,
    .before = ADDRESSES_SPLIT,
    .reaches = ARRAYS_PRIVATIZED,
    .needs = PLAN_SHAPES,
    .keeps = PLAN_FLOW,
    .run = run,
};
