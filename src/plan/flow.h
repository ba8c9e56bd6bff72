/* A plan's control flow: editing the graph, and finding its order, dominators and loops. */
#pragma once

#include "plan/plan.h"

Block *block_new(Plan *plan, const Block *like); /* takes its origin and rank from `like` */

static inline unsigned successor_count(const Block *block) {
    return !!block->successors[0] + !!block->successors[1];
}

/* These add the edges of a block that has none. Phis at the targets need operands to match. */
void block_jump(Plan *plan, Block *block, Block *target);
void block_branch(Plan *plan, Block *block, Inst *condition, Block *if_true, Block *if_false);

/* Drops the record of an edge at its target, and the operands that it brought to phis. */
void block_forget_predecessor(Block *block, const Block *predecessor);

/* Points an edge elsewhere. Neither end may have phis. */
void block_retarget(Plan *plan, Block *block, Block *old_target, Block *new_target);

unsigned predecessor_index(const Block *block, const Block *predecessor);

/* Puts an empty block on an edge. */
Block *split_edge(Plan *plan, Block *from, Block *to);

/* Moves `first` (if not null), what follows it and the block's edges to a new block, which is
 * returned. The old block is left with no successor. */
Block *split_block(Plan *plan, Block *head, Inst *first);

/* Puts the blocks in order and finds dominators and regions; refuses an irreducible graph.
 *
 * The order is topological but for back edges. The blocks of a region are contiguous, and so are
 * those that a block owns, directly or not. Linearization depends on all three. */
bool plan_analyze_flow(Plan *plan);
bool plan_analyze_sorted_flow(Plan *plan); /* if each block comes after one that leads to it */

/* Analyzes, and adds empty blocks until: each region has one preheader and one latch; and each edge
 * that enters a join, closes a loop or leaves one has a block to itself. */
bool plan_normalize_flow(Plan *plan);

/* All but sure to change with any edge. It shows a pass that wrongly claims to keep the flow. */
uint64_t digest_of_edges(const Plan *plan);

bool dominates(const Block *dominator, const Block *block);
bool inst_dominates_block_end(const Inst *inst, const Block *block);

static inline bool runs_once_per_iteration(const Plan *plan, const Block *block) {
    return !block->region && dominates(block, plan->exit);
}

static inline bool region_contains(const Region *region, const Block *block) {
    return !region ||
           (region->header->order <= block->order && block->order <= region->latch->order);
}

static inline bool is_fixed_in(const Region *region, const Inst *value) {
    return !value->block || !region_contains(region, value->block);
}

static inline bool is_header(const Block *block) {
    return block->region && block->region->header == block;
}

static inline bool is_latch(const Block *block) {
    return block->region && block->region->latch == block;
}

/* The outermost region that holds `inside` but not `outside`, or null. */
Region *outermost_region_left(const Block *inside, const Block *outside);

/* How often each block runs for one run of the entry, by id, with `lanes` lanes in step. */
double *plan_estimate_frequencies(const Plan *plan, unsigned lanes);

double chance_of_first_successor(const Block *block, unsigned lanes);

/* A region's loads, stores, calls and serial runs, in order. */
InstVec region_memory_insts(const Plan *plan, const Region *region);

bool is_innermost(const Plan *plan, const Region *region);

bool comes_before(const Inst *a, const Inst *b); /* in the plan's order */

/* A header phi's operands. */
Inst *value_on_entry(const Inst *phi);
Inst *value_from_latch(const Inst *phi);
