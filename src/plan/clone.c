#include "plan/clone.h"

#include <string.h>

typedef struct {
    Arena *arena;
    Inst *insts; /* these two by id */
    Block *blocks;
    Map others; /* regions and access groups */
} Cloner;

static void *duplicate(Arena *arena, const void *items, size_t count, size_t size) {
    return count ? memcpy(arena_alloc(arena, count, size), items, count * size) : NULL;
}

/* Gives a vector that was copied by assignment items of its own. */
#define UNSHARE(c, vec)                                                                            \
    ((vec).items = (__typeof__((vec).items))duplicate(                                             \
         (c)->arena, (void *)(vec).items, (vec).count, sizeof(__typeof__(*(vec).items))),          \
     (vec).capacity = (vec).count)

static Inst *new_inst(const Cloner *c, Inst *inst) {
    inst = inst_current(inst);
    return inst && inst->block ? &c->insts[inst->id] : inst;
}

static Block *new_block(const Cloner *c, const Block *block) {
    return block ? &c->blocks[block->id] : NULL;
}

static Region *new_region(const Cloner *c, const Region *region) {
    return region ? map_get(&c->others, region) : NULL;
}

static InstVec new_insts(const Cloner *c, InstVec insts) {
    UNSHARE(c, insts);
    vec_each (inst, insts)
        insts.items[inst_index] = new_inst(c, inst);
    return insts;
}

static BlockVec new_blocks(const Cloner *c, BlockVec blocks) {
    UNSHARE(c, blocks);
    vec_each (block, blocks)
        blocks.items[block_index] = new_block(c, block);
    return blocks;
}

static AccessGroup *new_group(Cloner *c, const AccessGroup *group) {
    AccessGroup *copy = map_get(&c->others, group);
    if (!copy) {
        copy = duplicate(c->arena, group, 1, sizeof *group);
        copy->fields = new_insts(c, group->fields);
        copy->leader = new_inst(c, group->leader);
        map_put(c->arena, &c->others, group, copy);
    }
    return copy;
}

static void clone_inst(Cloner *c, Inst *inst) {
    Inst *copy = new_inst(c, inst);
    *copy = *inst;
    copy->operands = new_insts(c, inst->operands);
    copy->mask = new_inst(c, inst->mask);
    copy->block = new_block(c, inst->block);
    copy->previous = new_inst(c, inst->previous);
    copy->next = new_inst(c, inst->next);
    if (is_access(inst) && inst->access.group)
        copy->access.group = new_group(c, inst->access.group);
}

static void clone_block(Cloner *c, const Block *block) {
    Block *copy = new_block(c, block);
    *copy = *block;
    copy->first = new_inst(c, block->first);
    copy->last = new_inst(c, block->last);
    copy->condition = new_inst(c, block->condition);
    copy->mask = new_inst(c, block->mask);
    copy->predecessors = new_blocks(c, block->predecessors);
    copy->successors[0] = new_block(c, block->successors[0]);
    copy->successors[1] = new_block(c, block->successors[1]);
    copy->dominator = new_block(c, block->dominator);
    copy->owner = new_block(c, block->owner);
    copy->region = new_region(c, block->region);
    each_inst (inst, block)
        clone_inst(c, inst);
}

static Region *clone_region(Cloner *c, const Region *region) {
    Region *copy = duplicate(c->arena, region, 1, sizeof *region);
    copy->preheader = new_block(c, region->preheader);
    copy->header = new_block(c, region->header);
    copy->latch = new_block(c, region->latch);
    copy->parent = new_region(c, region->parent);
    copy->exits = new_blocks(c, region->exits);
    map_put(c->arena, &c->others, region, copy);
    return copy;
}

Plan *plan_clone(const Plan *plan) {
    Cloner *c = &(Cloner){plan->arena, NEW_ARRAY(plan->arena, Inst, plan->inst_count),
                          .blocks = NEW_ARRAY(plan->arena, Block, plan->block_count)};
    Plan *copy = duplicate(c->arena, plan, 1, sizeof *plan);
    UNSHARE(c, copy->regions);
    vec_each (region, plan->regions)
        copy->regions.items[region_index] = clone_region(c, region);
    vec_each (block, plan->blocks)
        clone_block(c, block);
    copy->blocks = new_blocks(c, plan->blocks);
    copy->entry = new_block(c, plan->entry);
    copy->exit = new_block(c, plan->exit);

    UNSHARE(c, copy->carried);
    vec_each (carried, plan->carried) {
        Carried *own = &copy->carried.items[carried_index];
        own->step = new_inst(c, carried.step);
        own->saturation.limit = new_inst(c, carried.saturation.limit);
    }
    UNSHARE(c, copy->searched);
    vec_each (array, plan->searched)
        copy->searched.items[array_index].start = new_inst(c, array.start);
    UNSHARE(c, copy->variables);
    UNSHARE(c, copy->private_allocas);
    UNSHARE(c, copy->maybe_errno);
    UNSHARE(c, copy->buffers);
    UNSHARE(c, copy->invariants);
    copy->inputs = map_copy(c->arena, &plan->inputs);
    copy->answers = NULL;
    return copy;
}
