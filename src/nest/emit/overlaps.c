/* Whether the arrays that a nest writes are apart from all others. One with row pointers is as many
 * stretches of memory as it has rows, and each is compared with each. */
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

static LLVMValueRef scan_rows(Emitter *e, Extent a, Extent b) {
    LLVMTypeRef flag = LLVMInt1TypeInContext(e->context);
    LLVMValueRef are_apart = new_slot(e, flag);
    LLVMBuildStore(e->builder, LLVMConstAllOnes(flag), are_apart);
    e->role = "a check that rows do not overlap";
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
    vec_each (pair, model->apart) {
        Extent a = extents[pair.first->number], b = extents[pair.second->number];
        if (a.rows.first || b.rows.first)
            go_on_if(e, scan_rows(e, a, b));
    }
}
