#include "vectorize/cost/search.h"

#include "bridge/memory.h"
#include "plan/classes.h"
#include "target/permutes.h"
#include "vectorize/cost/access_method.h"

#include <math.h>
#include <stdlib.h>

enum { WIDEST_WINDOW = 32 }; /* lanes: a wider one would need more first steps than it saves */
enum { SHORTEST_BLOCK = 4 }; /* bytes, for Valgrind */
enum { FIRST_STEPS = 32 };
enum { TYPICAL_LENGTH = 8 }; /* times the first steps */
static const double START_CYCLES = 15;
static const double STEPS_FOR_CLASS = 1.25; /* more first steps, for each instruction of one */
static const double GUARD_CYCLES = 1;       /* lost in each scalar step, to a branch on the data */

unsigned most_probes(const Search *search, unsigned first) {
    unsigned most = 0;
    vec_each (stream, search->streams)
        if (stream_index >= first && stream.probes > most)
            most = stream.probes;
    return most;
}

bool has_constant_bound(const Plan *plan) {
    return plan->search->counts.count > 0 && scev_kind(plan->back_edges) == SCEV_CONSTANT;
}

unsigned opening_steps(const Search *search) {
    return steps_together(search) > 1 ? 2 : 1;
}

unsigned steps_together(const Search *search) {
    enum { LIGHT_STEP = 7, HEAVY_STEP = 12 };
    return search->work <= LIGHT_STEP ? 4 : search->work < HEAVY_STEP ? 2 : 1;
}

/* Enough for the start to be a small part of the time. The first window may then step back by
 * nearly its width, and still has iterations behind it for its echoes and stores. */
unsigned first_steps_of_search(const Plan *plan, Layout layout) {
    const Search *search = plan->search;
    unsigned steps = FIRST_STEPS + (unsigned)(STEPS_FOR_CLASS * work_for_classes(plan));
    if (is_rerolled(search))
        steps = steps * 3 / 2 / search->spacing;
    unsigned needed = (layout.width + search->spacing - 1) / search->spacing + 1 + MAX_LAG;
    unsigned together = steps_together(search);
    steps = (steps > needed ? steps : needed) - opening_steps(search);
    return opening_steps(search) + (steps + together - 1) / together * together;
}

static unsigned vector_operations(const Plan *plan) {
    unsigned count = 0;
    vec_each (block, plan->blocks)
        each_inst (inst, block)
            count += is_varying(inst) && inst->op != OP_SPREAD && inst->op != OP_FREEZE;
    return count;
}

unsigned windows_together(const Plan *plan, Layout layout) {
    enum { LIGHT_WINDOW = 8, NARROW_WINDOW = 8 };
    const Search *search = plan->search;
    if (search->streams.count > 1 || search->changing_state > 0 || most_probes(search, 0) > 0 ||
        plan->classes.count > 0 || vector_operations(plan) > LIGHT_WINDOW)
        return 1;
    return layout.width <= NARROW_WINDOW ? 4 : 2;
}

unsigned least_trips_of_search(const Plan *plan, Layout layout) {
    return first_steps_of_search(plan, layout) +
           (layout.width + plan->search->spacing - 1) / plan->search->spacing;
}

bool uses_counters(const Plan *plan) {
    vec_each (block, plan->blocks)
        each_inst (inst, block)
            if (inst->op == OP_INDUCTION)
                return true;
    return false;
}

static bool can_read(const Plan *plan, unsigned width) {
    const Search *search = plan->search;
    /* A counter would move on with each lane, not with each iteration. */
    if (search->spacing > 1 && uses_counters(plan))
        return false;
    vec_each (stream, search->streams) {
        unsigned bytes = (unsigned)llabs(stream.stride);
        if (width * bytes > readable_block_bytes(plan) || width * bytes < SHORTEST_BLOCK ||
            (stream_index > 0 && rotation_cost(&plan->machine, width, bytes) == 0) ||
            (stream.is_guarded && search->changing_state > 0))
            return false;
    }
    /* Each block must hold something that each load reads. */
    return 2 * search->pitch <= width && search->pitch + search->streams.items[0].trail <= width;
}

/* Other fields, taken for numbers, are often subnormal, and slow to multiply. */
static bool may_multiply_other_fields(const Plan *plan) {
    const Search *search = plan->search;
    if (search->elements.count >= search->spacing * search->streams.count)
        return false;
    vec_each (block, plan->blocks)
        each_inst (inst, block)
            if (inst->op == OP_FMUL || inst->op == OP_FDIV ||
                (inst->op == OP_INTRINSIC && type_is_float(inst->type) &&
                 !is_intrinsic(inst, "llvm.fabs")))
                return true;
    return false;
}

static bool mixes_lanes(const Plan *plan) {
    vec_each (block, plan->blocks)
        each_inst (inst, block)
            if (plan->machine.is_x86 && is_varying(inst) && multiplies_bytes(plan, inst))
                return true;
    return false;
}

/* At most, where an array is a variable of known size. */
static double steps_in_arrays(const Plan *plan) {
    double most = INFINITY;
    vec_each (element, plan->search->elements) {
        LLVMValueRef object = underlying_object(pointer_of(element.load));
        uint64_t bytes = LLVMIsAAllocaInst(object) || LLVMIsAGlobalVariable(object)
                             ? ir_readable_bytes(object, plan->function)
                             : 0;
        int64_t step = plan->search->streams.items[element.stream].stride * plan->search->spacing;
        if (bytes > 0 && element.is_certain)
            most = fmin(most, (double)bytes / (double)llabs(step));
    }
    return most;
}

/* How many times as fast as the scalar loop a typical search is. */
static double gain_at(const Choices *choices, Layout layout) {
    Plan *plan = choices->whole;
    const Search *search = plan->search;
    double step = fmax(1, (search->work + search->exits.count) / plan->machine.issue_rate);
    vec_each (stream, search->streams)
        step += stream.is_guarded * GUARD_CYCLES;
    double window = search->streams.count * estimate_cycles(plan, layout, NULL) +
                    (search->streams.count - 1) * most_probes(search, 1) * step +
                    search->streams.items[0].probes * step;
    for (unsigned i = 1; i < search->streams.count; i++)
        window += (search->streams.count - 1) / plan->machine.vector_issue_rate *
                  rotation_cost(&plan->machine, layout.width,
                                (unsigned)llabs(search->streams.items[i].stride));

    double first = first_steps_of_search(plan, layout);
    double trips = choices->request->typical_trips ?: TYPICAL_LENGTH * first;
    int64_t least, greatest;
    if (scev_signed_range(plan->evolution, plan->back_edges, &least, &greatest) && least >= 0)
        trips = fmin(trips, (double)greatest);
    trips = fmin(trips, (double)back_edges_of_loop(plan->evolution, plan->loop).limit);
    trips = fmin(trips, steps_in_arrays(plan) / 2); /* on average, it ends halfway */
    if (trips < least_trips_of_search(plan, layout))
        return 1;
    double scalar = first + (search->changing_state > 0 ? layout.width : 1);
    double start = START_CYCLES + work_for_classes(plan) / plan->machine.vector_issue_rate;
    return trips * step /
           (scalar * step + start + (trips - scalar) * search->spacing / layout.width * window);
}

CandidateVec search_candidates(const Choices *choices) {
    Plan *plan = choices->whole;
    unsigned wanted = choices->request->options.vector_lanes;
    wanted = wanted > 1 ? wanted : choices->request->width;
    CandidateVec candidates = {0};
    bool is_fit = !may_multiply_other_fields(plan) && !mixes_lanes(plan);
    for (unsigned width = 2; is_fit && width <= WIDEST_WINDOW; width *= 2) {
        if (!can_read(plan, width) || (wanted > 1 && width > wanted && candidates.count > 0))
            continue;
        Layout layout = {width, 1};
        candidates.count = wanted > 1 ? 0 : candidates.count;
        double cost = choices->scalar_cost / gain_at(choices, layout);
        vec_push(plan->arena, &candidates,
                 (Candidate){{{STAGE_WHOLE, layout, plan, NULL}}, 1, .cost = cost, .rank = cost});
    }
    if (candidates.count == 0)
        refuse(plan, REFUSED_TRIP_COUNT, NULL, "it can be left early");
    return candidates;
}
