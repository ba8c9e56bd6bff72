/* Reach lanes by a number that is known only at run time, through arrays on the stack. */
#include "vectorize/emit/lane_arrays.h"

#include "vectorize/emit/storage.h"

/* Vectors of odd-sized integers are packed in memory, so they are stored widened. */
static LLVMTypeRef stored_type(const Emitter *e, LLVMTypeRef element) {
    if (!type_is_integer(element))
        return element;
    unsigned bits = 8;
    while (bits < LLVMGetIntTypeWidth(element))
        bits *= 2;
    return int_type(e->plan, bits);
}

LLVMValueRef emit_lane_array(Emitter *e, LLVMTypeRef element) {
    LLVMTypeRef stored = stored_type(e, element),
                type = LLVMArrayType2(stored, lanes_of(e->layout));
    ValueVec *arrays = &e->lane_arrays;
    unsigned found = e->lane_arrays_in_use;
    while (found < arrays->count && LLVMGetAllocatedType(arrays->items[found]) != type)
        found++;
    if (found == arrays->count)
        vec_push(e->plan->arena, arrays, emit_storage(e, stored, lanes_of(e->layout)));
    LLVMValueRef array = arrays->items[found];
    arrays->items[found] = arrays->items[e->lane_arrays_in_use];
    arrays->items[e->lane_arrays_in_use++] = array;
    LLVMSetAlignment(array, 16);
    return array;
}

static LLVMValueRef element_address(Emitter *e, LLVMValueRef array, LLVMTypeRef element,
                                    LLVMValueRef lane) {
    return BUILD(e, GEP2, stored_type(e, element), array, &lane, 1);
}

static void store_elements(Emitter *e, LLVMValueRef array, LLVMValueRef lane, LLVMValueRef value,
                           LLVMTypeRef element, LLVMTypeRef stored) {
    LLVMValueRef store = LLVMBuildStore(e->builder, BUILD(e, ZExtOrBitCast, value, stored),
                                        element_address(e, array, element, lane));
    LLVMSetAlignment(store, type_bytes(e->plan, stored_type(e, element)));
}

static LLVMValueRef load_elements(Emitter *e, LLVMValueRef array, LLVMValueRef lane,
                                  LLVMTypeRef element, bool is_vector) {
    LLVMTypeRef stored = stored_type(e, element);
    LLVMValueRef load = BUILD(e, Load2, is_vector ? vector_type(e, stored) : stored,
                              element_address(e, array, element, lane));
    LLVMSetAlignment(load, type_bytes(e->plan, stored));
    return BUILD(e, TruncOrBitCast, load, is_vector ? vector_type(e, element) : element);
}

LLVMValueRef spill_parts(Emitter *e, LLVMTypeRef element, const LLVMValueRef *parts) {
    LLVMValueRef array = emit_lane_array(e, element);
    for (unsigned part = 0; part < e->layout.parts; part++)
        store_elements(e, array, const_i32(e, part * e->layout.width), parts[part], element,
                       vector_type(e, stored_type(e, element)));
    return array;
}

LLVMValueRef spill_lanes(Emitter *e, const Inst *value) {
    return spill_parts(e, value->type, e->values[value->id]);
}

void reload_lanes(Emitter *e, LLVMValueRef array, LLVMTypeRef element, LLVMValueRef *parts) {
    for (unsigned part = 0; part < e->layout.parts; part++)
        parts[part] = load_elements(e, array, const_i32(e, part * e->layout.width), element, true);
}

LLVMValueRef load_lane(Emitter *e, LLVMValueRef array, LLVMTypeRef element, LLVMValueRef lane) {
    return load_elements(e, array, lane, element, false);
}

void store_lane(Emitter *e, LLVMValueRef array, LLVMValueRef lane, LLVMValueRef value) {
    store_elements(e, array, lane, value, LLVMTypeOf(value), stored_type(e, LLVMTypeOf(value)));
}

LLVMValueRef emit_last_active(Emitter *e, const Inst *value, const Inst *mask) {
    if (!is_varying(value))
        return scalar_of(e, value);
    if (!mask)
        return BUILD(e, ExtractElement, part_of(e, value, e->layout.parts - 1),
                     const_i32(e, e->layout.width - 1));
    LLVMValueRef lane = emit_last_set(e, emit_mask_bits(e, mask));
    return load_lane(e, spill_lanes(e, value), value->type, lane);
}
