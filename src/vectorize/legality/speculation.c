/* Load ahead of a nest what it would load again and again.
 *
 *     for (j = 0; j < b->columns; j++)           columns = b->columns; data = b->data
 *         for (k...) s += b->data[...]     =>    for (j = 0; j < columns; j++)
 *                                                    for (k...) s += data[...]
 *
 * LLVM leaves such a load where it is if a store might change it, or if it runs under a condition,
 * and then knows neither trip counts nor addresses. Here each is hoisted: it gets a copy in a
 * prelude before the loop, and the loop uses the copies while it is planned. Run-time checks show
 * that no store reaches them. The original loop, which runs if one fails, keeps its own loads.
 *
 * A copy reads the load's address only if the loop is sure to; otherwise it reads a stack slot. */
#include "vectorize/legality/speculation.h"

#include "bridge/alias.h"
#include "bridge/dominance.h"
#include "bridge/ir.h"
#include "bridge/memory.h"
#include "bridge/metadata.h"
#include "depend/clobbers.h"
#include "depend/loops.h"
#include "plan/import.h"
#include "vectorize/legality/stride_tests.h"
#include "vectorize/math/math.h"

enum { MAX_BLOCKS = 128, MAX_HOISTED = 128, MAX_STORES = 64, MAX_TABLES = 64 };

/* Some of a value's users take another in its place: its hoisted copy, or a constant. */
typedef struct {
    LLVMValueRef original, substitute;
    ValueVec users, changed_users;
} Substitution;

typedef struct {
    Arena *arena;
    Analyses *analyses;
    IrLoop *loop;
    LLVMValueRef function;
    LLVMBuilderRef builder;
    LLVMBasicBlockRef block;    /* that it is in */
    LLVMValueRef last_original; /* of that block, but for its branch; or null */
    ValueVec insts;             /* the last first */
    LLVMValueRef harmless;      /* the stack slot */
    ValueVec stores;
    ValueVec originals; /* of the copies */
    Map sources;        /* the address that a value is loaded from, through casts and phis */
    Map doubtful; /* copys that the first iteration might not agree with, and no address may use */
    Map reached;  /* a block to the condition under which the first iteration runs it */
    VEC(Substitution) substitutions;
    Speculation *result;
} Prelude;

static LLVMValueRef copy_of(const Prelude *p, LLVMValueRef value) {
    return is_in(p->loop, value) ? map_get(&p->result->hoisted, value) : value;
}

static LLVMValueRef sure_copy_of(const Prelude *p, LLVMValueRef value) {
    return map_get(&p->doubtful, value) ? NULL : copy_of(p, value);
}

static LLVMValueRef constant_bool(const Prelude *p, bool value) {
    return LLVMConstInt(LLVMInt1TypeInContext(ir_context(p->function)), value, false);
}

/* False wherever `first` is, even if `second` is poison there. */
static LLVMValueRef build_both(Prelude *p, LLVMValueRef first, LLVMValueRef second) {
    if (!first || first == constant_bool(p, true))
        return second ?: constant_bool(p, true);
    return second ? LLVMBuildSelect(p->builder, first, second, constant_bool(p, false), "") : first;
}

static LLVMValueRef condition_of_edge(Prelude *p, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(from);
    if (!LLVMIsConditional(branch))
        return constant_bool(p, true);
    LLVMValueRef tested = sure_copy_of(p, LLVMGetCondition(branch));
    return !tested || LLVMGetSuccessor(branch, 0) == to ? tested
                                                        : LLVMBuildNot(p->builder, tested, "");
}

/* Whether an iteration can get from one block to another, other than through `avoided`. */
static bool leads_to(Prelude *p, LLVMBasicBlockRef from, LLVMBasicBlockRef to,
                     LLVMBasicBlockRef avoided) {
    Map seen = {0};
    VEC(LLVMBasicBlockRef) blocks = {0};
    vec_push(p->arena, &blocks, from);
    vec_each (block, blocks) {
        if (block == to)
            return true;
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
            LLVMBasicBlockRef next = LLVMGetSuccessor(terminator, i);
            if (next == avoided || next == ir_loop_header(p->loop) ||
                !ir_loop_contains(p->loop, next) || map_get(&seen, next))
                continue;
            map_put(p->arena, &seen, next, next);
            vec_push(p->arena, &blocks, next);
        }
    }
    return false;
}

/* When the first iteration runs a block; if it does not, none does. Null if that is not known. */
static LLVMValueRef condition_to_reach(Prelude *p, LLVMBasicBlockRef block) {
    LLVMValueRef reached = map_get(&p->reached, block);
    if (reached)
        return reached;
    LLVMBasicBlockRef above = ir_immediate_dominator(p->analyses, block);
    reached = condition_to_reach(p, above);
    /* LLVM's post-dominators will not do: in an endless loop they rest on a made-up exit. */
    if (reached && leads_to(p, above, ir_loop_latch(p->loop), block)) {
        LLVMValueRef taken =
            only_way_into(p->analyses, block) == above ? condition_of_edge(p, above, block) : NULL;
        reached = taken ? build_both(p, reached, taken) : NULL;
    }
    map_put(p->arena, &p->reached, block, reached);
    return reached;
}

/* Whether the first iteration can get from one instruction to another. */
static bool can_precede(Prelude *p, LLVMValueRef earlier, LLVMValueRef later) {
    LLVMBasicBlockRef from = LLVMGetInstructionParent(earlier);
    LLVMBasicBlockRef to = LLVMGetInstructionParent(later);
    for (IrLoop *loop = ir_loop_of_block(p->analyses, to); loop != p->loop;
         loop = ir_loop_parent(loop))
        if (ir_loop_contains(loop, from))
            return true;
    if (from == to) {
        while (earlier && earlier != later)
            earlier = LLVMGetNextInstruction(earlier);
        return earlier;
    }
    return leads_to(p, from, to, NULL);
}

static bool may_be_stale(Prelude *p, LLVMValueRef load) {
    vec_each (store, p->stores)
        if (may_clobber(p->analyses, store, load, TRUST_TYPES) && can_precede(p, store, load))
            return true;
    return false;
}

static bool is_plain_load(LLVMValueRef inst) {
    if (!LLVMIsALoadInst(inst) || LLVMGetVolatile(inst) ||
        LLVMGetOrdering(inst) != LLVMAtomicOrderingNotAtomic)
        return false;
    LLVMTypeRef type = LLVMTypeOf(inst);
    return LLVMGetPointerAddressSpace(LLVMTypeOf(LLVMGetOperand(inst, 0))) == 0 &&
           (type_is_pointer(type) ? LLVMGetPointerAddressSpace(type) == 0
                                  : type_is_integer(type) && LLVMGetIntTypeWidth(type) <= 64);
}

static LLVMValueRef harmless_address(Prelude *p) {
    if (!p->harmless) {
        LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(p->function);
        LLVMTypeRef type = LLVMInt64TypeInContext(ir_context(p->function));
        LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir_context(p->function));
        LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(entry));
        p->harmless = LLVMBuildAlloca(builder, type, "weft.harmless");
        LLVMDisposeBuilder(builder);
    }
    return p->harmless;
}

/* Another load of the same thing has a copy already, and is sure to run whenever this one does;
 * or its copy is, since the address is safe. */
static LLVMValueRef shared_copy(Prelude *p, LLVMValueRef load, LLVMValueRef reached, bool is_safe) {
    vec_each (other, p->result->held) {
        LLVMBasicBlockRef block = LLVMGetInstructionParent(other);
        if (LLVMTypeOf(other) == LLVMTypeOf(load) &&
            copy_of(p, LLVMGetOperand(other, 0)) == copy_of(p, pointer_of(load)) &&
            (is_safe || ir_dominates(p->analyses, block, LLVMGetInstructionParent(load)) ||
             ir_dominates(p->analyses, block, ir_loop_latch(p->loop)) ||
             (reached && map_get(&p->reached, block) == reached)))
            return copy_of(p, other);
    }
    return NULL;
}

/* Whether the way into the loop has read as much from there, with no call since that might free it.
 */
static bool was_just_read(const Prelude *p, LLVMValueRef load) {
    enum { FARTHEST = 64 };
    unsigned budget = FARTHEST;
    for (LLVMBasicBlockRef block = p->block; block; block = only_way_into(p->analyses, block)) {
        for (LLVMValueRef inst = block == p->block ? p->last_original
                                                   : LLVMGetLastInstruction(block);
             inst; inst = LLVMGetPreviousInstruction(inst)) {
            if (!spend(&budget) || (LLVMIsACallInst(inst) && !LLVMIsAIntrinsicInst(inst)))
                return false;
            if (LLVMIsALoadInst(inst) && pointer_of(inst) == pointer_of(load) &&
                LLVMTypeOf(inst) == LLVMTypeOf(load))
                return true;
        }
        IrLoop *around = ir_loop_of_block(p->analyses, block);
        if (around && ir_loop_header(around) == block)
            break;
    }
    return false;
}

static LLVMValueRef hoist_load(Prelude *p, LLVMValueRef load) {
    LLVMValueRef address = sure_copy_of(p, pointer_of(load));
    if (!address)
        return NULL;
    bool is_safe = (LLVMIsAConstant(address) && ir_can_speculate(load)) ||
                   reads_tested_descriptor(p->analyses, p->loop, load) || was_just_read(p, load);
    LLVMValueRef reached = condition_to_reach(p, LLVMGetInstructionParent(load));
    LLVMValueRef copy = shared_copy(p, load, reached, is_safe);
    if (!copy && !is_safe && !reached)
        return NULL;
    if (!copy) {
        LLVMValueRef runs =
            is_safe ? constant_bool(p, true) : build_both(p, p->result->holds, reached);
        if (runs != constant_bool(p, true))
            address = LLVMBuildSelect(p->builder, runs, address, harmless_address(p), "");
        copy = LLVMBuildLoad2(p->builder, LLVMTypeOf(load), address, "");
        LLVMSetAlignment(copy, 1);
        ir_set_type_tag(copy, ir_type_tag(load));
        /* The slot is never set, and Valgrind would object to a check that depends on it. */
        if (runs != constant_bool(p, true))
            copy = LLVMBuildSelect(p->builder, runs, copy, LLVMConstNull(LLVMTypeOf(copy)), "");
        copy = LLVMBuildFreeze(p->builder, copy, "weft.ahead");
    }
    if (may_be_stale(p, load))
        map_put(p->arena, &p->doubtful, load, load);
    map_put(p->arena, &p->sources, load, copy_of(p, pointer_of(load)));
    vec_push(p->arena, &p->result->held, load);
    return copy;
}

static bool is_same_operation(const Prelude *p, LLVMValueRef a, LLVMValueRef b) {
    bool is_same = LLVMIsACastInst(a) && LLVMTypeOf(a) == LLVMTypeOf(b) &&
                   LLVMGetInstructionOpcode(a) == LLVMGetInstructionOpcode(b);
    return is_same && copy_of(p, LLVMGetOperand(a, 0)) == copy_of(p, LLVMGetOperand(b, 0));
}

/* What one cast promises under its guard need not hold where the other runs. */
static void keep_common_flags(LLVMValueRef copy, LLVMValueRef cast) {
    if (LLVMIsAZExtInst(copy) || LLVMIsAUIToFPInst(copy))
        LLVMSetNNeg(copy, LLVMGetNNeg(copy) && LLVMGetNNeg(cast));
    if (LLVMIsATruncInst(copy)) {
        LLVMSetNSW(copy, LLVMGetNSW(copy) && LLVMGetNSW(cast));
        LLVMSetNUW(copy, LLVMGetNUW(copy) && LLVMGetNUW(cast));
    }
}

static LLVMValueRef hoist_operation(Prelude *p, LLVMValueRef inst) {
    bool is_doubtful = false;
    for (int i = 0; i < LLVMGetNumOperands(inst); i++) {
        /* Floating point might trap, where the loop would skip it. */
        if (!copy_of(p, LLVMGetOperand(inst, i)) ||
            type_is_float(LLVMTypeOf(LLVMGetOperand(inst, i))))
            return NULL;
        is_doubtful |= !sure_copy_of(p, LLVMGetOperand(inst, i));
    }
    /* What LLVM knows of a loaded divisor need not hold of its copy. */
    LLVMOpcode opcode = LLVMGetInstructionOpcode(inst);
    if (opcode >= LLVMUDiv && opcode <= LLVMSRem && !LLVMIsAConstant(LLVMGetOperand(inst, 1)))
        return NULL;
    if (LLVMIsACallInst(inst) || LLVMIsAFreezeInst(inst) || ir_reads_memory(inst) ||
        !ir_can_speculate(inst))
        return NULL;
    if (is_doubtful)
        map_put(p->arena, &p->doubtful, inst, inst);
    if (LLVMIsACastInst(inst))
        map_put(p->arena, &p->sources, inst, map_get(&p->sources, LLVMGetOperand(inst, 0)));
    vec_each (other, p->originals) {
        if (!is_same_operation(p, inst, other))
            continue;
        keep_common_flags(copy_of(p, other), inst);
        return copy_of(p, other);
    }
    LLVMValueRef copy = LLVMInstructionClone(inst);
    for (int i = 0; i < LLVMGetNumOperands(inst); i++)
        LLVMSetOperand(copy, i, copy_of(p, LLVMGetOperand(inst, i)));
    LLVMInsertIntoBuilder(p->builder, copy);
    return copy;
}

static void require_equal(Prelude *p, LLVMValueRef a, LLVMValueRef b) {
    if (a == b)
        return;
    LLVMValueRef is_equal = LLVMBuildICmp(p->builder, LLVMIntEQ, a, b, "");
    p->result->holds = build_both(p, p->result->holds, LLVMBuildFreeze(p->builder, is_equal, ""));
}

/* What flows into a phi, through others that are not hoisted yet. */
static ValueVec inputs_of_web(const Prelude *p, LLVMValueRef phi) {
    enum { MAX_PHIS = 8 };
    ValueVec web = {0}, inputs = {0};
    vec_push(p->arena, &web, phi);
    vec_each (member, web) {
        for (unsigned i = 0; i < LLVMCountIncoming(member); i++) {
            LLVMValueRef value = LLVMGetIncomingValue(member, i);
            bool joins = LLVMIsAPHINode(value) && !copy_of(p, value) && web.count < MAX_PHIS;
            vec_push_once(p->arena, joins ? &web : &inputs, value);
        }
    }
    return inputs;
}

/* LLVM loads a value again on the paths where it might have changed, and joins the copies. */
static LLVMValueRef hoist_phi(Prelude *p, LLVMValueRef phi) {
    if (!type_is_integer(LLVMTypeOf(phi)) && !type_is_pointer(LLVMTypeOf(phi)))
        return NULL;
    ValueVec inputs = inputs_of_web(p, phi);
    LLVMValueRef reload = NULL;
    bool is_doubtful = false;
    vec_each (value, inputs) {
        LLVMValueRef source = map_get(&p->sources, value);
        if (!LLVMIsAInstruction(value) ||
            (is_in(p->loop, value) &&
             (!source || (reload && source != map_get(&p->sources, reload)))))
            return NULL;
        is_doubtful |= !sure_copy_of(p, value);
        reload = source ? value : reload;
    }
    if (!reload)
        return NULL;
    vec_each (value, inputs)
        require_equal(p, copy_of(p, reload), copy_of(p, value));
    if (is_doubtful && LLVMGetInstructionParent(phi) != ir_loop_header(p->loop))
        map_put(p->arena, &p->doubtful, phi, phi);
    map_put(p->arena, &p->sources, phi, map_get(&p->sources, reload));
    return copy_of(p, reload);
}

static bool hoist_more(Prelude *p) {
    unsigned known = p->originals.count;
    each_loop_block (block, p->loop) {
        each_ir_inst (inst, block) {
            if (copy_of(p, inst) || p->originals.count == MAX_HOISTED)
                continue;
            LLVMValueRef copy = LLVMIsAPHINode(inst)  ? hoist_phi(p, inst)
                                : is_plain_load(inst) ? hoist_load(p, inst)
                                                      : hoist_operation(p, inst);
            if (copy) {
                map_put(p->arena, &p->result->hoisted, inst, copy);
                vec_push(p->arena, &p->originals, inst);
            }
        }
    }
    return p->originals.count > known;
}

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
