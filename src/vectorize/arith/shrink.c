/* Compute in lanes of half the width, where the values fit or only their low bits count.
 *
 *     d = sub i32 (zext a), (zext b)            d = sub i16 (zext a), (zext b)
 *     m = umin i32 m, (abs d)           =>      m = umin i16 m, (abs d)
 *
 * C promotes bytes and shorts to `int`, and LLVM undoes that only for straight code that ends in a
 * truncation. Here the candidates fall into webs, joined by operands and by masks. Each gets a
 * narrow twin, and a web switches to its twins if that is cheaper, conversions included. */
#include "vectorize/arith/shrink.h"

#include "plan/cleanup.h"
#include "vectorize/cost/prices.h"

/* Conversions weigh more than their price, since narrow lanes gain nothing in a narrow layout. */
static const double EDGE_WEIGHT = 2, LEAST_SHARE = 0.03, MASK_CONVERSION = 3;

/* Work that a member's web would add. */
typedef struct {
    const Inst *member, *inst;
    double weight;
} Charge;

typedef struct {
    Halving h;
    Model model;
    InstVec members;
    VEC(Charge) charges;
    /* By id */
    bool *is_member;
    Inst **twins;
    unsigned *web; /* towards its root */
    double *gain;  /* of a root */
} Shrinker;

static unsigned root_of(unsigned *links, unsigned id) {
    while (links[id] != id)
        id = links[id] = links[links[id]];
    return id;
}

static void unite(unsigned *links, const Inst *a, const Inst *b) {
    links[root_of(links, a->id)] = root_of(links, b->id);
}

static unsigned *new_links(const Model *model) {
    unsigned *links = NEW_ARRAY(model->scratch, unsigned, model->plan->inst_count);
    for (unsigned id = 0; id < model->plan->inst_count; id++)
        links[id] = id;
    return links;
}

static bool is_extension(const Inst *inst) {
    return inst->op == OP_SEXT || inst->op == OP_ZEXT;
}

static bool has_outside_user(const Shrinker *s, const Inst *value) {
    vec_each (user, s->model.users[value->id])
        if (!s->is_member[user->id])
            return true;
    return false;
}

/* A value that does not fit stays wide for any outsider, and so becomes one itself. */
static void find_members(Shrinker *s, InstVec insts) {
    Arena *scratch = s->model.scratch;
    InstVec doubtful = {0};
    vec_each (inst, insts)
        if ((s->is_member[inst->id] = is_varying(inst) && can_halve(&s->h, inst)))
            vec_push(scratch, &doubtful, inst);
    while (doubtful.count > 0) {
        Inst *inst = vec_pop(&doubtful);
        if (!s->is_member[inst->id] || inst->type != s->h.wide ||
            restoring_extension(&s->h, inst) != OP_COUNT || !has_outside_user(s, inst))
            continue;
        s->is_member[inst->id] = false;
        vec_each (value, inst->operands)
            vec_push(scratch, &doubtful, value);
    }
    vec_each (inst, insts) {
        if (!s->is_member[inst->id])
            continue;
        vec_push(scratch, &s->members, inst);
        if (is_access(inst))
            unite(s->web, inst, private_array_of(inst));
        vec_each (value, inst->operands)
            if (s->is_member[value->id] && value->type == s->h.wide)
                unite(s->web, inst, value);
    }
}

static double work_of(const Shrinker *s, const Inst *inst) {
    return inst->block && is_varying(inst)
               ? s->model.frequency[inst->block->id] * price_of(&s->model, inst).vector
               : 0;
}

static void credit(Shrinker *s, const Inst *member, double gain) {
    s->gain[root_of(s->web, member->id)] += gain;
}

static void charge(Shrinker *s, const Inst *member, const Inst *inst, double weight) {
    vec_push(s->model.scratch, &s->charges, (Charge){member, inst, weight});
}

/* A price may depend on the users, which the model does not know for new instructions. */
static void settle_charges(Shrinker *s) {
    s->model.users = plan_find_users(s->model.scratch, s->h.plan);
    vec_each (owed, s->charges)
        credit(s, owed.member, -owed.weight * work_of(s, owed.inst));
}

/* The mask that an instruction makes from data or applies to data, and the width of that data. */
static const Inst *mask_at(const Plan *plan, const Inst *inst, unsigned *bits) {
    const Inst *mask = NULL;
    LLVMTypeRef data = inst->type;
    if (inst->op == OP_ICMP || inst->op == OP_FCMP) {
        mask = inst;
        data = operand(inst, 0)->type;
    } else if (is_access(inst)) {
        mask = inst->mask;
        data = accessed_type(inst);
    } else if (inst->op == OP_SELECT || is_extension(inst)) {
        mask = operand(inst, 0);
    }
    if (!mask || !type_is_bool(mask->type) || !is_varying(mask) || type_is_bool(data))
        return NULL;
    *bits = type_bits(plan, data);
    return mask;
}

/* How often the masks that logic connects meet data of 8, 16, 32 and 64 bits. */
typedef struct {
    double before[4], after[4];
    const Inst *member;
} MaskWidths;

static unsigned width_class(unsigned bits) {
    return (bits > 8) + (bits > 16) + (bits > 32);
}

/* They take the commonest width, and are converted for the others. */
static double conversions_among(const double *uses) {
    double all = 0, most = 0;
    for (unsigned i = 0; i < 4; i++) {
        all += uses[i];
        most = uses[i] > most ? uses[i] : most;
    }
    return all - most;
}

static void weigh_masks(Shrinker *s, InstVec insts) {
    unsigned *families = new_links(&s->model), bits;
    vec_each (inst, insts)
        vec_each (value, inst->operands)
            if (type_is_bool(inst->type) && type_is_bool(value->type) && is_varying(value))
                unite(families, inst, value);
    MaskWidths *widths = NEW_ARRAY(s->model.scratch, MaskWidths, s->h.plan->inst_count);
    vec_each (inst, insts) {
        const Inst *mask = mask_at(s->h.plan, inst, &bits);
        if (!mask)
            continue;
        MaskWidths *family = &widths[root_of(families, mask->id)];
        double frequency = s->model.frequency[inst->block->id];
        family->before[width_class(bits)] += frequency;
        family->after[width_class(bits >> s->is_member[inst->id])] += frequency;
        if (s->is_member[inst->id])
            unite(s->web, inst, family->member = family->member ?: inst);
    }
    vec_each (inst, insts) {
        const MaskWidths *family = &widths[inst->id];
        if (family->member)
            credit(s, family->member,
                   MASK_CONVERSION *
                       (conversions_among(family->before) - conversions_among(family->after)));
    }
}

static Inst *twin_of(Shrinker *s, Inst *value, const Inst *user) {
    if (s->twins[value->id])
        return s->twins[value->id];
    Plan *plan = s->h.plan;
    if (is_poison(value))
        return plan_poison(plan, s->h.narrow);
    Builder b = value->block ? builder_after(plan, value) : builder_at_start(plan, plan->entry);
    Inst *twin = s->twins[value->id] = build_truncated(&b, value, s->h.narrow);
    if (twin->id >= s->h.known_ids && twin->block) {
        twin->shape = value->shape;
        charge(s, user, twin, EDGE_WEIGHT);
    }
    return twin;
}

static void build_twins(Shrinker *s) {
    Plan *plan = s->h.plan;
    vec_each (phi, s->members)
        if (phi->op == OP_PHI)
            (s->twins[phi->id] = build_phi(plan, phi->block, s->h.narrow))->shape = phi->shape;
    for (int are_phis = 0; are_phis < 2; are_phis++) {
        vec_each (inst, s->members) {
            if ((inst->op == OP_PHI) != are_phis)
                continue;
            InstVec operands = {0};
            vec_each (value, inst->operands)
                vec_push(plan->arena, &operands,
                         value->type == s->h.wide ? twin_of(s, value, inst) : value);
            if (are_phis) {
                s->twins[inst->id]->operands = operands;
                continue;
            }
            unsigned first_new = plan->inst_count;
            s->twins[inst->id] = build_halved(&s->h, inst, operands);
            if (!is_extension(inst) || !has_outside_user(s, inst))
                credit(s, inst, work_of(s, inst));
            for (Inst *new = inst->previous; new && new->id >= first_new; new = new->previous)
                charge(s, inst, new, 1);
        }
    }
}

/* A user after the value's loop widens it there, once. */
static Builder place_to_restore(Shrinker *s, Inst *value, Inst *user) {
    bool is_after = user->op != OP_PHI && !region_contains(value->block->region, user->block);
    return is_after ? builder_before(s->h.plan, user) : builder_after(s->h.plan, value);
}

typedef struct {
    Inst *user, *member, *restored;
} Exit;

typedef VEC(Exit) ExitVec;

static ExitVec build_exits(Shrinker *s) {
    ExitVec exits = {0};
    vec_each (member, s->members) {
        Inst *restored = NULL;
        vec_each (user, s->model.users[member->id]) {
            if (member->type != s->h.wide || is_extension(member) || s->is_member[user->id])
                continue;
            Builder b = place_to_restore(s, member, user);
            if (!restored || restored->block != member->block || b.block != member->block) {
                restored = build_inst(&b, restoring_extension(&s->h, member), s->h.wide,
                                      s->twins[member->id], NULL, NULL);
                restored->shape = member->shape;
                charge(s, member, restored, EDGE_WEIGHT);
            }
            vec_push(s->model.scratch, &exits, (Exit){user, member, restored});
        }
    }
    return exits;
}

static bool switch_webs(Shrinker *s, ExitVec exits, double least_gain) {
    bool changed = false;
    vec_each (exit, exits)
        vec_each (value, exit.user->operands)
            if (value == exit.member && s->gain[root_of(s->web, value->id)] > least_gain)
                exit.user->operands.items[value_index] = exit.restored;
    vec_each (member, s->members) {
        bool wins = s->gain[root_of(s->web, member->id)] > least_gain;
        if (wins && member->type != s->h.wide)
            inst_replace(member, s->twins[member->id]);
        else if (member->op == OP_STORE)
            inst_remove(s->twins[member->id]);
        changed |= wins;
    }
    return changed;
}

static bool halve(Plan *plan, unsigned bits) {
    Layout layout = {plan->machine.vector_bits / (bits / 2), 1};
    Shrinker s = {.model = new_model(plan, layout)};
    Arena *scratch = s.model.scratch;
    s.h = (Halving){plan, int_type(plan, bits), int_type(plan, bits / 2),
                    .known_ids = plan->inst_count};
    s.is_member = NEW_ARRAY(scratch, bool, plan->inst_count);
    s.twins = NEW_ARRAY(scratch, Inst *, plan->inst_count);
    s.gain = NEW_ARRAY(scratch, double, plan->inst_count);
    s.web = new_links(&s.model);

    InstVec insts = plan_list_insts(plan);
    s.h.narrow_arrays = find_narrow_arrays(&s.h, scratch, insts);
    find_members(&s, insts);
    double all_work = 0;
    vec_each (inst, insts)
        all_work += work_of(&s, inst);
    if (plan->machine.mask_registers == 0)
        weigh_masks(&s, insts);
    build_twins(&s);
    ExitVec exits = build_exits(&s);
    settle_charges(&s);
    bool changed = switch_webs(&s, exits, LEAST_SHARE * all_work);
    arena_free(scratch);
    plan_remove_dead_code(plan);
    analyze_shapes(plan);
    return changed;
}

static bool has_vectors_of(const Plan *plan, LLVMTypeRef type) {
    vec_each (block, plan->blocks)
        each_inst (inst, block)
            if (inst->type == type && is_varying(inst))
                return true;
    return false;
}

static bool run(Plan *plan, const PassContext *context) {
    (void)context;
    /* A value that was narrowed by its range could not be seen to leave it. */
    if (context->request->options.checks_facts)
        return false;
    bool changed = false;
    for (unsigned bits = 64; bits > 8; bits /= 2)
        if (has_vectors_of(plan, int_type(plan, bits)))
            changed |= halve(plan, bits);
    return changed;
}

const Pass pass_shrink = {
    .form = FORM_LINEAR,
    .before = LANES_PAIRED,
    .needs = PLAN_SHAPES,
    .keeps = PLAN_FLOW,
    .run = run,
};
