#include "depend/graph.h"

#include "bridge/memory.h"

static void add_instruction(DependenceGraph *graph, LLVMValueRef inst) {
    Nest *nest = graph->nest;
    unsigned known = graph->references.count;
    bool is_volatile = pointer_of(inst)
                           ? LLVMGetVolatile(inst)
                           : LLVMIsAMemIntrinsic(inst) && !LLVMIsNull(LLVMGetOperand(inst, 3));
    if (!is_volatile && add_references(nest, inst, &graph->references)) {
        for (; known < graph->references.count; known++)
            find_address(nest, &graph->references.items[known]);
    } else if ((ir_reads_memory(inst) || ir_has_side_effects(inst)) && !is_assumption(inst)) {
        vec_push(nest->arena, &graph->references,
                 (Reference){inst, .loop = innermost_around(nest, inst),
                             .writes = ir_has_side_effects(inst), .address.is_unknown = true});
    }
}

/* The blocks of a loop, each after all that lead to it but by a back edge: reverse postorder. */
static void add_loop(DependenceGraph *graph, const IrLoop *root) {
    typedef struct {
        LLVMBasicBlockRef block;
        unsigned successors_done;
    } Visit;
    Arena *arena = graph->nest->arena;
    VEC(Visit) path = {0};
    VEC(LLVMBasicBlockRef) finished = {0};
    Map seen = {0};
    vec_push(arena, &path, (Visit){ir_loop_header(root), 0});
    while (path.count > 0) {
        Visit *visit = &vec_last(path);
        map_put(arena, &seen, visit->block, visit->block);
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(visit->block);
        if (visit->successors_done == LLVMGetNumSuccessors(terminator)) {
            vec_push(arena, &finished, vec_pop(&path).block);
            continue;
        }
        LLVMBasicBlockRef next = LLVMGetSuccessor(terminator, visit->successors_done++);
        if (ir_loop_contains(root, next) && !map_get(&seen, next))
            vec_push(arena, &path, (Visit){next, 0});
    }
    vec_each_reversed (block, finished)
        each_ir_inst (inst, block)
            add_instruction(graph, inst);
}

DependenceGraph graph_of_nest(Nest *nest) {
    DependenceGraph graph = {.nest = nest};
    vec_each (root, nest->roots)
        add_loop(&graph, root);
    return graph;
}

bool is_too_large(const DependenceGraph *graph) {
    uint64_t writes = 0;
    vec_each (reference, graph->references)
        writes += reference.writes;
    return writes * graph->references.count > MAX_PAIRS;
}

bool next_dependence(const DependenceGraph *graph, Dependence *edge) {
    const Reference *all = graph->references.items;
    unsigned count = graph->references.count;
    unsigned i = edge->first ? edge->first - all : 0, j = edge->first ? edge->second - all + 1 : 0;
    for (; i < count; j = ++i) {
        for (; j < count; j++) {
            if (!all[i].writes && !all[j].writes)
                continue;
            bool differ_in_type = !may_alias(graph->nest, &all[i], &all[j], TRUST_TYPES);
            if (differ_in_type && !may_alias(graph->nest, &all[i], &all[j], IGNORE_TYPES))
                continue;
            *edge = (Dependence){&all[i], &all[j], differ_in_type};
            return true;
        }
    }
    return false;
}

/* Lanes reverse a pair whose second reference is in the earlier iteration; and inside an inner loop
 * one whose first is, too. */
static unsigned lanes_within(Distance distance, bool is_either_way) {
    int64_t lanes = MAX_LANES;
    if (distance.least < 0 && distance.greatest > -lanes)
        lanes = distance.greatest < 0 ? -distance.greatest : 1;
    if (is_either_way && distance.greatest > 0 && distance.least < lanes)
        lanes = distance.least > 0 ? distance.least : 1;
    return (unsigned)lanes;
}

/* The tests of overlap come first, since their checks can allow for the number of lanes. */
Proof lanes_allowed_by(Nest *nest, Dependence edge) {
    Proof proof;
    if (prove_clear_by_lanes(nest, edge.first, edge.second, &proof) ||
        edge.first->base != edge.second->base || !is_exact(edge.first) || !is_exact(edge.second))
        return proof;
    Distances distances = distances_between(nest, edge.first, edge.second);
    unsigned lanes = distances.never_meet
                         ? MAX_LANES
                         : lanes_within(distances.levels.items[0],
                                        share_inner_loop(nest, edge.first, edge.second));
    return lanes < 2 ? (Proof){0} : (Proof){distances.checks, lanes, distances.never_meet};
}

static bool may_be_carried_at(Distances distances, unsigned level) {
    bool is_carried = !distances.never_meet && (distances.levels.items[level].least != 0 ||
                                                distances.levels.items[level].greatest != 0);
    for (unsigned outer = 0; outer < level; outer++)
        is_carried &= includes_zero(distances.levels.items[outer]);
    return is_carried;
}

bool may_run_in_any_order(const DependenceGraph *graph, const IrLoop *loop, CheckVec *checks) {
    Nest *nest = graph->nest;
    unsigned level = 0;
    for (IrLoop *outer = ir_loop_parent(loop); root_around(nest, outer);
         outer = ir_loop_parent(outer))
        level++;
    for (Dependence edge = {0}; next_dependence(graph, &edge);) {
        if (!is_in(loop, edge.first->origin) || !is_in(loop, edge.second->origin))
            continue;
        Distances distances = distances_between(nest, edge.first, edge.second);
        if (may_be_carried_at(distances, level))
            return false;
        vec_each (check, distances.checks)
            add_check(nest, checks, check);
    }
    return true;
}
