/* Keep in a register what an inner loop keeps at one address.
 *
 *     loop { c[i][j] += a[i][k] * b[k][j] }     =>     sum = c[i][j]
 *                                                      loop { sum += a[i][k] * b[k][j] }
 *                                                      c[i][j] = sum
 *
 * LLVM could not, since the arrays might overlap. The vector loop runs only once they are known
 * not to. */
#include "plan/cleanup.h"
#include "vectorize/math/math.h"
#include "vectorize/pass/pass.h"

enum { MAX_ACCESSES = 256 };

static bool runs_before_any_exit(const Region *region, const Inst *inst) {
    vec_each (exit, region->exits)
        if (!dominates(inst->block, exit))
            return false;
    return true;
}

static bool are_kin(const Inst *a, const Inst *b) {
    return operand(a, 0) == operand(b, 0) && accessed_type(a) == accessed_type(b);
}

static bool are_apart(const Plan *plan, InstVec family, InstVec strangers) {
    vec_each (member, family)
        vec_each (stranger, strangers)
            if ((member->op == OP_STORE || stranger->op == OP_STORE) &&
                accesses_may_overlap(plan, member, stranger))
                return false;
    return true;
}

/* The accesses to `model`'s address, if nothing else in the loop can touch it; otherwise none. */
static InstVec find_family(Plan *plan, const Region *region, InstVec accesses, const Inst *model) {
    InstVec family = {0}, strangers = {0};
    bool stores = false, always_stores = false;
    vec_each (access, accesses) {
        bool is_kin = are_kin(access, model);
        if (!access->block)
            continue;
        vec_push(plan->arena, is_kin ? &family : &strangers, access);
        stores |= is_kin && access->op == OP_STORE;
        always_stores |= is_kin && access->op == OP_STORE && runs_before_any_exit(region, access);
    }
    if (stores != always_stores || !runs_before_any_exit(region, model))
        return (InstVec){0};
    return are_apart(plan, family, strangers) ? family : (InstVec){0};
}

static void replace_by_variable(Plan *plan, InstVec family, unsigned variable) {
    vec_each (access, family) {
        Builder b = builder_before(plan, access);
        if (access->op == OP_STORE)
            build_write(&b, variable, stored_value(access), 0);
        inst_replace(access, access->op == OP_LOAD ? build_read(&b, variable) : NULL);
    }
}

static void promote_family(Plan *plan, const Region *region, InstVec family) {
    unsigned variable = plan_new_variable(plan, accessed_type(family.items[0]), true);
    Inst *load = NULL, *store = NULL;
    vec_each (access, family)
        *(access->op == OP_LOAD ? &load : &store) = access;
    replace_by_variable(plan, family, variable);

    Builder b = builder_at_end(plan, region->preheader);
    build_write(&b, variable, load ? build_copy(&b, load) : plan_poison(plan, accessed_type(store)),
                0);
    for (unsigned i = 0; store && i < region->exits.count; i++) {
        b = builder_at_start(plan, region->exits.items[i]);
        Inst *value = build_read(&b, variable);
        vec_last(build_copy(&b, store)->operands) = value;
    }
}

static bool promote_in(Plan *plan, const Region *region) {
    InstVec accesses = region_memory_insts(plan, region);
    vec_each (access, accesses)
        if (!is_access(access) || access_index == MAX_ACCESSES)
            return false;
    bool changed = false;
    vec_each (access, accesses) {
        const Block *home = operand(access, 0)->block;
        if (!access->block || (home && region_contains(region, home)))
            continue;
        InstVec family = find_family(plan, region, accesses, access);
        if (family.count > 0)
            promote_family(plan, region, family);
        changed |= family.count > 0;
    }
    return changed;
}

/* A watch must come ahead of all stores, so `sum[i] = 0` has to wait for the iteration's end. */
static bool put_off(Plan *plan, InstVec accesses, Inst *first) {
    InstVec family = {0}, strangers = {0};
    vec_each (access, accesses)
        if (access->block)
            vec_push(plan->arena, are_kin(access, first) ? &family : &strangers, access);
    if (family.count < 2 || family.items[0] != first || !are_apart(plan, family, strangers))
        return false;
    unsigned variable = plan_new_variable(plan, accessed_type(first), true);
    Builder end = builder_at_end(plan, plan->exit);
    Inst *value = build_read(&end, variable);
    vec_last(build_copy(&end, first)->operands) = value;
    replace_by_variable(plan, family, variable);
    return true;
}

static bool put_off_stores(Plan *plan) {
    InstVec accesses = {0}, insts = plan_list_insts(plan);
    vec_each (inst, insts) {
        if (inst->op == OP_SERIAL || (inst->op == OP_CALL && !is_math_inst(plan, inst)) ||
            accesses.count == MAX_ACCESSES)
            return false;
        if (is_access(inst))
            vec_push(plan->arena, &accesses, inst);
    }
    bool changed = false;
    vec_each (access, accesses)
        if (access->block && access->op == OP_STORE && runs_once_per_iteration(plan, access->block))
            changed |= put_off(plan, accesses, access);
    return changed;
}

static bool run(Plan *plan, const PassContext *context) {
    (void)context;
    bool changed = plan->is_watchful && put_off_stores(plan);
    vec_each_reversed (region, plan->regions)
        changed |= promote_in(plan, region);
    if (changed)
        plan_promote_variables(plan);
    return changed;
}

const Pass pass_promote_memory = {
    .form = FORM_SCALAR, .before = VARIABLES_ADDED | ARRAYS_PRIVATIZED, .run = run};
