/* Guess the run-time steps of a Fortran loop's arrays. A check ahead of the loop confirms each.
 *
 *     q(1, i) = ...; q(2, i) = ...; q(3, i) = ...      the first extent of q is likely to be 3
 *     x(ix) = ...; ix = ix + incx                      incx is likely to be 1
 *
 * With the first, the cells of a row lie end to end, and their components can share vectors. */
#include "vectorize/legality/likely_steps.h"

#include "depend/subscripts.h"

enum { MAX_ACCESSES = 256, MAX_STEPS = 16, MAX_COMPONENTS = 16 };

/* The accesses to one cell: their addresses differ by constants, which they cover this much of. */
typedef struct {
    Scev *step, *origin;
    int64_t low, high, element_bytes;
    bool is_written;
} Cell;
typedef VEC(Cell) CellVec;

/* A fixed value that steps are multiples of. */
typedef struct {
    LLVMValueRef value;
    ValueVec users;
} Factor;
typedef VEC(Factor) FactorVec;

static void add_access(Nest *nest, CellVec *cells, LLVMValueRef access) {
    Scev *address = scev_of(nest->evolution, pointer_of(access));
    Induction walk = induction_of(address, first_root(nest));
    if (!walk.step || walk.constant_step)
        return;
    bool is_store = LLVMIsAStoreInst(access);
    LLVMTypeRef type = LLVMTypeOf(is_store ? LLVMGetOperand(access, 0) : access);
    int64_t low = constant_part_of(walk.start);
    int64_t high = low + (int64_t)LLVMStoreSizeOfType(nest->layout, type);
    Scev *origin = scev_add(nest->evolution, walk.start,
                            scev_int(nest->evolution, scev_type(walk.step), -low));
    for (unsigned i = 0; i < cells->count; i++) {
        Cell *cell = &cells->items[i];
        if (cell->origin != origin || cell->step != walk.step)
            continue;
        cell->low = low < cell->low ? low : cell->low;
        cell->high = high > cell->high ? high : cell->high;
        cell->is_written |= is_store;
        return;
    }
    vec_push(nest->arena, cells, (Cell){walk.step, origin, low, high, high - low, is_store});
}

static void add_factor(Nest *nest, FactorVec *factors, LLVMValueRef value, LLVMValueRef user) {
    unsigned i = 0;
    while (i < factors->count && factors->items[i].value != value)
        i++;
    if (i == factors->count)
        vec_push(nest->arena, factors, (Factor){.value = value});
    vec_push(nest->arena, &factors->items[i].users, user);
}

/* A counter is multiplied by one, or stepped by it. */
static void find_factors(Nest *nest, FactorVec *factors, LLVMValueRef inst) {
    IrLoop *loop = first_root(nest);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(inst);
    for (unsigned i = 0; i < 2 && (opcode == LLVMMul || opcode == LLVMAdd); i++) {
        LLVMValueRef value = LLVMGetOperand(inst, i), other = LLVMGetOperand(inst, 1 - i);
        if (LLVMIsAConstant(value) || is_in(loop, value) || !type_is_integer(LLVMTypeOf(value)))
            continue;
        if (opcode == LLVMMul ? induction_of(scev_of(nest->evolution, other), loop).step != NULL
                              : is_header_phi(loop, other) &&
                                    ir_incoming_value(other, ir_loop_latch(loop)) == inst)
            add_factor(nest, factors, value, inst);
    }
}

/* The bytes by which a cell moves for each unit of the factor; or 0 if it moves otherwise. */
static int64_t scale_of(Nest *nest, Cell cell, Factor factor) {
    Scev *unit = scev_of(nest->evolution, factor.value);
    if (cell.step == unit)
        return 1;
    Scev *scale = scev_kind(cell.step) == SCEV_MUL ? scev_operand(cell.step, 0) : NULL;
    return scale && scev_kind(scale) == SCEV_CONSTANT && scev_type(unit) == scev_type(scale) &&
                   scev_multiply(nest->evolution, scale, unit) == cell.step
               ? scev_constant(scale)
               : 0;
}

/* As in a(k, i) and a(k + 1, i), which are no whole cell. A lower bound is subtracted, and the
 * other subscripts come with strides. */
static bool has_variable_component(Nest *nest, Cell cell) {
    Polynomial origin = poly_from_scev(nest, cell.origin, &(PolynomialVec){0});
    Polynomial step = poly_from_scev(nest, cell.step, &(PolynomialVec){0});
    if (origin.is_unknown || step.terms.count != 1)
        return true;
    vec_each (term, origin.terms)
        if (term.degree == 1 && term.coefficient > 0 &&
            term.symbols[0] != step.terms.items[0].symbols[0] &&
            !type_is_pointer(scev_type(nest->symbols.items[term.symbols[0]].value)))
            return true;
    return false;
}

/* That which would put the widest of its cells end to end; or 0. */
static unsigned likely_extent(Nest *nest, CellVec cells, Factor factor, bool *is_written) {
    int64_t extent = 0;
    vec_each (cell, cells) {
        int64_t scale = scale_of(nest, cell, factor), bytes = cell.high - cell.low;
        if (scale <= 0 || bytes % scale != 0 || bytes == cell.element_bytes ||
            bytes > MAX_COMPONENTS * cell.element_bytes || has_variable_component(nest, cell))
            continue;
        extent = bytes / scale > extent ? bytes / scale : extent;
        *is_written |= cell.is_written;
    }
    return extent > 1 ? (unsigned)extent : 0;
}

/* A routine that tests its increment has another loop for the usual one. */
static bool is_increment(Factor factor) {
    LLVMValueRef given =
        LLVMIsASExtInst(factor.value) ? LLVMGetOperand(factor.value, 0) : factor.value;
    if (!LLVMIsALoadInst(given) || !LLVMIsAArgument(pointer_of(given)))
        return false;
    each_ir_use (use, given) {
        LLVMValueRef test = LLVMIsAICmpInst(LLVMGetUser(use));
        LLVMValueRef number = test ? LLVMIsAConstantInt(LLVMGetOperand(test, 1)) : NULL;
        if (number && LLVMConstIntGetSExtValue(number) == 1 &&
            (LLVMGetICmpPredicate(test) == LLVMIntEQ || LLVMGetICmpPredicate(test) == LLVMIntNE))
            return false;
    }
    vec_each (user, factor.users)
        if (LLVMGetInstructionOpcode(user) != LLVMAdd)
            return false;
    return true;
}

void guess_steps(Arena *arena, Analyses *analyses, Evolution *evolution, IrLoop *loop,
                 StrideVec *strides) {
    if (ir_loop_child_count(loop) > 0 || !ir_loop_latch(loop) ||
        !is_fortran_module(LLVMGetGlobalParent(ir_loop_function(loop))))
        return;
    Nest *nest = nest_new(arena, analyses, evolution, loop);
    CellVec cells = {0};
    FactorVec factors = {0};
    unsigned accesses = 0;
    each_loop_block (block, loop) {
        each_ir_inst (inst, block) {
            if (accesses > MAX_ACCESSES || factors.count > MAX_STEPS)
                return;
            find_factors(nest, &factors, inst);
            accesses += pointer_of(inst) != NULL;
            if (pointer_of(inst))
                add_access(nest, &cells, inst);
        }
    }
    /* Cells that are only read are not what held the loop back. */
    unsigned extents[MAX_STEPS + 1];
    bool writes_cells = false;
    vec_each (factor, factors)
        extents[factor_index] = likely_extent(nest, cells, factor, &writes_cells);
    vec_each (factor, factors) {
        unsigned extent = writes_cells ? extents[factor_index] : 0;
        unsigned likely = extent > 0 ? extent : is_increment(factor);
        for (unsigned i = 0; likely > 0 && i < factor.users.count; i++)
            vec_push(arena, strides, (Stride){factor.value, factor.users.items[i], likely});
    }
}
