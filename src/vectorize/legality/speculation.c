/* Load ahead of a nest what it would load again and again.
 *
 *     for (j = 0; j < b->columns; j++)           columns = b->columns; data = b->data
 *         for (k...) s += b->data[...]     =>    for (j = 0; j < columns; j++)
 *                                                    for (k...) s += data[...]
 *
 * LLVM leaves such a load where it is if a store might change it, or if it runs under a condition,
 * and then knows neither trip counts nor addresses. Here each is hoisted: it gets a copy in a
 * prelude before the loop, and the loop uses the copies while it is planned. Run-time checks show
 * that no store reaches them. The original loop, which runs if one fails, keeps its own loads. */
#include "vectorize/legality/speculation.h"

#include "bridge/ir.h"
#include "bridge/memory.h"
#include "depend/clobbers.h"
#include "depend/loops.h"
#include "plan/import.h"
#include "vectorize/legality/prelude.h"
#include "vectorize/legality/stride_tests.h"
#include "vectorize/math/math.h"

enum { MAX_BLOCKS = 128, MAX_STORES = 64, MAX_TABLES = 64 };

static void replace_operand(LLVMValueRef user, LLVMValueRef from, LLVMValueRef to) {
    for (int i = 0; i < LLVMGetNumOperands(user); i++)
        if (LLVMGetOperand(user, i) == from)
            LLVMSetOperand(user, i, to);
}

/* In all its users in the loop, if `only_user` is null. */
static void substitute(Prelude *p, LLVMValueRef original, LLVMValueRef value,
                       LLVMValueRef only_user) {
    Substitution made = {.original = original, .substitute = value};
    each_ir_use (use, original)
        vec_push(p->arena, &made.users, LLVMGetUser(use));
    vec_each (user, made.users) {
        if (only_user ? user == only_user : is_in(p->loop, user)) {
            replace_operand(user, original, value);
            vec_push(p->arena, &made.changed_users, user);
        }
    }
    vec_push(p->arena, &p->substitutions, made);
}

static void assume_stride(Prelude *p, Stride stride) {
    LLVMValueRef likely = LLVMConstInt(LLVMTypeOf(stride.value), stride.likely, false);
    if (!copy_of(p, stride.value))
        return;
    require_equal(p, copy_of(p, stride.value), likely);
    substitute(p, stride.value, likely, stride.user);
}

static void use_copy(Prelude *p, LLVMValueRef original) {
    LLVMValueRef copy = copy_of(p, original);
    LLVMTypeRef type = LLVMTypeOf(copy);
    LLVMValueRef alias = type_is_pointer(type)
                             ? LLVMBuildGEP2(p->builder, type, copy, NULL, 0, "")
                             : LLVMBuildAdd(p->builder, copy, LLVMConstNull(type), "");
    substitute(p, original, alias, NULL);
}

/* Notes the arrays that a value is sure to be an index into. An entry that is loaded but not used
 * need never have been set, and must not be checked. */
static void find_indexed(Prelude *p, LLVMValueRef value, ScevVec *arrays, unsigned *budget) {
    Evolution *evolution = p->result->evolution;
    each_ir_use (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!is_in(p->loop, user) || !spend(budget))
            continue;
        if (pointer_of(user) == value && condition_to_reach(p, LLVMGetInstructionParent(user)))
            vec_push(p->arena, arrays, scev_pointer_base(evolution, scev_of(evolution, value)));
        if (LLVMIsAGetElementPtrInst(user) || LLVMIsACastInst(user) || LLVMIsABinaryOperator(user))
            find_indexed(p, user, arrays, budget);
    }
}

/* Where a loop does little but gather and add, lanes gain less than a scan of all its rows takes.
 */
static bool is_light(const IrLoop *loop) {
    enum { LIGHT_INSTRUCTIONS = 20 };
    unsigned count = 0;
    each_loop_block (block, loop)
        each_ir_inst (inst, block)
            count++;
    return count < LIGHT_INSTRUCTIONS;
}

static void find_table(Prelude *p, LLVMValueRef load) {
    Table table = {.load = load};
    find_indexed(p, load, &table.indexed, &(unsigned){EXPRESSION_BUDGET});
    if (table.indexed.count == 0 || !find_axes(p->result->evolution, p->loop, &table))
        return;
    LLVMBasicBlockRef block = LLVMGetInstructionParent(load);
    if (table.across.step && is_light(ir_loop_of_block(p->analyses, block)))
        return;
    table.is_reached = condition_to_reach(p, block);
    if (table.is_reached)
        vec_push(p->arena, &p->result->tables, table);
}

static void find_tables(Prelude *p) {
    each_loop_block (block, p->loop)
        each_ir_inst (inst, block)
            if (is_plain_load(inst) && !copy_of(p, inst) && p->result->tables.count < MAX_TABLES)
                find_table(p, inst);
    group_tables(p->result->evolution, p->result->tables);
}

/* Hints and math functions count as having effects, but return, and change no data. */
static bool has_unknown_effect(const Prelude *p, LLVMValueRef inst) {
    if (!ir_has_side_effects(inst) || LLVMIsAStoreInst(inst))
        return false;
    if (!LLVMIsACallInst(inst))
        return true;
    if (ir_calls(inst, "llvm.lifetime.") || is_assumption(inst) || is_complex_routine(inst))
        return false;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(inst); i++)
        if (!type_is_float(LLVMTypeOf(LLVMGetOperand(inst, i))))
            return true;
    return !type_is_float(LLVMTypeOf(inst)) || !ir_library_function(p->analyses, inst);
}

/* With one exit, an iteration that starts also finishes. */
static bool is_simple_nest(Prelude *p) {
    if (ir_loop_block_count(p->loop) > MAX_BLOCKS || !ends_only_at_latch(p->loop))
        return false;
    each_loop_block (block, p->loop) {
        each_ir_inst (inst, block) {
            if (has_unknown_effect(p, inst))
                return false;
            if (LLVMIsAStoreInst(inst))
                vec_push(p->arena, &p->stores, inst);
        }
    }
    return p->stores.count <= MAX_STORES;
}

static void build_prelude(Prelude *p, LLVMBasicBlockRef block, StrideVec strides) {
    LLVMBasicBlockRef header = ir_loop_header(p->loop);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    p->block = block;
    p->last_original = LLVMGetPreviousInstruction(branch);
    p->builder = LLVMCreateBuilderInContext(ir_context(p->function));
    LLVMPositionBuilderBefore(p->builder, branch);
    map_put(p->arena, &p->reached, header, condition_of_edge(p, block, header));
    for (bool has_more = true; has_more;)
        has_more = hoist_more(p);
    vec_each (stride, strides)
        assume_stride(p, stride);
    /* Scalar evolution does not see through the shift that gives a vector's size. */
    vec_each (original, p->originals)
        if (LLVMIsALoadInst(original) || LLVMIsAPHINode(original) ||
            LLVMGetInstructionOpcode(original) == LLVMAShr)
            use_copy(p, original);
    p->result->evolution = p->substitutions.count > 0
                               ? private_evolution(p->arena, p->analyses, p->function)
                               : evolution_of(p->analyses, p->function);
    find_tables(p);
    LLVMDisposeBuilder(p->builder);

    for (LLVMValueRef inst = LLVMGetPreviousInstruction(branch); inst != p->last_original;
         inst = LLVMGetPreviousInstruction(inst))
        if (inst != p->harmless)
            vec_push(p->arena, &p->insts, inst);
    if (p->harmless)
        vec_push(p->arena, &p->insts, p->harmless);
}

/* Setting each use anew, from the last to the first, also restores the order of the use list. */
static void take_back_substitutions(const Prelude *p) {
    vec_each_reversed (made, p->substitutions) {
        vec_each (user, made.changed_users)
            replace_operand(user, made.substitute, made.original);
        vec_each_reversed (user, made.users)
            replace_operand(user, made.original, made.original);
    }
}

static void erase_unused_insts(void *prelude) {
    const Prelude *p = prelude;
    vec_each (inst, p->insts)
        if (!LLVMGetFirstUse(inst))
            LLVMInstructionEraseFromParent(inst);
}

bool plan_speculatively(Arena *arena, Analyses *analyses, IrLoop *loop, StrideVec strides,
                        Planner *planner, void *state) {
    Prelude *p = NEW(arena, Prelude);
    *p =
        (Prelude){arena, analyses, loop, ir_loop_function(loop), .result = NEW(arena, Speculation)};
    LLVMBasicBlockRef block = only_way_into(p->analyses, ir_loop_header(loop));
    if (!block || checks_every_byte(p->function) || !is_simple_nest(p))
        return false;
    build_prelude(p, block, strides);
    bool assumes_any = p->substitutions.count + p->result->tables.count > 0;
    bool may_win = assumes_any && planner(p->result, state);
    take_back_substitutions(p);
    if (may_win)
        arena_on_free(arena, erase_unused_insts, p);
    else
        erase_unused_insts(p);
    return assumes_any;
}
