/* Emit the accesses of a group together: shuffles between a vector for each field, and the structs
 * as they lie in memory. */
#include "vectorize/emit/groups.h"

#include "vectorize/cost/access_method.h"
#include "vectorize/cost/lane_order.h"
#include "vectorize/emit/addresses.h"

enum { NARROWEST_VECTOR_BYTES = 16 };

/* Interleaves the lower or the upper halves of each run of `size` elements. */
static LLVMValueRef emit_zip(Emitter *e, LLVMValueRef a, LLVMValueRef b, unsigned size,
                             bool is_upper) {
    unsigned width = e->layout.width;
    int *indices = NEW_ARRAY(e->plan->arena, int, width);
    for (unsigned i = 0; i < width; i++)
        indices[i] = (int)(i % 2 * width + i / size * size + is_upper * size / 2 + i % size / 2);
    return emit_shuffle(e, a, b, indices, width);
}

/* Turns over square blocks of `size` rows side by side, so that no shuffle needs to cross between
 * the halves of a register. */
static void emit_transposition(Emitter *e, LLVMValueRef *rows, unsigned size) {
    LLVMValueRef zipped[MAX_RECORD_FIELDS];
    for (unsigned done = 1; done < size; done *= 2) {
        for (unsigned i = 0; i < size; i++)
            zipped[i] = emit_zip(e, rows[i / 2], rows[i / 2 + size / 2], size, i % 2);
        for (unsigned i = 0; i < size; i++)
            rows[i] = zipped[i];
    }
}

static void load_records(Emitter *e, InstVec fields, const LLVMValueRef *addresses,
                         LLVMValueRef *rows) {
    const Inst *first = fields.items[0];
    unsigned size = padded_record_size(fields.count), blocks = e->layout.width / size;
    LLVMValueRef *records = NEW_ARRAY(e->plan->arena, LLVMValueRef, blocks);
    for (unsigned row = 0; row < size; row++) {
        for (unsigned i = 0; i < blocks; i++) {
            records[i] = emit_load(e, first, LLVMVectorType(first->type, fields.count),
                                   addresses[i * size + row]);
            if (size != fields.count)
                records[i] = emit_shuffle(e, records[i], NULL, (const int[]){0, 1, 2, -1}, size);
        }
        rows[row] = emit_concatenation(e, records, blocks);
    }
    emit_transposition(e, rows, size);
}

static void store_records(Emitter *e, InstVec fields, const LLVMValueRef *addresses,
                          unsigned part) {
    const Inst *first = fields.items[0];
    LLVMTypeRef type = vector_type(e, accessed_type(first));
    unsigned size = padded_record_size(fields.count);
    LLVMValueRef rows[MAX_RECORD_FIELDS];
    for (unsigned i = 0; i < size; i++)
        rows[i] = i < fields.count
                      ? BUILD(e, BitCast, part_of(e, stored_value(fields.items[i]), part), type)
                      : LLVMGetPoison(type);
    emit_transposition(e, rows, size);
    for (unsigned lane = 0; lane < e->layout.width; lane++)
        emit_store(
            e, first,
            emit_pick(e, rows[lane % size], NULL, fields.count, (int)(lane / size * size), 1),
            addresses[lane]);
}

/* One short vector access for each lane's struct. */
void emit_records(Emitter *e, const Inst *leader, const Inst *mask, LLVMValueRef *results) {
    InstVec fields = leader->access.group->fields;
    const LLVMValueRef *addresses = emit_lane_addresses(e, fields.items[0], mask);
    for (unsigned part = 0; part < e->layout.parts; part++, addresses += e->layout.width) {
        if (leader->op == OP_STORE) {
            store_records(e, fields, addresses, part);
            continue;
        }
        LLVMValueRef rows[MAX_RECORD_FIELDS];
        load_records(e, fields, addresses, rows);
        vec_each (field, fields)
            if (field)
                results[field_index * e->layout.parts + part] =
                    BUILD(e, BitCast, rows[field_index], vector_type(e, field->type));
    }
}

static LLVMValueRef emit_interleaved(Emitter *e, InstVec fields, LLVMTypeRef type, unsigned part) {
    unsigned width = e->layout.width, total = width * fields.count;
    int *indices = NEW_ARRAY(e->plan->arena, int, total);
    LLVMValueRef all = NULL;
    vec_each (field, fields) {
        for (unsigned i = 0; i < total; i++)
            indices[i] = i / width == field_index ? (int)(i % width) : -1;
        LLVMValueRef own = BUILD(e, BitCast, part_of(e, stored_value(field), part), type);
        own = emit_shuffle(e, own, NULL, indices, total);
        for (unsigned i = 0; i < total; i++)
            indices[i] = (int)(i / width == field_index ? total + i : i);
        all = all ? emit_shuffle(e, all, own, indices, total) : own;
    }
    for (unsigned i = 0; i < total; i++)
        indices[i] = (int)(i % fields.count * width + i / fields.count);
    return emit_shuffle(e, all, NULL, indices, total);
}

/* The gap after the last lane's fields may lie past the end of the array. So the last piece starts
 * that much earlier, which LLVM does far better than a load of an odd length. */
static LLVMValueRef emit_load_short_of(Emitter *e, const Inst *first, LLVMValueRef address,
                                       unsigned length, unsigned gap) {
    unsigned bytes = type_bytes(e->plan, first->type), piece = NARROWEST_VECTOR_BYTES / bytes;
    if (gap == 0 || gap >= piece || length < 2 * piece)
        return emit_load(e, first, LLVMVectorType(first->type, length - gap), address);
    unsigned front = length - piece;
    LLVMValueRef head = emit_load(e, first, LLVMVectorType(first->type, front), address);
    LLVMValueRef tail = emit_load(e, first, LLVMVectorType(first->type, piece),
                                  emit_offset_by(e, address, (int64_t)(front - gap) * bytes));
    int *indices = NEW_ARRAY(e->plan->arena, int, front);
    for (unsigned i = 0; i < front; i++)
        indices[i] = i + gap < piece ? (int)(i + gap) : i < piece ? (int)piece : -1;
    tail = emit_shuffle(e, tail, LLVMConstNull(LLVMTypeOf(tail)), indices, front);
    return emit_pick(e, head, tail, length, 0, 1);
}

/* Fields that share a 32-bit word are shifted out of it, which leaves them ready to be extended. */
static LLVMValueRef emit_field(Emitter *e, LLVMValueRef wide, const Inst *field, unsigned index,
                               unsigned step) {
    unsigned bits = type_bits(e->plan, field->type);
    if (bits * step != 32 || LLVMGetVectorSize(LLVMTypeOf(wide)) != step * e->layout.width ||
        LLVMByteOrder(e->plan->layout) != LLVMLittleEndian)
        return emit_pick(e, wide, NULL, e->layout.width, (int)index, (int)step);
    LLVMValueRef words =
        BUILD(e, BitCast, BUILD(e, Freeze, wide), vector_type(e, int_type(e->plan, 32)));
    words = BUILD(e, LShr, words, emit_splat(e, const_i32(e, index * bits)));
    return BUILD(e, Trunc, words, vector_type(e, int_type(e->plan, bits)));
}

/* Two registers as they lie in memory, and one for each field. No element leaves its half. */
static void emit_mixed_pairs(Emitter *e, InstVec fields, LLVMValueRef address, unsigned part,
                             LLVMValueRef *results) {
    const Inst *first = fields.items[0];
    unsigned width = e->layout.width;
    LLVMTypeRef type = vector_type(e, accessed_type(first));
    LLVMValueRef addresses[] = {address,
                                emit_offset_by(e, address, (int64_t)width * e->mixed_pairs)},
                 in[2];
    int *indices = NEW_ARRAY(e->plan->arena, int, 2 * width);
    bool is_store = first->op == OP_STORE;
    vec_each (field, fields) {
        in[field_index] = is_store ? BUILD(e, BitCast, part_of(e, stored_value(field), part), type)
                                   : emit_load(e, first, type, addresses[field_index]);
        for (unsigned lane = 0; lane < width; lane++) {
            unsigned in_memory = 2 * iteration_in_lane(e->mixed_pairs, width, lane) + field_index;
            unsigned in_lanes = field_index * width + lane;
            indices[is_store ? in_memory : in_lanes] = (int)(is_store ? in_lanes : in_memory);
        }
    }
    vec_each (field, fields) {
        LLVMValueRef out = emit_shuffle(e, in[0], in[1], indices + field_index * width, width);
        if (is_store)
            emit_store(e, first, out, addresses[field_index]);
        else
            results[field_index * e->layout.parts + part] =
                BUILD(e, BitCast, out, vector_type(e, field->type));
    }
}

/* For each element in memory: whether it is one of the fields, in a lane that is on. */
static LLVMValueRef emit_mask_of_elements(Emitter *e, InstVec fields, LLVMValueRef lanes,
                                          unsigned step) {
    unsigned width = e->layout.width;
    int *indices = NEW_ARRAY(e->plan->arena, int, step *width);
    for (unsigned i = 0; i < step * width; i++)
        indices[i] =
            (int)(i / step + (i % step < fields.count && fields.items[i % step] ? 0 : width));
    return emit_shuffle(e, lanes, LLVMConstNull(LLVMTypeOf(lanes)), indices, step * width);
}

void emit_group(Emitter *e, const Inst *leader, const Inst *mask, LLVMValueRef *results) {
    InstVec fields = leader->access.group->fields;
    const Inst *first = fields.items[0];
    unsigned width = e->layout.width, parts = e->layout.parts;
    LLVMTypeRef element = accessed_type(first);
    int64_t stride = leader->access.scale, step = stride / type_bytes(e->plan, element);
    LLVMValueRef start = emit_base(e, first, 0);

    for (unsigned part = 0; part < parts; part++) {
        LLVMValueRef address = emit_offset_by(e, start, stride * width * part);
        if (e->mixed_pairs) {
            emit_mixed_pairs(e, fields, address, part, results);
            continue;
        }
        LLVMValueRef on =
            mask ? emit_mask_of_elements(e, fields, part_of(e, mask, part), (unsigned)step) : NULL;
        if (leader->op == OP_STORE) {
            LLVMValueRef structs = emit_interleaved(e, fields, vector_type(e, element), part);
            if (on)
                emit_masked(e, first, "llvm.masked.store", structs, address, on);
            else
                emit_store(e, first, structs, address);
            continue;
        }
        unsigned gap = part + 1 < parts ? 0 : (unsigned)step - fields.count;
        LLVMValueRef wide = on ? emit_masked(e, first, "llvm.masked.load", NULL, address, on)
                               : emit_load_short_of(e, first, address, (unsigned)step * width, gap);
        vec_each (field, fields)
            if (field)
                results[field_index * parts + part] =
                    BUILD(e, BitCast, emit_field(e, wide, field, field_index, (unsigned)step),
                          vector_type(e, field->type));
    }
}
