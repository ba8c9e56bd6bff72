/* Tell which storage a directive vouches for.
 *
 * It vouches for the program's shared arrays. It does not for what every iteration needs for
 * itself: the variables of its clauses, the counters of inner loops, and the temporaries in which
 * Fortran passes arguments. Flang gives each of these one place for the whole loop. Such a variable
 * is MARK_PRIVATE if it is sure to be dead between iterations, and MARK_CARRIED, which is always
 * safe, otherwise. */
#include "bridge/memory.h"
#include "directive/fortran/fortran.h"
#include "formats/loop_properties.h"
#include "report/locations.h"

typedef struct {
    bool is_used_outside;
    bool is_written, is_read; /* in the loop; a call that is given the address counts as reading */
    bool is_pointed_to;
} Uses;

static bool writes_to(LLVMValueRef inst, LLVMValueRef address) {
    return (LLVMIsAStoreInst(inst) && LLVMGetOperand(inst, 1) == address) ||
           (LLVMIsAMemIntrinsic(inst) && LLVMGetOperand(inst, 0) == address);
}

static void add_uses(const MarkedLoop *marked, LLVMValueRef address, Uses *uses) {
    each_ir_use (use, address) {
        LLVMValueRef user = LLVMIsAInstruction(LLVMGetUser(use));
        if (!user || !is_in_marked_loop(marked, user))
            uses->is_used_outside = true;
        else if (LLVMIsAGetElementPtrInst(user))
            add_uses(marked, user, uses);
        else if (writes_to(user, address))
            uses->is_written = true;
        else if (LLVMIsALoadInst(user) || LLVMIsACallInst(user))
            uses->is_read = true;
        else
            uses->is_read = uses->is_pointed_to = true;
    }
}

static bool sets_all_of(LLVMValueRef inst, LLVMValueRef alloca) {
    if (!writes_to(inst, alloca))
        return false;
    if (LLVMIsAStoreInst(inst))
        return LLVMTypeOf(LLVMGetOperand(inst, 0)) == LLVMGetAllocatedType(alloca) &&
               LLVMConstIntGetZExtValue(LLVMGetOperand(alloca, 0)) == 1;
    LLVMValueRef length = LLVMIsAConstantInt(LLVMGetOperand(inst, 2));
    return length && LLVMConstIntGetZExtValue(length) == ir_static_alloca_bytes(alloca);
}

static bool has_operand(LLVMValueRef inst, LLVMValueRef value) {
    for (int i = 0; i < LLVMGetNumOperands(inst); i++)
        if (LLVMGetOperand(inst, i) == value)
            return true;
    return false;
}

/* Whether every way to a use, from the start of an iteration, sets the whole variable first. The
 * search runs backward, since a temporary is set just before it is used. */
static bool is_set_before_use(const MarkedLoop *marked, LLVMValueRef alloca) {
    IrValues pending = {0};
    Map seen = {0};
    each_ir_use (use, alloca)
        vec_push(marked->arena, &pending, LLVMGetUser(use));
    vec_each (from, pending) {
        LLVMValueRef inst = from;
        while (inst && !sets_all_of(inst, alloca) && (inst == from || !has_operand(inst, alloca)))
            inst = LLVMGetPreviousInstruction(inst);
        LLVMBasicBlockRef block = LLVMGetInstructionParent(from);
        if (inst || map_get(&seen, block))
            continue;
        if (block == ir_loop_header(marked->loop))
            return false;
        map_put(marked->arena, &seen, block, block);
        IrBlocks before = blocks_before(marked->arena, block);
        vec_each (earlier, before)
            vec_push(marked->arena, &pending, LLVMGetBasicBlockTerminator(earlier));
    }
    return true;
}

static bool holds_array(LLVMTypeRef type) {
    bool is_struct = LLVMGetTypeKind(type) == LLVMStructTypeKind;
    for (unsigned i = 0; is_struct && i < LLVMCountStructElementTypes(type); i++)
        if (holds_array(LLVMStructGetTypeAtIndex(type, i)))
            return true;
    return LLVMGetTypeKind(type) == LLVMArrayTypeKind;
}

static bool is_unbounded(const MarkedLoop *marked) {
    return marked_number(marked, MARK_SAFELEN) == SAFELEN_UNBOUNDED;
}

/* With no safelen, iterations that shared a scalar which they write would be at odds. But one run
 * of the loop may leave it for the next. */
static bool is_own_if_written(const MarkedLoop *marked, bool may_outlive_loop) {
    return is_unbounded(marked) && !(may_outlive_loop && ir_loop_parent(marked->loop));
}

static bool has_other_constructs(LLVMValueRef function) {
    each_ir_block (block, function)
        each_ir_inst (inst, block)
            if (ir_calls(inst, "__kmpc_"))
                return true;
    return strstr(ir_name(function), "..omp_par");
}

/* The name does not say which construct made it private, and it may be one around this loop. */
static bool is_private_scalar(const MarkedLoop *marked, LLVMValueRef alloca) {
    return string_after(ir_name(alloca), "omp.private.alloc") &&
           !holds_array(LLVMGetAllocatedType(alloca)) &&
           is_own_if_written(marked, has_other_constructs(marked->function));
}

static bool is_used_in_line(LLVMValueRef alloca, unsigned line) {
    each_ir_use (use, alloca) {
        LLVMMetadataRef place = location_of(LLVMGetUser(use));
        if (!place || location_line(place) == line)
            return true;
    }
    return false;
}

/* A temporary, or a variable of a BLOCK: any other is declared before the loop. But a scalar or a
 * string may not be declared at all, and then has the place of its first use. */
static bool is_made_in_body(const MarkedLoop *marked, LLVMValueRef alloca) {
    LLVMMetadataRef made = location_of(alloca), loop = ir_loop_location(marked->loop);
    LLVMTypeRef type = LLVMGetAllocatedType(alloca);
    bool needs_declaration = LLVMGetTypeKind(type) == LLVMArrayTypeKind &&
                             LLVMGetElementType(type) != LLVMInt8TypeInContext(marked->context);
    if (!made || location_file(made) != location_file(loop) ||
        location_line(made) <= location_line(loop))
        return false;
    return needs_declaration ||
           is_own_if_written(marked, is_used_in_line(alloca, location_line(made)) &&
                                         !is_set_before_use(marked, alloca));
}

static void add_variable(MarkedLoop *marked, MarkKey role, LLVMValueRef address) {
    vec_push(marked->arena, &marked->variables, (MarkedVariable){role, address, 0});
}

static void judge_local(MarkedLoop *marked, LLVMValueRef alloca) {
    Uses uses = {0};
    add_uses(marked, alloca, &uses);
    bool is_fixed = ir_static_alloca_bytes(alloca) > 0;
    if (!uses.is_used_outside) {
        bool is_dead =
            is_fixed && (is_private_scalar(marked, alloca) || is_made_in_body(marked, alloca) ||
                         (!uses.is_pointed_to && is_set_before_use(marked, alloca)));
        add_variable(marked, is_dead ? MARK_PRIVATE : MARK_CARRIED, alloca);
    } else if (is_fixed && uses.is_written &&
               LLVMGetTypeKind(LLVMGetAllocatedType(alloca)) != LLVMArrayTypeKind) {
        add_variable(marked, MARK_CARRIED, alloca);
    }
}

/* A scalar of a module, or an argument. Flang does not make an inner loop's counter private. */
static void judge_outside_scalar(MarkedLoop *marked, LLVMValueRef address) {
    Uses uses = {0};
    add_uses(marked, address, &uses);
    if (uses.is_read)
        add_variable(marked, MARK_CARRIED, address);
}

static void add_clause_storage(MarkedLoop *marked, LLVMValueRef inst, const Map *moved) {
    LLVMValueRef storage = LLVMIsAStoreInst(inst)      ? LLVMGetOperand(inst, 1)
                           : LLVMIsAMemIntrinsic(inst) ? LLVMGetOperand(inst, 0)
                                                       : inst;
    if (map_get(moved, storage))
        return;
    if (ir_calls(storage, "malloc")) {
        add_variable(marked, MARK_POINTEE, storage);
    } else if (LLVMIsAAllocaInst(storage)) {
        LLVMTypeKind kind = LLVMGetTypeKind(LLVMGetAllocatedType(storage));
        bool may_point = kind == LLVMPointerTypeKind || kind == LLVMStructTypeKind;
        add_variable(marked, may_point ? MARK_POINTEE : MARK_CARRIED, storage);
    }
}

/* The run time initializes a variable of a derived type through a descriptor. */
static void add_described_storage(MarkedLoop *marked, LLVMValueRef inst) {
    if (LLVMIsAInsertValueInst(inst) && LLVMIsAAllocaInst(LLVMGetOperand(inst, 1)))
        add_variable(marked, MARK_POINTEE, LLVMGetOperand(inst, 1));
}

/* Fortran's compilers do not let IVDEP speak for a procedure that they cannot see, so old programs
 * hand such procedures one work array for all iterations. */
static bool is_beyond_ivdep(const MarkedLoop *marked, LLVMValueRef inst) {
    if (!(marked_number(marked, MARK_FLAGS) & MARK_IVDEP) || !LLVMIsACallInst(inst) ||
        LLVMIsAIntrinsicInst(inst))
        return false;
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(inst));
    for (unsigned i = 0; i < LLVMGetNumArgOperands(inst); i++)
        if (LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(inst, i))) == LLVMPointerTypeKind)
            return !callee || LLVMIsDeclaration(callee);
    return false;
}

void find_variable_roles(MarkedLoop *marked, IrBlocks prologue, const Map *moved) {
    vec_each (block, prologue) {
        each_ir_inst (inst, block) {
            add_clause_storage(marked, inst, moved);
            add_described_storage(marked, inst);
        }
    }
    Map seen = {0};
    vec_each (inst, marked->insts) {
        if (is_beyond_ivdep(marked, inst))
            map_put(marked->arena, &marked->serial, inst, inst);
        for (int i = 0; i < LLVMGetNumOperands(inst); i++) {
            LLVMValueRef value = LLVMGetOperand(inst, i);
            bool is_outside = !LLVMIsAInstruction(value) || !is_in_marked_loop(marked, value);
            if (!is_outside || !(LLVMIsAAllocaInst(value) || writes_to(inst, value)) ||
                map_get(&seen, value) || map_get(moved, value))
                continue;
            map_put(marked->arena, &seen, value, value);
            if (LLVMIsAAllocaInst(value))
                judge_local(marked, value);
            else
                judge_outside_scalar(marked, value);
        }
    }
}
