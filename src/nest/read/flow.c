/* The places of a nest, in an order in which they can run.
 *
 * A branch on a fixed condition that decides which loops run, such as the guard of a rotated loop,
 * is settled by the model's guard. What lies on its other side is no part of the model. */
#include "nest/read/reader.h"
#include "report/locations.h"

typedef struct {
    Reader *reader;
    Model *model;
    Map arrivals; /* blocks, to Places that have only their sources yet */
    unsigned order;
} Flow;

/* One level of a nest, in which each inner loop is its header. */
typedef struct {
    Flow *flow;
    SourceLoop *loop;
    IrBlockVec sorted; /* successors first */
    Map loops_ahead;   /* blocks, to a bit for each inner loop that they lead to */
    Map finished;
} Level;

static Place *add_place(Flow *flow, Place *place, unsigned slots) {
    place->order = flow->order;
    place->end = flow->order + slots + 1;
    flow->order = place->end + 1;
    vec_push(flow->model->arena, &flow->model->places, place);
    return place;
}

static Place *new_edge(Flow *flow, Place *from, LLVMBasicBlockRef block, LLVMBasicBlockRef to,
                       SourceLoop *loop) {
    Place *edge = NEW(flow->model->arena, Place);
    *edge = (Place){block, to, loop, .dominator = from};
    if (from) {
        vec_push(flow->model->arena, &edge->sources, from);
        from->successors++;
    }
    unsigned phis = 0;
    each_ir_phi (phi, to)
        phis++;
    return add_place(flow, edge, phis);
}

static Place *arrive(Flow *flow, Place *edge) {
    Arena *arena = flow->model->arena;
    Place *place = map_get(&flow->arrivals, edge->to) ?: NEW(arena, Place);
    map_put(arena, &flow->arrivals, edge->to, place);
    vec_push(arena, &place->sources, edge);
    edge->successors++;
    return edge;
}

/* Counts the links into `place`, and those on all the ways back from it to `top`, against the links
 * that leave the places on those ways. */
static int links_escaping(Arena *arena, Place *place, Place *top, Map *seen) {
    int escaping = 0;
    vec_each (source, place->sources) {
        escaping--;
        if (map_get(seen, source))
            continue;
        map_put(arena, seen, source, source);
        escaping += (int)source->successors;
        escaping += source == top ? 0 : links_escaping(arena, source, top, seen);
    }
    return escaping;
}

static void resolve_phis(Flow *flow, Place *place) {
    each_ir_phi (phi, place->block) {
        LLVMValueRef value = incoming_on(flow->reader, phi, place->sources.items[0]);
        vec_each (edge, place->sources)
            value = incoming_on(flow->reader, phi, edge) == value ? value : NULL;
        if (value)
            map_put(flow->model->arena, &flow->model->same_values, phi, value);
    }
}

static Place *enter_block(Flow *flow, LLVMBasicBlockRef block, SourceLoop *loop, bool is_header) {
    Arena *arena = flow->model->arena;
    Place *place = map_get(&flow->arrivals, block);
    place->block = block;
    place->loop = loop;
    place->dominator = place->sources.items[0];
    vec_each (source, place->sources)
        while (!place_dominates(place->dominator, source))
            place->dominator = place->dominator->dominator;
    place->is_like_dominator = links_escaping(arena, place, place->dominator, &(Map){0}) == 0;
    if (!is_header)
        resolve_phis(flow, place);

    unsigned count = 0;
    each_ir_inst (inst, block) {
        Point *point = NEW(arena, Point);
        *point = (Point){place, flow->order + ++count};
        map_put(arena, &flow->reader->points, inst, point);
    }
    return add_place(flow, place, count);
}

static void settle_branch(Flow *flow, Place *place, LLVMValueRef branch, bool is_true) {
    Model *model = flow->model;
    Polynomial mask = read_integer(flow->reader, LLVMGetCondition(branch), NULL);
    flow->reader->pending.count = 0;
    if (!LLVMIsAConstantInt(resolved(model, LLVMGetCondition(branch))))
        mask = symbol_for(flow->reader, LLVMGetCondition(branch));
    add_fact(model, &model->assumed, is_true ? minus(model, number(model, -1), mask) : mask);
    LLVMBasicBlockRef to = LLVMGetSuccessor(branch, !is_true);
    arrive(flow, new_edge(flow, place, place->block, to, place->loop))->is_like_dominator = true;
}

static IrLoop *inner_loop_at(const Level *level, LLVMBasicBlockRef block) {
    IrLoop *loop = ir_loop_of_block(level->flow->reader->analyses, block);
    return loop == level->loop->ir ? NULL : loop;
}

/* False if the level has a cycle that is no loop. */
static bool sort_blocks(Level *level, LLVMBasicBlockRef block) {
    Arena *arena = level->flow->model->arena;
    if (map_get(&level->loops_ahead, block))
        return map_get(&level->finished, block);
    uint64_t *ahead = NEW(arena, uint64_t);
    map_put(arena, &level->loops_ahead, block, ahead);
    IrLoop *own = level->loop->ir, *inner = inner_loop_at(level, block);
    for (unsigned i = 0; i < ir_loop_child_count(own); i++)
        *ahead |= (uint64_t)(ir_loop_child(own, i) == inner) << i;

    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    unsigned count = inner ? 1
                     : exit_from(own, block) || block == ir_loop_latch(own)
                         ? 0
                         : LLVMGetNumSuccessors(branch);
    for (unsigned i = count; i-- > 0;) {
        LLVMBasicBlockRef next = inner ? exit_of_loop(level->flow->reader->analyses, inner)
                                       : LLVMGetSuccessor(branch, i);
        if (!ir_loop_contains(own, next) || !sort_blocks(level, next))
            return false;
        *ahead |= *(uint64_t *)map_get(&level->loops_ahead, next);
    }
    map_put(arena, &level->finished, block, block);
    vec_push(arena, &level->sorted, block);
    return true;
}

static unsigned count_loops(IrLoop *loop) {
    unsigned count = 1;
    for (unsigned i = 0; i < ir_loop_child_count(loop); i++)
        count += count_loops(ir_loop_child(loop, i));
    return count;
}

/* The way with more loops ahead; or else the one that large sizes take. */
static bool is_likely_true(const Level *level, LLVMValueRef condition, const uint64_t ahead[2]) {
    int lead = 0;
    for (unsigned i = 0; i < ir_loop_child_count(level->loop->ir); i++)
        lead += ((int)(ahead[0] >> i & 1) - (int)(ahead[1] >> i & 1)) *
                (int)count_loops(ir_loop_child(level->loop->ir, i));
    if (lead != 0 || !LLVMIsAICmpInst(condition))
        return lead >= 0;
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(condition);
    if (predicate == LLVMIntEQ)
        return !LLVMIsNull(LLVMGetOperand(condition, 1));
    return !LLVMIsAConstantInt(LLVMGetOperand(condition, 1)) ||
           (predicate != LLVMIntSLT && predicate != LLVMIntULT);
}

static void leave_block(Level *level, Place *place) {
    Flow *flow = level->flow;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(place->block);
    LLVMValueRef condition = LLVMIsConditional(branch) ? LLVMGetCondition(branch) : NULL;
    uint64_t ahead[2] = {0};
    for (unsigned i = 0; condition && i < 2; i++)
        ahead[i] = *(uint64_t *)map_get(&level->loops_ahead, LLVMGetSuccessor(branch, i));
    if (ahead[0] != ahead[1] && is_fixed(flow->reader, condition)) {
        settle_branch(flow, place, branch, is_likely_true(level, condition, ahead));
        return;
    }
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
        Place *edge = new_edge(flow, place, place->block, LLVMGetSuccessor(branch, i), place->loop);
        arrive(flow, edge)->condition = condition;
        edge->is_taken_if = i == 0;
        edge->is_like_dominator = !condition;
    }
}

/* Returns the edge by which the loop is left, or null. */
static Place *read_loop(Flow *flow, IrLoop *ir, SourceLoop *parent) {
    Model *model = flow->model;
    LLVMBasicBlockRef header = ir_loop_header(ir), latch = ir_loop_latch(ir);
    LLVMBasicBlockRef exiting = exiting_block(flow->reader->analyses, ir);
    SourceLoop *loop = NEW(model->arena, SourceLoop);
    *loop = (SourceLoop){ir,
                         parent,
                         loops_down_to(parent),
                         .id = ir_loop_id(ir),
                         .location = ir_loop_location(ir),
                         .is_innermost = true};
    vec_push(model->arena, &model->loops, loop);
    if (parent)
        parent->is_innermost = false;

    Level level = {flow, loop, .sorted = {0}};
    if (!sort_blocks(&level, header))
        return NULL;
    Place *last = NULL;
    vec_each_reversed (block, level.sorted) {
        if (!map_get(&flow->arrivals, block))
            continue;
        if (inner_loop_at(&level, block)) {
            Place *exit = read_loop(flow, inner_loop_at(&level, block), loop);
            if (!exit)
                return NULL;
            arrive(flow, exit);
            continue;
        }
        last = enter_block(flow, block, loop, block == header);
        if (block != exiting && (exit_from(ir, block) || block == latch))
            return NULL;
        if (block != exiting)
            leave_block(&level, last);
    }
    if (!last || last->block != exiting)
        return NULL;
    if (latch != exiting)
        each_ir_phi (phi, latch)
            map_put(model->arena, &model->same_values, phi,
                    resolved(model, ir_incoming_value(phi, exiting)));
    loop->header = map_get(&flow->arrivals, header);
    loop->entry = loop->header->sources.items[0];
    loop->back_edge = arrive(flow, new_edge(flow, last, latch, header, loop));
    Place *exit = new_edge(flow, loop->back_edge, exiting, exit_from(ir, exiting), parent);
    loop->back_edge->is_like_dominator = exit->is_like_dominator = true;
    return exit;
}

static void take_block(Reader *reader, LLVMBasicBlockRef block) {
    map_put(reader->arena, &reader->model->inside, block, block);
    each_ir_inst (inst, block)
        if (LLVMIsAStoreInst(inst) || is_transfer(inst))
            vec_push(reader->arena, &reader->stores, inst);
}

static bool follow_way(Flow *flow, IrBlockVec way, IrLoop *next) {
    vec_each (block, way) {
        Place *place = enter_block(flow, block, NULL, false);
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        LLVMBasicBlockRef to =
            block_index + 1 < way.count ? way.items[block_index + 1] : ir_loop_header(next);
        if (!LLVMIsConditional(branch))
            arrive(flow, new_edge(flow, place, block, to, NULL))->is_like_dominator = true;
        else if (is_fixed(flow->reader, LLVMGetCondition(branch)))
            settle_branch(flow, place, branch, LLVMGetSuccessor(branch, 0) == to);
        else
            return false;
    }
    return true;
}

bool read_flow(Reader *reader, IrLoopVec run) {
    Model *model = reader->model;
    IrBlockVec *ways = NEW_ARRAY(reader->arena, IrBlockVec, run.count);
    vec_each (loop, run) {
        if (loop_index > 0)
            find_way_between(reader->arena, reader->analyses, run.items[loop_index - 1], loop,
                             &ways[loop_index]);
        vec_each (block, ways[loop_index])
            take_block(reader, block);
        each_loop_block (block, loop)
            take_block(reader, block);
    }

    Flow flow = {reader, model, .order = 0};
    LLVMBasicBlockRef header = ir_loop_header(run.items[0]);
    reader->before = only_way_into(reader->analyses, header);
    find_reloads(reader, header);
    model->exit = model->entry = new_edge(&flow, NULL, reader->before, header, NULL);
    vec_each (loop, run) {
        arrive(&flow, model->exit);
        if (!follow_way(&flow, ways[loop_index], loop))
            return refuse_nest(model, "a branch between its loops depends on what they compute");
        model->exit = read_loop(&flow, loop, NULL);
        if (!model->exit)
            return refuse_nest(model, "one of its loops has several ways in or out");
    }
    return model->places.count <= MAX_PLACES || refuse_nest(model, "it is too large");
}
