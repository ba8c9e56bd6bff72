/* Gather together the elements that are neighbours everywhere but at a border.
 *
 *     a = gather p[row + clamp(x)]                if (in all lanes the indices are one apart)
 *     b = gather p[row + clamp(x + 1)]     =>         a, b = a short load for each lane
 *                                                 else as before
 *
 * Interpolation in a table or a picture looks like this. */
#include "plan/cleanup.h"
#include "vectorize/analysis/affine.h"
#include "vectorize/pass/pass.h"
#include "vectorize/version/versioner.h"

enum { MAX_DISTANCE = 256 };
static const double CHANCE_OF_INTERIOR = 0.9;

/* Lanes that are themselves neighbours are better served by a guess at their stride. */
static const Affine *scattered_index(Plan *plan, const Inst *load) {
    if (load->op != OP_LOAD || load->access.kind != ACCESS_INDEXED || load->flags & OWN_MEMORY ||
        load->access.scale != type_bytes(plan, load->type) || type_is_pointer(load->type) ||
        operand(load, 1)->type != int_type(plan, 32))
        return NULL;
    const Affine *index = affine_without_borders(plan, operand(load, 1));
    vec_each (term, index->terms)
        if (term.value && is_varying(term.value))
            return index;
    return NULL;
}

/* The loads of consecutive elements around `first`, in the order of those. */
static InstVec find_run(Plan *plan, Inst *first) {
    const Affine *own = scattered_index(plan, first);
    InstVec run = {0};
    if (!own)
        return run;
    int most = first->access.scale < 4 ? 4 / (int)first->access.scale : MAX_RECORD_FIELDS;
    Inst *window[2 * MAX_RECORD_FIELDS + 1] = {0}, **loads = window + MAX_RECORD_FIELDS,
                                         *inst = first->next;
    loads[0] = first;
    for (unsigned distance = 0; inst && !op_is(inst->op, EFFECT) && distance < MAX_DISTANCE;
         inst = inst->next, distance++) {
        const Affine *other = scattered_index(plan, inst);
        int64_t place;
        if (!other || inst->type != first->type || operand(inst, 0) != operand(first, 0) ||
            !find_distance(other, own, &place))
            continue;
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

static bool load_together(Plan *plan, Inst *first, InstVec run) {
    Builder b = builder_before(plan, first);
    Inst *lowest = operand(run.items[0], 1);
    Place table = place_of(first);
    InstVec fields = add_version_of_accesses(plan, first, run, build_any_apart(&b, run), false,
                                             CHANCE_OF_INTERIOR);
    vec_each (field, fields) {
        b = builder_before(plan, field);
        field->operands.items[0] = build_ptradd(
            &b, table.base,
            plan_int(plan, offset_type(plan), table.offset + field_index * field->access.scale));
        field->operands.items[1] = lowest;
    }
    return true;
}

static bool visit(Plan *plan, const PassContext *context, Inst *first) {
    (void)context;
    InstVec loads = find_run(plan, first);
    return loads.count > 1 && load_together(plan, first, loads);
}

const Pass pass_neighbours = {
    .form = FORM_SCALAR,
    .after = ADDRESSES_SPLIT,
    .before = ACCESSES_GROUPED,
    .needs = PLAN_SHAPES,
    .visit_inst = visit,
};
