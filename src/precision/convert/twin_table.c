#include "precision/convert/twin_table.h"

#include "precision/program/layout.h"
#include "precision/runtime/checks.h"

enum { HEAP_TWINS = 1 << 15, MAX_TWINS = 1 << 22 };

static LLVMTypeRef word_type(const Program *program) {
    return LLVMInt32TypeInContext(program->context);
}

static LLVMTypeRef double_type(const Program *program) {
    return LLVMDoubleTypeInContext(program->context);
}

static double count_twins(const Program *program) {
    double count = 0, heap = 0;
    vec_each (routine, program->routines)
        count += routine->parameters.count + 1;
    vec_each (object, program->objects) {
        bool is_written = false;
        vec_each (cell, object->cells)
            is_written |= cell->is_written && is_real_type(cell->type);
        if (is_written && object_size(program, object) < INFINITY)
            count += object_size(program, object) / sizeof(float);
        else if (is_written && object->kind != OBJECT_OUTSIDE)
            heap = HEAP_TWINS;
    }
    return count + heap;
}

static LLVMValueRef add_private_global(const Program *program, LLVMValueRef initializer) {
    LLVMValueRef global = LLVMAddGlobal(program->module, LLVMTypeOf(initializer), "weft.twins");
    LLVMSetInitializer(global, initializer);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    LLVMSetAlignment(global, sizeof(double));
    return global;
}

TwinTable new_twin_table(Program *program) {
    unsigned count = 16;
    for (double wanted = 1.5 * count_twins(program); count < wanted && count < MAX_TWINS;)
        count *= 2;
    LLVMTypeRef bytes =
        LLVMArrayType2(LLVMInt8TypeInContext(program->context), count * sizeof(TwinEntry));
    return (TwinTable){.program = program,
                       .entries = add_private_global(program, LLVMConstNull(bytes)),
                       .mask = LLVMConstInt(word_type(program), count - 1, false)};
}

LLVMValueRef build_as_double(const Program *program, LLVMValueRef value, Format format) {
    LLVMBuilderRef builder = program->builder;
    LLVMTypeRef real = double_type(program);
    if (!is_fixed(format))
        return LLVMBuildFPCast(builder, value, real, "");
    value = (format.is_unsigned ? LLVMBuildUIToFP : LLVMBuildSIToFP)(builder, value, real, "");
    return LLVMBuildFMul(builder, value, LLVMConstReal(real, last_place(format)), "");
}

static void keep(TwinTable *table, LLVMValueRef key, LLVMValueRef value, LLVMValueRef twin) {
    const Program *program = table->program;
    LLVMValueRef arguments[] = {table->entries, table->mask, key, value,
                                build_as_double(program, twin, FLOATING)};
    emit_runtime_call(program, "weft_twin_keep", LLVMVoidTypeInContext(program->context), arguments,
                      COUNT_OF(arguments));
}

static LLVMValueRef find(TwinTable *table, LLVMValueRef key, LLVMValueRef value,
                         LLVMValueRef otherwise, LLVMTypeRef type) {
    const Program *program = table->program;
    LLVMValueRef arguments[] = {table->entries, table->mask, key, value, otherwise};
    LLVMValueRef twin = emit_runtime_call(program, "weft_twin_find", double_type(program),
                                          arguments, COUNT_OF(arguments));
    return LLVMBuildFPCast(program->builder, twin, type, "");
}

static LLVMValueRef key_of_address(const Program *program, LLVMValueRef address) {
    return LLVMBuildPtrToInt(program->builder, address, word_type(program), "");
}

/* Odd, and so no real's address. */
static LLVMValueRef key_of_node(const Program *program, const Node *node) {
    return LLVMConstInt(word_type(program), 2 * node->id + 1, false);
}

/* A caller's buffer may be of any size, and would crowd out the rest. */
static bool is_followed(const Node *node) {
    bool has_real = false;
    vec_each (cell, node->cells) {
        if (cell->object->kind == OBJECT_OUTSIDE)
            return false;
        has_real |= is_real_type(cell->type);
    }
    return has_real;
}

void keep_stored_twin(TwinTable *table, const Node *store, LLVMValueRef value, LLVMValueRef twin) {
    if (is_followed(store))
        keep(table, key_of_address(table->program, LLVMGetOperand(store->ir, 1)), value, twin);
}

/* What the source has at the load's address, if that is in this global and `value` may have been
 * rounded from it. */
static LLVMValueRef initial_twin(TwinTable *table, const Node *load, const Object *object,
                                 LLVMValueRef value, LLVMValueRef otherwise) {
    const Program *program = table->program;
    LLVMBuilderRef b = program->builder;
    LLVMValueRef original = map_get(&table->original_of_global, object);
    if (!original) {
        original = add_private_global(program, LLVMGetInitializer(object->global));
        LLVMSetGlobalConstant(original, true);
        map_put(program->arena, &table->original_of_global, object, original);
    }
    LLVMTypeRef index = LLVMIntPtrTypeInContext(program->context, program->layout);
    LLVMValueRef offset =
        LLVMBuildSub(b, LLVMBuildPtrToInt(b, LLVMGetOperand(load->ir, 0), index, ""),
                     LLVMBuildPtrToInt(b, object->global, index, ""), "");
    uint64_t packing = object->packing ?: 1, size = (uint64_t)object_size(program, object);
    LLVMValueRef is_inside =
        LLVMBuildICmp(b, LLVMIntULT, offset, LLVMConstInt(index, size / packing, false), "");
    offset = LLVMBuildMul(b, offset, LLVMConstInt(index, packing, false), "");
    offset = LLVMBuildSelect(b, is_inside, offset, LLVMConstNull(index), "");
    LLVMValueRef initial = LLVMBuildLoad2(
        b, load->type,
        LLVMBuildGEP2(b, LLVMInt8TypeInContext(program->context), original, &offset, 1, ""), "");
    LLVMSetAlignment(initial, 1);
    initial = build_as_double(program, initial, FLOATING);
    LLVMValueRef error = LLVMBuildFSub(b, initial, value, "");
    LLVMValueRef is_near = LLVMBuildFCmp(
        b, LLVMRealOLE, LLVMBuildFMul(b, error, error, ""),
        LLVMConstReal(double_type(program), pow(last_place(load->format) / 2, 2)), "");
    return LLVMBuildSelect(b, LLVMBuildAnd(b, is_inside, is_near, ""), initial, otherwise, "");
}

LLVMValueRef find_loaded_twin(TwinTable *table, const Node *load, LLVMValueRef value) {
    const Program *program = table->program;
    if (!is_followed(load))
        return LLVMBuildFPCast(program->builder, value, load->type, "");
    LLVMValueRef otherwise = value;
    vec_each (cell, load->cells) {
        LLVMValueRef global = is_fixed(load->format) ? cell->object->global : NULL;
        if (global && !LLVMIsNull(LLVMGetInitializer(global)))
            otherwise = initial_twin(table, load, cell->object, value, otherwise);
    }
    return find(table, key_of_address(program, LLVMGetOperand(load->ir, 0)), value, otherwise,
                load->type);
}

void copy_twins(TwinTable *table, const Node *copy) {
    const Program *program = table->program;
    if (!is_followed(copy) || !LLVMIsACallInst(copy->ir))
        return;
    LLVMValueRef arguments[] = {table->entries, table->mask,
                                key_of_address(program, LLVMGetOperand(copy->ir, 0)),
                                key_of_address(program, LLVMGetOperand(copy->ir, 1)),
                                LLVMBuildIntCast2(program->builder, LLVMGetOperand(copy->ir, 2),
                                                  word_type(program), false, "")};
    emit_runtime_call(program, "weft_twin_copy", LLVMVoidTypeInContext(program->context), arguments,
                      COUNT_OF(arguments));
}

void keep_passed_twin(TwinTable *table, const Node *node, LLVMValueRef value, LLVMValueRef twin) {
    keep(table, key_of_node(table->program, node), value, twin);
}

LLVMValueRef find_passed_twin(TwinTable *table, const Node *node, LLVMValueRef value) {
    return find(table, key_of_node(table->program, node), value, value, node->type);
}
