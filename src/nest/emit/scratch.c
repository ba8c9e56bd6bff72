/* Memory for packed operands and for temporaries: one block from the shelf. */
#include "nest/emit/emitter.h"

#include "shelf/shelf.h"

enum { ALIGNMENT = 64 };

static bool is_on_heap(const Array *array) {
    return is_temporary(array) && !is_register(array) && array->sites.count > 0;
}

bool needs_scratch(const Model *model, Schedule schedule) {
    vec_each (array, model->arrays)
        if (is_on_heap(array))
            return true;
    each_piece (piece, schedule, whole_of(schedule))
        if (piece->kernel)
            return true;
    return false;
}

static LLVMValueRef aligned(Emitter *e, LLVMValueRef value) {
    return LLVMBuildAnd(e->builder, emit_offset(e, value, ALIGNMENT - 1), word(e, -ALIGNMENT), "");
}

LLVMValueRef emit_allocation(Emitter *e) {
    Model *model = e->model;
    if (!needs_scratch(model, e->schedule))
        return NULL;
    LLVMValueRef end = word(e, 0),
                 *offsets = NEW_ARRAY(e->arena, LLVMValueRef, model->arrays.count);
    each_piece (piece, e->schedule, whole_of(e->schedule))
        if (piece->kernel)
            end = emit_max(e, end, emit_kernel_bytes(e, piece));
    vec_each (array, model->arrays) {
        if (!is_on_heap(array))
            continue;
        offsets[array_index] = aligned(e, end);
        end = emit_add(e, offsets[array_index], emit_polynomial(e, array->bytes));
    }
    e->scratch = build_borrow(e->builder, emit_offset(e, end, SHELF_HEADER));
    e->panels = emit_bytes_past(e, e->scratch, word(e, SHELF_HEADER));
    vec_each (array, model->arrays)
        if (is_on_heap(array))
            e->storage[array_index] = emit_bytes_past(e, e->panels, offsets[array_index]);
    return LLVMBuildIsNotNull(e->builder, e->scratch, "");
}

void emit_release(Emitter *e) {
    if (e->scratch)
        build_give_back(e->builder, e->scratch);
}
