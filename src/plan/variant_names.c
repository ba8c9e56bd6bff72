/* Read the variants' names, which clang leaves as attributes of the scalar function.
 *
 *     _ZGV d N 8 vul4 _shape      ISA, mask (M) or none (N), lanes, parameters, scalar name
 */
#include "bridge/target.h"
#include "formats/loop_marks.h"
#include "plan/vector_abi.h"
#include "support/text.h"

#include <ctype.h>
#include <limits.h>
#include <llvm-c/Target.h>
#include <stdlib.h>

static const struct Isa {
    char letter;
    const char *features; /* the one that defines it comes last */
    unsigned bits;
} isas[] = {
    {'b', "+sse2", 128},
    {'c', "+sse2,+avx", 256},
    {'d', "+sse2,+avx,+avx2", 256},
    {'e', "+sse2,+avx,+avx2,+avx512f", 512},
    {'n', "+neon", 128},
};

static const struct Isa *find_isa(char letter) {
    for (unsigned i = 0; i < COUNT_OF(isas); i++)
        if (isas[i].letter == letter)
            return &isas[i];
    return NULL;
}

const char *variant_features(const Variant *variant) {
    return find_isa(variant->isa)->features;
}

unsigned variant_register_bits(const Variant *variant) {
    return find_isa(variant->isa)->bits;
}

bool can_call_variant(LLVMValueRef caller, const Variant *variant) {
    return function_has_feature(caller, strrchr(variant_features(variant), '+'));
}

unsigned lane_bits(LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMIntegerTypeKind: {
        unsigned bits = LLVMGetIntTypeWidth(type);
        return bits == 1 ? 8 : bits == 8 || bits == 16 || bits == 32 || bits == 64 ? bits : 0;
    }
    case LLVMFloatTypeKind:
        return 32;
    case LLVMDoubleTypeKind:
    case LLVMPointerTypeKind:
        return 64;
    default:
        return 0;
    }
}

LLVMTypeRef characteristic_type(const Variant *variant) {
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(variant->scalar));
    if (lane_bits(result))
        return result;
    for (unsigned i = 0; i < LLVMCountParams(variant->scalar); i++)
        if (variant->parameters[i].kind == PARAMETER_VECTOR && !variant->parameters[i].is_reference)
            return LLVMTypeOf(LLVMGetParam(variant->scalar, i));
    return LLVMInt32TypeInContext(LLVMGetTypeContext(result));
}

static int64_t read_number(const char **text, int64_t absent) {
    char *end;
    if (!isdigit((unsigned char)**text))
        return absent;
    int64_t number = strtoll(*text, &end, 10);
    *text = end;
    return number;
}

static bool read_letter(const char **text, char letter) {
    bool matches = **text == letter;
    *text += matches;
    return matches;
}

static VariantParameter read_parameter(const char **text, int64_t pointee_size) {
    char letter = *(*text)++;
    VariantParameter parameter = {.step_parameter = -1, .is_reference = letter == 'L'};
    if (letter != 'v' && letter != 'u') {
        if (read_letter(text, 's')) {
            int64_t position = read_number(text, 0);
            parameter.step_parameter = position < INT_MAX ? (int)position : INT_MAX;
            parameter.step = letter == 'R' ? 0 : pointee_size;
        } else {
            parameter.step = read_letter(text, 'n') ? -read_number(text, 1) : read_number(text, 1);
        }
    }
    if (read_letter(text, 'a'))
        read_number(text, 0);
    /* L is linear(val()) on a reference, for which each lane passes its own address. */
    parameter.kind = letter == 'u'                    ? PARAMETER_UNIFORM
                     : letter == 'U'                  ? PARAMETER_LINEAR_POINTEE
                     : letter == 'v' || letter == 'L' ? PARAMETER_VECTOR
                                                      : PARAMETER_LINEAR;
    return parameter;
}

static bool has_attribute(LLVMValueRef function, unsigned parameter, const char *name) {
    return LLVMGetEnumAttributeAtIndex(function, parameter + 1, ir_attribute_kind(name));
}

uint64_t referred_size(LLVMValueRef function, unsigned parameter) {
    LLVMAttributeRef size =
        LLVMGetEnumAttributeAtIndex(function, parameter + 1, ir_attribute_kind("dereferenceable"));
    return size ? LLVMGetEnumAttributeValue(size) : sizeof(int);
}

/* Clang says noundef of every parameter but a part of a struct. */
static bool is_struct_part(LLVMValueRef function, unsigned parameter) {
    return !has_attribute(function, parameter, "noundef");
}

static bool fits(LLVMValueRef function, unsigned index, ParameterKind kind) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(function, index));
    LLVMTypeKind type_kind = LLVMGetTypeKind(type);
    if (has_attribute(function, index, "sret"))
        return false;
    if (kind == PARAMETER_UNIFORM)
        return true;
    if (!lane_bits(type) || has_attribute(function, index, "byval"))
        return false;
    return kind == PARAMETER_VECTOR || type_kind == LLVMPointerTypeKind ||
           (kind == PARAMETER_LINEAR && type_kind == LLVMIntegerTypeKind);
}

/* What follows the note's name, or null. */
static const char *find_note(LLVMValueRef function, const char *name) {
    const char *note = strstr(ir_string_attribute(function, "llvm.assume") ?: "", name);
    return note ? note + strlen(name) : NULL;
}

/* Takes the first parameter out of a name: _ZGVbN4uuls1_f becomes _ZGVbN4uls0_f. */
static const char *without_this(Arena *arena, const char *name) {
    const char *text = name + strlen("_ZGVbN");
    read_number(&text, 0);
    Text renamed = text_new(arena);
    text_append_bytes(&renamed, name, (size_t)(text - name));
    read_letter(&text, 'u');
    while (*text && *text != '_') {
        text_append_bytes(&renamed, text, 1);
        if (*text++ == 's')
            text_printf(&renamed, "%lld", (long long)read_number(&text, 1) - 1);
    }
    text_append(&renamed, text);
    return text_string(&renamed);
}

/* One of a list of numbers, each of which is followed by a separator. */
static int64_t read_listed(const char **list, int64_t absent) {
    int64_t number = read_number(list, absent);
    *list += **list == ':' || **list == ',';
    return number;
}

/* The name lists the source's parameters. In the IR, a small struct may have become two. */
static bool read_parameters(Arena *arena, Variant *variant, const char **text) {
    VEC(VariantParameter) named = {0};
    const char *sizes = ir_string_attribute(variant->scalar, ATTRIBUTE_POINTEE_SIZES) ?: "";
    const char *scalar_sizes = find_note(variant->scalar, NOTE_SCALAR_SIZES) ?: "";
    if (find_note(variant->scalar, NOTE_STATIC_MEMBER)) {
        read_listed(&sizes, 1);
        read_listed(&scalar_sizes, 0);
    }
    while (**text && strchr("vulRLU", **text)) {
        vec_push(arena, &named, read_parameter(text, read_listed(&sizes, 1)));
        vec_last(named).pointee_bytes = (unsigned)read_listed(&scalar_sizes, 0);
    }

    LLVMValueRef scalar = variant->scalar;
    unsigned count = LLVMCountParams(scalar), next = 0;
    unsigned *position = NEW_ARRAY(arena, unsigned, named.count);
    variant->parameters = NEW_ARRAY(arena, VariantParameter, count);
    vec_each (parameter, named) {
        if (next == count || !fits(scalar, next, parameter.kind))
            return false;
        bool is_split = parameter.kind == PARAMETER_UNIFORM &&
                        count - next > named.count - parameter_index &&
                        is_struct_part(scalar, next) && is_struct_part(scalar, next + 1);
        if (parameter.step_parameter >= 0 && !parameter.step)
            parameter.step = (int64_t)referred_size(scalar, next);
        position[parameter_index] = next;
        variant->parameters[next++] = parameter;
        if (is_split)
            variant->parameters[next++] = parameter;
    }
    for (unsigned i = 0; i < next; i++) {
        int *step = &variant->parameters[i].step_parameter;
        if (*step >= (int)named.count ||
            (*step >= 0 && named.items[*step].kind != PARAMETER_UNIFORM))
            return false;
        if (*step >= 0 && LLVMGetTypeKind(LLVMTypeOf(LLVMGetParam(scalar, position[*step]))) !=
                              LLVMIntegerTypeKind)
            return false;
        *step = *step < 0 ? -1 : (int)position[*step];
    }
    return next == count;
}

/* Returns what is wrong with the variant, or null. */
static const char *read_variant(Arena *arena, Variant *variant) {
    const char *text = variant->name + strlen("_ZGV") + 1;
    variant->is_masked = read_letter(&text, 'M') || !read_letter(&text, 'N');
    int64_t lanes = read_number(&text, 0);
    variant->lanes = (unsigned)lanes;

    LLVMTypeRef type = LLVMGlobalGetValueType(variant->scalar), result = LLVMGetReturnType(type);
    if (!lane_bits(result) && LLVMGetTypeKind(result) != LLVMVoidTypeKind)
        return "its result is not an integer, a float, a double or a pointer";
    if (LLVMIsFunctionVarArg(type) || !read_parameters(arena, variant, &text))
        return "its result, or a parameter that is not uniform, is not an integer, a float, a "
               "double or a pointer";
    if (lanes < 2 || lanes > VARIANT_MAX_LANES || (lanes & (lanes - 1)))
        return arena_format(arena, "its simdlen is not a power of two from 2 to %d",
                            VARIANT_MAX_LANES);
    return NULL;
}

bool has_vector_abi(LLVMValueRef function) {
    LLVMModuleRef module = LLVMGetGlobalParent(function);
    const char *triple = LLVMGetTarget(module);
    return (string_after(triple, "x86_64-") || string_after(triple, "aarch64-")) &&
           !strstr(triple, "windows") && LLVMPointerSize(LLVMGetModuleDataLayout(module)) == 8;
}

/* AVX has no wide integer registers. Clang overlooks that, so the SSE2 variant is the pattern. */
static void add_as_gcc_would(Arena *arena, Variants *variants, Variant variant) {
    LLVMTypeKind kind = LLVMGetTypeKind(characteristic_type(&variant));
    bool is_integer = kind == LLVMIntegerTypeKind || kind == LLVMPointerTypeKind;
    if (!is_integer || variant.isa != 'c')
        vec_push(arena, variants, variant);
    if (is_integer && variant.isa == 'b') {
        variant.isa = 'c';
        variant.name = arena_format(arena, "_ZGVc%s", variant.name + strlen("_ZGVb"));
        vec_push(arena, variants, variant);
    }
}

Variants variants_of(Arena *arena, LLVMValueRef scalar, const char **problem) {
    Variants variants = {0};
    unsigned count = LLVMGetAttributeCountAtIndex(scalar, LLVMAttributeFunctionIndex), length;
    LLVMAttributeRef *attributes = NEW_ARRAY(arena, LLVMAttributeRef, count);
    LLVMGetAttributesAtIndex(scalar, LLVMAttributeFunctionIndex, attributes);
    for (unsigned i = 0; i < count; i++) {
        const char *name = LLVMIsStringAttribute(attributes[i])
                               ? LLVMGetStringAttributeKind(attributes[i], &length)
                               : "";
        if (!string_after(name, "_ZGV") || !find_isa(name[4]) || !has_vector_abi(scalar))
            continue;
        /* A clone of the function has its attributes, but not its variants. */
        const char *suffix = strchr(name + 1, '_');
        if (!suffix || !string_equals(suffix + 1, ir_name(scalar)))
            continue;
        if (find_note(scalar, NOTE_STATIC_MEMBER))
            name = without_this(arena, name);
        Variant variant = {.name = name, .scalar = scalar, .isa = name[4]};
        const char *wrong = read_variant(arena, &variant);
        if (!wrong)
            add_as_gcc_would(arena, &variants, variant);
        else if (problem)
            *problem = wrong;
    }
    return variants;
}
