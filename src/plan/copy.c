#include "plan/copy.h"

#include "plan/builder.h"
#include "plan/flow.h"

typedef struct {
    Plan *plan;
    Map copies; /* of blocks, instructions and access groups */
    Map writes; /* an instruction to the write that passes it out */
} Copier;

static void *copy_of(const Copier *copier, void *original) {
    return original ? map_get(&copier->copies, original) ?: original : NULL;
}

static bool is_copied(const Copier *copier, const Block *block) {
    return block && map_get(&copier->copies, block);
}

static Inst *passed_out(Copier *copier, Inst *value, Builder at) {
    if (!value || !is_copied(copier, value->block) || is_copied(copier, at.block))
        return value;
    const Inst *write = map_get(&copier->writes, value);
    if (!write) {
        Builder b = builder_after(copier->plan, value);
        unsigned variable = plan_new_variable(copier->plan, value->type, is_varying(value));
        write = build_write(&b, variable, value, ALL_LANES);
        map_put(copier->plan->arena, &copier->writes, value, (Inst *)write);
    }
    return build_read(&at, (unsigned)write->detail);
}

static void pass_values_out(Copier *copier, Block *block) {
    Plan *plan = copier->plan;
    each_inst (inst, block) {
        vec_each (value, inst->operands) {
            Builder at = inst->op == OP_PHI
                             ? builder_at_end(plan, block->predecessors.items[value_index])
                             : builder_before(plan, inst);
            inst->operands.items[value_index] = passed_out(copier, value, at);
        }
        inst->mask = passed_out(copier, inst->mask, builder_before(plan, inst));
    }
    block->condition = passed_out(copier, block->condition, builder_at_end(plan, block));
}

static AccessGroup *copy_of_group(Copier *copier, const AccessGroup *group) {
    Arena *arena = copier->plan->arena;
    AccessGroup *copy = map_get(&copier->copies, group);
    if (copy)
        return copy;
    copy = NEW(arena, AccessGroup);
    *copy = (AccessGroup){.leader = copy_of(copier, group->leader), .is_dense = group->is_dense};
    vec_each (field, group->fields)
        vec_push(arena, &copy->fields, copy_of(copier, field));
    map_put(arena, &copier->copies, group, copy);
    return copy;
}

static void connect_instructions(Copier *copier, Block *copy) {
    each_inst (inst, copy) {
        vec_each (value, inst->operands)
            inst->operands.items[value_index] = copy_of(copier, value);
        inst->mask = copy_of(copier, inst->mask);
        if (is_access(inst) && inst->access.group)
            inst->access.group = copy_of_group(copier, inst->access.group);
    }
}

static void connect_block(Copier *copier, Block *block) {
    Plan *plan = copier->plan;
    Block *copy = copy_of(copier, block);
    copy->condition = copy_of(copier, block->condition);
    copy->mask = copy_of(copier, block->mask);
    vec_each (from, block->predecessors)
        if (is_copied(copier, from))
            vec_push(plan->arena, &copy->predecessors, copy_of(copier, from));
    for (unsigned i = 0; i < successor_count(block); i++) {
        Block *target = block->successors[i];
        copy->successors[i] = copy_of(copier, target);
        if (is_copied(copier, target))
            continue;
        each_phi (phi, target)
            vec_push(plan->arena, &phi->operands,
                     copy_of(copier, operand(phi, predecessor_index(target, block))));
        vec_push(plan->arena, &target->predecessors, copy);
    }
}

BlockVec plan_copy_blocks(Plan *plan, BlockVec blocks, InstVec truths) {
    Copier copier = {.plan = plan};
    unsigned count = plan->blocks.count;
    vec_each (block, blocks) {
        Block *copy = block_new(plan, block);
        copy->probability = block->probability;
        copy->is_weighted = block->is_weighted;
        copy->trips = block->trips;
        copy->heads_divergent_loop = block->heads_divergent_loop;
        copy->is_guard = block->is_guard;
        map_put(plan->arena, &copier.copies, block, copy);
    }
    for (unsigned i = 0; i < count; i++)
        if (!is_copied(&copier, plan->blocks.items[i]))
            pass_values_out(&copier, plan->blocks.items[i]);

    vec_each (block, blocks) {
        Builder b = builder_at_end(plan, copy_of(&copier, block));
        each_inst (inst, block)
            map_put(plan->arena, &copier.copies, inst, build_copy(&b, inst));
    }
    vec_each (condition, truths)
        map_put(plan->arena, &copier.copies, condition, plan_bool(plan, true));
    BlockVec copies = {0};
    vec_each (block, blocks) {
        vec_push(plan->arena, &copies, copy_of(&copier, block));
        connect_instructions(&copier, copy_of(&copier, block));
        connect_block(&copier, block);
    }
    return copies;
}
