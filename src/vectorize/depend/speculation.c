/* Load ahead of a nest what it would load again and again.
 *
 *     for (j = 0; j < b->columns; j++)           columns = b->columns; data = b->data
 *         for (k...) s += b->data[...]     =>    for (j = 0; j < columns; j++)
 *                                                    for (k...) s += data[...]
 *
 * LLVM leaves such a load where it is if a store might change it, or if it runs under a condition,
 * and then knows neither trip counts nor addresses. Here each gets a twin in a prelude before the
 * loop, and the loop uses the twins while it is planned. Run-time checks show that no store reaches
 * them. The original loop, which runs if one fails, gets its own loads back.
 *
 * A twin reads the load's address only if the loop is sure to; otherwise it reads a stack slot. */
#include "vectorize/depend/speculation.h"

#include "bridge/alias.h"
#include "bridge/dominance.h"
#include "bridge/ir.h"
#include "bridge/memory.h"
#include "bridge/metadata.h"
#include "depend/clobbers.h"
#include "depend/loops.h"
#include "plan/import.h"

enum { MAX_BLOCKS = 128, MAX_TWINS = 128, MAX_STORES = 64 };

/* A value that some of its users have a stand-in for: a copy of its twin, or a constant. */
typedef struct {
    LLVMValueRef original, stand_in;
    ValueVec users, borrowers;
} Loan;

typedef struct Prelude {
    Arena *arena;
    Analyses *analyses;
    IrLoop *loop;
    LLVMValueRef function;
    LLVMBuilderRef builder;
    ValueVec insts;        /* the last first */
    LLVMValueRef harmless; /* the stack slot */
    ValueVec stores;
    ValueVec twinned;
    Map twins;
    Map sources;  /* the address that a value is loaded from, through casts and phis */
    Map doubtful; /* twins that the first iteration might not agree with, and no address may use */
    Map reached;  /* a block to the condition under which the first iteration runs it */
    VEC(Loan) loans;
    bool is_restored;
    Speculation *result;
} Prelude;

static LLVMValueRef twin_of(const Prelude *p, LLVMValueRef value) {
    return is_in(p->loop, value) ? map_get(&p->twins, value) : value;
}

static LLVMValueRef sure_twin_of(const Prelude *p, LLVMValueRef value) {
    return map_get(&p->doubtful, value) ? NULL : twin_of(p, value);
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
    LLVMValueRef tested = sure_twin_of(p, LLVMGetCondition(branch));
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

/* Another load of the same thing has one already, and is sure to run whenever this one does. */
static LLVMValueRef shared_twin(Prelude *p, LLVMValueRef load, LLVMValueRef reached) {
    vec_each (other, p->result->held) {
        LLVMBasicBlockRef block = LLVMGetInstructionParent(other);
        if (LLVMTypeOf(other) == LLVMTypeOf(load) &&
            twin_of(p, LLVMGetOperand(other, 0)) == twin_of(p, pointer_of(load)) &&
            (ir_dominates(p->analyses, block, LLVMGetInstructionParent(load)) ||
             (reached && map_get(&p->reached, block) == reached)))
            return twin_of(p, other);
    }
    return NULL;
}

static LLVMValueRef twin_load(Prelude *p, LLVMValueRef load) {
    LLVMValueRef address = sure_twin_of(p, pointer_of(load));
    if (!address)
        return NULL;
    bool is_safe = LLVMIsAConstant(address) && ir_can_speculate(load);
    LLVMValueRef reached = condition_to_reach(p, LLVMGetInstructionParent(load));
    LLVMValueRef twin = shared_twin(p, load, reached);
    if (!twin && !is_safe && !reached)
        return NULL;
    if (!twin) {
        LLVMValueRef runs =
            is_safe ? constant_bool(p, true) : build_both(p, p->result->holds, reached);
        if (runs != constant_bool(p, true))
            address = LLVMBuildSelect(p->builder, runs, address, harmless_address(p), "");
        twin = LLVMBuildLoad2(p->builder, LLVMTypeOf(load), address, "");
        LLVMSetAlignment(twin, 1);
        ir_set_type_tag(twin, ir_type_tag(load));
        /* The slot is never set, and Valgrind would object to a check that depends on it. */
        if (runs != constant_bool(p, true))
            twin = LLVMBuildSelect(p->builder, runs, twin, LLVMConstNull(LLVMTypeOf(twin)), "");
        twin = LLVMBuildFreeze(p->builder, twin, "weft.ahead");
    }
    if (may_be_stale(p, load))
        map_put(p->arena, &p->doubtful, load, load);
    map_put(p->arena, &p->sources, load, twin_of(p, pointer_of(load)));
    vec_push(p->arena, &p->result->held, load);
    return twin;
}

static bool is_same_operation(const Prelude *p, LLVMValueRef a, LLVMValueRef b) {
    bool is_same = LLVMIsACastInst(a) && LLVMTypeOf(a) == LLVMTypeOf(b) &&
                   LLVMGetInstructionOpcode(a) == LLVMGetInstructionOpcode(b);
    return is_same && twin_of(p, LLVMGetOperand(a, 0)) == twin_of(p, LLVMGetOperand(b, 0));
}

static LLVMValueRef twin_operation(Prelude *p, LLVMValueRef inst) {
    bool is_doubtful = false;
    for (int i = 0; i < LLVMGetNumOperands(inst); i++) {
        if (!twin_of(p, LLVMGetOperand(inst, i)))
            return NULL;
        is_doubtful |= !sure_twin_of(p, LLVMGetOperand(inst, i));
    }
    /* What LLVM knows of a loaded divisor need not hold of its twin. */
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
    vec_each (other, p->twinned)
        if (is_same_operation(p, inst, other))
            return twin_of(p, other);
    LLVMValueRef twin = LLVMInstructionClone(inst);
    for (int i = 0; i < LLVMGetNumOperands(inst); i++)
        LLVMSetOperand(twin, i, twin_of(p, LLVMGetOperand(inst, i)));
    LLVMInsertIntoBuilder(p->builder, twin);
    return twin;
}

static void require_equal(Prelude *p, LLVMValueRef a, LLVMValueRef b) {
    if (a == b)
        return;
    LLVMValueRef is_equal = LLVMBuildICmp(p->builder, LLVMIntEQ, a, b, "");
    p->result->holds = build_both(p, p->result->holds, LLVMBuildFreeze(p->builder, is_equal, ""));
}

/* LLVM loads a value again on the paths where it might have changed, and joins the copies. */
static LLVMValueRef twin_phi(Prelude *p, LLVMValueRef phi) {
    LLVMValueRef reload = NULL;
    bool is_doubtful = false;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef value = LLVMGetIncomingValue(phi, i), source = map_get(&p->sources, value);
        if (!LLVMIsAInstruction(value) ||
            (is_in(p->loop, value) &&
             (!source || (reload && source != map_get(&p->sources, reload)))))
            return NULL;
        is_doubtful |= !sure_twin_of(p, value);
        reload = source ? value : reload;
    }
    if (!reload || !(type_is_integer(LLVMTypeOf(phi)) || type_is_pointer(LLVMTypeOf(phi))))
        return NULL;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        require_equal(p, twin_of(p, reload), twin_of(p, LLVMGetIncomingValue(phi, i)));
    if (is_doubtful && LLVMGetInstructionParent(phi) != ir_loop_header(p->loop))
        map_put(p->arena, &p->doubtful, phi, phi);
    map_put(p->arena, &p->sources, phi, map_get(&p->sources, reload));
    return twin_of(p, reload);
}

static bool find_more_twins(Prelude *p) {
    unsigned known = p->twinned.count;
    for (unsigned i = 0; i < ir_loop_block_count(p->loop); i++) {
        each_ir_inst (inst, ir_loop_block(p->loop, i)) {
            if (twin_of(p, inst) || p->twinned.count == MAX_TWINS)
                continue;
            LLVMValueRef twin = LLVMIsAPHINode(inst)  ? twin_phi(p, inst)
                                : is_plain_load(inst) ? twin_load(p, inst)
                                                      : twin_operation(p, inst);
            if (twin) {
                map_put(p->arena, &p->twins, inst, twin);
                vec_push(p->arena, &p->twinned, inst);
            }
        }
    }
    return p->twinned.count > known;
}

static void replace_operand(LLVMValueRef user, LLVMValueRef from, LLVMValueRef to) {
    for (int i = 0; i < LLVMGetNumOperands(user); i++)
        if (LLVMGetOperand(user, i) == from)
            LLVMSetOperand(user, i, to);
}

/* To all its users in the loop, if `borrower` is null. */
static void lend(Prelude *p, LLVMValueRef original, LLVMValueRef stand_in, LLVMValueRef borrower) {
    Loan loan = {.original = original, .stand_in = stand_in};
    each_ir_use(use, original) vec_push(p->arena, &loan.users, LLVMGetUser(use));
    vec_each (user, loan.users) {
        if (borrower ? user == borrower : is_in(p->loop, user)) {
            replace_operand(user, original, stand_in);
            vec_push(p->arena, &loan.borrowers, user);
        }
    }
    vec_push(p->arena, &p->loans, loan);
}

static void assume_stride(Prelude *p, Stride stride) {
    LLVMValueRef likely = LLVMConstInt(LLVMTypeOf(stride.load), stride.bytes, false);
    if (!twin_of(p, stride.load))
        return;
    require_equal(p, twin_of(p, stride.load), likely);
    lend(p, stride.load, likely, stride.product);
}

static void use_twin(Prelude *p, LLVMValueRef original) {
    LLVMValueRef twin = twin_of(p, original);
    LLVMTypeRef type = LLVMTypeOf(twin);
    LLVMValueRef copy = type_is_pointer(type)
                            ? LLVMBuildGEP2(p->builder, type, twin, NULL, 0, "")
                            : LLVMBuildAdd(p->builder, twin, LLVMConstNull(type), "");
    lend(p, original, copy, NULL);
}

static void find_table(Prelude *p, LLVMValueRef load) {
    Evolution *evolution = evolution_of(p->analyses, p->function);
    LLVMBasicBlockRef block = LLVMGetInstructionParent(load);
    Scev *address = scev_of(evolution, pointer_of(load));
    if (scev_kind(address) != SCEV_RECURRENCE || !ir_loop_contains(scev_loop(address), block))
        return;
    IrLoop *loop = scev_loop(address);
    if (!ir_loop_contains(p->loop, ir_loop_header(loop)) || !ends_only_at_latch(loop))
        return;
    Table table = {load, scev_operand(address, 0), scev_operand(address, 1),
                   .back_edges = back_edges_of_loop(evolution, loop).exact};
    Scev *parts[] = {table.start, table.step, table.back_edges};
    for (unsigned i = 0; i < COUNT_OF(parts); i++)
        if (!parts[i] || !scev_is_available_before(evolution, parts[i], p->loop))
            return;
    table.is_reached = condition_to_reach(p, block);
    if (table.is_reached && LLVMGetIntTypeWidth(scev_type(table.back_edges)) <= 64)
        vec_push(p->arena, &p->result->tables, table);
}

/* An entry that is loaded but not used need never have been set, and must not be checked. */
static bool is_sure_to_be_address(Prelude *p, LLVMValueRef value, unsigned depth) {
    enum { MAX_DEPTH = 7 };
    each_ir_use(use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!is_in(p->loop, user))
            continue;
        bool passes_on =
            LLVMIsAGetElementPtrInst(user) || LLVMIsACastInst(user) || LLVMIsABinaryOperator(user);
        if (pointer_of(user) == value
                ? condition_to_reach(p, LLVMGetInstructionParent(user)) != NULL
                : passes_on && depth < MAX_DEPTH && is_sure_to_be_address(p, user, depth + 1))
            return true;
    }
    return false;
}

static void find_tables(Prelude *p) {
    for (unsigned i = 0; i < ir_loop_block_count(p->loop); i++)
        each_ir_inst (inst, ir_loop_block(p->loop, i))
            if (is_plain_load(inst) && !twin_of(p, inst) && is_sure_to_be_address(p, inst, 0))
                find_table(p, inst);
}

/* Hints and math functions count as having effects, but return, and change no data. */
static bool has_unknown_effect(const Prelude *p, LLVMValueRef inst) {
    if (!ir_has_side_effects(inst) || LLVMIsAStoreInst(inst))
        return false;
    if (!LLVMIsACallInst(inst))
        return true;
    if (ir_calls(inst, "llvm.lifetime.") || is_assumption(inst))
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
    for (unsigned i = 0; i < ir_loop_block_count(p->loop); i++) {
        each_ir_inst (inst, ir_loop_block(p->loop, i)) {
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
    LLVMValueRef last_original = LLVMGetPreviousInstruction(branch);
    p->builder = LLVMCreateBuilderInContext(ir_context(p->function));
    LLVMPositionBuilderBefore(p->builder, branch);
    map_put(p->arena, &p->reached, header, condition_of_edge(p, block, header));
    for (bool has_more = true; has_more;)
        has_more = find_more_twins(p);
    vec_each (stride, strides)
        assume_stride(p, stride);
    vec_each (original, p->twinned)
        if (LLVMIsALoadInst(original) || LLVMIsAPHINode(original))
            use_twin(p, original);
    if (p->loans.count > 0)
        evolution_forget(evolution_of(p->analyses, p->function));
    find_tables(p);
    LLVMDisposeBuilder(p->builder);

    for (LLVMValueRef inst = LLVMGetPreviousInstruction(branch); inst != last_original;
         inst = LLVMGetPreviousInstruction(inst))
        if (inst != p->harmless)
            vec_push(p->arena, &p->insts, inst);
    if (p->harmless)
        vec_push(p->arena, &p->insts, p->harmless);
}

Speculation *speculate(Arena *arena, Analyses *analyses, IrLoop *loop, StrideVec strides) {
    Prelude *p = NEW(arena, Prelude);
    *p = (Prelude){arena, analyses, loop, LLVMGetBasicBlockParent(ir_loop_header(loop)),
                   .result = NEW(arena, Speculation)};
    p->result->prelude = p;
    LLVMBasicBlockRef block = only_way_into(p->analyses, ir_loop_header(loop));
    if (!block || checks_every_byte(p->function) || !is_simple_nest(p))
        return NULL;
    build_prelude(p, block, strides);
    if (p->loans.count + p->result->tables.count > 0)
        return p->result;
    speculation_end(p->result);
    return NULL;
}

bool speculation_fixes(const Speculation *speculation, LLVMValueRef value) {
    return speculation && map_get(&speculation->prelude->twins, value);
}

/* Setting each use anew, from the last to the first, also restores the order of the use list. */
void speculation_restore_loop(Speculation *speculation) {
    Prelude *p = speculation ? speculation->prelude : NULL;
    if (!p || p->is_restored || p->loans.count == 0)
        return;
    vec_each_reversed (loan, p->loans) {
        vec_each (borrower, loan.borrowers)
            replace_operand(borrower, loan.stand_in, loan.original);
        vec_each_reversed (user, loan.users)
            replace_operand(user, loan.original, loan.original);
    }
    p->is_restored = true;
    evolution_forget(evolution_of(p->analyses, p->function));
}

void speculation_resume(Speculation *speculation) {
    Prelude *p = speculation ? speculation->prelude : NULL;
    if (!p || !p->is_restored)
        return;
    vec_each (loan, p->loans)
        vec_each (borrower, loan.borrowers)
            replace_operand(borrower, loan.original, loan.stand_in);
    p->is_restored = false;
    evolution_forget(evolution_of(p->analyses, p->function));
}

void speculation_end(Speculation *speculation) {
    if (!speculation)
        return;
    speculation_restore_loop(speculation);
    vec_each (inst, speculation->prelude->insts)
        if (!LLVMGetFirstUse(inst))
            LLVMInstructionEraseFromParent(inst);
    speculation->prelude->insts.count = speculation->prelude->loans.count = 0;
}
