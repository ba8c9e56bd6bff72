/* One tile of a kernel: its cells stay in vector registers for all the steps that they share.
 *
 * Steps that only some cells take, along the side of a triangle, run as scalars before and after.
 * A tile that lacks some cells is copied to a buffer and back, so that one vector loop serves all.
 */
#include "nest/emit/emitter.h"

#include "bridge/target.h"

typedef struct {
    Emitter *e;
    const Panels *panels;
    const Kernel *kernel;
    const Site *target;
    Range rows, lanes;
} Tile;

/* A linear function is least and greatest at corners. */
static LLVMValueRef at_corner(Tile *t, Polynomial a, bool greatest) {
    const SourceLoop *loops[] = {t->kernel->rows, t->kernel->lanes};
    const Range ranges[] = {t->rows, t->lanes};
    for (unsigned i = 0; i < 2; i++) {
        bool rises = is_number(stride_in(t->e->model, a, loops[i]), 1);
        bind_counter(t->e, loops[i], rises == greatest ? ranges[i].last : ranges[i].first);
    }
    return emit_polynomial(t->e, a);
}

static bool varies_by_cell(const Tile *t, Polynomial a) {
    return mentions(a, t->kernel->rows->symbol) || mentions(a, t->kernel->lanes->symbol);
}

/* Of the facts that do not involve the step. Null if there are none. */
static LLVMValueRef emit_cell_facts(Tile *t, bool for_any_cell) {
    Emitter *e = t->e;
    LLVMValueRef all = NULL;
    vec_each (fact, t->kernel->facts)
        if (!mentions(fact, t->kernel->sum->symbol) && varies_by_cell(t, fact))
            all = emit_and(e, all, emit_at_most(e, word(e, 0), at_corner(t, fact, for_any_cell)));
    return all;
}

static Range emit_steps(Tile *t, bool of_any_cell) {
    Emitter *e = t->e;
    Range steps = t->panels->steps;
    vec_each (fact, t->kernel->facts) {
        Polynomial rest, slope = slope_in(e->model, fact, t->kernel->sum->symbol, &rest);
        if (is_number(slope, 1))
            steps.first =
                emit_max(e, steps.first, emit_scaled(e, at_corner(t, rest, of_any_cell), -1));
        else if (is_number(slope, -1))
            steps.last = emit_min(e, steps.last, at_corner(t, rest, of_any_cell));
    }
    return steps;
}

static bool has_ragged_end(const Tile *t, int64_t slope) {
    vec_each (fact, t->kernel->facts)
        if (is_number(stride_in(t->e->model, fact, t->kernel->sum), slope) &&
            varies_by_cell(t, fact))
            return true;
    return false;
}

static void emit_scalar_steps(Tile *t, Range range) {
    Emitter *e = t->e;
    const Kernel *kernel = t->kernel;
    e->role = "the ragged edge of a tile";
    Sweep steps = open_sweep(e, kernel->sum, range, 1);
    Sweep rows = open_sweep(e, kernel->rows, t->rows, 1);
    LLVMBasicBlockRef end = open_if(e, emit_facts_without(e, kernel->facts, kernel->lanes));
    Sweep lanes =
        open_sweep(e, kernel->lanes, bounds_from(e, kernel->facts, kernel->lanes, t->lanes), 1);
    emit_statement(e, t->panels->statement);
    close_sweep(e, lanes);
    close_if(e, end);
    close_sweep(e, rows);
    close_sweep(e, steps);
}

/* Those that exist are the ones that take `step`. */
static void copy_cells(Tile *t, LLVMValueRef step, bool is_back) {
    Emitter *e = t->e;
    const Kernel *kernel = t->kernel;
    LLVMTypeRef type = t->target->type;
    bind_counter(e, kernel->sum, step);
    e->role = "copying a partial tile";
    Sweep rows = open_sweep(e, kernel->rows, t->rows, 1);
    LLVMBasicBlockRef end = open_if(e, emit_facts_without(e, kernel->facts, kernel->lanes));
    Sweep lanes =
        open_sweep(e, kernel->lanes, bounds_from(e, kernel->facts, kernel->lanes, t->lanes), 1);
    LLVMValueRef index = emit_add(
        e, emit_scaled(e, emit_subtract(e, rows.part.first, t->rows.first), lanes_of_tile(kernel)),
        emit_subtract(e, lanes.part.first, t->lanes.first));
    LLVMValueRef copy = LLVMBuildInBoundsGEP2(e->builder, type, t->panels->edge, &index, 1, "");
    LLVMValueRef cell = emit_address(e, t->target);
    if (is_back)
        store_site(e, t->target, cell, LLVMBuildLoad2(e->builder, type, copy, ""));
    else
        LLVMBuildStore(e->builder, load_site(e, t->target, cell, type), copy);
    close_sweep(e, lanes);
    close_if(e, end);
    close_sweep(e, rows);
}

static LLVMTypeRef vector_of(const Tile *t, LLVMTypeRef element) {
    return LLVMVectorType(element, t->kernel->vector_lanes);
}

static LLVMValueRef splat(Tile *t, LLVMValueRef value) {
    LLVMBuilderRef builder = t->e->builder;
    LLVMValueRef nothing = LLVMGetPoison(vector_of(t, LLVMTypeOf(value)));
    LLVMValueRef first = LLVMBuildInsertElement(builder, nothing, value, word(t->e, 0), "");
    LLVMValueRef zeros = LLVMConstNull(vector_of(t, LLVMInt32TypeInContext(t->e->context)));
    return LLVMBuildShuffleVector(builder, first, nothing, zeros, "");
}

static LLVMValueRef widen_operation(Tile *t, LLVMValueRef inst, LLVMValueRef *operands) {
    Emitter *e = t->e;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(inst);
    LLVMTypeRef type = vector_of(t, LLVMTypeOf(inst));
    switch (opcode) {
    case LLVMCall:
        return call_intrinsic(e, intrinsic_base_name(LLVMGetIntrinsicID(LLVMGetCalledValue(inst))),
                              &type, 1, operands, LLVMGetNumArgOperands(inst));
    case LLVMICmp:
        return LLVMBuildICmp(e->builder, LLVMGetICmpPredicate(inst), operands[0], operands[1], "");
    case LLVMFCmp:
        return LLVMBuildFCmp(e->builder, LLVMGetFCmpPredicate(inst), operands[0], operands[1], "");
    case LLVMSelect:
        return LLVMBuildSelect(e->builder, operands[0], operands[1], operands[2], "");
    case LLVMFNeg:
        return LLVMBuildFNeg(e->builder, operands[0], "");
    default:
        return LLVMIsACastInst(inst)
                   ? LLVMBuildCast(e->builder, opcode, operands[0], type, "")
                   : LLVMBuildBinOp(e->builder, opcode, operands[0], operands[1], "");
    }
}

/* One vector of cells, at one step. */
typedef struct {
    unsigned row, lane;
    LLVMValueRef old;
    const LLVMValueRef *strips; /* by operand */
    Map known;
} Cells;

static LLVMValueRef load_packed(Tile *t, const Cells *cells, unsigned operand) {
    LLVMBuilderRef builder = t->e->builder;
    PackedOperand packed = t->kernel->operands.items[operand];
    LLVMTypeRef element = packed.expr->type;
    LLVMValueRef index = word(t->e, packed.is_by_lane ? cells->lane : cells->row);
    LLVMValueRef address =
        LLVMBuildInBoundsGEP2(builder, element, cells->strips[operand], &index, 1, "");
    LLVMValueRef load =
        LLVMBuildLoad2(builder, packed.is_by_lane ? vector_of(t, element) : element, address, "");
    LLVMSetAlignment(load, bytes_of_type(t->e->model, LLVMTypeOf(load)));
    return packed.is_by_lane ? load : splat(t, load);
}

static LLVMValueRef widen(Tile *t, const Expr *expr, Cells *cells) {
    vec_each (operand, t->kernel->operands)
        if (operand.expr == expr)
            return load_packed(t, cells, operand_index);
    LLVMValueRef value = map_get(&cells->known, expr), operands[4] = {0};
    if (value || expr->kind == EXPR_READ)
        return value ?: cells->old;
    if (expr->kind == EXPR_FIXED)
        return splat(t, expr->value);
    unsigned intrinsic =
        LLVMIsACallInst(expr->value) ? LLVMGetIntrinsicID(LLVMGetCalledValue(expr->value)) : 0;
    vec_each (operand, expr->operands) {
        bool stays = intrinsic && (operand_index + 1 == expr->operands.count ||
                                   intrinsic_takes_scalar(intrinsic, operand_index));
        operands[operand_index] = stays ? operand->value : widen(t, operand, cells);
    }
    value = widen_operation(t, expr->value, operands);
    if (LLVMIsAInstruction(value) && LLVMCanValueUseFastMathFlags(value) &&
        LLVMCanValueUseFastMathFlags(expr->value))
        LLVMSetFastMathFlags(value, LLVMGetFastMathFlags(expr->value));
    map_put(t->e->arena, &cells->known, expr, value);
    return value;
}

/* A sum of several terms takes them one at a time, so that few operands are live. A choice waits
 * for its comparison, which would otherwise be live for all cells. */
static void emit_step(Tile *t, LLVMValueRef step, const LLVMValueRef *slots) {
    Emitter *e = t->e;
    const Kernel *kernel = t->kernel;
    LLVMValueRef *strips = NEW_ARRAY(e->arena, LLVMValueRef, kernel->operands.count);
    vec_each (operand, kernel->operands)
        strips[operand_index] = emit_panel_address(
            e, t->panels, operand_index, operand.is_by_lane ? t->lanes.first : t->rows.first, step);
    unsigned count = kernel->tile_rows * kernel->tile_vectors;
    Cells *cells = NEW_ARRAY(e->arena, Cells, count);
    for (unsigned i = 0; i < count; i++)
        cells[i] =
            (Cells){i / kernel->tile_vectors, i % kernel->tile_vectors * kernel->vector_lanes,
                    LLVMBuildLoad2(e->builder, vector_of(t, t->target->type), slots[i], ""),
                    .strips = strips};
    vec_each (update, kernel->updates)
        for (unsigned i = 0; i < count && !type_is_bool(update->type); i++)
            widen(t, update, &cells[i]);
    for (unsigned i = 0; i < count; i++)
        LLVMBuildStore(e->builder, widen(t, t->panels->statement->value, &cells[i]), slots[i]);
}

static void prefetch(Emitter *e, LLVMValueRef address) {
    enum { FOR_WRITING = 1, FIRST_CACHE = 3, DATA = 1 };
    LLVMTypeRef small = LLVMInt32TypeInContext(e->context);
    LLVMValueRef arguments[] = {address, LLVMConstInt(small, FOR_WRITING, false),
                                LLVMConstInt(small, FIRST_CACHE, false),
                                LLVMConstInt(small, DATA, false)};
    call_intrinsic(e, "llvm.prefetch", &e->pointer, 1, arguments, COUNT_OF(arguments));
}

/* A sum in order cannot start before its cell is there, so the next tile's are fetched now. */
static void emit_vector_steps(Tile *t, Range steps, const LLVMValueRef *rows) {
    enum { LINE_BYTES = 64 };
    Emitter *e = t->e;
    const Kernel *kernel = t->kernel;
    LLVMTypeRef type = vector_of(t, t->target->type);
    int64_t vector_bytes = bytes_of_type(e->model, type),
            tile_bytes = vector_bytes * kernel->tile_vectors;
    unsigned count = kernel->tile_rows * kernel->tile_vectors;
    LLVMValueRef *slots = NEW_ARRAY(e->arena, LLVMValueRef, 2 * count), *places = slots + count;
    for (unsigned i = 0; i < count; i++) {

        int64_t offset = i % kernel->tile_vectors * vector_bytes;
        places[i] = emit_bytes_past(e, rows[i / kernel->tile_vectors], word(e, offset));
        LLVMValueRef cells = LLVMBuildLoad2(e->builder, type, places[i], "");
        LLVMSetAlignment(cells, 1);
        LLVMBuildStore(e->builder, cells, slots[i] = new_slot(e, type));
        if (offset % LINE_BYTES == 0)
            prefetch(e, emit_bytes_past(e, places[i], word(e, tile_bytes + LINE_BYTES - 1)));
    }
    e->role = "a tile in registers";
    Counted loop = open_loop(e, kernel->sum, steps, 1);
    emit_step(t, loop.counter, slots);
    close_loop(e, loop, id_for_loop(e, kernel->sum, LEAVE_UNVECTORIZED));
    for (unsigned i = 0; i < count; i++)
        LLVMSetAlignment(
            LLVMBuildStore(e->builder, LLVMBuildLoad2(e->builder, type, slots[i], ""), places[i]),
            1);
}

static LLVMValueRef emit_is_in_place(Tile *t) {
    Emitter *e = t->e;
    const Kernel *kernel = t->kernel;
    if (!are_equal(e->model, stride_in(e->model, t->target->address, kernel->lanes),
                   t->target->bytes))
        return LLVMConstNull(LLVMInt1TypeInContext(e->context));
    LLVMValueRef has_rows =
        emit_at_most(e, emit_offset(e, t->rows.first, kernel->tile_rows - 1), t->rows.last);
    LLVMValueRef has_lanes =
        emit_at_most(e, emit_offset(e, t->lanes.first, lanes_of_tile(kernel) - 1), t->lanes.last);
    return emit_and(e, emit_and(e, has_rows, has_lanes), emit_cell_facts(t, false));
}

static void emit_shared_steps(Tile *t, Range steps) {
    Emitter *e = t->e;
    const Kernel *kernel = t->kernel;
    int64_t edge_row = lanes_of_tile(kernel) * bytes_of_type(e->model, t->target->type);
    LLVMValueRef is_buffered = LLVMBuildNot(e->builder, emit_is_in_place(t), "");
    LLVMValueRef *rows = NEW_ARRAY(e->arena, LLVMValueRef, kernel->tile_rows);
    bind_counter(e, kernel->lanes, t->lanes.first);
    for (unsigned i = 0; i < kernel->tile_rows; i++) {
        LLVMValueRef row = emit_offset(e, t->rows.first, i);
        bind_counter(e, kernel->rows,
                     has_rows(e->model, t->target->address) ? emit_min(e, row, t->rows.last) : row);
        LLVMValueRef cells = emit_address(e, t->target);
        rows[i] =
            LLVMBuildSelect(e->builder, is_buffered,
                            emit_bytes_past(e, t->panels->edge, word(e, i * edge_row)), cells, "");
    }

    LLVMBasicBlockRef end = open_if(e, is_buffered);
    LLVMBuildMemSet(e->builder, t->panels->edge, LLVMConstNull(LLVMInt8TypeInContext(e->context)),
                    word(e, edge_row * kernel->tile_rows), 1);
    copy_cells(t, steps.first, false);
    close_if(e, end);
    emit_vector_steps(t, steps, rows);
    end = open_if(e, is_buffered);
    copy_cells(t, steps.first, true);
    close_if(e, end);
}

void emit_tile(Emitter *e, const Panels *panels, Range rows, Range lanes) {
    Tile t = {e, panels, panels->kernel, panels->statement->target, rows, lanes};
    Range any = emit_steps(&t, true), shared = emit_steps(&t, false);
    LLVMBasicBlockRef skipped =
        open_if(e, emit_and(e, emit_at_most(e, any.first, any.last), emit_cell_facts(&t, true)));
    LLVMValueRef before = emit_offset(e, shared.first, -1);
    if (has_ragged_end(&t, 1))
        emit_scalar_steps(&t, (Range){any.first, emit_min(e, before, any.last)});
    LLVMBasicBlockRef end = open_if(e, emit_at_most(e, shared.first, shared.last));
    emit_shared_steps(&t, shared);
    close_if(e, end);
    if (has_ragged_end(&t, -1))
        emit_scalar_steps(&t,
                          (Range){emit_offset(e, emit_max(e, before, shared.last), 1), any.last});
    close_if(e, skipped);
}
