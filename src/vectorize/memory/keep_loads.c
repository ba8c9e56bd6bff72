/* Load once what an inner loop would gather again and again.
 *
 * LLVM cannot hoist an invariant load that runs under a condition, since its address may be bad
 * when the condition is false. So each lane loads it when it first gets there, and keeps it:
 *
 *     loop {                        loop {
 *       if (c)                        if (c) {
 *         x = load p        =>          if (!all_have) {
 *     }                                   if (!have) { kept = load p; have = true }
 *                                         all_have = !any(!have)
 *                                       }
 *                                       x = kept
 *                                   } }
 *
 * If no trip goes round without passing the load, the first does it for all lanes that will ever
 * need it, and there is no `have`.
 *
 * The variables stay until SSA is rebuilt; as phis they would be blended again at every join.
 */
#include "vectorize/analysis/loads.h"
#include "vectorize/pass/pass.h"

/* The chance that a trip has to load, if the first does so for all lanes, and if not. */
static const double AT_FIRST_ONLY = 0.01, NOW_AND_THEN = 0.3;
enum { MAX_KEPT_LOADS = 8 };

/* The loads of one block that can be kept throughout one region. */
typedef struct {
    Block *preheader, *header;
    InstVec loads;
    Map is_in_block; /* from the first of them on */
    bool is_in_every_trip, compares_words;
    unsigned have, all_have, first_value; /* variables; there is a value for each load */
} Site;

static const Region *region_to_keep_in(Plan *plan, const Inst *load) {
    if (load->op != OP_LOAD || !is_varying(load) ||
        (stride_of(operand(load, 0)) == type_bytes(plan, load->type) &&
         can_mask(&plan->machine, load->type, false)))
        return NULL;
    return loop_of_one_value(plan, load);
}

static bool has_masks_of_words(const Plan *plan, const Region *region) {
    for (unsigned order = region->header->order; order <= region->latch->order; order++) {
        const Inst *test = plan->blocks.items[order]->condition;
        if (test && is_varying(test) && (test->op == OP_ICMP || test->op == OP_FCMP) &&
            type_bits(plan, operand(test, 0)->type) == 32)
            return plan->machine.mask_registers == 0;
    }
    return false;
}

static Site find_site(Plan *plan, Block *block) {
    Site site = {0};
    each_inst (load, block) {
        const Region *region = region_to_keep_in(plan, load);
        if (!region || (site.header && site.header != region->header) ||
            site.loads.count == MAX_KEPT_LOADS)
            continue;
        site.preheader = region->preheader;
        site.header = region->header;
        site.is_in_every_trip = block->region == region && dominates(block, region->latch);
        site.compares_words = has_masks_of_words(plan, region);
        vec_push(plan->arena, &site.loads, load);
    }
    for (Inst *inst = site.header ? site.loads.items[0] : NULL; inst; inst = inst->next)
        map_put(plan->arena, &site.is_in_block, inst, inst);
    return site;
}

/* A byte is kept in a word if the loop compares words, so that its masks are all of one width. */
static LLVMTypeRef kept_type(const Plan *plan, const Site *site, const Inst *load) {
    bool is_narrow = type_is_integer(load->type) && type_bits(plan, load->type) < 32;
    return is_narrow && site->compares_words ? int_type(plan, 32) : load->type;
}

static void start_variables(Plan *plan, Site *site) {
    Builder b = builder_at_end(plan, site->preheader);
    site->have = plan_new_variable(plan, int_type(plan, 1), true);
    site->all_have = plan_new_variable(plan, int_type(plan, 1), false);
    /* Lanes that do not enter the loop lack nothing. */
    build_write(&b, site->have, plan_bool(plan, true), ALL_LANES);
    build_write(&b, site->have, plan_bool(plan, false), 0);
    build_write(&b, site->all_have, plan_bool(plan, false), ALL_LANES);
    site->first_value = plan->variables.count;
    vec_each (load, site->loads) {
        LLVMTypeRef type = kept_type(plan, site, load);
        build_write(&b, plan_new_variable(plan, type, true), plan_poison(plan, type), ALL_LANES);
    }
}

static Builder build_unless(Builder *b, unsigned variable, double probability) {
    return build_if(b, build_not(b, build_read(b, variable)), probability).then;
}

static Inst *build_again(Builder *b, const Site *site, Map *copies, Inst *value) {
    Inst *copy = map_get(copies, value);
    if (copy || !map_get(&site->is_in_block, value))
        return copy ?: value;
    InstVec operands = {0};
    for (unsigned i = 0; i < value->operands.count; i++)
        vec_push(b->plan->arena, &operands, build_again(b, site, copies, operand(value, i)));
    copy = build_copy(b, value);
    copy->operands = operands;
    /* Each vector reads further than the last, so what they have read is no help. */
    copy->flags &= ~(unsigned)ONE_OBJECT;
    map_put(b->plan->arena, copies, value, copy);
    return copy;
}

static void load_into_variables(Builder *b, const Site *site, unsigned write_flags) {
    Map copies = {0};
    vec_each (load, site->loads) {
        unsigned variable = site->first_value + load_index;
        Inst *copy = build_again(b, site, &copies, load);
        copy->flags |= site->is_in_every_trip ? 0 : FEW_LANES;
        build_write(b, variable, build_cast(b, OP_ZEXT, copy, kept_type(b->plan, site, load)),
                    write_flags);
    }
}

static void load_lane_by_lane(Builder *b, const Site *site) {
    Builder first_time = build_unless(b, site->have, 0.5);
    build_write(&first_time, site->have, plan_bool(b->plan, true), 0);
    load_into_variables(&first_time, site, 0);
    Inst *lacks = build_not(b, build_read(b, site->have));
    build_write(b, site->all_have, build_not(b, build_any(b, lacks)), ALL_LANES);
}

static void keep_loads(Plan *plan, const Site *site) {
    Builder b = builder_before(plan, site->loads.items[0]);
    Builder some_lack =
        build_unless(&b, site->all_have, site->is_in_every_trip ? AT_FIRST_ONLY : NOW_AND_THEN);
    if (site->is_in_every_trip) {
        load_into_variables(&some_lack, site, ALL_LANES);
        build_write(&some_lack, site->all_have, plan_bool(plan, true), ALL_LANES);
    } else {
        load_lane_by_lane(&some_lack, site);
    }
    vec_each (load, site->loads) {
        b = builder_before(plan, load);
        Inst *kept = build_read(&b, site->first_value + load_index);
        inst_replace(load, build_cast(&b, OP_TRUNC, kept, load->type));
    }
}

static bool run(Plan *plan, const PassContext *context) {
    (void)context;
    VEC(Site) sites = {0};
    vec_each (block, plan->blocks) {
        Site site = find_site(plan, block);
        if (site.header) {
            start_variables(plan, &site);
            vec_push(plan->arena, &sites, site);
        }
    }
    vec_each (site, sites)
        keep_loads(plan, &site);
    return sites.count > 0;
}

const Pass pass_keep_loads = {
    .form = FORM_SCALAR,
    .before = ADDRESSES_SPLIT,
    .reaches = VARIABLES_ADDED,
    .needs = PLAN_SHAPES,
    .run = run,
};
