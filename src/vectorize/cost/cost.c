/* Estimate the cycles that one run of a plan takes.
 *
 * The target says what each instruction costs to issue, and how long its result takes. A loop goes
 * no faster than either limit: its instructions over the issue rate, or the longest chain from one
 * iteration's values to the next one's. More parts share that chain, until registers run out and
 * spills add to the instructions. */
#include "vectorize/cost/cost.h"

#include "bridge/loops.h"
#include "depend/loops.h"
#include "plan/flow.h"
#include "vectorize/analysis/trips.h"
#include "vectorize/cost/lane_order.h"
#include "vectorize/cost/prices.h"

#include <math.h>

/* All of these were fitted to bench/ on Zen 3 and Zen 4. */
static const double SPILL_COST = 4, RELOAD_COST = 1.6; /* in instructions */
static const double COLD_SHARE = 0.15;    /* of its loop's trips: such a block may spill for free */
static const double SHARE_AT_ONCE = 0.55; /* of the parts, in code with no branch */
static const double OVERLAPPED_WAITS = 0.5; /* the share that is left beside neighbouring runs */
/* Mispredictions: for each end of a loop, and for each time that a branch goes its rarer way. */
static const double MISSED_MASKED_END = 1.5, MISSED_COUNTED_END = 0.1, MISSED_TURN = 0.3;
/* What a very wide layout loses in the caches for data and for instructions. */
static const double CACHED_PRIVATE_BYTES = 8192, LOSS_BY_PRIVATE_BYTES = 0.3;
static const double FREE_REGISTERS_A_VALUE = 3, LOSS_BY_REGISTERS = 0.028;
/* Spills lie in the frame, through all calls. So code that needs this many bytes must not win. */
static const double MOST_SPILLED = 8192, LOSS_BY_FRAME = 100;
static const double LOSS_BY_CLOCK = 0.05; /* of Intel's, with 512 bits: a cautious guess */

/* A region, or the plan itself, without the loops inside it. */
typedef struct {
    double runs;
    double vector, scalar;
    double missed;     /* branches, in all runs; the end of an inner loop counts here */
    double path;       /* the longest chain of results within one iteration */
    double recurrence; /* the longest that the next iteration has to wait for */
    double spills;     /* instructions, in each run */
    double registers;  /* of one class, for the values that it computes, at most at once */
    double invariants; /* registers for those that it only reads */
    double live, held; /* while those are counted: for one part, now and at the last fork or join */
} Body;

static Body *body_of(Body *bodies, const Block *block) {
    return &bodies[block->region ? block->region->header->order : 0];
}

static void sum_instructions(Model *model, Body *bodies) {
    vec_each (block, model->plan->blocks) {
        Body *body = body_of(bodies, block);
        double frequency = model->frequency[block->id];
        if (is_header(block) || block == model->plan->entry)
            body->runs = frequency;
        body->scalar += frequency * (block->condition != NULL);
        each_inst (inst, block) {
            Price price = model->prices[inst->id] = price_of(model, inst);
            body->vector += frequency * price.vector;
            body->scalar += frequency * price.scalar;
        }
    }
}

/* Times the instructions of one body from `source`, or from the start of an iteration if that is
 * null. What does not depend on the source gets a negative time. Returns the latest. */
static double time_body(const Model *model, const Region *region, const Body *body,
                        const Inst *source, double *ready) {
    const Plan *plan = model->plan;
    unsigned first = region ? region->header->order : 0;
    unsigned last = region ? region->latch->order : plan->blocks.count - 1;
    double latest = 0;
    for (unsigned order = first; order <= last; order++) {
        const Block *block = plan->blocks.items[order];
        if (block->region != region)
            continue;
        double weight = fmin(1, model->frequency[block->id] / body->runs);
        each_inst (inst, block) {
            double time = !source || inst == source ? 0 : -1;
            bool is_start = inst->op == OP_PHI && is_header(block);
            for (unsigned i = 0; !is_start && i <= inst->operands.count; i++) {
                const Inst *value = i < inst->operands.count ? operand(inst, i) : inst->mask;
                if (value && value->block && value->block->region == region)
                    time = fmax(time, ready[value->id]);
            }
            /* Addresses that no vector feeds are ready long before they are needed. */
            bool runs_ahead =
                !source && plan->form == FORM_LINEAR && !is_varying(inst) && time == 0;
            ready[inst->id] =
                time < 0 || runs_ahead ? time : time + weight * model->prices[inst->id].latency;
            latest = fmax(latest, ready[inst->id]);
        }
    }
    return latest;
}

static void find_chains(Model *model, Body *bodies) {
    enum { MAX_TIMED = 24 }; /* values for each loop, which keeps this linear */
    Plan *plan = model->plan;
    double *ready = NEW_ARRAY(model->scratch, double, plan->inst_count);
    bodies->path = time_body(model, NULL, bodies, NULL, ready);
    each_inst (carry, plan->exit) {
        if (carry->op == OP_TALLY)
            bodies->recurrence = fmax(bodies->recurrence, model->prices[carry->id].latency);
        each_inst (start, plan->entry) {
            if (carry->op != OP_CARRY || start->op != OP_CARRIED ||
                start->detail != carry->detail || start->detail > MAX_TIMED)
                continue;
            time_body(model, NULL, bodies, start, ready);
            bodies->recurrence = fmax(bodies->recurrence, ready[carry->id]);
        }
    }
    vec_each (region, plan->regions) {
        Body *body = body_of(bodies, region->header);
        body->path = time_body(model, region, body, NULL, ready);
        unsigned timed = 0;
        each_phi (phi, region->header) {
            Inst *next = value_from_latch(phi);
            if (!next->block || next->block->region != region || timed++ >= MAX_TIMED)
                continue;
            time_body(model, region, body, phi, ready);
            body->recurrence = fmax(body->recurrence, ready[next->id]);
        }
    }
}

static bool is_cold(const Model *model, Body *bodies, const Block *block) {
    return model->frequency[block->id] < COLD_SHARE * body_of(bodies, block)->runs;
}

/* Of the mask registers, or else of the vector registers. */
static double registers_in_class(const Model *model, const Inst *value, bool of_masks) {
    bool is_mask = model->plan->machine.mask_registers > 0 && type_is_bool(value->type);
    return is_mask != of_masks ? 0 : is_mask ? 1 : registers_for(model, value->type);
}

/* Only values that a loop itself uses compete for its registers; the others wait on the stack. */
static void find_register_needs(Model *model, Body *bodies, bool of_masks) {
    Plan *plan = model->plan;
    unsigned *position = NEW_ARRAY(model->scratch, unsigned, plan->inst_count);
    unsigned *last_use = NEW_ARRAY(model->scratch, unsigned, plan->inst_count);
    unsigned *block_end = NEW_ARRAY(model->scratch, unsigned, plan->block_count), count = 0;
    vec_each (block, plan->blocks) {
        each_inst (inst, block)
            position[inst->id] = count++;
        block_end[block->id] = count++;
    }

    const Region **counted_in = NEW_ARRAY(model->scratch, const Region *, plan->inst_count);
    vec_each (block, plan->blocks) {
        each_inst (inst, block) {
            for (unsigned i = 0; i <= inst->operands.count; i++) {
                const Inst *value = i < inst->operands.count ? operand(inst, i) : inst->mask;
                if (!value || !is_vector(model, value))
                    continue;
                const Block *at = inst->op == OP_PHI ? block->predecessors.items[i] : block;
                /* What a slow path takes must be kept on the fast one. */
                if (is_cold(model, bodies, at) && inst->op != OP_SERIAL)
                    continue;
                unsigned use = inst->op == OP_PHI ? block_end[at->id] : position[inst->id];
                if (value->block->region == at->region) {
                    last_use[value->id] = use > last_use[value->id] ? use : last_use[value->id];
                } else if (at->region && counted_in[value->id] != at->region) {
                    counted_in[value->id] = at->region;
                    bool is_shared = value->op == OP_SPREAD && is_uniform(operand(value, 0));
                    body_of(bodies, at)->invariants += registers_in_class(model, value, of_masks) *
                                                       (is_shared ? 1 : model->layout.parts);
                }
            }
        }
    }

    /* All parts are held where control flow forks or joins. In between, the scheduler can finish
     * with some before it starts on others. */
    double *freed = NEW_ARRAY(model->scratch, double, count + 1);
    double parts = model->layout.parts, at_once = fmin(parts, 1 + SHARE_AT_ONCE * parts);
    vec_each (block, plan->blocks) {
        Body *body = body_of(bodies, block);
        bool is_boundary = block->predecessors.count != 1 || block->dominator->condition;
        body->held = is_boundary ? body->live : body->held;
        each_inst (inst, block) {
            unsigned at = position[inst->id];
            bool is_shared = inst->op == OP_SPREAD && is_uniform(operand(inst, 0));
            if (last_use[inst->id] > at) {
                double registers =
                    registers_in_class(model, inst, of_masks) * (is_shared ? 0.5 / parts : 1);
                body->live += registers;
                freed[last_use[inst->id]] += registers;
            }
            body->live -= freed[at];
            if (inst->op == OP_PHI || inst->op == OP_CARRIED)
                body->held = body->live;
            double held = fmin(body->held, body->live);
            if (!is_cold(model, bodies, block))
                body->registers =
                    fmax(body->registers, parts * held + at_once * (body->live - held));
        }
        body->live -= freed[block_end[block->id]];
    }
}

/* A spilled invariant is reloaded, often for free; any other value is stored as well.
 * Returns the most registers that one body spills. */
static double count_spills(Model *model, Body *bodies, bool of_masks) {
    const Machine *machine = &model->plan->machine;
    double available = of_masks ? machine->mask_registers : machine->vector_registers;
    if (available == 0)
        return 0;
    double most = 0;
    find_register_needs(model, bodies, of_masks);
    for (Body *body = bodies; body < bodies + model->plan->blocks.count; body++) {
        double spilled = fmax(0, body->registers - available);
        double reloaded = fmax(0, body->registers + body->invariants - available) - spilled;
        body->spills += SPILL_COST * spilled + RELOAD_COST * reloaded;
        body->registers = body->invariants = body->live = body->held = 0;
        most = fmax(most, spilled);
    }
    return most;
}

static double cycles_of_body(const Model *model, const Body *body, double share_of_waits) {
    if (body->runs <= 0)
        return 0;
    double vector = body->vector / body->runs;
    double scalar = body->scalar / body->runs + body->spills;
    double issue = cycles_to_issue(&model->plan->machine, vector, scalar, model->is_wide);
    double overlapped =
        body->path / (1 + WAITING_INSTRUCTIONS / (fmax(vector, body->scalar / body->runs) + 1));
    double waiting = share_of_waits * fmax(body->recurrence, overlapped);
    /* Neither limit is ever reached while the other is close. */
    return body->runs * cbrt(pow(issue, 3) + pow(waiting, 3));
}

/* A loop that ends unforeseen also waits for its last iteration to drain, and for a mask's test. */
static void count_mispredictions(const Model *model, Body *bodies) {
    double unforeseen = model->plan->form == FORM_LINEAR ? MISSED_MASKED_END : 1;
    vec_each (block, model->plan->blocks) {
        if (is_header(block))
            body_of(bodies, block->region->preheader)->missed +=
                model->frequency[block->region->preheader->id] *
                (block->heads_divergent_loop ? unforeseen : MISSED_COUNTED_END) *
                (1 + body_of(bodies, block)->path / MISPREDICTION);
        if (!block->condition || !region_contains(block->region, block->successors[0]) ||
            !region_contains(block->region, block->successors[1]))
            continue;
        double chance = chance_of_first_successor(block, lanes_of(model->layout));
        if (block->is_guard || is_varying(block->condition))
            body_of(bodies, block)->missed +=
                MISSED_TURN * model->frequency[block->id] * fmin(chance, 1 - chance);
    }
}

static double loss_by_width(const Model *model) {
    double private_bytes = 0, registers = 0, values = 1e-9;
    vec_each (block, model->plan->blocks) {
        each_inst (inst, block) {
            if (inst->op == OP_PRIVATE)
                private_bytes += (double)inst->detail * lanes_of(model->layout);
            if (!is_vector(model, inst) || type_is_void(inst->type))
                continue;
            values += model->frequency[block->id];
            registers += model->frequency[block->id] * registers_for(model, inst->type);
        }
    }
    double overflow = fmin(3, fmax(0, private_bytes / CACHED_PRIVATE_BYTES - 1));
    double excess = fmax(0, model->layout.parts * registers / values - FREE_REGISTERS_A_VALUE);
    const Machine *machine = &model->plan->machine;
    bool slows_clock = model->is_wide && machine->vector_bits > machine->llvm_bits;
    return (1 + LOSS_BY_PRIVATE_BYTES * overflow) * (1 + LOSS_BY_REGISTERS * excess) *
           (1 + LOSS_BY_CLOCK * slows_clock);
}

Model new_model(Plan *plan, Layout layout) {
    Model model = {plan, layout, is_wide(plan, layout), .scratch = arena_new()};
    model.mixes_lanes = size_of_mixed_pairs(plan, layout) > 0;
    model.users = plan_find_users(model.scratch, plan);
    model.frequency = plan_estimate_frequencies(plan, lanes_of(layout));
    model.prices = NEW_ARRAY(model.scratch, Price, plan->inst_count);
    return model;
}

double share_of_gathers(Plan *plan, Layout layout) {
    Model model = new_model(plan, layout);
    double gathers = 0, total = 1;
    vec_each (block, plan->blocks) {
        each_inst (inst, block) {
            Price price = price_of(&model, inst);
            double cost = model.frequency[block->id] * (price.vector + price.scalar);
            total += cost;
            if (inst->op == OP_LOAD && inst->access.kind == ACCESS_INDEXED && block->region &&
                block->region->header->heads_divergent_loop)
                gathers += cost;
        }
    }
    arena_free(model.scratch);
    return gathers / total;
}

double estimate_cycles(Plan *plan, Layout layout, Map *inner_cycles) {
    Model model = new_model(plan, layout);
    Body *bodies = NEW_ARRAY(model.scratch, Body, plan->blocks.count);
    sum_instructions(&model, bodies);
    find_chains(&model, bodies);
    double loss = 1, cycles = 0;
    if (plan->form == FORM_LINEAR) {
        double bytes = count_spills(&model, bodies, false) * plan->machine.vector_bits / 8;
        count_spills(&model, bodies, true);
        loss = loss_by_width(&model) * (bytes > MOST_SPILLED ? LOSS_BY_FRAME : 1);
    }
    count_mispredictions(&model, bodies);

    vec_each (header, plan->blocks) {
        if (header != plan->entry && !is_header(header))
            continue;
        const Body *body = body_of(bodies, header);
        double own = loss * cycles_of_body(&model, body, 1) + MISPREDICTION * body->missed;
        cycles += own;
        LLVMBasicBlockRef origin =
            header == plan->entry ? ir_loop_header(plan->loop) : header->origin;
        if (!inner_cycles || !origin)
            continue;
        LoopCycles *kept = NEW(plan->arena, LoopCycles);
        *kept =
            (LoopCycles){own, own / fmax(1e-9, body->runs),
                         cycles_of_body(&model, body, OVERLAPPED_WAITS) / fmax(1e-9, body->runs)};
        map_put(plan->arena, inner_cycles, origin, kept);
    }
    arena_free(model.scratch);
    return cycles;
}

static bool has_known_length(const Plan *plan, const Region *region) {
    IrLoop *loop = source_loop_of(plan, region->header);
    Scev *count = loop ? back_edges_of_loop(plan->evolution, loop).exact : NULL;
    return count && scev_kind(count) == SCEV_CONSTANT;
}

double estimate_light_cycles(Plan *plan, Layout layout) {
    enum { LIGHT_TRIPS = 2 };
    double *usual = NEW_ARRAY(plan->arena, double, plan->regions.count);
    vec_each (region, plan->regions) {
        usual[region_index] = region->header->trips;
        if (!has_known_length(plan, region))
            region->header->trips = fmin(region->header->trips, LIGHT_TRIPS);
    }
    double cycles = estimate_cycles(plan, layout, NULL);
    vec_each (region, plan->regions)
        region->header->trips = usual[region_index];
    return cycles;
}
