/* Emit loads and stores, by the method that access_method picks. Lanes always store in rising
 * order, so the latest iteration wins where two share an address. */
#include "vectorize/emit/memory.h"

#include "bridge/metadata.h"
#include "target/permutes.h"
#include "vectorize/cost/access_method.h"
#include "vectorize/emit/addresses.h"
#include "vectorize/emit/calls.h"
#include "vectorize/emit/groups.h"
#include "vectorize/emit/idle_reads.h"
#include "vectorize/emit/lane_arrays.h"

#include <stdlib.h>

/* The accesses that `access` does: all of its group's, or only its own. Gaps are null. */
static InstVec fields_of(Emitter *e, const Inst *access) {
    InstVec alone = {0};
    if (access->access.group)
        return access->access.group->fields;
    vec_push(e->plan->arena, &alone, (Inst *)access);
    return alone;
}

static LLVMValueRef reversed_if(Emitter *e, bool is_reversed, LLVMValueRef vector) {
    unsigned width = e->layout.width;
    return is_reversed && vector ? emit_pick(e, vector, NULL, width, (int)width - 1, -1) : vector;
}

static LLVMValueRef value_part(Emitter *e, const Inst *access, unsigned part) {
    return access->op == OP_STORE ? part_of(e, stored_value(access), part) : NULL;
}

static void mark_nontemporal(Emitter *e, LLVMValueRef store) {
    LLVMMetadataRef one = LLVMValueAsMetadata(const_i32(e, 1));
    md_attach(store, md_kind(e->plan->context, "nontemporal"),
              LLVMMDNodeInContext2(e->plan->context, &one, 1));
}

static LLVMValueRef emit_contiguous(Emitter *e, const Inst *access, const Inst *mask,
                                    unsigned part) {
    int64_t width = e->layout.width, stride = access->access.scale;
    bool is_reversed = stride < 0;
    LLVMValueRef address = emit_offset_by(e, scalar_of(e, operand(access, 0)),
                                          stride * (part * width + (is_reversed ? width - 1 : 0)));
    LLVMValueRef value = reversed_if(e, is_reversed,
                                     emit_reordered(e, value_part(e, access, part), false)),
                 result;
    if (mask)
        result = emit_masked(e, access, value ? "llvm.masked.store" : "llvm.masked.load", value,
                             address, reversed_if(e, is_reversed, part_of(e, mask, part)));
    else if (value)
        result = emit_store(e, access, value, address);
    else
        result = emit_load(e, access, vector_type(e, access->type), address);
    if (value && !mask && access->flags & NONTEMPORAL)
        mark_nontemporal(e, result);
    return value ? NULL : emit_reordered(e, reversed_if(e, is_reversed, result), true);
}

static void emit_lanes(Emitter *e, const Inst *access, const Inst *mask, LLVMValueRef *results) {
    const LLVMValueRef *address = emit_lane_addresses(e, access, mask);
    for (unsigned part = 0; part < e->layout.parts; part++) {
        LLVMValueRef value = value_part(e, access, part);
        results[part] = value ? NULL : LLVMGetPoison(vector_type(e, access->type));
        for (unsigned i = 0; i < e->layout.width; i++, address++) {
            if (value)
                emit_store(e, access, emit_element(e, value, i), *address);
            else
                results[part] =
                    BUILD(e, InsertElement, results[part],
                          emit_load(e, access, access->type, *address), const_i32(e, i));
        }
    }
}

static LLVMValueRef emit_gather(Emitter *e, const Inst *access, const Inst *mask, unsigned part) {
    LLVMValueRef value = value_part(e, access, part);
    LLVMValueRef lanes =
        mask ? part_of(e, mask, part) : LLVMConstAllOnes(vector_type(e, int_type(e->plan, 1)));
    return emit_masked(e, access, value ? "llvm.masked.scatter" : "llvm.masked.gather", value,
                       emit_pointers(e, access, part), lanes);
}

static void emit_gathered_pairs(Emitter *e, InstVec fields, const Inst *mask,
                                LLVMValueRef *results) {
    unsigned width = e->layout.width;
    Inst pair = *fields.items[0];
    for (unsigned part = 0; part < e->layout.parts; part++) {
        LLVMValueRef lanes =
            mask ? part_of(e, mask, part) : LLVMConstAllOnes(vector_type(e, int_type(e->plan, 1)));
        pair.type = int_type(e->plan, 64);
        LLVMValueRef pairs = emit_masked(e, &pair, "llvm.masked.gather", NULL,
                                         emit_pointers(e, fields.items[0], part), lanes);
        LLVMValueRef words =
            BUILD(e, BitCast, pairs, LLVMVectorType(int_type(e->plan, 32), 2 * width));
        vec_each (field, fields)
            results[field_index * e->layout.parts + part] =
                BUILD(e, BitCast, emit_pick(e, words, NULL, width, (int)field_index, 2),
                      vector_type(e, field->type));
    }
}

/* Any index is harmless here, so there is no need of a mask. */
static LLVMValueRef emit_lookup(Emitter *e, const Inst *load, unsigned part) {
    LLVMTypeRef entry = int_type(e->plan, type_bits(e->plan, load->type));
    LLVMValueRef table =
        BUILD(e, Load2, LLVMVectorType(entry, small_table_length(e->plan, load, e->layout.width)),
              scalar_of(e, operand(load, 0)));
    LLVMSetAlignment(table, 1);
    LLVMValueRef index =
        BUILD(e, IntCast2, part_of(e, operand(load, 1), part), vector_type(e, entry), false);
    LLVMValueRef found = build_lookup((Permuter){&e->plan->machine, e->builder},
                                      BUILD(e, Freeze, table), BUILD(e, Freeze, index));
    return BUILD(e, BitCast, found, vector_type(e, load->type));
}

/* Returns what each field loads, part by part. */
static LLVMValueRef *emit_version(Emitter *e, const Inst *leader, const Inst *mask) {
    InstVec fields = fields_of(e, leader);
    unsigned parts = e->layout.parts;
    LLVMValueRef *results = NEW_ARRAY(e->plan->arena, LLVMValueRef, fields.count * parts);
    AccessMethod method = access_method(e->plan, leader, e->layout.width, mask);
    if (method == METHOD_GROUP)
        emit_group(e, leader, mask, results);
    if (method == METHOD_SET_BITS && leader->op == OP_LOAD)
        emit_load_for_each_lane(e, leader, results);
    else if (method == METHOD_SET_BITS)
        emit_store_for_each_lane(e, leader);
    if (method == METHOD_RECORDS && gathers_pairs(e->plan, leader))
        emit_gathered_pairs(e, fields, mask, results);
    else if (method == METHOD_RECORDS)
        emit_records(e, leader, mask, results);
    vec_each (field, fields) {
        LLVMValueRef *own = results + field_index * parts;
        if (field && method == METHOD_LANES)
            emit_lanes(e, field, mask, own);
        for (unsigned part = 0; field && method == METHOD_CONTIGUOUS && part < parts; part++)
            own[part] = emit_contiguous(e, field, mask, part);
        for (unsigned part = 0; field && method == METHOD_PERMUTE && part < parts; part++)
            own[part] = emit_lookup(e, field, part);
        for (unsigned part = 0; field && method == METHOD_GATHER && part < parts; part++)
            own[part] = emit_gather(e, field, mask, part);
    }
    return results;
}

static LLVMValueRef *emit_both_versions(Emitter *e, const Inst *access) {
    LLVMBasicBlockRef blocks[] = {emit_block(e, "weft.all.on"), emit_block(e, "weft.some.on")};
    LLVMBasicBlockRef join = emit_block(e, "weft.accessed");
    unsigned block_lanes = emit_test_for_no_mask(e, access, blocks[0], blocks[1]);

    LLVMValueRef *versions[2];
    for (unsigned i = 0; i < 2; i++) {
        LLVMPositionBuilderAtEnd(e->builder, blocks[i]);
        versions[i] = i == 0 && block_lanes > 0 ? emit_aligned_blocks(e, access, block_lanes)
                                                : emit_version(e, access, i ? access->mask : NULL);
        blocks[i] = LLVMGetInsertBlock(e->builder);
        LLVMBuildBr(e->builder, join);
    }

    LLVMPositionBuilderAtEnd(e->builder, join);
    for (unsigned i = 0; i < fields_of(e, access).count * e->layout.parts; i++) {
        LLVMValueRef incoming[] = {versions[0][i], versions[1][i]};
        if (access->op == OP_LOAD && incoming[0]) {
            versions[0][i] = BUILD(e, Phi, LLVMTypeOf(incoming[0]));
            LLVMAddIncoming(versions[0][i], incoming, blocks, 2);
        }
    }
    return versions[0];
}

static void emit_uniform(Emitter *e, const Inst *access) {
    LLVMValueRef address = scalar_of(e, operand(access, 0));
    if (access->op == OP_LOAD)
        new_parts(e, access)[0] = emit_load(e, access, access->type, address);
    else
        emit_store(e, access, emit_last_active(e, stored_value(access), access->mask), address);
}

/* By the last byte of each line's worth, since the first may share a line with this vector. */
static void emit_prefetches(Emitter *e, const Inst *access) {
    enum { READ = 0, SECOND_LEVEL = 2, DATA = 1 };
    int64_t span = access->access.scale * lanes_of(e->layout);
    for (int64_t last = 2 * span - 1; last >= span;
         last -= e->plan->machine.processor->line_bytes) {
        LLVMValueRef address = emit_offset_by(e, scalar_of(e, operand(access, 0)), last);
        LLVMTypeRef type = LLVMTypeOf(address);
        LLVMValueRef arguments[] = {address, const_i32(e, READ), const_i32(e, SECOND_LEVEL),
                                    const_i32(e, DATA)};
        emit_intrinsic(e, "llvm.prefetch", &type, 1, arguments, COUNT_OF(arguments));
    }
}

void emit_access(Emitter *e, const Inst *access) {
    if (access->flags & PREFETCHES)
        emit_prefetches(e, access);
    if (access->access.kind == ACCESS_UNIFORM) {
        emit_uniform(e, access);
        return;
    }
    if (access->access.group && access->access.group->leader != access)
        return;
    LLVMValueRef *results = access->mask && has_unmasked_version(e->plan, access, e->layout.width)
                                ? emit_both_versions(e, access)
                                : emit_version(e, access, access->mask);
    InstVec fields = fields_of(e, access);
    vec_each (field, fields)
        if (field)
            e->values[field->id] = results + field_index * e->layout.parts;
}
