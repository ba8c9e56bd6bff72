#include "vectorize/legality/prelude.h"

#include "bridge/alias.h"
#include "bridge/dominance.h"
#include "bridge/memory.h"
#include "bridge/metadata.h"
#include "depend/clobbers.h"
#include "depend/loops.h"
#include "vectorize/legality/stride_tests.h"

enum { MAX_HOISTED = 128 };

LLVMValueRef copy_of(const Prelude *p, LLVMValueRef value) {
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

LLVMValueRef condition_of_edge(Prelude *p, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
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

LLVMValueRef condition_to_reach(Prelude *p, LLVMBasicBlockRef block) {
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

bool is_plain_load(LLVMValueRef inst) {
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

void require_equal(Prelude *p, LLVMValueRef a, LLVMValueRef b) {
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

bool hoist_more(Prelude *p) {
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
