/* Name all that leaves a loop in one place.
 *
 *     e1: jump a                          e1, e2: jump gathered
 *     e2: jump b                  =>      gathered: way = phi 0, 1; x = phi u, poison; y = phi v, v
 *     a:  phi u from e1                             branch way == 0, a, b
 *     b:  escape v
 */
#include "vectorize/compact/compact.h"

typedef struct {
    Plan *plan;
    BlockVec exits, targets; /* each exit's own target, in step */
    Block *gathered;
} Gathering;

/* Operands are added in the order of the exits, which will be that of the predecessors. */
static Inst *new_result(Gathering *g, LLVMTypeRef type) {
    return build_phi(g->plan, g->gathered, type);
}

static void gather_escapes(Gathering *g, const Region *region) {
    Plan *plan = g->plan;
    Map results = {0};
    InstVec insts = plan_list_insts(plan);
    vec_each (escape, insts) {
        Inst *value = escape->op == OP_ESCAPE ? operand(escape, 0) : NULL;
        if (!value || !value->block || !region_contains(region, value->block) ||
            region_contains(region, escape->block))
            continue;
        Inst *result = map_get(&results, value);
        if (!result) {
            result = new_result(g, value->type);
            vec_each (exit, g->exits)
                vec_push(plan->arena, &result->operands,
                         dominates(value->block, exit->predecessors.items[0])
                             ? value
                             : plan_poison(plan, value->type));
            map_put(plan->arena, &results, value, result);
        }
        inst_replace(escape, result);
    }
}

/* Replaces the exits' edges into `target` by one from `edge`. */
static void gather_phis(Gathering *g, Block *target, Block *edge) {
    Plan *plan = g->plan;
    each_phi (phi, target) {
        Inst *result = new_result(g, phi->type);
        vec_each (exit, g->exits)
            vec_push(plan->arena, &result->operands,
                     g->targets.items[exit_index] == target
                         ? operand(phi, predecessor_index(target, exit))
                         : plan_poison(plan, phi->type));
        vec_push(plan->arena, &phi->operands, result);
    }
    block_jump(plan, edge, target);
    vec_each (exit, g->exits)
        if (g->targets.items[exit_index] == target)
            block_forget_predecessor(target, exit);
}

static unsigned first_exit_to(const Gathering *g, const Block *target) {
    unsigned index = 0;
    while (g->targets.items[index] != target)
        index++;
    return index;
}

static void dispatch(Gathering *g) {
    Plan *plan = g->plan;
    Inst *way = new_result(g, int_type(plan, 32));
    unsigned last_way = 0;
    vec_each (target, g->targets) {
        unsigned own = first_exit_to(g, target);
        vec_push(plan->arena, &way->operands, plan_int(plan, way->type, own));
        last_way = own > last_way ? own : last_way;
    }

    Block *test = block_new(plan, g->gathered);
    block_jump(plan, g->gathered, test);
    vec_each (target, g->targets) {
        if (first_exit_to(g, target) != target_index)
            continue;
        Block *edge = test;
        if (target_index != last_way) {
            Builder b = builder_at_end(plan, test);
            Inst *is_taken =
                build_icmp(&b, LLVMIntEQ, way, plan_int(plan, way->type, target_index));
            edge = block_new(plan, target);
            test = block_new(plan, g->targets.items[last_way]);
            block_branch(plan, b.block, is_taken, edge, test);
        }
        gather_phis(g, target, edge);
    }
}

/* Poison stands where an exit has no use for the result. */
static Inst *only_value(const Inst *result) {
    Inst *only = NULL;
    for (unsigned i = 0; i < result->operands.count; i++) {
        Inst *value = operand(result, i);
        if (only && value != only && !is_poison(value))
            return NULL;
        only = is_poison(value) ? only : value;
    }
    return only;
}

Block *gather_results(Plan *plan, Region *region) {
    Gathering g = {.plan = plan};
    vec_each (exit, region->exits) {
        Block *bare = exit->first ? split_edge(plan, exit->predecessors.items[0], exit) : exit;
        vec_push(plan->arena, &g.exits, bare);
        vec_push(plan->arena, &g.targets, bare->successors[0]);
    }
    g.gathered = block_new(plan, region->latch);
    gather_escapes(&g, region);
    dispatch(&g);
    vec_each (exit, g.exits)
        block_jump(plan, exit, g.gathered);

    each_phi (result, g.gathered) {
        Inst *only = only_value(result);
        if (only && inst_dominates_block_end(only, region->preheader))
            inst_replace(result, only);
    }
    plan_apply_replacements(plan);
    return g.gathered;
}
