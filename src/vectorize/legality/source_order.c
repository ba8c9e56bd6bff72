#include "vectorize/legality/source_order.h"

#include "bridge/metadata.h"
#include "depend/loops.h"
#include "plan/flow.h"
#include "plan/import.h"

/* Where an access, or a call that it was inlined from, stood in the source. */
typedef struct {
    unsigned body;     /* 0 for the loop's own; a function's is higher than its callers' */
    unsigned position; /* in that body, from 1 */
    bool is_call;
    LLVMMetadataRef repeated_group; /* of that body */
} AccessPlace;

static void read_call_order(Arena *arena, Map *order, LLVMMetadataRef tuple, unsigned body) {
    for (unsigned i = 1; i < md_count(tuple); i++) {
        LLVMMetadataRef call = md_operand(md_operand(tuple, i), 0);
        LLVMMetadataRef group = call ?: md_operand(tuple, i);
        AccessPlace *place = map_get(order, group);
        if (!place) {
            map_put(arena, order, group, place = NEW(arena, AccessPlace));
            *place = (AccessPlace){body, i, .repeated_group = md_operand(tuple, 0)};
        }
        place->is_call = call;
    }
}

Map read_source_order(Arena *arena, const Request *request) {
    Map order = {0};
    for (unsigned i = 1; i < md_count(request->source_order); i++) {
        AccessPlace *place = NEW(arena, AccessPlace);
        *place = (AccessPlace){.position = i, .repeated_group = request->repeated_group};
        map_put(arena, &order, md_operand(request->source_order, i), place);
    }
    for (unsigned i = 1; i < md_count(request->call_orders); i++)
        read_call_order(arena, &order, md_operand(request->call_orders, i), i - 1);
    return order;
}

/* Its place in the first body, from that one on, in which it has any. */
static const AccessPlace *place_from(const Map *order, LLVMValueRef access, unsigned body) {
    LLVMMetadataRef groups = ir_access_groups(access);
    const AccessPlace *found = NULL;
    for (unsigned i = 0; groups && (i == 0 || i < md_count(groups)); i++) {
        const AccessPlace *place = map_get(order, md_operand(groups, i) ?: groups);
        if (place && place->body >= body && (!found || place->body < found->body))
            found = place;
    }
    return found;
}

static const AccessPlace *place_in_loop(const Map *order, LLVMValueRef access) {
    const AccessPlace *place = place_from(order, access, 0);
    return place && place->body == 0 ? place : NULL;
}

static bool is_real_call(LLVMValueRef inst) {
    return !pointer_of(inst) && !LLVMIsAMemIntrinsic(inst);
}

static bool is_repeated(LLVMValueRef access, const AccessPlace *place) {
    return place && is_in_access_group(access, place->repeated_group);
}

Positions source_positions(const Map *order, LLVMValueRef first, LLVMValueRef second) {
    const AccessPlace *a = place_in_loop(order, first), *b = place_in_loop(order, second);
    bool repeats = is_repeated(second, b);
    bool are_inlined = !is_real_call(first) && !is_real_call(second);
    while (are_inlined && a && a == b && a->is_call) {
        b = place_from(order, second, a->body + 1);
        a = place_from(order, first, a->body + 1);
        repeats |= is_repeated(second, b);
    }
    /* The deeper of the two was inlined from a call that had been merged. */
    return (Positions){a && !(b && a->body > b->body) ? a->position : 0,
                       b && !(a && b->body > a->body) ? b->position : 0, repeats};
}

/* By block order: the last position in all that a block dominates. The first would mislead, since
 * LLVM sinks earlier loads into the arms that use them. */
static unsigned *find_last_positions(Plan *plan, const Map *order) {
    unsigned *last = NEW_ARRAY(plan->arena, unsigned, plan->blocks.count);
    vec_each_reversed (block, plan->blocks) {
        each_inst (inst, block) {
            const AccessPlace *place =
                is_access(inst) && inst->origin ? place_in_loop(order, inst->origin) : NULL;
            if (place && place->position > last[block->order])
                last[block->order] = place->position;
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
