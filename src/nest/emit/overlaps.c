/* Whether the arrays that a nest writes are apart from all others. One with row pointers is as many
 * stretches of memory as it has rows. Rows that were allocated in turn mostly lie in order, which
 * one pass shows. Otherwise each is compared with each, if the nest is large enough to pay for
 * that. */
#include "nest/emit/emitter.h"

typedef struct {
    const Array *array;
    Range bytes; /* `last` is the end; in an array of rows, both count from the start of each */
    Range rows;
} Extent;

static LLVMValueRef emit_least(Emitter *e, PolynomialVec candidates, int64_t sign, bool greatest) {
    LLVMValueRef end = NULL;
    vec_each (candidate, candidates) {
        LLVMValueRef value = emit_polynomial(e, scaled(e->model, candidate, sign));
        end = greatest ? emit_max(e, end, value) : emit_min(e, end, value);
    }
    return end;
}

static Extent emit_extent(Emitter *e, const Array *array) {
    Extent extent = {.array = array};
    extent.bytes.first = emit_least(e, ends_of_array(e->model, array, false), 1, false);
    extent.bytes.last = emit_least(e, ends_of_array(e->model, array, true), 1, true);
    extent.rows.first = emit_least(e, array->row_ends[0], 1, false);
    extent.rows.last = emit_least(e, array->row_ends[1], -1, true);
    return extent;
}

static LLVMValueRef emit_are_apart(Emitter *e, Range a, Range b) {
    LLVMValueRef is_below = emit_at_most(e, a.last, b.first);
    return LLVMBuildOr(e->builder, is_below, emit_at_most(e, b.last, a.first), "");
}

typedef struct {
    LLVMBasicBlockRef end;
    Counted loop;
    Range bytes;
} Scan;

static Scan open_scan(Emitter *e, Extent extent, LLVMValueRef first_row) {
    if (!extent.rows.first)
        return (Scan){.bytes = extent.bytes};
    Scan scan = {.end = open_if(e, emit_at_most(e, first_row, extent.rows.last))};
    scan.loop = open_loop(e, e->model->loops.items[0], (Range){first_row, extent.rows.last}, 1);
    LLVMValueRef row = emit_row(e, base_symbol(extent.array), scan.loop.counter);
    LLVMValueRef start =
        LLVMBuildPtrToInt(e->builder, LLVMBuildFreeze(e->builder, row, ""), e->word, "");
    scan.bytes.first = LLVMBuildAdd(e->builder, start, extent.bytes.first, "");
    scan.bytes.last = LLVMBuildAdd(e->builder, start, extent.bytes.last, "");
    return scan;
}

static void close_scan(Emitter *e, Scan scan, LoopFuture future) {
    if (scan.end)
        close_loop(e, scan.loop, id_for_loop(e, scan.loop.source, future));
    close_if(e, scan.end);
}

static LLVMValueRef new_variable(Emitter *e, LLVMValueRef value) {
    LLVMValueRef slot = new_slot(e, LLVMTypeOf(value));
    LLVMBuildStore(e->builder, value, slot);
    return slot;
}

static LLVMValueRef scan_rows(Emitter *e, Extent a, Extent b) {
    LLVMTypeRef flag = LLVMInt1TypeInContext(e->context);
    LLVMValueRef are_apart = new_variable(e, LLVMConstAllOnes(flag));
    Scan outer = open_scan(e, a, a.rows.first);
    Scan inner =
        open_scan(e, b, a.array == b.array ? emit_offset(e, outer.loop.counter, 1) : b.rows.first);
    LLVMValueRef so_far = LLVMBuildLoad2(e->builder, flag, are_apart, "");
    LLVMBuildStore(e->builder, emit_and(e, so_far, emit_are_apart(e, outer.bytes, inner.bytes)),
                   are_apart);
    close_scan(e, inner, LEAVE_OPEN);
    close_scan(e, outer, inner.end ? LEAVE_AS_IT_IS : LEAVE_OPEN);
    return LLVMBuildLoad2(e->builder, flag, are_apart, "");
}

typedef struct {
    Range bytes;
    LLVMValueRef is_in_order; /* each row lies to one side of all before it */
} Hull;

static Range load_range(Emitter *e, Range slots) {
    return (Range){ir_load_variable(e->builder, slots.first),
                   ir_load_variable(e->builder, slots.last)};
}

static Hull scan_hull(Emitter *e, Extent extent) {
    Range slots = {new_variable(e, word(e, INT64_MAX)), new_variable(e, word(e, INT64_MIN))};
    LLVMValueRef is_in_order = new_variable(e, LLVMConstAllOnes(LLVMInt1TypeInContext(e->context)));
    Scan scan = open_scan(e, extent, extent.rows.first);
    Range so_far = load_range(e, slots);
    LLVMBuildStore(e->builder,
                   emit_and(e, ir_load_variable(e->builder, is_in_order),
                            emit_are_apart(e, so_far, scan.bytes)),
                   is_in_order);
    LLVMBuildStore(e->builder, emit_min(e, so_far.first, scan.bytes.first), slots.first);
    LLVMBuildStore(e->builder, emit_max(e, so_far.last, scan.bytes.last), slots.last);
    close_scan(e, scan, LEAVE_AS_IT_IS);
    return (Hull){load_range(e, slots), ir_load_variable(e->builder, is_in_order)};
}

static Hull hull_of(Emitter *e, Hull *hulls, Extent extent) {
    Hull *hull = &hulls[extent.array->number];
    return *hull = hull->is_in_order ? *hull : scan_hull(e, extent);
}

static LLVMValueRef test_rows(Emitter *e, Hull *hulls, Extent a, Extent b) {
    Hull first = hull_of(e, hulls, a), second = hull_of(e, hulls, b);
    LLVMValueRef is_plain =
        a.array == b.array ? first.is_in_order : emit_are_apart(e, first.bytes, second.bytes);
    Polynomial spare = e->model->spare_for_rows;
    if (spare.is_unknown)
        return is_plain;
    LLVMValueRef are_apart = new_variable(e, is_plain);
    LLVMValueRef pays = emit_at_most(e, word(e, 0), BUILD(e, Freeze, emit_polynomial(e, spare)));
    LLVMBasicBlockRef end = open_if(e, emit_and(e, BUILD(e, Not, is_plain), pays));
    LLVMBuildStore(e->builder, scan_rows(e, a, b), are_apart);
    close_if(e, end);
    return ir_load_variable(e->builder, are_apart);
}

void test_overlaps(Emitter *e, void (*go_on_if)(Emitter *e, LLVMValueRef condition)) {
    Model *model = e->model;
    Extent *extents = NEW_ARRAY(e->arena, Extent, model->arrays.count);
    LLVMValueRef all = NULL;
    vec_each (pair, model->apart) {
        Extent *a = &extents[pair.first->number], *b = &extents[pair.second->number];
        *a = a->array ? *a : emit_extent(e, pair.first);
        *b = b->array ? *b : emit_extent(e, pair.second);
        if (!a->rows.first && !b->rows.first)
            all = emit_and(e, all, emit_are_apart(e, a->bytes, b->bytes));
    }
    go_on_if(e, all);
    e->is_in_guard = false;
    e->role = "a check that rows do not overlap";
    Hull *hulls = NEW_ARRAY(e->arena, Hull, model->arrays.count);
    vec_each (pair, model->apart) {
        Extent a = extents[pair.first->number], b = extents[pair.second->number];
        if (a.rows.first && b.rows.first)
            go_on_if(e, test_rows(e, hulls, a, b));
        else if (a.rows.first || b.rows.first)
            go_on_if(e, scan_rows(e, a, b));
    }
}
