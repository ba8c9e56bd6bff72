/* Find a plan's dominators and loops, and put its blocks in order. */
#include "plan/flow.h"

unsigned predecessor_index(const Block *block, const Block *predecessor) {
    unsigned index = 0;
    while (block->predecessors.items[index] != predecessor)
        index++;
    return index;
}

bool dominates(const Block *dominator, const Block *block) {
    return dominator->dominance_in <= block->dominance_in &&
           block->dominance_in < dominator->dominance_out;
}

bool inst_dominates_block_end(const Inst *inst, const Block *block) {
    return !inst->block || dominates(inst->block, block);
}

Region *outermost_region_left(const Block *inside, const Block *outside) {
    Region *left = NULL;
    for (Region *region = inside->region; !region_contains(region, outside);
         region = region->parent)
        left = region;
    return left;
}

InstVec region_memory_insts(const Plan *plan, const Region *region) {
    InstVec insts = {0};
    for (unsigned order = region->header->order; order <= region->latch->order; order++)
        each_inst (inst, plan->blocks.items[order])
            if (is_access(inst) || inst->op == OP_CALL || inst->op == OP_SERIAL)
                vec_push(plan->arena, &insts, inst);
    return insts;
}

bool is_innermost(const Plan *plan, const Region *region) {
    for (unsigned order = region->header->order; order <= region->latch->order; order++)
        if (plan->blocks.items[order]->region != region)
            return false;
    return true;
}

bool comes_before(const Inst *a, const Inst *b) {
    if (a->block != b->block)
        return a->block->order < b->block->order;
    while (a && a->next != b)
        a = a->next;
    return a;
}

Inst *value_on_entry(const Inst *phi) {
    return operand(phi, predecessor_index(phi->block, phi->block->region->preheader));
}

Inst *value_from_latch(const Inst *phi) {
    return operand(phi, predecessor_index(phi->block, phi->block->region->latch));
}

static void set_order(Plan *plan, BlockVec blocks) {
    plan->blocks = blocks;
    vec_each (block, blocks)
        block->order = block_index;
}

/* The successor that comes later in the source is searched first, and so ends up later. */
static Block *unvisited_successor(const Block *block, const bool *visited) {
    Block *best = NULL;
    for (unsigned i = 0; i < successor_count(block); i++) {
        Block *successor = block->successors[i];
        if (!visited[successor->id] && (!best || successor->source_rank >= best->source_rank))
            best = successor;
    }
    return best;
}

static void sort_in_reverse_postorder(Plan *plan) {
    bool *visited = NEW_ARRAY(plan->arena, bool, plan->block_count);
    BlockVec stack = {0}, postorder = {0}, reversed = {0};
    vec_push(plan->arena, &stack, plan->entry);
    while (stack.count > 0) {
        visited[vec_last(stack)->id] = true;
        Block *next = unvisited_successor(vec_last(stack), visited);
        if (next)
            vec_push(plan->arena, &stack, next);
        else
            vec_push(plan->arena, &postorder, vec_pop(&stack));
    }
    vec_each_reversed (block, postorder)
        vec_push(plan->arena, &reversed, block);
    plan->blocks = reversed;
}

static Block *common_dominator(Block *a, Block *b) {
    while (a != b) {
        if (a->order > b->order)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a;
}

/* One sweep over the forward edges is exact if the graph is reducible, which is checked after. */
static void find_dominators(Plan *plan) {
    vec_each (block, plan->blocks) {
        block->dominator = NULL;
        block->region = NULL;
        vec_each (predecessor, block->predecessors)
            if (predecessor->order < block->order)
                block->dominator = common_dominator(block->dominator ?: predecessor, predecessor);
    }

    unsigned *size = NEW_ARRAY(plan->arena, unsigned, plan->block_count);
    vec_each_reversed (block, plan->blocks) {
        size[block->id]++;
        if (block->dominator)
            size[block->dominator->id] += size[block->id];
    }
    /* Each block hands out consecutive numbers to its subtrees; dominance_out is the next free. */
    vec_each (block, plan->blocks) {
        block->dominance_in = block->dominator ? block->dominator->dominance_out : 0;
        block->dominance_out = block->dominance_in + 1;
        if (block->dominator)
            block->dominator->dominance_out += size[block->id];
    }
}

static Region *outermost(Region *region) {
    while (region->parent)
        region = region->parent;
    return region;
}

static void claim_blocks(Plan *plan, Region *region, BlockVec pending) {
    region->header->region = region;
    while (pending.count > 0) {
        Block *block = vec_pop(&pending);
        if (!block->region) {
            block->region = region;
        } else if (outermost(block->region) != region) {
            block = outermost(block->region)->header;
            block->region->parent = region;
        } else {
            continue;
        }
        vec_each (predecessor, block->predecessors)
            vec_push(plan->arena, &pending, predecessor);
    }
}

/* Inner headers come later, so going backwards finds inner regions first. */
static bool find_regions(Plan *plan) {
    vec_each_reversed (header, plan->blocks) {
        Region found = {.header = header};
        BlockVec latches = {0};
        vec_each (predecessor, header->predecessors) {
            if (predecessor->order < header->order)
                found.preheader = predecessor;
            else if (dominates(header, predecessor))
                vec_push(plan->arena, &latches, predecessor);
            else
                return refuse(plan, REFUSED_CONTROL_FLOW, NULL,
                              "a jump into the middle of an inner loop makes its control flow "
                              "irreducible");
        }
        if (latches.count > 0) {
            Region *region = NEW(plan->arena, Region);
            *region = found;
            claim_blocks(plan, region, latches);
        }
    }
    return true;
}

static bool is_nested_in(const Region *inner, const Region *outer) {
    while (inner && inner != outer)
        inner = inner->parent;
    return inner == outer;
}

static void find_owner(Block *block) {
    block->owner = block->dominator;
    for (Region *region = block->dominator->region; !is_nested_in(block->region, region);
         region = region->parent)
        block->owner = region->header;
}

/* A preorder walk of the tree of owners, with a loop's own blocks ahead of those after it. */
static void sort_by_owner(Plan *plan) {
    BlockVec *owned = NEW_ARRAY(plan->arena, BlockVec, plan->block_count);
    vec_each (block, plan->blocks) {
        if (block != plan->entry) {
            find_owner(block);
            vec_push(plan->arena, &owned[block->owner->id], block);
        }
    }

    BlockVec stack = {0}, sorted = {0};
    vec_push(plan->arena, &stack, plan->entry);
    while (stack.count > 0) {
        Block *block = vec_pop(&stack);
        vec_push(plan->arena, &sorted, block);
        for (int inside = 0; inside < 2; inside++)
            vec_each_reversed (child, owned[block->id])
                if (is_nested_in(child->region, block->region) == inside)
                    vec_push(plan->arena, &stack, child);
    }
    set_order(plan, sorted);
}

static void describe_regions(Plan *plan) {
    plan->regions.count = 0;
    vec_each (block, plan->blocks) {
        if (is_header(block)) {
            Region *region = block->region;
            region->depth = region->parent ? region->parent->depth + 1 : 1;
            vec_push(plan->arena, &plan->regions, region);
        }
        for (Region *region = block->region; region; region = region->parent)
            region->latch = block;
    }
    vec_each (block, plan->blocks)
        for (unsigned i = 0; i < successor_count(block); i++)
            for (Region *left = block->region; !region_contains(left, block->successors[i]);
                 left = left->parent)
                vec_push(plan->arena, &left->exits, block->successors[i]);
}

uint64_t digest_of_edges(const Plan *plan) {
    uint64_t digest = 0;
    vec_each (block, plan->blocks)
        for (unsigned i = 0; i < successor_count(block); i++) {
            uint64_t edge = (uint64_t)block->id << 32 | block->successors[i]->id;
            digest += (edge * 0x9e3779b97f4a7c15) ^ (edge * edge >> 7);
        }
    return digest;
}

bool plan_analyze_flow(Plan *plan) {
    sort_in_reverse_postorder(plan);
    return plan_analyze_sorted_flow(plan);
}

bool plan_analyze_sorted_flow(Plan *plan) {
    set_order(plan, plan->blocks);
    find_dominators(plan);
    if (!find_regions(plan))
        return false;
    sort_by_owner(plan);
    describe_regions(plan);
    plan->fresh |= PLAN_FLOW;
    plan->flow_digest = digest_of_edges(plan);
    return true;
}
