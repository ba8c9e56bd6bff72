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
 * Two cases need no `have`. If no trip goes round without passing the load, the first does it for
 * all lanes that will ever need it. And if the lanes' elements are close together, all are loaded
 * as soon as some lane has been on in each of their pages.
 *
 * The variables stay until SSA is rebuilt; as phis they would be blended again at every join.
 */
#include "plan/import.h"
#include "vectorize/candidate.h"
#include "vectorize/passes.h"

static const double AT_FIRST_ONLY = 0.01;
enum { MAX_KEPT_LOADS = 8, WIDEST_STRIDE = 32 };

/* The loads of one block that can be kept throughout one region. */
typedef struct {
    Block *preheader, *header;
    InstVec loads;
    bool is_in_every_trip, is_dense;
    unsigned have, all_have, first_value; /* variables; there is a value for each load */
} Site;

/* LLVM may leave the last step of an address, a field's offset, next to its load. */
static const Inst *record_at(const Inst *address) {
    return address->op == OP_PTRADD && !operand(address, 1)->block ? operand(address, 0) : address;
}

static Region *region_to_keep_in(const Plan *plan, const PassContext *context, const Inst *load) {
    if (load->op != OP_LOAD || !is_varying(load))
        return NULL;
    const Inst *address = operand(load, 0);
    if (stride_of(address) == type_bytes(plan, load->type) &&
        target_has_masked_access(context->target, LLVMVectorType(load->type, 4), false))
        return NULL;
    Region *best = NULL;
    for (Region *region = load->block->region;
         region && !region_contains(region, record_at(address)->block ?: plan->entry) &&
         !is_clobbered_in(plan, load, region);
         region = region->parent)
        best = region;
    return best;
}

static Site find_site(Plan *plan, const PassContext *context, Block *block) {
    Site site = {.is_dense = !checks_every_byte(plan->function)};
    each_inst (load, block) {
        Region *region = region_to_keep_in(plan, context, load);
        if (!region || (site.header && site.header != region->header) ||
            site.loads.count == MAX_KEPT_LOADS)
            continue;
        site.preheader = region->preheader;
        site.header = region->header;
        site.is_in_every_trip = block->region == region && dominates(block, region->latch);
        site.is_dense &= stride_of(operand(load, 0)) > 0 &&
                         stride_of(operand(load, 0)) <= WIDEST_STRIDE &&
                         !(load->flags & OWN_MEMORY);
        vec_push(plan->arena, &site.loads, load);
    }
    return site;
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
    vec_each (load, site->loads)
        build_write(&b, plan_new_variable(plan, load->type, true), plan_poison(plan, load->type),
                    ALL_LANES);
}

static Builder build_unless(Builder *b, unsigned variable, double probability) {
    return build_if(b, build_not(b, build_read(b, variable)), probability).then;
}

static Inst *build_address(Builder *b, const Inst *load) {
    Inst *address = operand(load, 0);
    return address->block && record_at(address) != address ? build_copy(b, address) : address;
}

static void load_into_variables(Builder *b, const Site *site, unsigned load_flags,
                                unsigned write_flags) {
    vec_each (load, site->loads) {
        Inst *address = build_address(b, load), *copy = build_copy(b, load);
        copy->operands.items[0] = address;
        copy->flags |= load_flags;
        build_write(b, site->first_value + load_index, copy, write_flags);
    }
}

static Inst *build_any_on(Builder *b, LLVMIntPredicate predicate, Inst *left, Inst *right) {
    Inst *holds = build_icmp(b, predicate, left, right);
    Inst *any = build_inst(b, OP_ANY, holds->type, holds, NULL, NULL);
    any->flags = ACTIVE_LANES;
    return any;
}

/* Whether lanes are on in the first page of a load, and in its last. There is none between. */
static Inst *build_touches_all_pages(Builder *b, const Inst *load) {
    Plan *plan = b->plan;
    LLVMTypeRef word = int_type(plan, 32);
    int64_t stride = stride_of(operand(load, 0)), last_byte = type_bytes(plan, load->type) - 1;
    Inst *address = build_address(b, load);
    Inst *first =
        build_cast(b, OP_PTRTOINT, build_inst(b, OP_FIRST_LANE, address->type, address, NULL, NULL),
                   offset_type(plan));
    first = build_inst(b, OP_FREEZE, word, build_resize(b, first, word), NULL, NULL);
    Inst *lanes = build_inst(b, OP_LANE_COUNT, word, NULL, NULL, NULL);
    Inst *span = build_binary_int(b, OP_MUL, build_binary_int(b, OP_SUB, lanes, 1), stride);
    Inst *own = build_binary_int(b, OP_MUL, build_inst(b, OP_LANE, word, NULL, NULL, NULL), stride);
    Inst *end = build_binary_int(b, OP_ADD, build_binary(b, OP_ADD, first, span), last_byte);

    Inst *room = build_binary(b, OP_SUB, plan_int(plan, word, SMALLEST_PAGE),
                              build_binary_int(b, OP_AND, first, SMALLEST_PAGE - 1));
    Inst *last_page =
        build_binary(b, OP_SUB, span, build_binary_int(b, OP_AND, end, SMALLEST_PAGE - 1));
    Inst *both = build_binary(b, OP_AND, build_any_on(b, LLVMIntSLT, own, room),
                              build_any_on(b, LLVMIntSGE, own, last_page));
    return build_binary(
        b, OP_AND, both,
        build_icmp(b, LLVMIntSLT, span, plan_int(plan, word, SMALLEST_PAGE - last_byte)));
}

static void load_whole_pages(Builder *b, const Site *site) {
    Inst *is_safe = plan_bool(b->plan, true);
    vec_each (load, site->loads)
        is_safe = build_binary(b, OP_AND, is_safe, build_touches_all_pages(b, load));
    Arms arms = build_if(b, is_safe, 0.9);
    load_into_variables(&arms.then, site, ALL_LANES | READS_PAST_END, ALL_LANES);
    build_write(&arms.then, site->all_have, plan_bool(b->plan, true), ALL_LANES);
    Inst *lane = build_inst(&arms.otherwise, OP_LANE, int_type(b->plan, 32), NULL, NULL, NULL);
    Inst *is_wanted =
        build_any_on(&arms.otherwise, LLVMIntSGE, lane, plan_int(b->plan, lane->type, 0));
    Builder some = build_if(&arms.otherwise, is_wanted, 0.5).then;
    load_into_variables(&some, site, 0, ALL_LANES);
}

static void load_lane_by_lane(Builder *b, const Site *site) {
    Builder first_time = build_unless(b, site->have, 0.5);
    build_write(&first_time, site->have, plan_bool(b->plan, true), 0);
    load_into_variables(&first_time, site, 0, 0);
    Inst *lacks = build_not(b, build_read(b, site->have));
    build_write(b, site->all_have, build_not(b, build_any(b, lacks)), ALL_LANES);
}

static void keep_loads(Plan *plan, const Site *site) {
    Builder b = builder_before(plan, site->loads.items[0]);
    Builder some_lack = build_unless(&b, site->all_have, AT_FIRST_ONLY);
    if (site->is_in_every_trip) {
        load_into_variables(&some_lack, site, 0, ALL_LANES);
        build_write(&some_lack, site->all_have, plan_bool(plan, true), ALL_LANES);
    } else if (site->is_dense) {
        load_whole_pages(&some_lack, site);
    } else {
        load_lane_by_lane(&some_lack, site);
    }
    vec_each (load, site->loads) {
        b = builder_before(plan, load);
        inst_replace(load, build_read(&b, site->first_value + load_index));
    }
}

static bool run(Plan *plan, const PassContext *context) {
    VEC(Site) sites = {0};
    vec_each (block, plan->blocks) {
        Site site = find_site(plan, context, block);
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
    .name = "keep-loads",
    .needs_shapes = true,
    .changes_flow = true,
    .run = run,
};
