/* `declare simd`: define the vector variants that clang only names.
 *
 *     <4 x float> _ZGVbM4vl_f(<4 x float> x, int i, mask) {
 *         for (lane = 0; lane < 4; lane++)      // safelen and simdlen 4
 *             if (mask[lane]) r[lane] = f(x[lane], i + lane);      // inlined
 *         return r;
 *     }
 *
 * The vectorizer makes one vector step of that loop, and the arrays then dissolve into registers.
 * If it cannot, the variant is still right. This runs after inlining, so a function that has no
 * call left and no other file can see costs nothing.
 *
 * The vectorizer calls only the variants that the module has, so this also declares those of other
 * files' functions. LLVM drops the ones that stay unused. */
#include "bridge/cloning.h"
#include "bridge/metadata.h"
#include "directive/directive.h"
#include "directive/marked_loop.h"
#include "formats/loop_properties.h"
#include "plan/vector_abi.h"
#include "support/text.h"

#include <llvm-c/Comdat.h>
#include <llvm-c/DebugInfo.h>

typedef struct {
    Arena *arena;
    LLVMContextRef context;
    LLVMBuilderRef builder;
    const Variant *variant;
    LLVMValueRef function;
    LLVMTypeRef i64;
} Definer;

static bool is_about_scalar_only(LLVMAttributeRef attribute) {
    static const char *const names[] = {"memory",   "alwaysinline", "speculatable", "norecurse",
                                        "noreturn", "allocsize",    "allockind"};
    unsigned length;
    if (LLVMIsStringAttribute(attribute))
        return string_after(LLVMGetStringAttributeKind(attribute, &length), "_ZGV");
    for (unsigned i = 0; i < COUNT_OF(names); i++)
        if (LLVMGetEnumAttributeKind(attribute) == ir_attribute_kind(names[i]))
            return true;
    return false;
}

static void inherit_attributes(const Definer *d) {
    const LLVMAttributeIndex whole = LLVMAttributeFunctionIndex;
    LLVMValueRef scalar = d->variant->scalar;
    unsigned count = LLVMGetAttributeCountAtIndex(scalar, whole);
    LLVMAttributeRef *attributes = NEW_ARRAY(d->arena, LLVMAttributeRef, count);
    LLVMGetAttributesAtIndex(scalar, whole, attributes);
    for (unsigned i = 0; i < count; i++)
        if (!is_about_scalar_only(attributes[i]))
            LLVMAddAttributeAtIndex(d->function, whole, attributes[i]);

    const char *features = ir_string_attribute(scalar, "target-features");
    ir_set_string_attribute(d->function, "target-features",
                            arena_format(d->arena, "%s%s%s", features ?: "", features ? "," : "",
                                         variant_features(d->variant)));
    if (d->variant->isa == 'e') {
        ir_set_string_attribute(d->function, "min-legal-vector-width", "512");
        ir_set_string_attribute(d->function, "prefer-vector-width", "512");
    }

    LLVMSetLinkage(d->function, LLVMGetLinkage(scalar));
    LLVMSetVisibility(d->function, LLVMGetVisibility(scalar));
    if (LLVMGetComdat(scalar))
        LLVMSetComdat(d->function,
                      LLVMGetOrInsertComdat(LLVMGetGlobalParent(scalar), d->variant->name));
}

/* Lanes are kept in memory as whole bytes. */
static LLVMTypeRef stored_type(const Definer *d, LLVMTypeRef type) {
    return type == LLVMInt1TypeInContext(d->context) ? LLVMInt8TypeInContext(d->context) : type;
}

static LLVMValueRef new_array(const Definer *d, LLVMTypeRef type) {
    LLVMBasicBlockRef here = LLVMGetInsertBlock(d->builder),
                      entry = LLVMGetEntryBasicBlock(d->function);
    LLVMMetadataRef location = LLVMGetCurrentDebugLocation2(d->builder);
    LLVMPositionBuilder(d->builder, entry, LLVMGetFirstInstruction(entry));
    LLVMValueRef array = LLVMBuildAlloca(
        d->builder, LLVMVectorType(stored_type(d, type), d->variant->lanes), "lanes");
    LLVMPositionBuilderAtEnd(d->builder, here);
    LLVMSetCurrentDebugLocation2(d->builder, location);
    return array;
}

static LLVMValueRef spill(const Definer *d, LLVMValueRef vector) {
    LLVMValueRef array = new_array(d, LLVMGetElementType(LLVMTypeOf(vector)));
    LLVMBuildStore(d->builder,
                   LLVMBuildZExtOrBitCast(d->builder, vector, LLVMGetAllocatedType(array), ""),
                   array);
    return array;
}

static LLVMValueRef element_address(const Definer *d, LLVMValueRef array, LLVMValueRef lane) {
    return LLVMBuildInBoundsGEP2(d->builder, LLVMGetElementType(LLVMGetAllocatedType(array)), array,
                                 &lane, 1, "");
}

static LLVMValueRef load_element(const Definer *d, LLVMValueRef array, LLVMValueRef lane,
                                 LLVMTypeRef type) {
    LLVMValueRef value =
        LLVMBuildLoad2(d->builder, stored_type(d, type), element_address(d, array, lane), "");
    return LLVMBuildTruncOrBitCast(d->builder, value, type, "");
}

/* A linear parameter's value in one lane, from that in the first. */
static LLVMValueRef advance(const Definer *d, VariantInputs inputs, unsigned index,
                            LLVMValueRef first, LLVMValueRef lane) {
    LLVMBuilderRef b = d->builder;
    LLVMValueRef scalar = d->variant->scalar;
    VariantParameter parameter = d->variant->parameters[index];
    LLVMValueRef step = LLVMConstInt(d->i64, (uint64_t)parameter.step, true);
    if (parameter.step_parameter >= 0) {
        bool is_unsigned = LLVMGetEnumAttributeAtIndex(scalar, parameter.step_parameter + 1,
                                                       ir_attribute_kind("zeroext"));
        step = LLVMBuildMul(b, step,
                            LLVMBuildIntCast2(b, inputs.arguments[parameter.step_parameter], d->i64,
                                              !is_unsigned, ""),
                            "");
    }
    LLVMValueRef offset = LLVMBuildMul(b, lane, step, "");
    if (LLVMGetTypeKind(LLVMTypeOf(first)) == LLVMPointerTypeKind)
        return LLVMBuildGEP2(b, LLVMInt8TypeInContext(d->context), first, &offset, 1, "");
    return LLVMBuildAdd(b, first, LLVMBuildTruncOrBitCast(b, offset, LLVMTypeOf(first), ""), "");
}

/* `inputs` holds arrays in place of vectors. */
static LLVMValueRef lane_argument(const Definer *d, VariantInputs inputs, unsigned index,
                                  LLVMValueRef lane) {
    LLVMValueRef input = inputs.arguments[index];
    ParameterKind kind = d->variant->parameters[index].kind;
    if (kind == PARAMETER_UNIFORM)
        return input;
    if (kind == PARAMETER_VECTOR)
        return load_element(d, input, lane, LLVMTypeOf(LLVMGetParam(d->variant->scalar, index)));
    if (kind == PARAMETER_LINEAR)
        return advance(d, inputs, index, input, lane);

    LLVMTypeRef type =
        LLVMIntTypeInContext(d->context, 8 * referred_size(d->variant->scalar, index));
    LLVMValueRef copy = element_address(d, new_array(d, type), lane);
    LLVMBuildStore(d->builder,
                   advance(d, inputs, index, LLVMBuildLoad2(d->builder, type, input, ""), lane),
                   copy);
    return copy;
}

static LLVMValueRef call_for_lane(const Definer *d, VariantInputs inputs, LLVMValueRef lane) {
    LLVMValueRef scalar = d->variant->scalar;
    IrValues arguments = {0};
    for (unsigned i = 0; i < LLVMCountParams(scalar); i++)
        vec_push(d->arena, &arguments, lane_argument(d, inputs, i, lane));
    LLVMValueRef call = LLVMBuildCall2(d->builder, LLVMGlobalGetValueType(scalar), scalar,
                                       arguments.items, arguments.count, "");
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(scalar));
    return call;
}

static LLVMMetadataRef lane_loop_id(const Definer *d) {
    LLVMMetadataRef id =
        loop_id_with_number(d->context, NULL, LOOP_SAFELEN, (int32_t)d->variant->lanes);
    id = loop_id_with_number(d->context, id, LOOP_SIMDLEN, (int32_t)d->variant->lanes);
    id = with_file_settings(d->context, id);
    id = loop_id_with(d->context, id, "llvm.loop.unroll.disable", NULL, 0);
    return loop_id_with(d->context, id, LOOP_LANES_OF_VARIANT, NULL, 0);
}

static void store_result(const Definer *d, LLVMValueRef results, LLVMValueRef lane,
                         LLVMValueRef call, LLVMBasicBlockRef skipping) {
    LLVMValueRef values[] = {call, LLVMGetUndef(LLVMTypeOf(call))};
    LLVMBasicBlockRef blocks[] = {LLVMGetInstructionParent(call), skipping};
    LLVMValueRef result = LLVMBuildPhi(d->builder, LLVMTypeOf(call), "");
    LLVMAddIncoming(result, values, blocks, skipping ? 2 : 1);
    result = LLVMBuildZExtOrBitCast(d->builder, result, stored_type(d, LLVMTypeOf(call)), "");
    LLVMBuildStore(d->builder, result, element_address(d, results, lane));
}

/* Returns the call of the scalar function. */
static LLVMValueRef build_body(const Definer *d) {
    LLVMBuilderRef b = d->builder;
    const Variant *variant = d->variant;
    LLVMBasicBlockRef entry = LLVMAppendBasicBlockInContext(d->context, d->function, "entry");
    LLVMBasicBlockRef header = LLVMAppendBasicBlockInContext(d->context, d->function, "lane");
    LLVMBasicBlockRef body = LLVMAppendBasicBlockInContext(d->context, d->function, "lane.on");
    LLVMBasicBlockRef latch = LLVMAppendBasicBlockInContext(d->context, d->function, "lane.next");
    LLVMBasicBlockRef done = LLVMAppendBasicBlockInContext(d->context, d->function, "done");

    LLVMPositionBuilderAtEnd(b, entry);
    VariantInputs inputs = build_variant_entry(d->arena, b, variant);
    for (unsigned i = 0; i < LLVMCountParams(variant->scalar); i++)
        if (variant->parameters[i].kind == PARAMETER_VECTOR)
            inputs.arguments[i] = spill(d, inputs.arguments[i]);
    LLVMTypeRef flag = LLVMIntTypeInContext(d->context, lane_bits(characteristic_type(variant)));
    if (inputs.mask)
        inputs.mask =
            spill(d, LLVMBuildSExt(b, inputs.mask, LLVMVectorType(flag, variant->lanes), ""));
    LLVMBuildBr(b, header);

    LLVMPositionBuilderAtEnd(b, header);
    LLVMValueRef lane = LLVMBuildPhi(b, d->i64, "lane");
    if (inputs.mask)
        LLVMBuildCondBr(b, LLVMBuildIsNotNull(b, load_element(d, inputs.mask, lane, flag), ""),
                        body, latch);
    else
        LLVMBuildBr(b, body);

    LLVMPositionBuilderAtEnd(b, body);
    LLVMValueRef call = call_for_lane(d, inputs, lane);
    LLVMBuildBr(b, latch);

    LLVMPositionBuilderAtEnd(b, latch);
    LLVMValueRef results = lane_bits(LLVMTypeOf(call)) ? new_array(d, LLVMTypeOf(call)) : NULL;
    if (results)
        store_result(d, results, lane, call, inputs.mask ? header : NULL);
    LLVMValueRef next = LLVMBuildNUWAdd(b, lane, LLVMConstInt(d->i64, 1, false), "");
    LLVMAddIncoming(lane, (LLVMValueRef[]){LLVMConstNull(d->i64), next},
                    (LLVMBasicBlockRef[]){entry, latch}, 2);
    LLVMValueRef is_last =
        LLVMBuildICmp(b, LLVMIntEQ, next, LLVMConstInt(d->i64, variant->lanes, false), "");
    LLVMBuildCondBr(b, is_last, done, header);

    LLVMPositionBuilderAtEnd(b, done);
    if (results)
        results = LLVMBuildTruncOrBitCast(
            b, LLVMBuildLoad2(b, LLVMGetAllocatedType(results), results, ""),
            LLVMVectorType(LLVMTypeOf(call), variant->lanes), "");
    build_variant_return(d->arena, b, variant, results);
    return call;
}

static void define_variant(Arena *arena, const Variant *variant) {
    LLVMValueRef scalar = variant->scalar;
    LLVMContextRef context = LLVMGetModuleContext(LLVMGetGlobalParent(scalar));
    Definer definer = {arena,
                       context,
                       LLVMCreateBuilderInContext(context),
                       variant,
                       declare_variant(arena, variant),
                       LLVMInt64TypeInContext(context)};
    inherit_attributes(&definer);
    LLVMSetCurrentDebugLocation2(definer.builder, ir_describe_as_copy(definer.function, scalar));
    LLVMValueRef call = build_body(&definer);
    LLVMDisposeBuilder(definer.builder);

    LLVMValueRef back_edge =
        LLVMGetBasicBlockTerminator(LLVMGetNextBasicBlock(LLVMGetInstructionParent(call)));
    bool is_inlined = !LLVMGetEnumAttributeAtIndex(scalar, LLVMAttributeFunctionIndex,
                                                   ir_attribute_kind("optnone")) &&
                      !ir_string_attribute(scalar, ATTRIBUTE_HAS_SERIAL) && ir_inline_call(call);
    /* Vectorizing a mere call of the scalar function would make the variant call itself. */
    md_attach(back_edge, loop_id_kind(),
              is_inlined ? lane_loop_id(&definer)
                         : loop_id_with_number(context, NULL, LOOP_IS_VECTORIZED, 1));
}

static bool is_exported(LLVMValueRef function) {
    LLVMLinkage linkage = LLVMGetLinkage(function);
    return !LLVMIsDeclaration(function) &&
           (linkage == LLVMExternalLinkage || linkage == LLVMWeakAnyLinkage ||
            linkage == LLVMWeakODRLinkage);
}

static bool has_caller_for(const Variant *variant) {
    each_ir_use (use, variant->scalar) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsACallInst(user) && can_call_variant(ir_function_of(user), variant))
            return true;
    }
    return false;
}

static void warn_of_missing(LLVMValueRef scalar, const char *problem) {
    LLVMModuleRef module = LLVMGetGlobalParent(scalar);
    LLVMMetadataRef subprogram = LLVMGetSubprogram(scalar);
    LLVMMetadataRef location =
        subprogram ? LLVMDIBuilderCreateDebugLocation(LLVMGetModuleContext(module),
                                                      LLVMDISubprogramGetLine(subprogram), 0,
                                                      subprogram, NULL)
                   : NULL;
    warn_at(module, source_place(module, location), WARNING_NOT_VECTORIZED,
            "'declare simd' makes no vector variant of '%s': %s", ir_name(scalar), problem);
}

static bool provide_variants(LLVMModuleRef module, bool keeps_for_linker) {
    Arena *arena = arena_new();
    Variants all = {0};
    each_function (function, module) {
        const char *problem = NULL;
        Variants variants = variants_of(arena, function, &problem);
        if (problem && !LLVMIsDeclaration(function))
            warn_of_missing(function, problem);
        vec_each (variant, variants)
            vec_push(arena, &all, variant);
    }
    /* Definitions come first, since their bodies may call further functions. */
    vec_each (variant, all) {
        bool has_body = !LLVMIsDeclaration(variant.scalar) &&
                        LLVMGetLinkage(variant.scalar) != LLVMAvailableExternallyLinkage;
        if (has_body && (is_exported(variant.scalar) || has_caller_for(&variant)) &&
            LLVMIsDeclaration(declare_variant(arena, &variant)))
            define_variant(arena, &variant);
    }
    vec_each (variant, all) {
        if (!has_caller_for(&variant) ||
            (!LLVMIsDeclaration(variant.scalar) && !LLVMGetNamedFunction(module, variant.name)))
            continue;
        LLVMValueRef function = declare_variant(arena, &variant);
        if (keeps_for_linker)
            ir_keep_symbol(function);
    }
    arena_free(arena);
    return all.count > 0;
}

static bool run_for_object(LLVMModuleRef module, Analyses *analyses) {
    (void)analyses;
    return provide_variants(module, false);
}

static bool run_for_thin_lto(LLVMModuleRef module, Analyses *analyses) {
    (void)analyses;
    return provide_variants(module, true);
}

const IrPass pass_simd_variants = {
    .name = "weft-simd-variants", .run_on_module = run_for_object, .is_required = true};
const IrPass pass_simd_variants_for_thin_lto = {
    .name = "weft-simd-variants-thin", .run_on_module = run_for_thin_lto, .is_required = true};
