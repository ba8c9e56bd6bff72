/* Edit a plan's graph. */
#include "plan/flow.h"

Block *block_new(Plan *plan, const Block *like) {
    Block *block = NEW(plan->arena, Block);
    block->id = plan->block_count++;
    block->probability = 0.5;
    if (like) {
        block->origin = like->origin;
        block->source_rank = like->source_rank;
        block->checked_order = like->checked_order;
    }
    vec_push(plan->arena, &plan->blocks, block);
    return block;
}

void block_jump(Plan *plan, Block *block, Block *target) {
    block->successors[0] = target;
    vec_push(plan->arena, &target->predecessors, block);
}

void block_branch(Plan *plan, Block *block, Inst *condition, Block *if_true, Block *if_false) {
    block_jump(plan, block, if_true);
    if (if_true == if_false)
        return;
    block->condition = condition;
    block->successors[1] = if_false;
    vec_push(plan->arena, &if_false->predecessors, block);
}

static void replace_successor(Block *block, Block *old_target, Block *new_target) {
    block->successors[block->successors[0] != old_target] = new_target;
}

void block_forget_predecessor(Block *block, const Block *predecessor) {
    unsigned index = predecessor_index(block, predecessor);
    block->predecessors.items[index] = vec_pop(&block->predecessors);
    each_phi (phi, block)
        phi->operands.items[index] = vec_pop(&phi->operands);
}

void block_retarget(Plan *plan, Block *block, Block *old_target, Block *new_target) {
    block_forget_predecessor(old_target, block);
    replace_successor(block, old_target, new_target);
    vec_push(plan->arena, &new_target->predecessors, block);
}

Block *split_edge(Plan *plan, Block *from, Block *to) {
    /* An empty arm goes first, which saves a blend; an exit stays with what it leads to. */
    Block *middle = block_new(plan, from);
    if (!region_contains(from->region, to) && to->predecessors.count == 1) {
        middle->source_rank = to->source_rank;
        middle->checked_order = to->checked_order;
    }
    replace_successor(from, to, middle);
    vec_push(plan->arena, &middle->predecessors, from);
    middle->successors[0] = to;
    to->predecessors.items[predecessor_index(to, from)] = middle;
    return middle;
}

Block *split_block(Plan *plan, Block *head, Inst *first) {
    Block *tail = block_new(plan, head);
    for (Inst *moved = first, *next; moved; moved = next) {
        next = moved->next;
        inst_remove(moved);
        inst_insert(tail, NULL, moved);
    }
    tail->condition = head->condition;
    tail->probability = head->probability;
    tail->is_weighted = head->is_weighted;
    head->condition = NULL;
    for (unsigned i = 0; i < 2 && head->successors[i]; i++) {
        Block *target = tail->successors[i] = head->successors[i];
        target->predecessors.items[predecessor_index(target, head)] = tail;
        head->successors[i] = NULL;
    }
    if (plan->exit == head)
        plan->exit = tail;
    return tail;
}

/* Sends a header's back edges, or else its entries, through one new block. */
static void merge_predecessors(Plan *plan, Block *header, bool back_edges) {
    BlockVec all = header->predecessors, kept = {0};
    Block *merged = block_new(plan, header);
    vec_each (predecessor, all) {
        bool moves = dominates(header, predecessor) == back_edges;
        vec_push(plan->arena, moves ? &merged->predecessors : &kept, predecessor);
        if (moves)
            replace_successor(predecessor, header, merged);
    }
    each_phi (phi, header) {
        Inst *partial = inst_new(plan, OP_PHI, phi->type);
        partial->origin = phi->origin;
        inst_insert(merged, NULL, partial);
        InstVec values = phi->operands;
        phi->operands = (InstVec){0};
        vec_each (value, values) {
            bool moves = dominates(header, all.items[value_index]) == back_edges;
            vec_push(plan->arena, moves ? &partial->operands : &phi->operands, value);
        }
        vec_push(plan->arena, &phi->operands, partial);
    }
    header->predecessors = kept;
    block_jump(plan, merged, header);
}

static bool merge_entries_and_back_edges(Plan *plan) {
    bool changed = false;
    vec_each (region, plan->regions) {
        unsigned back_edges = 0, edges = region->header->predecessors.count;
        vec_each (predecessor, region->header->predecessors)
            back_edges += dominates(region->header, predecessor);
        /* Entries go first: a new block has no dominance yet, and so counts as an entry. */
        if (edges - back_edges > 1)
            merge_predecessors(plan, region->header, false);
        if (back_edges > 1)
            merge_predecessors(plan, region->header, true);
        changed |= edges > 2;
    }
    return changed;
}

static bool needs_own_block(const Block *from, const Block *to) {
    if (to->predecessors.count > 1)
        return true;
    bool is_bare = !to->first && successor_count(to) == 1 && !is_header(to->successors[0]);
    return !region_contains(from->region, to) && !is_bare;
}

bool plan_normalize_flow(Plan *plan) {
    if (!plan_analyze_flow(plan))
        return false;
    if (merge_entries_and_back_edges(plan))
        plan_analyze_flow(plan);

    unsigned count = plan->blocks.count;
    for (unsigned i = 0; i < count; i++) {
        Block *block = plan->blocks.items[i];
        for (unsigned side = 0; block->condition && side < 2; side++)
            if (needs_own_block(block, block->successors[side]))
                split_edge(plan, block, block->successors[side]);
    }
    return plan->blocks.count == count || plan_analyze_flow(plan);
}
