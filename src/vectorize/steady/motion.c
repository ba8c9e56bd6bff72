/* What passes from one iteration to the next, in a phi or a cell, gets its step by a guess. The
 * guess is right if the next value has that step too, and starts one step ahead. The first is
 * checked here, and the second at run time. */
#include "vectorize/steady/motion.h"

#include "bridge/alias.h"
#include "bridge/memory.h"
#include "depend/clobbers.h"
#include "vectorize/math/math.h"

enum { MAX_INSTS = 200, MAX_BLOCKS = 16, MAX_GUESS_DEPTH = 8 };
enum { LEAST_PERIOD = 32 }; /* a shorter one leaves no segment worth having */
enum { STEP_BITS = 44 };
static const int64_t LONGEST_STEP = INT64_C(1) << STEP_BITS;

static const Motion STILL = {0}, NO_MOTION = {0};

static bool constant_of(LLVMValueRef value, int64_t *constant) {
    if (!LLVMIsAConstantInt(value) || LLVMGetIntTypeWidth(LLVMTypeOf(value)) > 64)
        return false;
    *constant = LLVMConstIntGetSExtValue(value);
    return true;
}

LLVMIntPredicate keeping_predicate(LLVMValueRef inst) {
    static const struct {
        const char *name;
        LLVMIntPredicate keeps;
    } clamps[] = {{"llvm.smin.", LLVMIntSLE}, {"llvm.smax.", LLVMIntSGE},
                  {"llvm.umin.", LLVMIntULE}, {"llvm.umax.", LLVMIntUGE},
                  {"llvm.abs.", LLVMIntSGE},  {"llvm.usub.sat.", LLVMIntUGE}};
    for (unsigned i = 0; i < COUNT_OF(clamps); i++)
        if (ir_calls(inst, clamps[i].name))
            return clamps[i].keeps;
    return 0;
}

/* The bytes that one unit of each index stands for are found by walking the type. */
static bool step_of_element(Motions *m, LLVMValueRef gep, int64_t *step) {
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    *step = motion_of(m, LLVMGetOperand(gep, 0))->step;
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        LLVMValueRef index = LLVMGetOperand(gep, i);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            type = LLVMStructGetTypeAtIndex(type, (unsigned)LLVMConstIntGetZExtValue(index));
            continue;
        }
        type = i > 1 ? LLVMGetElementType(type) : type;
        int64_t own = motion_of(m, index)->step, bytes;
        if ((own != 0 && LLVMGetIntTypeWidth(LLVMTypeOf(index)) != 64) ||
            __builtin_mul_overflow(own, LLVMABISizeOfType(m->layout, type), &bytes) ||
            __builtin_add_overflow(*step, bytes, step))
            return false;
    }
    return true;
}

static int64_t step_of_induction(const Motions *m, LLVMValueRef value) {
    return induction_of(scev_of(m->evolution, value), m->loop).constant_step;
}

/* Null unless the load is from a cell. */
static Cell *cell_of(Motions *m, LLVMValueRef load) {
    LLVMValueRef address = pointer_of(load), last = NULL, before = NULL;
    if (is_in(m->loop, address) || !runs_in_every_iteration(m->analyses, m->loop, load))
        return NULL;
    Cell found = {.load = load};
    ValueVec writers = clobbers_in_loop(m->arena, m->analyses, m->loop, load, TRUST_TYPES);
    vec_each (store, writers) {
        if (!LLVMIsAStoreInst(store))
            return NULL;
        if (pointer_of(store) != address) {
            vec_push(m->arena, &found.intruders, store);
            continue;
        }
        if (!runs_in_every_iteration(m->analyses, m->loop, store) ||
            LLVMTypeOf(LLVMGetOperand(store, 0)) != LLVMTypeOf(load))
            return NULL;
        last = !last || ir_inst_dominates(m->analyses, last, store) ? store : last;
        if (ir_inst_dominates(m->analyses, store, load) &&
            (!before || ir_inst_dominates(m->analyses, before, store)))
            before = store;
    }
    found.store = last;
    found.stored = last ? LLVMGetOperand(last, 0) : NULL;

    Cell *cell = map_get(&m->cells, address);
    if (!cell) {
        *(cell = NEW(m->arena, Cell)) = found;
        map_put(m->arena, &m->cells, address, cell);
    }
    /* Loads with other types or tags may have other intruders. */
    if (LLVMTypeOf(cell->load) != LLVMTypeOf(load) || cell->stored != found.stored ||
        ir_type_tag(cell->load) != ir_type_tag(load))
        return NULL;
    if (before)
        map_put(m->arena, &m->forwarded, load, LLVMGetOperand(before, 0));
    return cell;
}

/* The constants that are added on the way from what an iteration starts with to `value`. */
static int64_t guess_step(Motions *m, LLVMValueRef value, unsigned depth) {
    int64_t constant;
    if (!is_in(m->loop, value) || depth > MAX_GUESS_DEPTH)
        return 0;
    if (step_of_induction(m, value))
        return step_of_induction(m, value);
    if (LLVMIsALoadInst(value)) {
        LLVMValueRef stored = cell_of(m, value) ? map_get(&m->forwarded, value) : NULL;
        return stored ? guess_step(m, stored, depth + 1) : 0;
    }
    if (LLVMIsASelectInst(value))
        return guess_step(m, LLVMGetOperand(value, 1), depth + 1)
                   ?: guess_step(m, LLVMGetOperand(value, 2), depth + 1);
    if (LLVMIsAPHINode(value) || LLVMGetNumOperands(value) == 0)
        return 0;
    int64_t step = guess_step(m, LLVMGetOperand(value, 0), depth + 1);
    if (LLVMGetNumOperands(value) != 2)
        return step;
    if (!constant_of(LLVMGetOperand(value, 1), &constant))
        return step ?: guess_step(m, LLVMGetOperand(value, 1), depth + 1);
    /* Adding all of a mask's bits is how LLVM subtracts one under it. */
    if (LLVMGetInstructionOpcode(value) == LLVMAnd && constant > 0 && step > constant / 2)
        return step - constant - 1;
    if (constant < -LONGEST_STEP || constant > LONGEST_STEP)
        return 0;
    if (LLVMIsAGetElementPtrInst(value))
        return LLVMABISizeOfType(m->layout, LLVMGetGEPSourceElementType(value)) == 1
                   ? step + constant
                   : 0;
    return LLVMGetInstructionOpcode(value) == LLVMAdd ? step + constant : step;
}

static bool find_motion_of_load(Motions *m, LLVMValueRef load, Motion *motion) {
    const Cell *cell = cell_of(m, load);
    if (!cell)
        return false;
    *motion = (Motion){.step = cell->stored ? guess_step(m, cell->stored, 0) : 0,
                       .is_assumed = true,
                       .is_unsteady = cell->stored != NULL};
    return !cell->stored || motion->step != 0;
}

static bool find_motion_of_phi(Motions *m, LLVMValueRef phi, Motion *motion) {
    if (!is_header_phi(m->loop, phi))
        return false;
    motion->step = step_of_induction(m, phi);
    if (motion->step != 0)
        return true;
    /* LLVM may have moved the load of a cell to the end of the iteration before. */
    LLVMValueRef next = value_at_latch(m->loop, phi);
    if (is_in(m->loop, next) && LLVMIsALoadInst(next))
        return find_motion_of_load(m, next, motion);
    *motion = (Motion){guess_step(m, next, 0), .is_assumed = true, .is_unsteady = true};
    return motion->step != 0;
}

/* A compare keeps its outcome, whichever that is. Equality is assumed not to hold. */
static bool find_motion_of_select(Motions *m, LLVMValueRef select, Motion *motion) {
    int64_t first = motion_of(m, LLVMGetOperand(select, 1))->step;
    int64_t second = motion_of(m, LLVMGetOperand(select, 2))->step;
    if (first != second)
        motion->arm = second == 0 || (first != 0 && first > second) ? 1 : 2;
    motion->step = motion->arm == 1 ? first : second;
    motion->is_assumed |= motion->arm != 0;
    motion->wraps = true;
    return true;
}

static bool is_short_period(LLVMValueRef value) {
    int64_t constant;
    return constant_of(value, &constant) && (uint64_t)constant < LEAST_PERIOD - 1;
}

static bool find_motion_of_pair(LLVMValueRef inst, int64_t left, int64_t right, Motion *motion) {
    LLVMValueRef second = LLVMGetOperand(inst, 1);
    int64_t constant = 0;
    bool has_constant = constant_of(second, &constant), one_moves = (left == 0) != (right == 0);
    bool is_shift = has_constant && constant >= 0 && constant < 62;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(inst);
    motion->step = opcode == LLVMSub ? left - right : left + right;
    switch (opcode) {
    case LLVMAdd:
    case LLVMSub:
        return true;
    case LLVMMul:
        return has_constant && !__builtin_mul_overflow(left, constant, &motion->step);
    case LLVMShl:
        return is_shift && !__builtin_mul_overflow(left, INT64_C(1) << constant, &motion->step);
    case LLVMAShr:
    case LLVMLShr:
        motion->step = is_shift ? left >> constant : 0;
        motion->is_assumed = true;
        return is_shift && left % (INT64_C(1) << constant) == 0;
    case LLVMXor: /* which is how LLVM writes -1 - x */
        motion->step = -left;
        return has_constant && constant == -1;
    case LLVMAnd:
        motion->is_assumed = true;
        motion->is_unsteady |= !has_constant || (uint64_t)constant < INT32_MAX;
        return one_moves && !is_short_period(second) && is_low_mask(constant);
    case LLVMURem:
    case LLVMSRem:
        motion->is_assumed = motion->is_unsteady = motion->wraps = true;
        return right == 0 && !is_short_period(second);
    case LLVMICmp:
        *motion = (Motion){.is_assumed = true, .is_unsteady = true};
        return one_moves;
    default:
        motion->is_assumed = motion->is_unsteady = true;
        return keeping_predicate(inst) && one_moves &&
               (right == 0 || !ir_calls(inst, "llvm.usub.sat."));
    }
}

static bool find_motion_of_operation(Motions *m, LLVMValueRef inst, Motion *motion) {
    bool is_call = LLVMIsACallInst(inst), moves = false;
    int count = LLVMGetNumOperands(inst) - is_call;
    if (is_call ? !keeping_predicate(inst)
                : !LLVMIsABinaryOperator(inst) && !LLVMIsACastInst(inst) &&
                      !LLVMIsAGetElementPtrInst(inst) && !LLVMIsASelectInst(inst) &&
                      !LLVMIsAICmpInst(inst))
        return false;
    for (int i = 0; i < count; i++) {
        const Motion *part = motion_of(m, LLVMGetOperand(inst, i));
        if (!part)
            return false;
        moves |= part->step != 0;
        motion->is_assumed |= part->is_assumed;
        motion->is_unsteady |= part->is_unsteady;
        motion->wraps |= part->wraps;
    }
    if (!moves)
        return ir_can_speculate(inst) || LLVMGetInstructionOpcode(inst) == LLVMURem ||
               LLVMGetInstructionOpcode(inst) == LLVMSRem;
    if (LLVMIsAGetElementPtrInst(inst))
        return step_of_element(m, inst, &motion->step);
    if (LLVMIsASelectInst(inst))
        return find_motion_of_select(m, inst, motion);
    motion->step = motion_of(m, LLVMGetOperand(inst, 0))->step;
    if (LLVMIsACastInst(inst)) {
        motion->is_assumed |= LLVMIsASExtInst(inst) || LLVMIsAZExtInst(inst);
        return !LLVMIsAIntToPtrInst(inst) && !LLVMIsABitCastInst(inst);
    }
    return find_motion_of_pair(inst, motion->step, motion_of(m, LLVMGetOperand(inst, 1))->step,
                               motion);
}

static unsigned width_of(LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    if (type_is_pointer(type))
        return LLVMGetPointerAddressSpace(type) == 0 ? 64 : 0;
    return type_is_integer(type) && LLVMGetIntTypeWidth(type) <= 64 ? LLVMGetIntTypeWidth(type) : 0;
}

static bool find_motion(Motions *m, LLVMValueRef inst, Motion *motion) {
    bool is_found = LLVMIsAPHINode(inst)    ? find_motion_of_phi(m, inst, motion)
                    : LLVMIsALoadInst(inst) ? find_motion_of_load(m, inst, motion)
                                            : find_motion_of_operation(m, inst, motion);
    unsigned bits = width_of(inst) - 1; /* less the sign */
    int64_t longest = bits > STEP_BITS ? LONGEST_STEP : (INT64_C(1) << bits) - 1;
    return is_found && motion->step >= -longest && motion->step <= longest;
}

const Motion *motion_of(Motions *m, LLVMValueRef value) {
    if (width_of(value) == 0 || LLVMIsUndef(value))
        return NULL;
    if (!is_in(m->loop, value))
        return &STILL;
    const Motion *known = map_get(&m->motions, value);
    if (!known) {
        Motion *motion = NEW(m->arena, Motion);
        known = find_motion(m, value, motion) ? motion : &NO_MOTION;
        map_put(m->arena, &m->motions, value, (void *)known);
    }
    return known == &NO_MOTION ? NULL : known;
}

static bool are_guesses_right(Motions *m, LLVMValueRef value, Map *seen);

static bool continues(Motions *m, LLVMValueRef value, LLVMValueRef next, Map *seen) {
    const Motion *motion = motion_of(m, next);
    return motion && motion->step == motion_of(m, value)->step && are_guesses_right(m, next, seen);
}

/* If no other load sees a cell, a segment needs to store it only once. */
static void find_readers(Motions *m, Cell *cell) {
    ValueVec readers = {0};
    each_loop_block (block, m->loop) {
        each_ir_inst (load, block) {
            if (!ir_reads_memory(load) || is_assumption(load))
                continue;
            if (!LLVMIsALoadInst(load))
                return;
            if (!may_clobber(m->analyses, cell->store, load, TRUST_TYPES))
                continue;
            if (!motion_of(m, pointer_of(load)) ||
                (pointer_of(load) == pointer_of(cell->load) && !motion_of(m, load)))
                return;
            vec_push(m->arena, &readers, load);
        }
    }
    vec_each (load, readers) {
        if (pointer_of(load) == pointer_of(cell->load))
            vec_push(m->arena, &m->roots, load);
        else
            vec_push(m->arena, &cell->intruders, load);
    }
    cell->is_unseen = true;
}

static bool is_cell_as_guessed(Motions *m, LLVMValueRef load, Map *seen) {
    Cell *cell = map_get(&m->cells, pointer_of(load));
    if (cell->store && !cell->is_unseen && !map_get(&m->forwarded, load))
        find_readers(m, cell);
    vec_each (other, cell->intruders)
        if (!motion_of(m, pointer_of(other)) || !are_guesses_right(m, pointer_of(other), seen))
            return false;
    LLVMValueRef stored = map_get(&m->forwarded, load) ?: cell->stored;
    return !stored || continues(m, load, stored, seen);
}

static bool are_guesses_right(Motions *m, LLVMValueRef value, Map *seen) {
    if (!is_in(m->loop, value) || !motion_of(m, value)->is_assumed || map_get(seen, value))
        return true;
    map_put(m->arena, seen, value, value);
    if (LLVMIsAPHINode(value))
        return continues(m, value, value_at_latch(m->loop, value), seen);
    if (LLVMIsALoadInst(value))
        return is_cell_as_guessed(m, value, seen);
    for (int i = 0; i < LLVMGetNumOperands(value) - (LLVMIsACallInst(value) != NULL); i++)
        if (!are_guesses_right(m, LLVMGetOperand(value, i), seen))
            return false;
    return true;
}

/* The outermost parts of an address that have a motion. What an iteration may skip, it may also
 * have left unset. */
static void add_roots(Motions *m, LLVMValueRef value) {
    if (!is_in(m->loop, value) || !spend(&m->budget))
        return;
    const Motion *motion =
        runs_in_every_iteration(m->analyses, m->loop, value) ? motion_of(m, value) : NULL;
    if (motion && motion->is_assumed)
        vec_push(m->arena, &m->roots, value);
    if (motion || LLVMIsAPHINode(value) || LLVMIsALoadInst(value) || LLVMIsACallInst(value))
        return;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        add_roots(m, LLVMGetOperand(value, i));
}

/* Each iteration that starts must finish, and be one that may be copied. */
static bool is_plain(LLVMValueRef inst) {
    if (pointer_of(inst))
        return is_simple_access(inst);
    if (LLVMIsATerminatorInst(inst))
        return LLVMIsABranchInst(inst) || LLVMIsASwitchInst(inst);
    if (LLVMIsACallInst(inst))
        return LLVMIsAIntrinsicInst(inst) ? !ir_has_side_effects(inst) || is_assumption(inst)
                                          : calls_math_name(inst);
    return !ir_has_side_effects(inst) && !LLVMIsAAllocaInst(inst);
}

static bool is_plain_loop(IrLoop *loop) {
    unsigned size = 0;
    if (ir_loop_block_count(loop) > MAX_BLOCKS || !ir_loop_latch(loop) || !ends_only_at_latch(loop))
        return false;
    each_loop_block (block, loop)
        each_ir_inst (inst, block)
            if (++size > MAX_INSTS || !is_plain(inst))
                return false;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(ir_loop_latch(loop));
    return LLVMIsABranchInst(branch) && LLVMIsConditional(branch);
}

/* Even a loop of one trip pays for counting its trips. If it ends on a wrapping index, as a queue's
 * does, it would take twice as long. */
static bool is_quick_to_measure(Motions *m, LLVMValueRef end) {
    return is_in(m->loop, end) && LLVMIsAICmpInst(end) &&
           !motion_of(m, LLVMGetOperand(end, 0))->wraps &&
           !motion_of(m, LLVMGetOperand(end, 1))->wraps;
}

Motions *find_motions(Arena *arena, Analyses *analyses, IrLoop *loop) {
    if (!is_plain_loop(loop) || !only_way_into(analyses, ir_loop_header(loop)))
        return NULL;
    LLVMValueRef function = ir_loop_function(loop);
    Motions *m = NEW(arena, Motions);
    *m = (Motions){arena,
                   analyses,
                   loop,
                   evolution_of(analyses, function),
                   LLVMGetModuleDataLayout(LLVMGetGlobalParent(function)),
                   .budget = EXPRESSION_BUDGET};
    each_loop_block (block, loop)
        each_ir_inst (inst, block)
            if (pointer_of(inst))
                add_roots(m, pointer_of(inst));

    bool is_unsteady = false;
    vec_each (root, m->roots)
        is_unsteady |= motion_of(m, root)->is_unsteady;
    LLVMValueRef end = LLVMGetCondition(LLVMGetBasicBlockTerminator(ir_loop_latch(loop)));
    if (!is_unsteady || !motion_of(m, end) || !is_quick_to_measure(m, end))
        return NULL;
    vec_push(arena, &m->roots, end);
    Map seen = {0};
    vec_each (root, m->roots)
        if (!are_guesses_right(m, root, &seen))
            return NULL;
    /* While the loop is whole, and scalar evolution can be asked. */
    each_ir_phi (phi, ir_loop_header(loop))
        motion_of(m, phi);
    return m;
}

ValueVec periodic_values(Motions *m) {
    ValueVec found = {0};
    LLVMValueRef end = LLVMGetCondition(LLVMGetBasicBlockTerminator(ir_loop_latch(m->loop)));
    each_loop_block (block, m->loop) {
        each_ir_inst (inst, block) {
            const Motion *motion = map_get(&m->motions, inst);
            if (!motion || !motion->is_unsteady || inst == end)
                continue;
            LLVMOpcode opcode = LLVMGetInstructionOpcode(inst);
            bool repeats = opcode == LLVMAnd || opcode == LLVMURem || opcode == LLVMSRem;
            if (repeats && motion->step != 0 && !is_in(m->loop, LLVMGetOperand(inst, 1)))
                vec_push(m->arena, &found, inst);
            else if (repeats || opcode == LLVMICmp || opcode == LLVMCall || opcode == LLVMPHI ||
                     opcode == LLVMLoad)
                return (ValueVec){0};
        }
    }
    return found;
}
