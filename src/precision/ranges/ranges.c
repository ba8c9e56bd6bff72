/* The control flow of range analysis: blocks, branches, calls and loops. See analysis.h. */
#include "precision/ranges/ranges.h"
#include "precision/ranges/induction.h"

/* What one run of a loop may cost, if it is to be followed trip by trip. */
enum { LOOP_EFFORT = 500000 };

static const Fact *common_facts(const Fact *a, const Fact *b) {
    while (a && b && a != b) {
        if (a->count >= b->count)
            a = a->earlier;
        else
            b = b->earlier;
    }
    return a == b ? a : NULL;
}

static void join_path(Analysis *analysis, Path *path, Path *other) {
    join_memory(analysis, &path->memory, &other->memory);
    path->facts = common_facts(path->facts, other->facts);
    if (other->has_diverged && !path->has_diverged) {
        path->has_diverged = true;
        path->rejoin = other->rejoin;
        path->diverged_in = other->diverged_in;
    } else if (other->has_diverged && other->rejoin != path->rejoin) {
        path->rejoin = NULL;
    }
}

static void pass_phi_operands(Analysis *analysis, const Block *from, const Block *to) {
    const Path *path = &analysis->path;
    bool is_first = !analysis->arrivals[to->id].is_live;
    /* A loop's own variables are left alone, or no loop in diverged code would be seen to end. */
    bool may_differ = path->has_diverged && (to != to->loop->header || to == path->rejoin);
    vec_each (phi, to->phis) {
        Use *use = phi->uses;
        while (use->from != from)
            use++;
        unsigned depth = path->facts && !phi->is_real ? 1 : 0;
        Value value = take(analysis, phi, use, refined_value(analysis, use->node, depth));
        if (may_differ)
            value_add_error(&value, INFINITY);
        Value *incoming = &analysis->incoming[phi->id];
        *incoming = is_first ? value : value_join(incoming, &value);
    }
    analysis->steps += to->phis.count;
}

/* Hands the current path, whose memory is then the successor's, along an edge. */
static void take_edge(Analysis *analysis, const Block *from, const Block *to) {
    bool leaves_probe = false;
    const Loop *loop = from->loop;
    for (; !is_in_loop(to, loop); loop = loop->parent) {
        restore_earlier_trips(analysis, loop);
        analysis->loops[loop->id].has_exited = true;
        leaves_probe |= loop == analysis->probed;
    }
    if (leaves_probe)
        return;
    if (to == loop->header)
        restore_earlier_trips(analysis, loop);
    pass_phi_operands(analysis, from, to);
    Path *arrival = &analysis->arrivals[to->id];
    if (arrival->is_live)
        join_path(analysis, arrival, &analysis->path);
    else
        *arrival = analysis->path;
}

static double case_value(const Node *branch, unsigned successor) {
    LLVMValueRef value = LLVMGetSwitchCaseValue(branch->ir, successor);
    return (double)LLVMConstIntGetSExtValue(value);
}

/* Adds the facts that hold on the way to a successor. Returns false if it cannot be taken. */
static bool assume_successor(Analysis *analysis, const Block *block, unsigned successor) {
    const Node *branch = vec_last(block->nodes), *condition = operand(branch, 0);
    if (!LLVMIsASwitchInst(branch->ir))
        return assume(analysis, condition, successor == 0);
    if (condition->bits < 2)
        return true;
    if (successor > 0)
        return assume_within(analysis, condition, exactly(case_value(branch, successor)));
    Bounds bounds = read_value(analysis, condition).bounds;
    for (unsigned i = 1; is_single(bounds) && i < block->successors.count; i++)
        if (case_value(branch, i) == bounds.lo)
            return false;
    return true;
}

static void note_distance(Analysis *analysis, const Block *block, const Node *condition) {
    if (condition->op != OP_INTEGER_COMPARE || !is_exit_test(block))
        return;
    double a = read_value(analysis, operand(condition, 0)).bounds.lo;
    double b = read_value(analysis, operand(condition, 1)).bounds.lo;
    analysis->loops[block->loop->id].distance = isfinite(a - b) ? fabs(a - b) : 0;
}

static void run_branch(Analysis *analysis, const Block *block) {
    const Node *branch = vec_last(block->nodes);
    Path *path = &analysis->path;
    Bounds condition = {0, 1, 0};
    if (block->loop->deals_chunks && is_exit_test(block)) {
        /* The analysis deals all the iterations in one chunk. */
        bool first_stays = is_in_loop(block->successors.items[0], block->loop);
        bool is_leaving = analysis->loops[block->loop->id].is_leaving;
        take_edge(analysis, block, block->successors.items[first_stays == is_leaving]);
        return;
    }
    if (branch->use_count > 0) {
        condition = read_value(analysis, operand(branch, 0)).bounds;
        note_distance(analysis, block, operand(branch, 0));
    }
    if (condition.error > 0 && !path->has_diverged) {
        path->has_diverged = true;
        path->rejoin = block->rejoin;
        path->diverged_in = block->routine;
    }

    bool is_certain = condition.error == 0 && !(branch->use_count > 0 && !is_exit_test(block) &&
                                                may_defy_ranges(analysis, operand(branch, 0)));
    bool has_one_way = block->successors.count == 1 || (is_single(condition) && is_certain);
    Path start = *path;
    vec_each (next, block->successors) {
        *path = start;
        if (branch->use_count > 0 && !assume_successor(analysis, block, next_index)) {
            if (is_certain)
                continue;
            path->facts = start.facts;
        }
        if (!has_one_way || (branch->use_count > 0 && operand(branch, 0)->bits < 2 &&
                             LLVMIsASwitchInst(branch->ir)))
            path->memory = slots_fork(&analysis->pool, &start.memory);
        take_edge(analysis, block, next);
    }
}

static void run_routine(Analysis *analysis, const Routine *routine);

static void run_call(Analysis *analysis, Node *call) {
    const Fact *facts = analysis->path.facts;
    run_routine(analysis, call->callee);
    Path *path = &analysis->path;
    path->facts = facts;
    Value result =
        call->use_count > 0 ? analysis->values[operand(call, 0)->id] : unknown_value(call);
    if (path->has_diverged && path->diverged_in == call->callee) {
        path->has_diverged = false;
        value_add_error(&result, INFINITY);
    }
    if (path->is_live)
        define(analysis, call, result);
}

static void run_block(Analysis *analysis, const Block *block, Path *at_return) {
    Path *path = &analysis->path;
    *path = analysis->arrivals[block->id];
    analysis->arrivals[block->id].is_live = false;
    path->has_diverged &= path->rejoin != block;
    vec_each (phi, block->phis)
        define(analysis, phi, analysis->incoming[phi->id]);
    vec_each (node, block->nodes) {
        if (node->op == OP_CALL)
            run_call(analysis, node);
        else if (node->op == OP_BRANCH && LLVMIsAReturnInst(node->ir))
            *at_return = *path;
        else if (node->op == OP_BRANCH)
            run_branch(analysis, block);
        else if (node->op >= OP_CLAIM)
            run_memory_node(analysis, node);
        else if (node->op != OP_CONSTANT)
            evaluate(analysis, node);
        if (!path->is_live)
            return;
    }
}

static TripRunner run_trip;

static void run_loop(Analysis *analysis, Loop *loop) {
    Path *head = &analysis->arrivals[loop->header->id];
    LoopState *state = &analysis->loops[loop->id];
    const Fact *facts = head->facts;
    start_sweep(analysis, loop);
    double further_trips = greater(0, finish_as_filter(analysis, loop, run_trip));
    uint64_t start = effort(analysis);
    *state = (LoopState){.filter = state->filter, .swept = state->swept};
    unsigned trips = 0;
    for (; head->is_live && effort(analysis) < MAX_EFFORT; trips++) {
        head->facts = facts;
        double distance = state->distance;
        state->is_leaving = trips > 0;
        if (effort(analysis) > PATIENT_EFFORT && !loop->deals_chunks) {
            further_trips = finish_by_induction(analysis, loop, run_trip, 0);
            break;
        }
        run_trip(analysis, loop);

        double spent = (double)(effort(analysis) - start);
        double affordable = (LOOP_EFFORT - spent) / (spent + 1) * (trips + 1);
        double left =
            distance > state->distance ? state->distance / (distance - state->distance) : 1;
        if (head->is_live && !loop->deals_chunks && (state->has_exited || left > affordable)) {
            head->facts = facts;
            further_trips = finish_by_induction(analysis, loop, run_trip, affordable);
        }
    }
    head->is_live = false;
    if (analysis->is_recording && !analysis->has_any_data)
        loop->most_trips = greater(loop->most_trips, trips + further_trips);
}

static void run_blocks(Analysis *analysis, const Loop *loop, Path *at_return) {
    vec_each (block, loop->blocks) {
        if (!analysis->arrivals[block->id].is_live)
            continue;
        if (block->loop == loop)
            run_block(analysis, block, at_return);
        else
            run_loop(analysis, block->loop);
    }
}

static void run_trip(Analysis *analysis, const Loop *loop) {
    hide_earlier_trips(analysis, loop);
    run_blocks(analysis, loop, NULL);
}

/* Leaves in the current path the state at the return. */
static void run_routine(Analysis *analysis, const Routine *routine) {
    bool is_called_by_tuned_code = !routine->call && LLVMGetFirstUse(routine->function);
    vec_each (parameter, routine->parameters) {
        evaluate(analysis, parameter);
        if (is_called_by_tuned_code && parameter->is_real && analysis->has_formats)
            analysis->values[parameter->id].bounds.error = INFINITY;
    }
    Path at_return = {0};
    analysis->arrivals[routine->blocks.items[0]->id] = analysis->path;
    run_blocks(analysis, &routine->body, &at_return);
    analysis->path = at_return;
}

static void forget_ranges(Program *program, unsigned kind) {
    vec_each (node, program->nodes) {
        if (is_fixed(node->format) || !(kind & ON_ANY_DATA))
            node->seen = NO_VALUES;
        node->may_flip = false;
        if (kind & WITH_MARGINS)
            node->saturation = (Saturation){.raw = NO_VALUES};
        for (unsigned i = 0; i < node->use_count; i++)
            if (is_fixed(node->uses[i].format) || !(kind & ON_ANY_DATA))
                node->uses[i].seen = NO_VALUES;
    }
    vec_each (cell, program->cells)
        cell->seen = cell->storage->seen = NO_VALUES;
}

/* A bound with few significant bits, so that no format rounds it further. */
static double raised(double bound, unsigned *widenings) {
    enum { MAX_WIDENINGS = 7, SIGNIFICANT_BITS = 8 };
    unsigned count = (*widenings)++;
    if (count >= MAX_WIDENINGS || bound == INFINITY)
        return INFINITY;
    if (count > 1)
        bound = bound < 0 ? 0 : ldexp(bound, 2 * (int)count - 3);
    int exponent;
    double mantissa = frexp(bound, &exponent);
    return ldexp(ceil(ldexp(mantissa, SIGNIFICANT_BITS)), exponent - SIGNIFICANT_BITS);
}

/* Returns whether the run was right in what it assumed that threads may find. */
static bool settle_assumptions(Program *program) {
    bool is_settled = true;
    vec_each (storage, program->storages) {
        Bounds seen = storage->seen, *assumed = &storage->assumed;
        if (!storage->is_contended || covers(*assumed, seen) ||
            is_pointer_type(storage->cells.items[0]->type))
            continue;
        is_settled = false;
        if (seen.lo < assumed->lo)
            assumed->lo = -raised(-seen.lo, &storage->widenings[0]);
        if (seen.hi > assumed->hi)
            assumed->hi = raised(seen.hi, &storage->widenings[1]);
        if (seen.error > assumed->error)
            assumed->error = raised(seen.error * 1.25, &storage->widenings[2]);
    }
    return is_settled;
}

typedef enum { RUN_IS_FINAL, RUN_MUST_REPEAT, RUN_GAVE_UP } RunResult;

static RunResult run_program(Program *program, unsigned kind) {
    Arena *arena = arena_new();
    Analysis analysis = {
        .program = program,
        .has_formats = kind & WITH_ROUNDING,
        .has_margins = kind & WITH_MARGINS,
        .has_any_data = kind & ON_ANY_DATA,
        .is_recording = true,
        .path.is_live = true,
        .arrivals = NEW_ARRAY(arena, Path, program->block_count),
        .values = NEW_ARRAY(arena, Value, program->nodes.count),
        .incoming = NEW_ARRAY(arena, Value, program->nodes.count),
        .loops = NEW_ARRAY(arena, LoopState, program->loop_count),
        .pool.arena = arena,
        .slot_of_offset = NEW_ARRAY(arena, Map, program->objects.count),
    };
    forget_ranges(program, kind);
    initialize_memory(&analysis);
    Path start = analysis.path;
    vec_each (routine, program->routines) {
        if (routine->call)
            continue;
        analysis.path = start;
        analysis.path.memory = slots_fork(&analysis.pool, &start.memory);
        run_routine(&analysis, routine);
    }
    arena_free(arena);
    if (effort(&analysis) >= MAX_EFFORT)
        return RUN_GAVE_UP;
    return settle_assumptions(program) && !analysis.must_repeat ? RUN_IS_FINAL : RUN_MUST_REPEAT;
}

bool analyze_ranges(Program *program, unsigned kind) {
    if (program->cells.count >= MAX_SLOTS / SLOT_ELEMENT)
        return false;
    vec_each (storage, program->storages)
        for (unsigned i = 0; i < COUNT_OF(storage->widenings); i++)
            storage->widenings[i] = 0;
    RunResult result;
    do
        result = run_program(program, kind);
    while (result == RUN_MUST_REPEAT);
    return result == RUN_IS_FINAL;
}
