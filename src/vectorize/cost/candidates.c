/* List the layouts and tails that are legal, and cost each over a whole run of the loop. */
#include "vectorize/cost/candidates.h"

#include "vectorize/cost/carried.h"
#include "vectorize/cost/code_size.h"
#include "vectorize/cost/search.h"
#include "vectorize/cost/stack_budget.h"

#include <math.h>
#include <stdlib.h>

/* The costs were fitted to bench/ on Zen 3 and Zen 4. */
enum { MAX_PARTS = 6 };
static const double STAGE_START_CYCLES = 4, STORE_TO_LOAD_CYCLES = 10;
static const double RAGGED_END_CYCLES = 6; /* in missed branches, for each loop that a row enters */
/* For one entry of a table: to check it, or to find the least and greatest in scalars or vectors.
 */
static const double ENTRY_CHECK_CYCLES = 3, SCAN_CYCLES = 1, DENSE_SCAN_CYCLES = 0.25;
static const double USUAL_ROW_OF_TABLE = 8;
static const double SECOND_STAGE_PENALTY = 1.01; /* for its code */
static const double MASKED_PENALTY = 1.04; /* for the mask's registers, and work that it hinders */
static const double MASKED_GROWTH = 1.25;  /* of the code, that is allowed even past the budget */

typedef struct {
    Layout layout;
    double whole, masked; /* cycles for one vector iteration */
    double whole_size, masked_size;
    double settling, skipping; /* cycles at its end, and more in each vector that may overlap */
} Option;

typedef VEC(Option) OptionVec;

static unsigned floor_power_of_two(unsigned number) {
    return number ? 1U << (31 - __builtin_clz(number)) : 0;
}

static unsigned min_of(unsigned a, unsigned b) {
    return a < b ? a : b;
}

/* A bit for each size of element that the plan keeps in vectors: 8, 16, 32 or 64. */
static unsigned element_sizes(const Plan *plan) {
    unsigned sizes = 0;
    vec_each (block, plan->blocks)
        each_inst (inst, block)
            if (is_varying(inst) && !type_is_void(inst->type) && type_bits(plan, inst->type) >= 8)
                sizes |= min_of(64, floor_power_of_two(type_bits(plan, inst->type)));
    return sizes ?: 32;
}

static unsigned most_lanes(const Choices *choices) {
    const Plan *plan = choices->whole;
    return min_of(choices->dependences->max_lanes, choices->request->is_variant
                                                       ? lanes_that_fit_stack(plan)
                                                       : lanes_with_private_arrays(plan));
}

static void add_option(const Choices *choices, OptionVec *list, Layout layout) {
    vec_each (known, *list)
        if (known.layout.width == layout.width && known.layout.parts == layout.parts)
            return;
    Option option = {layout,
                     estimate_cycles(choices->whole, layout, NULL),
                     INFINITY,
                     code_size(choices->whole, layout),
                     INFINITY,
                     cycles_to_settle(choices->whole, layout),
                     cycles_to_skip_repeats(choices->whole, layout)};
    /* A vector that reads what an earlier one stored has to wait for it. */
    unsigned distance = first_conflict(choices->dependences).distance;
    if (distance > 0 && choices->whole->regions.count == 0)
        option.whole = fmax(option.whole, STORE_TO_LOAD_CYCLES * lanes_of(layout) / distance);
    if (choices->masked) {
        option.masked = MASKED_PENALTY * estimate_cycles(choices->masked, layout, NULL);
        option.masked_size = code_size(choices->masked, layout);
    }
    vec_push(choices->whole->arena, list, option);
}

static bool has_room_for(const Choices *choices, Layout layout, double budget) {
    return layout.parts == 1 || code_size(choices->whole, layout) <= budget;
}

static void add_full_registers(const Choices *choices, OptionVec *list, unsigned register_bits,
                               double budget) {
    unsigned limit = most_lanes(choices), sizes = element_sizes(choices->whole);
    for (unsigned bits = 8; bits <= 64; bits *= 2) {
        unsigned width = min_of(register_bits / bits, floor_power_of_two(limit));
        for (unsigned parts = 1; sizes & bits && width > 1 && parts <= MAX_PARTS; parts++)
            if (width * parts <= min_of(limit, bits == 8 ? 128 : 64) &&
                has_room_for(choices, (Layout){width, parts}, budget))
                add_option(choices, list, (Layout){width, parts});
        /* A whole register of bytes or shorts would leave too much to the scalar loop. */
        for (unsigned part = width / 2; sizes & bits && bits < 32 && part >= 8; part /= 2)
            add_option(choices, list, (Layout){part, 1});
        if (choices->is_ragged && sizes & bits && bits >= 32 && width / 2 * bits >= 128)
            add_option(choices, list, (Layout){width / 2, 1});
    }
}

static bool has_calls(const Plan *plan) {
    vec_each (block, plan->blocks)
        each_inst (inst, block)
            if (inst->op == OP_CALL && inst->is_original && !inst->forms)
                return true;
    return false;
}

/* Scalar calls are slower beside the widest vectors, whatever width the user prefers. */
static OptionVec natural_options(const Choices *choices, double budget) {
    OptionVec list = {0};
    add_full_registers(choices, &list, choices->whole->machine.vector_bits, budget);
    const Machine *machine = &choices->whole->machine;
    if (machine->vector_bits > NARROW_BITS && (machine->chooses_width || has_calls(choices->whole)))
        add_full_registers(choices, &list, NARROW_BITS, budget);
    return list;
}

/* The layouts for the first stage, if the user has a say in them. */
static OptionVec requested_options(const Choices *choices, OptionVec natural) {
    const Request *request = choices->request;
    unsigned limit = most_lanes(choices), lanes = min_of(request->options.vector_lanes, limit);
    OptionVec list = {0};
    if (lanes > 1) {
        vec_each (option, natural) {
            unsigned width = min_of(option.layout.width, lanes & -lanes);
            add_option(choices, &list, (Layout){width, lanes / width});
        }
    } else if (request->width > 1 && limit > 1) {
        unsigned width = floor_power_of_two(min_of(request->width, limit));
        add_option(choices, &list,
                   (Layout){width, min_of(request->interleave ?: 1, limit / width)});
    } else if (request->interleave > 0) {
        vec_each (option, natural) {
            unsigned width = option.layout.width;
            add_option(choices, &list, (Layout){width, min_of(request->interleave, limit / width)});
        }
    }
    return list;
}

typedef struct {
    StageKind kind;
    const Option *option;
} Step;

static double cycles_for_trips(const Choices *choices, const Step *steps, unsigned count,
                               uint64_t trips) {
    double cycles = choices->whole->ends_at_latch ? 0 : choices->scalar_cost;
    double ending = choices->is_ragged ? RAGGED_END_CYCLES : 0;
    cycles -= ending; /* that of the scalar loop, which its cost leaves out */
    uint64_t left = trips;
    for (unsigned i = 0; i < count; i++) {
        uint64_t lanes = lanes_of(steps[i].option->layout);
        uint64_t runs = steps[i].kind == STAGE_WHOLE ? left / lanes : (left + lanes - 1) / lanes;
        if (runs == 0 || (steps[i].kind == STAGE_OVERLAPPING && trips < lanes))
            continue;
        /* Rows that one masked vector holds all take the same way. */
        bool is_foreseen = count == 1 && runs == 1 && steps[i].kind == STAGE_MASKED &&
                           choices->whole->machine.mask_registers > 0;
        cycles += STAGE_START_CYCLES + (is_foreseen ? 0 : ending) + steps[i].option->settling +
                  (double)runs * (steps[i].kind == STAGE_MASKED ? steps[i].option->masked
                                                                : steps[i].option->whole);
        cycles += steps[i].kind == STAGE_OVERLAPPING ? (double)runs * steps[i].option->skipping : 0;
        left = steps[i].kind == STAGE_WHOLE ? left % lanes : 0;
    }
    /* With mask registers, no row need take a branch to the scalar loop, which is missed too. */
    ending *= choices->whole->machine.mask_registers > 0 ? 2 : 1;
    return cycles + (left > 0 ? ending : 0) + (double)left * choices->scalar_cost;
}

static double cycles_per_iteration(const Choices *choices, const Step *steps, unsigned count) {
    double cycles = 0;
    vec_each (trips, choices->samples.trips)
        cycles += cycles_for_trips(choices, steps, count, trips);
    return cycles / choices->samples.iterations;
}

Choices choices_of(const Request *request, const Dependences *dependences, Plan *whole,
                   double scalar_cost) {
    return (Choices){
        request,         dependences,
        whole,           NULL,
        scalar_cost,     whole->back_edges ? sample_trips(whole, request) : (TripSamples){0},
        is_ragged(whole)};
}

double cost_of_rival(const Choices *choices, const Rival *rival) {
    Option options[MAX_STAGES];
    Step steps[MAX_STAGES];
    for (unsigned i = 0; i < rival->stage_count; i++) {
        options[i] = (Option){{rival->stages[i].lanes, 1}, .whole = rival->stages[i].cycles};
        steps[i] = (Step){STAGE_WHOLE, &options[i]};
    }
    return cycles_per_iteration(choices, steps, rival->stage_count);
}

/* Packing leaves out the lanes that have run before. */
static bool is_length_of_queue(const Plan *plan, unsigned carried) {
    vec_each (block, plan->blocks)
        each_inst (inst, block)
            if (inst->op == OP_PACK && inst->detail == carried)
                return true;
    return false;
}

static bool can_overlap(const Choices *choices) {
    vec_each (carried, choices->whole->carried)
        if (!allows_overlap(carried) && !is_length_of_queue(choices->whole, carried_index))
            return false;
    return choices->dependences->is_repeatable;
}

/* For each iteration, ahead of the loop: of the tables that have an entry for each. */
static double cycles_of_scans(const Choices *choices) {
    const Nest *nest = choices->dependences->nest;
    double cycles = 0;
    for (unsigned i = 0; i < nest->tables.count; i++) {
        const Table *table = &nest->tables.items[i];
        IrLoop *loop = innermost_around(nest, table->load);
        double entries = table->across.step
                             ? expected_trips(nest->evolution, loop, USUAL_ROW_OF_TABLE)
                             : loop == choices->whole->loop;
        if (is_checked_by_entry(nest, choices->dependences->checks, table))
            cycles += entries * ENTRY_CHECK_CYCLES;
        if (is_bounded_by_scan(nest, choices->dependences->checks, table))
            cycles += entries * (table->leader->dense_fields ? DENSE_SCAN_CYCLES : SCAN_CYCLES);
    }
    return cycles;
}

/* Short loops count for little in the cost, yet they too should run as vectors. And LLVM's loop
 * would end with short vectors, and beat one that leaves this much to scalar code. */
static bool leaves_too_much(const Choices *choices, Step last) {
    enum { MOST_LANES_AT_THE_END = 16, MOST_PARTS_AT_THE_END = 2 };
    const Plan *plan = choices->whole;
    Layout layout = last.option->layout;
    bool is_wide = plan->regions.count == 0 ? lanes_of(layout) > MOST_LANES_AT_THE_END
                                            : layout.parts > MOST_PARTS_AT_THE_END;
    return is_wide && last.kind != STAGE_MASKED && !is_directed(choices->request) &&
           choices->request->options.vector_lanes < 2 &&
           scev_kind(plan->back_edges) != SCEV_CONSTANT;
}

/* A queue is there to be rid of a branch that is hard to predict, which its scalar loop may keep.
 */
static bool leaves_branches(const Choices *choices, Step last) {
    return last.kind == STAGE_WHOLE && is_short_round(choices->whole) && can_overlap(choices);
}

static double size_of_step(Step step) {
    return step.kind == STAGE_MASKED ? step.option->masked_size : step.option->whole_size;
}

/* Most loops that nobody has pointed at are not hot. So twice the code must be a tenth faster, or
 * half as much around inner loops, which are likelier to be. */
static double charge_for_size(const Choices *choices, const Step *steps, unsigned count) {
    enum { SIZE_AROUND_STAGES = 30 };
    double size = SIZE_AROUND_STAGES;
    for (unsigned i = 0; i < count; i++)
        size += size_of_step(steps[i]);
    double for_twice = choices->whole->regions.count == 0 ? 1.1 : 1.05;
    return is_directed(choices->request) ? 1 : pow(for_twice, log2(size));
}

static void consider(const Choices *choices, const Step *steps, unsigned count, Candidate *best) {
    Candidate candidate = {.stage_count = count};
    if (leaves_too_much(choices, steps[count - 1]) || leaves_branches(choices, steps[count - 1]))
        return;
    for (unsigned i = 0; i < count; i++) {
        Plan *plan = steps[i].kind == STAGE_MASKED ? choices->masked : choices->whole;
        if (!plan || (steps[i].kind == STAGE_OVERLAPPING && !can_overlap(choices)))
            return;
        candidate.stages[i] = (Stage){steps[i].kind, steps[i].option->layout, plan, NULL};
    }
    candidate.cost =
        cycles_per_iteration(choices, steps, count) * (count > 1 ? SECOND_STAGE_PENALTY : 1) +
        cycles_of_scans(choices);
    candidate.rank = candidate.cost * charge_for_size(choices, steps, count);
    if (best->stage_count == 0 || candidate.rank < best->rank)
        *best = candidate;
}

/* A single stage of `least_size` is allowed whatever the budget. */
static Candidate best_with_first_stage(const Choices *choices, const Option *first, OptionVec tails,
                                       double budget, double least_size) {
    Candidate best = {0};
    for (StageKind kind = STAGE_WHOLE; kind <= STAGE_MASKED; kind++) {
        Step steps[MAX_STAGES] = {{kind, first}};
        if (size_of_step(steps[0]) <= fmax(budget, MASKED_GROWTH * least_size))
            consider(choices, steps, 1, &best);
        for (unsigned i = 0; i < tails.count && kind != STAGE_MASKED; i++) {
            if (lanes_of(tails.items[i].layout) > lanes_of(first->layout))
                continue;
            for (StageKind tail = STAGE_WHOLE; tail <= STAGE_MASKED; tail++) {
                steps[1] = (Step){tail, &tails.items[i]};
                if (size_of_step(steps[0]) + size_of_step(steps[1]) <= budget)
                    consider(choices, steps, 2, &best);
            }
        }
    }
    return best;
}

static int compare_ranks(const void *left, const void *right) {
    const Candidate *a = left, *b = right;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    Layout first = a->stages[0].layout, second = b->stages[0].layout;
    return first.width != second.width ? (int)second.width - (int)first.width
                                       : (int)first.parts - (int)second.parts;
}

static CandidateVec counted_candidates(const Choices *choices) {
    double budget = code_budget(choices->request), least_size = INFINITY;
    OptionVec natural = natural_options(choices, budget);
    OptionVec requested = requested_options(choices, natural);
    vec_each (option, natural)
        least_size = fmin(least_size, option.whole_size);
    CandidateVec ranked = {0};
    if (requested.count == 0 && natural.count > 0 && least_size > code_limit(choices->whole)) {
        refuse(choices->whole, REFUSED_LIMIT, NULL,
               "its vector code would take too long to compile; `simdlen` overrides this");
        return ranked;
    }
    OptionVec firsts = requested.count > 0 ? requested : natural;
    vec_each (first, firsts) {
        Candidate best = best_with_first_stage(choices, &first, natural, budget,
                                               requested.count > 0 ? first.whole_size : least_size);
        if (best.stage_count > 0)
            vec_push(choices->whole->arena, &ranked, best);
    }
    return ranked;
}

CandidateVec rank_candidates(const Choices *choices) {
    CandidateVec ranked =
        choices->whole->search ? search_candidates(choices) : counted_candidates(choices);
    if (ranked.count > 1)
        qsort(ranked.items, ranked.count, sizeof(Candidate), compare_ranks);
    return ranked;
}
