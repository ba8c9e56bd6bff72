/* Where each lane walks along a row of its own, fetch several trips' elements at once.
 *
 *     loop {                       loop {
 *       x = gather row[k]    =>      if (left == 0) {
 *     }                                if (there is room) { x0, x1, x2, x3 = row[k...]; left = 4 }
 *                                      else { x0 = gather row[k]; left = 1 }
 *                                    }
 *                                    x = x0; x0 = x1; x1 = x2; x2 = x3; left -= 1
 *                                  }
 *
 * The four become one short load for each lane and a transposition; bytes travel as one word. There
 * is room if the loop is sure to read that far. Where lanes may leave it early, as at the end of a
 * text, there is room up to the row of the next iteration; the last is left to the scalar loop. */
#include "plan/cleanup.h"
#include "plan/import.h"
#include "vectorize/analysis/affine.h"
#include "vectorize/analysis/loads.h"
#include "vectorize/analysis/trips.h"
#include "vectorize/pass/pass.h"

#include <stdlib.h>

enum { MAX_ROWS = 4, MAX_AHEAD = 4, WORD_BYTES = 4, SHORTEST_ROW = 9 };
static const double CHANCE_OF_ROOM = 0.95;

/* The loads of one block that are refilled together. */
typedef struct {
    Region *region;
    InstVec loads;
    unsigned ahead;          /* elements in one fetch */
    const CountedExit *exit; /* null if lanes may leave early */
    InstVec unsure;          /* then, the loads that may run on into the next row, */
    Inst *trip;              /* and the trips so far */
} Site;

static unsigned elements_ahead(const Plan *plan, const Inst *load) {
    unsigned bytes = type_bytes(plan, load->type);
    return bytes < WORD_BYTES ? WORD_BYTES / bytes : MAX_AHEAD * WORD_BYTES / bytes;
}

static bool walks_own_row(Plan *plan, const Inst *load) {
    if (load->op != OP_LOAD || load->access.kind == ACCESS_UNIFORM || load->flags & OWN_MEMORY ||
        type_is_pointer(load->type))
        return false;
    const Region *region = load->block->region;
    int64_t bytes = type_bytes(plan, load->type), step;
    if (load->access.kind == ACCESS_STRIDED && llabs(load->access.scale) < SHORTEST_ROW * bytes)
        return false;
    vec_each (part, load->operands)
        if (!find_step(plan, region, part, &step) || step != (part_index == 0 ? bytes : 0))
            return false;
    return writers_of(plan, load, region).count == 0;
}

static bool has_next_row(const Plan *plan, const PassContext *context, const Inst *load) {
    bool is_evenly_spaced = load->access.kind == ACCESS_SPACED ||
                            (load->access.kind == ACCESS_STRIDED && load->access.scale > 0);
    return is_evenly_spaced && context->phase == PHASE_WHOLE && !context->request->is_variant &&
           !checks_every_byte(plan->function) && starts_row_in_every_iteration(plan, load);
}

static Site find_site(Plan *plan, const PassContext *context, Block *block) {
    Site site = {.region = block->region};
    if (!site.region || !dominates(block, site.region->latch) ||
        site.region->header->trips < 2 * MAX_AHEAD)
        return site;
    if (!is_divergent(site.region)) {
        site.exit = trips_of(plan, site.region)->exact;
        if (!site.exit || !site.exit->counter || !dominates(block, site.exit->test))
            return site;
    }
    each_inst (load, block) {
        if (site.loads.count == MAX_ROWS || !walks_own_row(plan, load) ||
            (!site.exit && !has_next_row(plan, context, load)) ||
            (site.ahead && site.ahead != elements_ahead(plan, load)))
            continue;
        site.ahead = elements_ahead(plan, load);
        vec_push(plan->arena, &site.loads, load);
    }
    return site;
}

static Inst *build_has_trips_left(Builder *b, const Site *site) {
    const CountedExit *exit = site->exit;
    Inst *tested = build_binary_int(b, OP_ADD, exit->counter, exit->tests_next * exit->step);
    Inst *left = build_back_edges_left(b, exit, build_truncated(b, tested, exit->bound->type));
    return build_icmp(b, LLVMIntUGE, left, plan_int(b->plan, left->type, site->ahead - 1));
}

/* Fetches start at multiples of their length, so a short loop may have room for all of them. */
static bool fits_its_row(Plan *plan, const Site *site, const Inst *load) {
    uint64_t elements = (uint64_t)load->access.scale / type_bytes(plan, load->type);
    return load->access.kind == ACCESS_STRIDED &&
           trips_of(plan, site->region)->most_back_edges < elements - elements % site->ahead;
}

static Inst *build_is_short_of_next_rows(Builder *b, const Site *site) {
    Plan *plan = b->plan;
    Inst *has_room = plan_bool(plan, true);
    vec_each (load, site->unsure) {
        Inst *end =
            build_binary_int(b, OP_MUL, build_binary_int(b, OP_ADD, site->trip, site->ahead),
                             type_bytes(plan, load->type));
        Inst *pitch = load->access.kind == ACCESS_SPACED
                          ? operand(load, 1)
                          : plan_int(plan, end->type, load->access.scale);
        has_room = build_binary(b, OP_AND, has_room, build_icmp(b, LLVMIntSLE, end, pitch));
    }
    return has_room;
}

static Inst *build_fetch(Builder *b, const Inst *load, LLVMTypeRef type, unsigned position) {
    Plan *plan = b->plan;
    Place place = place_of(load);
    Inst *address = build_ptradd(
        b, place.base,
        plan_int(plan, offset_type(plan), place.offset + position * type_bytes(plan, type)));
    Inst *fetch = build_copy(b, load);
    fetch->operands.items[0] = address;
    fetch->type = type;
    fetch->is_original = false;
    return fetch;
}

/* Returns the load's value in this trip. Its variables are written for all lanes, since those that
 * are off have left the loop. */
static Inst *buffer_row(const Site *site, Inst *load, Arms arms, Builder *use) {
    Plan *plan = use->plan;
    unsigned bits = type_bits(plan, load->type), first = plan->variables.count;
    bool is_word = bits < 8 * WORD_BYTES;
    LLVMTypeRef type = is_word ? int_type(plan, 8 * WORD_BYTES) : load->type;
    unsigned count = is_word ? 1 : site->ahead;
    Builder before_loop = builder_at_end(plan, site->region->preheader);
    arms.then.origin = arms.otherwise.origin = use->origin = load->origin;
    for (unsigned i = 0; i < count; i++) {
        unsigned variable = plan_new_variable(plan, type, true);
        build_write(&before_loop, variable, plan_poison(plan, type), ALL_LANES);
        Inst *fetch = build_fetch(&arms.then, load, type, i);
        fetch->flags |= site->exit ? 0 : REREAD;
        build_write(&arms.then, variable, fetch, ALL_LANES);
    }
    Inst *single = build_copy(&arms.otherwise, load);
    if (is_word)
        single =
            build_cast(&arms.otherwise, OP_ZEXT,
                       build_cast(&arms.otherwise, OP_BITCAST, single, int_type(plan, bits)), type);
    build_write(&arms.otherwise, first, single, ALL_LANES);

    Inst *value = build_read(use, first);
    for (unsigned i = 1; i < count; i++)
        build_write(use, first + i - 1, build_read(use, first + i), ALL_LANES);
    if (!is_word) {
        build_write(use, first + count - 1, plan_poison(plan, type), ALL_LANES);
        return value;
    }
    build_write(use, first, build_binary_int(use, OP_LSHR, value, bits), ALL_LANES);
    return build_cast(use, OP_BITCAST, build_cast(use, OP_TRUNC, value, int_type(plan, bits)),
                      load->type);
}

static void read_ahead(Plan *plan, const Site *site) {
    Inst *first = site->loads.items[0];
    /* find_step has seen that these are pure. */
    vec_each (load, site->loads)
        vec_each (part, load->operands)
            hoist_before(inst_current(part), first);

    LLVMTypeRef type = int_type(plan, 32);
    unsigned left = plan_new_variable(plan, type, false);
    Builder b = builder_at_end(plan, site->region->preheader);
    build_write(&b, left, plan_int(plan, type, 0), ALL_LANES);
    b = builder_before(plan, first);
    Inst *is_empty = build_icmp(&b, LLVMIntEQ, build_read(&b, left), plan_int(plan, type, 0));
    Builder refill = build_if(&b, is_empty, 1.0 / site->ahead).then;
    Inst *has_room = site->exit ? build_has_trips_left(&refill, site)
                                : build_is_short_of_next_rows(&refill, site);
    Arms arms = build_if(&refill, has_room, has_room->block ? CHANCE_OF_ROOM : 1);
    plan->ends_at_latch &= site->exit != NULL;
    build_write(&arms.then, left, plan_int(plan, type, site->ahead), ALL_LANES);
    build_write(&arms.otherwise, left, plan_int(plan, type, 1), ALL_LANES);
    build_write(&b, left, build_binary_int(&b, OP_SUB, build_read(&b, left), 1), ALL_LANES);
    vec_each (load, site->loads) {
        b = builder_before(plan, load);
        inst_replace(load, buffer_row(site, load, arms, &b));
    }
}

static bool run(Plan *plan, const PassContext *context) {
    if (LLVMByteOrder(plan->layout) != LLVMLittleEndian)
        return false;
    VEC(Site) sites = {0};
    Map counters = {0};
    vec_each (block, plan->blocks) {
        Site site = find_site(plan, context, block);
        vec_each (load, site.loads)
            if (!site.exit && !fits_its_row(plan, &site, load))
                vec_push(plan->arena, &site.unsure, load);
        if (site.unsure.count > 0)
            site.trip = trips_so_far(plan, &counters, site.region);
        if (site.loads.count > 0)
            vec_push(plan->arena, &sites, site);
    }
    /* Later ones first: splitting a block must not move the end of a preheader still to be used. */
    vec_each_reversed (site, sites)
        read_ahead(plan, &site);
    return sites.count > 0;
}

const Pass pass_read_ahead = {
    .form = FORM_SCALAR,
    .after = ADDRESSES_SPLIT,
    .before = ACCESSES_GROUPED,
    .reaches = VARIABLES_ADDED,
    .needs = PLAN_SHAPES,
    .run = run,
};
