#include "vectorize/legality/source_order.h"

#include "bridge/metadata.h"
#include "plan/flow.h"
#include "plan/import.h"

Map read_source_order(Arena *arena, const Request *request) {
    Map order = {0};
    for (unsigned i = 1; i < md_count(request->source_order); i++) {
        unsigned *position = NEW(arena, unsigned);
        *position = i;
        map_put(arena, &order, md_operand(request->source_order, i), position);
    }
    return order;
}

unsigned source_position(const Map *order, LLVMValueRef access) {
    LLVMMetadataRef groups = ir_access_groups(access);
    unsigned *position = groups ? map_get(order, groups) : NULL;
    for (unsigned i = 0; !position && i < md_count(groups); i++)
        position = map_get(order, md_operand(groups, i));
    return position ? *position : 0;
}

/* By block order: the last position in all that a block dominates. The first would mislead, since
 * LLVM sinks earlier loads into the arms that use them. */
static unsigned *find_last_positions(Plan *plan, const Map *order) {
    unsigned *last = NEW_ARRAY(plan->arena, unsigned, plan->blocks.count);
    vec_each_reversed (block, plan->blocks) {
        each_inst (inst, block) {
            unsigned own =
                is_access(inst) && inst->origin ? source_position(order, inst->origin) : 0;
            if (own > last[block->order])
                last[block->order] = own;
        }
        if (block->dominator && last[block->order] > last[block->dominator->order])
            last[block->dominator->order] = last[block->order];
    }
    return last;
}

static bool is_arm(const Block *branch, const Block *successor) {
    return successor->predecessors.count == 1 && successor->region == branch->region;
}

void restore_order_of_arms(Plan *plan, const Request *request) {
    if (is_refused(plan) || !request->source_order)
        return;
    Map order = read_source_order(plan->arena, request);
    const unsigned *last = find_last_positions(plan, &order);
    bool has_changed = false;
    vec_each (block, plan->blocks) {
        if (!block->condition)
            continue;
        bool is_second_first = block->successors[1]->order < block->successors[0]->order;
        Block *early = block->successors[is_second_first],
              *late = block->successors[!is_second_first];
        if (!is_arm(block, early) || !is_arm(block, late) || last[late->order] == 0 ||
            last[late->order] >= last[early->order])
            continue;
        unsigned rank = early->source_rank;
        early->source_rank = late->source_rank;
        late->source_rank = rank;
        has_changed = true;
    }
    if (has_changed)
        plan_analyze_flow(plan);
}
