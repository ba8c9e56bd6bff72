/* Write what is known about a loop into the properties of formats/loop_properties.h. */
#include "directive/marked_loop.h"
#include "formats/loop_properties.h"
#include "options/options.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

static LLVMMetadataRef with_directive(const MarkedLoop *marked, LLVMMetadataRef id) {
    LLVMTypeRef i32 = LLVMInt32TypeInContext(marked->context);
    LLVMMetadataRef operands[] = {
        LLVMMDStringInContext2(marked->context, marked->directive, strlen(marked->directive)),
        LLVMMDStringInContext2(marked->context, marked->place.file, strlen(marked->place.file)),
        LLVMValueAsMetadata(LLVMConstInt(i32, marked->place.line, false)),
        LLVMValueAsMetadata(LLVMConstInt(i32, marked->place.column, false)),
    };
    return loop_id_with(marked->context, id, LOOP_DIRECTIVE, operands, COUNT_OF(operands));
}

LLVMMetadataRef with_file_settings(LLVMContextRef context, LLVMMetadataRef id) {
    const char *warnings = options()->warning_flags;
    if (warnings) {
        LLVMMetadataRef text = LLVMMDStringInContext2(context, warnings, strlen(warnings));
        id = loop_id_with(context, id, LOOP_WARNINGS, &text, 1);
    }
    return options()->exact_math ? loop_id_with(context, id, LOOP_EXACT_MATH, NULL, 0) : id;
}

static LLVMMetadataRef with_requests(const MarkedLoop *marked, LLVMMetadataRef id) {
    static const struct {
        int32_t which;
        const char *property;
    } flags[] = {{MARK_IVDEP, LOOP_IVDEP},
                 {MARK_ALWAYS, LOOP_ALWAYS},
                 {MARK_REORDER, LOOP_REORDER},
                 {MARK_OPTIONAL, LOOP_OPTIONAL},
                 {MARK_INSIST, LOOP_INSIST}},
      numbers[] = {{MARK_SAFELEN, LOOP_SAFELEN},
                   {MARK_SIMDLEN, LOOP_SIMDLEN},
                   {MARK_REDUCTION_OPERATORS, LOOP_REDUCTION_OPERATORS},
                   {MARK_TYPICAL_TRIPS, LOOP_TYPICAL_TRIPS}};
    for (unsigned i = 0; i < COUNT_OF(flags); i++)
        if (marked_number(marked, MARK_FLAGS) & flags[i].which)
            id = loop_id_with(marked->context, id, flags[i].property, NULL, 0);
    for (unsigned i = 0; i < COUNT_OF(numbers); i++)
        if (marked->values[numbers[i].which])
            id = loop_id_with_number(marked->context, id, numbers[i].property,
                                     marked_number(marked, numbers[i].which));
    return with_file_settings(marked->context, id);
}

/* With `enable` false and nothing else, LLVM neither vectorizes nor interleaves. */
static LLVMMetadataRef without_vectorizing(const MarkedLoop *marked, LLVMMetadataRef id) {
    LLVMMetadataRef no = LLVMValueAsMetadata(LLVMConstNull(LLVMInt1TypeInContext(marked->context)));
    id = loop_id_without(marked->context, id, "llvm.loop.vectorize.");
    return loop_id_with(marked->context, id, LOOP_VECTORIZE_ENABLE, &no, 1);
}

/* Inner loops are recorded first, so what one says of itself stands. */
static void set_block_factors(const MarkedLoop *marked, IrLoop *loop, int level) {
    int32_t factor = marked_number(marked, MARK_BLOCK_FACTOR + level);
    LLVMMetadataRef id = ir_loop_id(loop);
    if (factor && !loop_id_property(id, LOOP_BLOCK))
        ir_loop_set_id(loop, loop_id_with_number(marked->context, id, LOOP_BLOCK,
                                                 factor == MARK_ANY_FACTOR ? 0 : factor));
    for (unsigned i = 0; i < ir_loop_child_count(loop) && level + 1 < MARK_BLOCK_LEVELS; i++)
        set_block_factors(marked, ir_loop_child(loop, i), level + 1);
}

static void set_if_flagged(const MarkedLoop *marked, int32_t flag, const char *property) {
    if (marked_number(marked, MARK_FLAGS) & flag)
        ir_loop_set_id(marked->loop,
                       loop_id_with(marked->context, ir_loop_id(marked->loop), property, NULL, 0));
}

void steer_nest(const MarkedLoop *marked) {
    set_if_flagged(marked, MARK_NO_FUSION, LOOP_NO_FUSION);
    set_if_flagged(marked, MARK_DISTRIBUTE, LOOP_DISTRIBUTE);
    set_block_factors(marked, marked->loop, 0);
}

void describe_loop(MarkedLoop *marked, const Map *alloca_order) {
    int32_t flags = marked_number(marked, MARK_FLAGS);
    LLVMMetadataRef id = with_directive(marked, ir_loop_id(marked->loop));
    if (flags & MARK_NEVER) {
        id = without_vectorizing(marked, id);
    } else {
        separate_storage(marked, alloca_order);
        keep_stores_unmerged(marked);
        id = group_accesses(marked, with_requests(marked, id), flags & MARK_STREAM_ALL);
    }
    ir_loop_set_id(marked->loop, id);
}

void keep_out_of_line(LLVMValueRef function) {
    LLVMContextRef context = LLVMGetModuleContext(LLVMGetGlobalParent(function));
    LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                   ir_attribute_kind("alwaysinline"));
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(context, ir_attribute_kind("noinline"), 0));
}
