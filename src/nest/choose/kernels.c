/* Which three loops of a statement can run in tiles of registers, and the sizes of the tiles.
 *
 *     cell[i][j] = f(cell[i][j], g(i, k), h(j, k), ...)
 *
 * `f` is any arithmetic that has a vector form. The others are whatever parts of the expression do
 * not change along a row, or down a column: each of their values is used by a whole side of a tile.
 * The blocks around the tiles follow Goto and van de Geijn (2008). */
#include "nest/choose/chooser.h"

#include "bridge/memory.h"
#include "bridge/target.h"

enum { BY_ROW = 1, BY_LANE = 2, BY_SUM = 4, ON_CELL = 8 };

typedef struct {
    Model *model;
    const Statement *statement;
    Kernel *kernel;
    Map uses, planned;
    unsigned operations, sides;
} Planner;

static unsigned uses_of(Planner *p, const Expr *expr) {
    unsigned *uses = map_get(&p->uses, expr);
    if (uses)
        return *uses;
    uses = NEW(p->model->arena, unsigned);
    map_put(p->model->arena, &p->uses, expr, uses);
    const SourceLoop *loops[] = {p->kernel->rows, p->kernel->lanes, p->kernel->sum};
    for (unsigned i = 0; i < COUNT_OF(loops); i++)
        if (expr->site ? moves_with(expr->site, loops[i])
                       : mentions(expr->polynomial, loops[i]->symbol))
            *uses |= 1U << i;
    if (expr->site && is_target_cell(p->model, p->statement, expr->site))
        *uses |= ON_CELL;
    vec_each (operand, expr->operands)
        *uses |= uses_of(p, operand);
    return *uses;
}

static bool is_element(LLVMTypeRef type) {
    if (!type_is_integer(type))
        return type_is_float(type) && LLVMGetTypeKind(type) != LLVMHalfTypeKind;
    unsigned bits = LLVMGetIntTypeWidth(type);
    return bits == 8 || bits == 16 || bits == 32 || bits == 64;
}

/* Vectors divide only integers of up to 32 bits by constants, and then by multiplying. */
static bool is_divided_lane_by_lane(LLVMValueRef inst) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(inst);
    if (opcode != LLVMSDiv && opcode != LLVMUDiv && opcode != LLVMSRem && opcode != LLVMURem)
        return opcode == LLVMFRem;
    return LLVMGetIntTypeWidth(LLVMTypeOf(inst)) > 32 || !LLVMIsAConstant(LLVMGetOperand(inst, 1));
}

/* Lanes past the edge of the nest compute too, so nothing may trap. */
static bool has_vector_form(LLVMValueRef inst) {
    if (!ir_can_speculate(inst) ||
        !(is_element(LLVMTypeOf(inst)) || type_is_bool(LLVMTypeOf(inst))))
        return false;
    if (is_divided_lane_by_lane(inst))
        return false;
    if (!LLVMIsACallInst(inst))
        return LLVMIsABinaryOperator(inst) || LLVMIsAUnaryOperator(inst) || LLVMIsACastInst(inst) ||
               LLVMIsACmpInst(inst) || LLVMIsASelectInst(inst);
    unsigned intrinsic = LLVMGetIntrinsicID(LLVMGetCalledValue(inst));
    return intrinsic &&
           is_one_of(intrinsic_base_name(intrinsic),
                     "llvm.fmuladd llvm.fma llvm.fabs llvm.abs llvm.smin llvm.smax "
                     "llvm.umin llvm.umax llvm.minnum llvm.maxnum llvm.sqrt llvm.ctpop");
}

static bool plan_expression(Planner *p, Expr *expr) {
    if (map_get(&p->planned, expr))
        return true;
    map_put(p->model->arena, &p->planned, expr, expr);
    unsigned uses = uses_of(p, expr);
    if (!is_element(expr->type) && !type_is_bool(expr->type))
        return false;
    if (expr->kind == EXPR_FIXED || (expr->site && uses & ON_CELL))
        return true;
    if (!(uses & ON_CELL) && (uses & (BY_ROW | BY_LANE)) != (BY_ROW | BY_LANE) &&
        is_element(expr->type)) {
        vec_push(p->model->arena, &p->kernel->operands, (PackedOperand){expr, uses & BY_LANE});
        p->sides |= uses & BY_SUM ? uses : 0;
        return true;
    }
    if (expr->kind != EXPR_OPERATION || !has_vector_form(expr->value))
        return false;
    p->operations++;
    vec_each (operand, expr->operands)
        if (uses_of(p, operand) & ON_CELL && !plan_expression(p, operand))
            return false;
    unsigned known = p->kernel->operands.count, by_lane = 0;
    vec_each (operand, expr->operands)
        if (!LLVMIsAFunction(operand->value) && !plan_expression(p, operand))
            return false;
    for (unsigned i = known; i < p->kernel->operands.count; i++)
        by_lane += p->kernel->operands.items[i].is_by_lane;
    if (by_lane > p->kernel->lane_operands_at_once)
        p->kernel->lane_operands_at_once = by_lane;
    if (uses & ON_CELL)
        vec_push(p->model->arena, &p->kernel->updates, expr);
    return true;
}

/* The kernel finds its bounds by elimination, and reads only what the source does if that is exact.
 */
bool has_exact_bounds(Model *model, const Kernel *kernel) {
    const SourceLoop *loops[] = {kernel->rows, kernel->lanes, kernel->sum};
    bool is_exact = true;
    for (unsigned first = 0; first < 3; first++) {
        Facts rest = eliminate(model, kernel->facts, loops[first], &is_exact);
        for (unsigned second = 1; second < 3; second++)
            eliminate(model, eliminate(model, rest, loops[(first + second) % 3], &is_exact),
                      loops[(first + 3 - second) % 3], &is_exact);
    }
    return is_exact;
}

static unsigned rounded_down(int64_t value, unsigned multiple) {
    return value < multiple ? multiple : (unsigned)(value / multiple * multiple);
}

/* A tile fills the registers but for one row of operands. A strip of packed rows takes part of the
 * first cache, and a block of packed lanes half of the second. */
void size_kernel(const Chooser *c, Kernel *kernel, LLVMTypeRef type, unsigned most_depth) {
    enum { SPARE_REGISTERS = 2, MAX_ROWS = 8, BLOCK_ROWS = 2048, MAX_BLOCK_LANES = 1024 };
    const Tuning *tuning = c->tuning;
    int64_t row_bytes = 0, lane_bytes = 0;
    vec_each (operand, kernel->operands)
        *(operand.is_by_lane ? &lane_bytes : &row_bytes) +=
            bytes_of_type(c->model, operand.expr->type);
    int64_t widest = bytes_of_type(c->model, type);
    vec_each (update, kernel->updates)
        if (bytes_of_type(c->model, update->type) > widest)
            widest = bytes_of_type(c->model, update->type);
    kernel->vector_lanes = is_forced(c) ? 2 : tuning->vector_bits / 8 / widest;
    kernel->tile_vectors = is_forced(c)                     ? tuning->forced_size - 1
                           : tuning->vector_registers >= 32 ? 3
                                                            : 2;
    unsigned rows = (tuning->vector_registers - SPARE_REGISTERS) / kernel->tile_vectors;
    rows = rows > kernel->lane_operands_at_once + 2 ? rows - kernel->lane_operands_at_once : 2;
    kernel->tile_rows = size_or_forced(c, rows < MAX_ROWS ? rows : MAX_ROWS);

    unsigned lanes = kernel->tile_vectors * kernel->vector_lanes;
    unsigned depth = rounded_down(tuning->first_cache * 3 / 8 / (kernel->tile_rows * row_bytes), 8);
    kernel->block_depth = size_or_forced(c, depth < most_depth ? depth : most_depth);
    int64_t block_lanes = tuning->second_cache / 2 / (kernel->block_depth * lane_bytes);
    block_lanes = block_lanes < MAX_BLOCK_LANES ? block_lanes : MAX_BLOCK_LANES;
    kernel->block_lanes = is_forced(c) ? 2 * lanes : rounded_down(block_lanes, lanes);
    kernel->block_rows =
        is_forced(c) ? 2 * kernel->tile_rows : rounded_down(BLOCK_ROWS, kernel->tile_rows);
}

static Kernel *try_loops(Chooser *c, const Piece *piece, Kernel shape) {
    enum { MAX_OPERANDS = 20, MAX_OPERATIONS = 24, MAX_DEPTH = 256 };
    Kernel *kernel = NEW(c->model->arena, Kernel);
    *kernel = shape;
    const Statement *statement = piece->statement;
    Planner p = {c->model, statement, kernel, .sides = 0};
    if (!plan_expression(&p, statement->value) || !(uses_of(&p, statement->value) & ON_CELL) ||
        p.sides != (BY_ROW | BY_LANE | BY_SUM) || kernel->operands.count > MAX_OPERANDS ||
        p.operations > MAX_OPERATIONS || !has_exact_bounds(c->model, kernel))
        return NULL;
    size_kernel(c, kernel, statement->target->type, MAX_DEPTH);
    return kernel;
}

static bool is_along_row(Model *model, const Site *target, const SourceLoop *loop) {
    if (is_temporary(target->array))
        return vec_last(target->array->expanded) == loop;
    return are_equal(model, stride_in(model, target->address, loop), target->bytes);
}

Kernel *plan_kernel(Chooser *c, const Piece *piece, unsigned depth) {
    const Statement *statement = piece->statement;
    const Site *target = statement->target;
    if (piece->kernel || piece->depth < depth + 3 || statement->condition || !target->type ||
        !is_element(target->type))
        return NULL;
    Kernel shape = {.facts = facts_of(piece)};
    for (unsigned i = 0; i < piece->depth; i++) {
        Level level = piece->levels[i];
        if (level.kind != LEVEL_WHOLE || !level.loop)
            return NULL;
        if (i >= depth && !moves_with(target, level.loop))
            shape.sum = level.loop;
        else if (i >= depth && (!shape.lanes || !is_along_row(c->model, target, shape.lanes)))
            shape.lanes = level.loop;
    }
    Kernel *kernel = NULL;
    for (unsigned i = piece->depth; shape.sum && shape.lanes && !kernel && i-- > depth;) {
        shape.rows = piece->levels[i].loop;
        if (shape.rows != shape.lanes && moves_with(target, shape.rows))
            kernel = try_loops(c, piece, shape);
    }
    return kernel;
}
