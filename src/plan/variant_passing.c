/* How a variant's vectors are cut into registers.
 *
 * A vector wider than a register is passed as several. One of 64 bits takes half a register. A
 * narrower one goes in an integer register on x86-64, and is padded to 64 bits on AArch64. The mask
 * comes last, as one more vector, or as integers of one bit a lane for AVX-512. */
#include "plan/vector_abi.h"

enum { AARCH64_VECTOR_CALL = 97, AARCH64_RESULT_REGISTERS = 4, MAX_SHUFFLE = 1024 };

typedef VEC(LLVMValueRef) Values;

typedef struct {
    LLVMTypeRef element; /* bool has become a byte */
    LLVMTypeRef piece;   /* as passed */
    unsigned pieces, piece_lanes;
} Layout;

static LLVMContextRef context_of(const Variant *variant) {
    return LLVMGetTypeContext(LLVMTypeOf(variant->scalar));
}

static LLVMTypeRef result_of(const Variant *variant) {
    return LLVMGetReturnType(LLVMGlobalGetValueType(variant->scalar));
}

static LLVMTypeRef parameter_type(const Variant *variant, unsigned index) {
    return LLVMTypeOf(LLVMGetParam(variant->scalar, index));
}

static Layout layout_of(const Variant *variant, LLVMTypeRef type) {
    LLVMContextRef context = context_of(variant);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    bool is_float = kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
    unsigned bits = lane_bits(type);
    unsigned room =
        (variant->isa == 'c' && !is_float ? 128 : variant_register_bits(variant)) / bits;

    Layout layout = {.element =
                         kind == LLVMIntegerTypeKind ? LLVMIntTypeInContext(context, bits) : type,
                     .piece_lanes = room < variant->lanes ? room : variant->lanes};
    layout.pieces = variant->lanes / layout.piece_lanes;
    if (layout.piece_lanes * bits >= 128)
        layout.piece = LLVMVectorType(layout.element, layout.piece_lanes);
    else if (variant->isa == 'n')
        layout.piece = LLVMVectorType(layout.element, 64 / bits);
    else if (layout.piece_lanes * bits == 64)
        layout.piece = LLVMDoubleTypeInContext(context);
    else
        layout.piece = LLVMIntTypeInContext(context, layout.piece_lanes * bits);
    return layout;
}

/* On AArch64 a mask's lanes are as wide as the function's narrowest type. A pointer that is not a
 * vector counts as the scalar that it points to. */
static LLVMTypeRef narrowest_type(const Variant *variant) {
    unsigned narrowest = lane_bits(result_of(variant));
    for (unsigned i = 0; i < LLVMCountParams(variant->scalar); i++) {
        VariantParameter parameter = variant->parameters[i];
        unsigned bits = lane_bits(parameter_type(variant, i));
        if (parameter.kind != PARAMETER_VECTOR && parameter.pointee_bytes > 0 &&
            8 * parameter.pointee_bytes < bits)
            bits = 8 * parameter.pointee_bytes;
        if (bits && (!narrowest || bits < narrowest))
            narrowest = bits;
    }
    return LLVMIntTypeInContext(context_of(variant), narrowest ?: 64);
}

static Layout mask_layout(const Variant *variant) {
    LLVMContextRef context = context_of(variant);
    LLVMTypeRef type = variant->isa == 'n' ? narrowest_type(variant) : characteristic_type(variant);
    Layout layout = layout_of(variant, type);
    layout.element = LLVMIntTypeInContext(context, variant->isa == 'e' ? 1 : lane_bits(type));
    if (variant->isa == 'e')
        layout.piece = LLVMIntTypeInContext(context, lane_bits(type) == 8 ? 64 : 32);
    else if (LLVMGetTypeKind(layout.piece) == LLVMVectorTypeKind)
        layout.piece = LLVMVectorType(layout.element, LLVMGetVectorSize(layout.piece));
    return layout;
}

static bool returns_in_memory(const Variant *variant) {
    unsigned registers = variant->isa == 'n' ? AARCH64_RESULT_REGISTERS : 1;
    return lane_bits(result_of(variant)) &&
           layout_of(variant, result_of(variant)).pieces > registers;
}

/* The result as one value: its only piece, or an array of them. */
static LLVMTypeRef packed_result(const Variant *variant) {
    if (!lane_bits(result_of(variant)))
        return result_of(variant);
    Layout layout = layout_of(variant, result_of(variant));
    return layout.pieces == 1 ? layout.piece : LLVMArrayType2(layout.piece, layout.pieces);
}

static void copy_passing_attributes(LLVMValueRef from, unsigned parameter, LLVMValueRef to,
                                    unsigned position) {
    static const char *const names[] = {"signext", "zeroext", "byval", "align"};
    bool is_copy = LLVMGetEnumAttributeAtIndex(from, parameter + 1, ir_attribute_kind("byval"));
    for (unsigned i = 0; i < COUNT_OF(names) - !is_copy; i++) {
        LLVMAttributeRef attribute =
            LLVMGetEnumAttributeAtIndex(from, parameter + 1, ir_attribute_kind(names[i]));
        if (attribute)
            LLVMAddAttributeAtIndex(to, position + 1, attribute);
    }
}

LLVMValueRef declare_variant(Arena *arena, const Variant *variant) {
    LLVMContextRef context = context_of(variant);
    unsigned count = LLVMCountParams(variant->scalar);
    unsigned *position = NEW_ARRAY(arena, unsigned, count);
    VEC(LLVMTypeRef) types = {0};
    bool is_indirect = returns_in_memory(variant);
    if (is_indirect)
        vec_push(arena, &types, LLVMPointerTypeInContext(context, 0));
    for (unsigned i = 0; i < count + variant->is_masked; i++) {
        Layout layout = i == count ? mask_layout(variant)
                        : variant->parameters[i].kind == PARAMETER_VECTOR
                            ? layout_of(variant, parameter_type(variant, i))
                            : (Layout){.piece = parameter_type(variant, i), .pieces = 1};
        if (i < count)
            position[i] = types.count;
        for (unsigned piece = 0; piece < layout.pieces; piece++)
            vec_push(arena, &types, layout.piece);
    }
    LLVMTypeRef type =
        LLVMFunctionType(is_indirect ? LLVMVoidTypeInContext(context) : packed_result(variant),
                         types.items, types.count, false);

    LLVMModuleRef module = LLVMGetGlobalParent(variant->scalar);
    LLVMValueRef function = LLVMGetNamedFunction(module, variant->name);
    if (function && (!LLVMIsDeclaration(function) || LLVMGlobalGetValueType(function) == type))
        return function;

    /* The program may have declared it by name, with vector types of its own. */
    LLVMValueRef declared = function;
    function = LLVMAddFunction(module, "", type);
    if (declared) {
        LLVMReplaceAllUsesWith(declared, function);
        LLVMDeleteFunction(declared);
    }
    LLVMSetValueName2(function, variant->name, strlen(variant->name));
    if (variant->isa == 'n' && !variant->has_plain_convention)
        LLVMSetFunctionCallConv(function, AARCH64_VECTOR_CALL);
    if (is_indirect)
        LLVMAddAttributeAtIndex(
            function, 1,
            LLVMCreateTypeAttribute(context, ir_attribute_kind("sret"), packed_result(variant)));
    for (unsigned i = 0; i < count; i++)
        if (variant->parameters[i].kind != PARAMETER_VECTOR)
            copy_passing_attributes(variant->scalar, i, function, position[i]);
    return function;
}

static LLVMValueRef build_shuffle(LLVMBuilderRef builder, LLVMValueRef a, LLVMValueRef b,
                                  unsigned first, unsigned count, unsigned limit) {
    LLVMTypeRef i32 = LLVMInt32TypeInContext(LLVMGetTypeContext(LLVMTypeOf(a)));
    LLVMValueRef indices[MAX_SHUFFLE];
    for (unsigned i = 0; i < count; i++)
        indices[i] = LLVMConstInt(i32, first + i < limit ? first + i : limit, false);
    return LLVMBuildShuffleVector(builder, a, b, LLVMConstVector(indices, count), "");
}

LLVMValueRef build_lane_range(LLVMBuilderRef builder, LLVMValueRef vector, unsigned first,
                              unsigned count) {
    unsigned size = LLVMGetVectorSize(LLVMTypeOf(vector));
    if (first == 0 && count == size)
        return vector;
    return build_shuffle(builder, vector, LLVMConstNull(LLVMTypeOf(vector)), first, count, size);
}

LLVMValueRef build_joined_lanes(LLVMBuilderRef builder, const LLVMValueRef *parts, unsigned count) {
    if (count == 1)
        return parts[0];
    unsigned half = (count + 1) / 2, size = LLVMGetVectorSize(LLVMTypeOf(parts[0]));
    LLVMValueRef low = build_joined_lanes(builder, parts, half);
    LLVMValueRef high = build_joined_lanes(builder, parts + half, count - half);
    return build_shuffle(builder, low, build_lane_range(builder, high, 0, half * size), 0,
                         count * size, count * size);
}

/* The vector type that has a piece's bits. */
static LLVMTypeRef piece_as_vector(Layout layout) {
    if (LLVMGetTypeKind(layout.piece) == LLVMVectorTypeKind)
        return layout.piece;
    bool is_bit_mask = layout.element == LLVMInt1TypeInContext(LLVMGetTypeContext(layout.element));
    return LLVMVectorType(layout.element,
                          is_bit_mask ? LLVMGetIntTypeWidth(layout.piece) : layout.piece_lanes);
}

static void split(Arena *arena, LLVMBuilderRef builder, Layout layout, LLVMValueRef vector,
                  Values *pieces) {
    LLVMTypeRef stored = LLVMVectorType(layout.element, layout.pieces * layout.piece_lanes);
    vector = LLVMBuildZExtOrBitCast(builder, vector, stored, "");
    for (unsigned i = 0; i < layout.pieces; i++) {
        LLVMValueRef piece =
            build_lane_range(builder, vector, i * layout.piece_lanes, layout.piece_lanes);
        piece = build_lane_range(builder, piece, 0, LLVMGetVectorSize(piece_as_vector(layout)));
        vec_push(arena, pieces, LLVMBuildBitCast(builder, piece, layout.piece, ""));
    }
}

static LLVMValueRef join(LLVMBuilderRef builder, Layout layout, LLVMValueRef *pieces) {
    for (unsigned i = 0; i < layout.pieces; i++) {
        pieces[i] = LLVMBuildBitCast(builder, pieces[i], piece_as_vector(layout), "");
        pieces[i] = build_lane_range(builder, pieces[i], 0, layout.piece_lanes);
    }
    return build_joined_lanes(builder, pieces, layout.pieces);
}

static LLVMValueRef join_as(LLVMBuilderRef builder, const Variant *variant, LLVMTypeRef type,
                            LLVMValueRef *pieces) {
    LLVMValueRef vector = join(builder, layout_of(variant, type), pieces);
    return LLVMBuildTruncOrBitCast(builder, vector, LLVMVectorType(type, variant->lanes), "");
}

VariantInputs build_variant_entry(Arena *arena, LLVMBuilderRef builder, const Variant *variant) {
    LLVMValueRef function = declare_variant(arena, variant);
    LLVMValueRef *passed = NEW_ARRAY(arena, LLVMValueRef, LLVMCountParams(function));
    LLVMGetParams(function, passed);
    passed += returns_in_memory(variant);

    unsigned count = LLVMCountParams(variant->scalar);
    VariantInputs inputs = {NEW_ARRAY(arena, LLVMValueRef, count), NULL};
    for (unsigned i = 0; i < count; i++) {
        LLVMTypeRef type = parameter_type(variant, i);
        bool is_vector = variant->parameters[i].kind == PARAMETER_VECTOR;
        inputs.arguments[i] = is_vector ? join_as(builder, variant, type, passed) : *passed;
        passed += is_vector ? layout_of(variant, type).pieces : 1;
    }
    if (variant->is_masked) {
        /* Any bit turns a lane on: GCC passes 1, or 1.0. */
        LLVMValueRef mask = join(builder, mask_layout(variant), passed);
        inputs.mask = LLVMBuildICmp(builder, LLVMIntNE, mask, LLVMConstNull(LLVMTypeOf(mask)), "");
    }
    return inputs;
}

void build_variant_return(Arena *arena, LLVMBuilderRef builder, const Variant *variant,
                          LLVMValueRef result) {
    if (!result) {
        LLVMBuildRetVoid(builder);
        return;
    }
    Values pieces = {0};
    split(arena, builder, layout_of(variant, result_of(variant)), result, &pieces);
    LLVMValueRef packed =
        pieces.count == 1 ? pieces.items[0] : LLVMGetPoison(packed_result(variant));
    for (unsigned i = 0; pieces.count > 1 && i < pieces.count; i++)
        packed = LLVMBuildInsertValue(builder, packed, pieces.items[i], i, "");
    if (returns_in_memory(variant)) {
        LLVMSetAlignment(
            LLVMBuildStore(builder, packed, LLVMGetParam(declare_variant(arena, variant), 0)), 1);
        LLVMBuildRetVoid(builder);
    } else {
        LLVMBuildRet(builder, packed);
    }
}

static LLVMValueRef new_result_slot(LLVMValueRef caller, const Variant *variant) {
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context_of(variant));
    LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(caller)));
    LLVMValueRef slot = LLVMBuildAlloca(builder, packed_result(variant), "");
    LLVMDisposeBuilder(builder);
    return slot;
}

LLVMValueRef build_variant_call(Arena *arena, LLVMBuilderRef builder, const Variant *variant,
                                VariantInputs inputs) {
    LLVMValueRef caller = LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder));
    Values passed = {0};
    if (returns_in_memory(variant))
        vec_push(arena, &passed, new_result_slot(caller, variant));
    for (unsigned i = 0; i < LLVMCountParams(variant->scalar); i++) {
        if (variant->parameters[i].kind == PARAMETER_VECTOR)
            split(arena, builder, layout_of(variant, parameter_type(variant, i)),
                  inputs.arguments[i], &passed);
        else
            vec_push(arena, &passed, inputs.arguments[i]);
    }
    if (variant->is_masked) {
        Layout layout = mask_layout(variant);
        LLVMTypeRef wide = LLVMVectorType(layout.element, variant->lanes);
        split(arena, builder, layout,
              inputs.mask ? LLVMBuildSExtOrBitCast(builder, inputs.mask, wide, "")
                          : LLVMConstAllOnes(wide),
              &passed);
    }
    /* Unless told otherwise, LLVM would pass a 512-bit vector in two halves. */
    if (variant->isa == 'e')
        ir_set_string_attribute(caller, "min-legal-vector-width", "512");

    LLVMValueRef callee = declare_variant(arena, variant);
    LLVMValueRef packed = LLVMBuildCall2(builder, LLVMGlobalGetValueType(callee), callee,
                                         passed.items, passed.count, "");
    LLVMSetInstructionCallConv(packed, LLVMGetFunctionCallConv(callee));
    if (!lane_bits(result_of(variant)))
        return NULL;
    if (returns_in_memory(variant))
        packed = LLVMBuildLoad2(builder, packed_result(variant), passed.items[0], "");
    unsigned count = layout_of(variant, result_of(variant)).pieces;
    LLVMValueRef *pieces = NEW_ARRAY(arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        pieces[i] = count == 1 ? packed : LLVMBuildExtractValue(builder, packed, i, "");
    return join_as(builder, variant, result_of(variant), pieces);
}
