/* Gather together the elements that are neighbours everywhere but at a border.
 *
 *     a = gather p[row + clamp(x)]                if (in all lanes the indices are one apart)
 *     b = gather p[row + clamp(x + 1)]     =>         a, b = a short load for each lane
 *                                                 else as before
 *
 * Interpolation in a table or a picture looks like this. */
#include "plan/cleanup.h"
#include "vectorize/passes.h"

enum { MAX_TERMS = 3, MAX_DEPTH = 6, MAX_DISTANCE = 256, MAX_RUNS = 16 };
static const double CHANCE_OF_INTERIOR = 0.9;

/* What an index would be with no borders: a sum. */
typedef struct {
    const Inst *terms[MAX_TERMS];
    unsigned count;
    int64_t constant;
} Outline;

static const Inst *without_border(const Inst *value) {
    unsigned first = value->op == OP_SELECT;
    bool clamps = value->op == OP_SELECT || is_intrinsic(value, "llvm.smin") ||
                  is_intrinsic(value, "llvm.smax") || is_intrinsic(value, "llvm.umin");
    if (!clamps && value->op != OP_AND && value->op != OP_UREM && value->op != OP_SREM)
        return NULL;
    if (is_uniform(operand(value, first + 1)))
        return operand(value, first);
    return clamps && is_uniform(operand(value, first)) ? operand(value, first + 1) : NULL;
}

static bool add_to_outline(Outline *outline, const Inst *value, unsigned depth) {
    int64_t constant;
    if (is_constant(value, &constant)) {
        outline->constant += constant;
        return true;
    }
    if (is_varying(value) && depth < MAX_DEPTH && without_border(value))
        return add_to_outline(outline, without_border(value), depth + 1);
    if (is_varying(value) && depth < MAX_DEPTH && value->op == OP_ADD)
        return add_to_outline(outline, operand(value, 0), depth + 1) &&
               add_to_outline(outline, operand(value, 1), depth + 1);
    if (outline->count == MAX_TERMS)
        return false;
    unsigned place = outline->count++;
    for (; place > 0 && outline->terms[place - 1]->id > value->id; place--)
        outline->terms[place] = outline->terms[place - 1];
    outline->terms[place] = value;
    return true;
}

/* Lanes that are themselves neighbours are better served by a guess at their stride. */
static bool is_scattered(const Outline *outline) {
    for (unsigned i = 0; i < outline->count; i++)
        if (is_varying(outline->terms[i]))
            return true;
    return false;
}

static bool find_outline(const Plan *plan, const Inst *load, Outline *outline) {
    *outline = (Outline){0};
    return load->op == OP_LOAD && load->access.kind == ACCESS_INDEXED &&
           !(load->flags & OWN_MEMORY) && load->access.scale == type_bytes(plan, load->type) &&
           !type_is_pointer(load->type) && operand(load, 1)->type == int_type(plan, 32) &&
           is_varying(operand(load, 1)) && add_to_outline(outline, operand(load, 1), 0) &&
           is_scattered(outline);
}

static bool has_same_terms(const Outline *a, const Outline *b) {
    for (unsigned i = 0; i < MAX_TERMS; i++)
        if (a->terms[i] != b->terms[i])
            return false;
    return true;
}

/* The loads of consecutive elements around `first`, in the order of those. */
static InstVec find_run(Plan *plan, Inst *first) {
    Outline own, other;
    InstVec run = {0};
    if (!find_outline(plan, first, &own))
        return run;
    int most = first->access.scale < 4 ? 4 / (int)first->access.scale : MAX_RECORD_FIELDS;
    Inst *window[2 * MAX_RECORD_FIELDS + 1] = {0}, **loads = window + MAX_RECORD_FIELDS,
                                         *inst = first->next;
    loads[0] = first;
    for (unsigned distance = 0; inst && !op_is(inst->op, EFFECT) && distance < MAX_DISTANCE;
         inst = inst->next, distance++) {
        if (!find_outline(plan, inst, &other) || inst->type != first->type ||
            operand(inst, 0) != operand(first, 0) || !has_same_terms(&own, &other))
            continue;
        int64_t place = other.constant - own.constant;
        if (place > -most && place < most && !loads[place] && hoist_before(operand(inst, 1), first))
            loads[place] = inst;
    }
    int low = 0;
    while (loads[low - 1])
        low--;
    for (int place = low; place < low + most && loads[place]; place++)
        vec_push(plan->arena, &run, loads[place]);
    return run;
}

static Inst *build_any_apart(Builder *b, InstVec run) {
    Inst *lowest = operand(run.items[0], 1);
    Inst *apart = build_icmp(b, LLVMIntSGT, lowest,
                             plan_int(b->plan, lowest->type, INT32_MAX - MAX_RECORD_FIELDS));
    for (unsigned i = 1; i < run.count; i++) {
        Inst *gap = build_binary(b, OP_SUB, operand(run.items[i], 1), lowest);
        apart = build_binary(b, OP_OR, apart,
                             build_icmp(b, LLVMIntNE, gap, plan_int(b->plan, gap->type, i)));
    }
    Inst *any = build_inst(b, OP_ANY, apart->type,
                           build_inst(b, OP_FREEZE, apart->type, apart, NULL, NULL), NULL, NULL);
    any->flags = ACTIVE_LANES;
    return any;
}

static void add_version(Plan *plan, Inst *first, InstVec run) {
    Builder b = builder_before(plan, first);
    Inst *lowest = operand(run.items[0], 1), *table = operand(first, 0);
    Arms arms = build_if(&b, build_any_apart(&b, run), 1 - CHANCE_OF_INTERIOR);
    int64_t start = 0;
    if (table->op == OP_PTRADD && is_constant(operand(table, 1), &start))
        table = operand(table, 0);
    else
        start = 0;
    vec_each (load, run) {
        Inst *address = build_ptradd(
            &arms.otherwise, table,
            plan_int(plan, offset_type(plan), start + load_index * load->access.scale));
        Inst *field = build_copy(&arms.otherwise, load);
        field->operands.items[0] = address;
        field->operands.items[1] = lowest;
        inst_replace(load, join_values(&b, build_copy(&arms.then, load), field));
    }
}

static bool run(Plan *plan, const PassContext *context) {
    (void)context;
    InstVec insts = plan_list_insts(plan);
    unsigned versions = 0;
    vec_each (first, insts) {
        InstVec loads = first->block && versions < MAX_RUNS ? find_run(plan, first) : (InstVec){0};
        if (loads.count > 1) {
            add_version(plan, first, loads);
            versions++;
        }
    }
    return versions > 0;
}

const Pass pass_neighbours = {
    .form = FORM_SCALAR,
    .after = ADDRESSES_SPLIT,
    .before = ACCESSES_GROUPED,
    .needs = PLAN_SHAPES,
    .run = run,
};
