/* Rebuild SSA form from variables: each read looks back through the graph for a write, and leaves
 * a phi at every join on the way. plan_simplify then removes the phis that were not needed. */
#include "plan/builder.h"
#include "plan/cleanup.h"

typedef struct {
    unsigned stamp; /* 1 + the variable that `value` is for */
    Inst *value;
} Stamped;

typedef struct {
    Plan *plan;
    unsigned variable;
    Stamped *at_start, *at_end; /* by block */
    InstVec open_phis;          /* whose operands are still to be found */
} Search;

static Inst *known(const Search *search, const Stamped *entry) {
    return entry->stamp == search->variable + 1 ? entry->value : NULL;
}

static Inst *value_at_start(Search *search, Block *block) {
    Plan *plan = search->plan;
    LLVMTypeRef type = plan->variables.items[search->variable].type;

    Block *top = block;
    Inst *value = known(search, &search->at_start[top->id]);
    while (!value && top->predecessors.count == 1) {
        top = top->predecessors.items[0];
        value =
            known(search, &search->at_end[top->id]) ?: known(search, &search->at_start[top->id]);
    }
    if (!value) {
        value = top == plan->entry ? plan_poison(plan, type) : build_phi(plan, top, type);
        search->at_start[top->id] = (Stamped){search->variable + 1, value};
        if (value->op == OP_PHI)
            vec_push(plan->arena, &search->open_phis, value);
    }
    for (; block != top; block = block->predecessors.items[0])
        search->at_start[block->id] = (Stamped){search->variable + 1, value};
    return value;
}

static void resolve(Search *search, InstVec reads, InstVec writes) {
    vec_each (write, writes)
        search->at_end[write->block->id] = (Stamped){search->variable + 1, operand(write, 0)};
    vec_each (read, reads)
        inst_replace(read, value_at_start(search, read->block));
    while (search->open_phis.count > 0) {
        Inst *phi = vec_pop(&search->open_phis);
        vec_each (from, phi->block->predecessors)
            vec_push(search->plan->arena, &phi->operands,
                     known(search, &search->at_end[from->id]) ?: value_at_start(search, from));
    }
    vec_each (write, writes)
        inst_remove(write);
}

void plan_promote_variables(Plan *plan) {
    Arena *arena = plan->arena;
    InstVec *reads = NEW_ARRAY(arena, InstVec, plan->variables.count);
    InstVec *writes = NEW_ARRAY(arena, InstVec, plan->variables.count);
    vec_each (block, plan->blocks) {
        each_inst (inst, block) {
            if (inst->op == OP_WRITE)
                vec_push(arena, &writes[inst->detail], inst);
            if (inst->op != OP_READ)
                continue;
            InstVec earlier = writes[inst->detail];
            if (earlier.count > 0 && vec_last(earlier)->block == block)
                inst_replace(inst, operand(vec_last(earlier), 0));
            else
                vec_push(arena, &reads[inst->detail], inst);
        }
    }

    Search search = {.plan = plan,
                     .at_start = NEW_ARRAY(arena, Stamped, plan->block_count),
                     .at_end = NEW_ARRAY(arena, Stamped, plan->block_count)};
    for (; search.variable < plan->variables.count; search.variable++)
        resolve(&search, reads[search.variable], writes[search.variable]);
    plan->variables.count = 0;
    plan_apply_replacements(plan);
}
