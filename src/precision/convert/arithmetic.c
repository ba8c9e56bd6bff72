/* Integer code for each operation on reals. compute_real.c accounts for every rounding made here.
 */
#include "precision/convert/conversion.h"

#include <string.h>

enum { CHECKING_WIDTH = 256 };

static LLVMTypeRef integer_type(Emitter emitter, unsigned bits) {
    return LLVMIntTypeInContext(emitter.program->context, bits);
}

static unsigned width_of(LLVMValueRef value) {
    return LLVMGetIntTypeWidth(LLVMTypeOf(value));
}

LLVMTypeRef format_type(const Program *program, Format format) {
    unsigned bits = 8;
    while (bits < (unsigned)format.width)
        bits *= 2;
    return LLVMIntTypeInContext(program->context, bits);
}

LLVMValueRef fixed_constant(LLVMTypeRef type, double number, Format format) {
    double scaled = ldexp(quantized(number, format), format.fraction);
    uint64_t bits = scaled < 0 ? (uint64_t)(int64_t)scaled : (uint64_t)scaled;
    return LLVMConstInt(type, bits, scaled < 0);
}

static LLVMValueRef small_constant(Emitter emitter, int number) {
    return LLVMConstInt(integer_type(emitter, 32), (uint64_t)number, true);
}

static LLVMValueRef resized(Emitter emitter, LLVMValueRef value, unsigned bits, Format format) {
    return LLVMBuildIntCast2(emitter.program->builder, value, integer_type(emitter, bits),
                             !format.is_unsigned, "");
}

static LLVMValueRef shifted_right(Emitter emitter, LLVMValueRef value, int bits, Format format) {
    LLVMBuilderRef builder = emitter.program->builder;
    int last = (int)width_of(value) - 1;
    if (bits > last && format.is_unsigned)
        return LLVMConstNull(LLVMTypeOf(value));
    LLVMValueRef count =
        LLVMConstInt(LLVMTypeOf(value), (unsigned)(bits < last ? bits : last), false);
    return format.is_unsigned ? LLVMBuildLShr(builder, value, count, "")
                              : LLVMBuildAShr(builder, value, count, "");
}

static LLVMValueRef shifted_left(Emitter emitter, LLVMValueRef value, int bits) {
    if (bits >= (int)width_of(value))
        return LLVMConstNull(LLVMTypeOf(value));
    LLVMValueRef count = LLVMConstInt(LLVMTypeOf(value), (unsigned)bits, false);
    return bits == 0 ? value : LLVMBuildShl(emitter.program->builder, value, count, "");
}

static void expect_fit(Emitter emitter, LLVMValueRef exact, Format format) {
    LLVMBuilderRef builder = emitter.program->builder;
    LLVMValueRef kept = resized(emitter, exact, (unsigned)format.width, format);
    LLVMValueRef fits = LLVMBuildICmp(builder, LLVMIntEQ,
                                      resized(emitter, kept, CHECKING_WIDTH, format), exact, "");
    fits = LLVMBuildZExt(builder, fits, integer_type(emitter, 32), "");
    emit_runtime_call(emitter.program, "weft_fixed_expect",
                      LLVMVoidTypeInContext(emitter.program->context), &fits, 1);
}

/* For a step on the way to the result, which is neither checked nor saturated. */
static Emitter inner(Emitter emitter) {
    return (Emitter){.program = emitter.program, .is_unbiased = emitter.is_unbiased};
}

static LLVMValueRef low_bits(Emitter emitter, LLVMValueRef value, int count) {
    LLVMValueRef high = shifted_left(emitter, LLVMConstAllOnes(LLVMTypeOf(value)), count);
    return LLVMBuildAnd(emitter.program->builder, value, LLVMConstNot(high), "");
}

/* Drops bits, rounding to nearest. A tie goes up, or to the even neighbour if no bias is allowed.
 */
static LLVMValueRef rounded(Emitter emitter, LLVMValueRef value, int dropped, Format format,
                            unsigned bits) {
    LLVMBuilderRef builder = emitter.program->builder;
    LLVMTypeRef type = LLVMTypeOf(value);
    if (dropped >= (int)width_of(value))
        return LLVMConstNull(type);
    LLVMValueRef floor = shifted_right(emitter, value, dropped, format);
    LLVMValueRef carry = low_bits(emitter, shifted_right(emitter, value, dropped - 1, format), 1);
    if (emitter.is_unbiased && dropped == 1) {
        carry = LLVMBuildAnd(builder, carry, floor, "");
    } else if (emitter.is_unbiased) {
        LLVMValueRef half = shifted_left(emitter, LLVMConstInt(type, 1, false), dropped - 1);
        LLVMValueRef rest = LLVMBuildOr(builder, low_bits(emitter, value, dropped),
                                        low_bits(emitter, floor, 1), "");
        carry =
            LLVMBuildZExt(builder, LLVMBuildICmp(builder, LLVMIntUGT, rest, half, ""), type, "");
    }
    return LLVMBuildAdd(builder, resized(emitter, floor, bits, format),
                        resized(emitter, carry, bits, format), "");
}

/* Keeps a value from passing a limit, which is in units of its last place. */
static LLVMValueRef held_at(Emitter emitter, LLVMValueRef value, Format format, double limit,
                            LLVMIntPredicate if_signed, LLVMIntPredicate if_unsigned) {
    LLVMBuilderRef builder = emitter.program->builder;
    Format whole = {width_of(value) < 64 ? (int)width_of(value) : 64, 0, format.is_unsigned};
    LLVMValueRef constant = fixed_constant(LLVMTypeOf(value), limit, whole);
    LLVMValueRef passes =
        LLVMBuildICmp(builder, format.is_unsigned ? if_unsigned : if_signed, value, constant, "");
    return LLVMBuildSelect(builder, passes, constant, value, "");
}

/* The result may be narrower than the value. */
static LLVMValueRef saturated(Emitter emitter, LLVMValueRef value, Format format) {
    const Saturation *saturation = &emitter.saturation;
    Format word = {32, format.fraction, format.is_unsigned};
    if (!saturates(saturation))
        return value;
    if (width_of(value) > 32 && !emitter.checks &&
        format_holds(word, padded(saturation->raw, magnitude(saturation->raw) / 64)))
        value = resized(emitter, value, 32, format);
    double lo = ceil(ldexp(saturation->limits.lo, format.fraction));
    double hi = floor(ldexp(saturation->limits.hi, format.fraction));
    if (saturation->below)
        value = held_at(emitter, value, format, lo, LLVMIntSLT, LLVMIntULT);
    if (saturation->above)
        value = held_at(emitter, value, format, hi, LLVMIntSGT, LLVMIntUGT);
    return value;
}

typedef enum { ROUND_DOWN, ROUND_IF_MANY, ROUND_TO_NEAREST } Rounding;

/* Only the fraction and the sign of `from` matter: the value may be of any width. */
static LLVMValueRef rescaled(Emitter emitter, LLVMValueRef value, Format from, Format to,
                             Rounding rounding) {
    int dropped = from.fraction - to.fraction, added = dropped < 0 ? -dropped : 0;
    bool rounds =
        rounding == ROUND_TO_NEAREST ||
        (rounding == ROUND_IF_MANY && (emitter.is_unbiased || rounds_to_nearest(dropped)));
    unsigned bits = LLVMGetIntTypeWidth(format_type(emitter.program, to));
    if (dropped > 0) {
        bool is_examined = emitter.checks || saturates(&emitter.saturation);
        value = rounds
                    ? rounded(emitter, value, dropped, from, is_examined ? width_of(value) : bits)
                    : shifted_right(emitter, value, dropped, from);
        from.fraction = to.fraction;
    }
    value = saturated(emitter, value, from);
    if (emitter.checks)
        expect_fit(emitter,
                   shifted_left(emitter, resized(emitter, value, CHECKING_WIDTH, from), added), to);
    return shifted_left(emitter, resized(emitter, value, bits, from), added);
}

LLVMValueRef emit_saturation(Emitter emitter, LLVMValueRef value, Format format) {
    if (!saturates(&emitter.saturation))
        return value;
    return rescaled(emitter, value, format, format, ROUND_DOWN);
}

static LLVMValueRef is_wide(Emitter emitter, Format format) {
    return small_constant(emitter, signed_width(format) > 32);
}

/* Calls a routine whose last argument says whether its result is wide. */
static LLVMValueRef call_for_format(Emitter emitter, const char *name, LLVMValueRef *arguments,
                                    unsigned count, Format format) {
    /* A check must see the result before it has saturated. */
    arguments[count - 1] = emitter.checks ? small_constant(emitter, 1) : is_wide(emitter, format);
    LLVMValueRef result =
        emit_runtime_call(emitter.program, name, integer_type(emitter, 64), arguments, count);
    if (!emitter.checks && signed_width(format) <= 32)
        result = LLVMBuildTrunc(emitter.program->builder, result, integer_type(emitter, 32), "");
    return rescaled(emitter, result, (Format){64, format.fraction, false}, format, ROUND_DOWN);
}

/* One clamp of the float's own bits serves for the wider side of the limits, or for both. */
static LLVMValueRef imported_float(Emitter emitter, LLVMValueRef bits, Format to) {
    Saturation *saturation = &emitter.saturation;
    double size = magnitude(saturation->limits);
    float most = (float)size > size ? nextafterf((float)size, 0) : (float)size;
    int most_bits;
    memcpy(&most_bits, &most, sizeof most);
    LLVMValueRef arguments[] = {bits, small_constant(emitter, most_bits),
                                small_constant(emitter, to.fraction)};
    LLVMValueRef value = emit_runtime_call(emitter.program, "weft_fixed_from_float_within",
                                           LLVMTypeOf(bits), arguments, COUNT_OF(arguments));
    saturation->below = saturation->limits.lo > -most;
    saturation->above = saturation->limits.hi < most;
    return rescaled(emitter, value, (Format){32, to.fraction, false}, to, ROUND_DOWN);
}

LLVMValueRef emit_conversion(Emitter emitter, LLVMValueRef value, LLVMTypeRef real, Format from,
                             Format to) {
    LLVMBuilderRef builder = emitter.program->builder;
    if (same_format(from, to))
        return is_fixed(to) ? emit_saturation(emitter, value, to) : value;
    if (is_fixed(from) && is_fixed(to))
        return rescaled(emitter, value, from, to, ROUND_IF_MANY);

    bool is_float = LLVMGetTypeKind(real) == LLVMFloatTypeKind;
    LLVMTypeRef bits = integer_type(emitter, is_float ? 32 : 64);
    if (is_fixed(to) && is_float && signed_width(to) <= 32 &&
        format_holds(to, padded(exactly(0), magnitude(emitter.saturation.limits))))
        return imported_float(emitter, LLVMBuildBitCast(builder, value, bits, ""), to);
    if (is_fixed(to)) {
        LLVMValueRef arguments[] = {LLVMBuildBitCast(builder, value, bits, ""),
                                    small_constant(emitter, to.fraction), NULL};
        return call_for_format(emitter,
                               is_float ? "weft_fixed_from_float" : "weft_fixed_from_double",
                               arguments, 3, to);
    }
    LLVMValueRef arguments[] = {resized(emitter, value, 64, from),
                                small_constant(emitter, from.fraction), is_wide(emitter, from)};
    value = emit_runtime_call(emitter.program,
                              is_float ? "weft_fixed_to_float" : "weft_fixed_to_double", bits,
                              arguments, 3);
    return LLVMBuildBitCast(builder, value, real, "");
}

/* Two products of words, where a back end would make six of a 128-bit multiplication. */
static LLVMValueRef wide_times_word(Emitter emitter, LLVMValueRef wide, LLVMValueRef word) {
    const Format is_signed = {0}, is_unsigned = {.is_unsigned = true};
    LLVMBuilderRef builder = emitter.program->builder;
    word = resized(emitter, word, 64, is_signed);
    LLVMValueRef low = LLVMBuildMul(builder, low_bits(emitter, wide, 32), word, "");
    LLVMValueRef high =
        LLVMBuildMul(builder, shifted_right(emitter, wide, 32, is_signed), word, "");
    high = LLVMBuildAdd(builder, high, shifted_right(emitter, low, 32, is_signed), "");
    return LLVMBuildOr(builder, shifted_left(emitter, resized(emitter, high, 128, is_signed), 32),
                       resized(emitter, low_bits(emitter, low, 32), 128, is_unsigned), "");
}

static LLVMValueRef multiplied(Emitter emitter, LLVMValueRef a, Format a_format, LLVMValueRef b,
                               Format b_format, Format to, Rounding rounding) {
    unsigned bits = width_of(a) + width_of(b);
    bits = bits > 64 ? 128 : bits > 32 ? 64 : 32;
    LLVMValueRef exact;
    if (width_of(a) + width_of(b) == 96 && !a_format.is_unsigned && !b_format.is_unsigned)
        exact = width_of(a) == 64 ? wide_times_word(emitter, a, b) : wide_times_word(emitter, b, a);
    else
        exact = LLVMBuildMul(emitter.program->builder, resized(emitter, a, bits, a_format),
                             resized(emitter, b, bits, b_format), "");
    Format format = {(int)bits, a_format.fraction + b_format.fraction,
                     a_format.is_unsigned && b_format.is_unsigned};
    return rescaled(emitter, exact, format, to, rounding);
}

static LLVMValueRef scaled_by(Emitter emitter, LLVMValueRef value, Format format, double factor,
                              Format to) {
    Format factor_format = {32, most_fraction(32, exactly(factor)), false};
    LLVMValueRef constant = fixed_constant(integer_type(emitter, 32), factor, factor_format);
    return multiplied(emitter, value, format, constant, factor_format, to,
                      emitter.is_unbiased ? ROUND_TO_NEAREST : ROUND_DOWN);
}

static LLVMValueRef emit_wave(Emitter emitter, const Node *node, LLVMValueRef angle) {
    /* Whole turns are meant to overflow. */
    LLVMValueRef turns = scaled_by(inner(emitter), angle, node->uses[0].format, 1 / (2 * M_PI),
                                   (Format){32, 32, false});
    if (node->op == OP_COS)
        turns = LLVMBuildAdd(emitter.program->builder, turns, small_constant(emitter, 1 << 30), "");
    LLVMValueRef sine =
        emit_runtime_call(emitter.program, "weft_fixed_sin", LLVMTypeOf(turns), &turns, 1);
    return rescaled(emitter, sine, (Format){32, 30, false}, node->format, ROUND_IF_MANY);
}

static LLVMValueRef emit_kernel(Emitter emitter, const Node *node, const LLVMValueRef *operands) {
    const Format q32 = {64, 32, false};
    unsigned last = node->use_count - 1;
    Format first = node->uses[0].format, second = node->uses[last].format, to = node->format;
    LLVMValueRef a = resized(emitter, operands[0], 64, first);
    LLVMValueRef b = resized(emitter, operands[last], 64, second);
    LLVMValueRef are_wide = is_wide(emitter, signed_width(first) > 32 ? first : second);
    LLVMValueRef fraction = small_constant(emitter, to.fraction), result;
    switch (node->op) {
    case OP_DIVIDE:
        fraction = small_constant(emitter, to.fraction - first.fraction + second.fraction);
        return call_for_format(emitter, "weft_fixed_divide",
                               (LLVMValueRef[]){a, b, fraction, are_wide, NULL}, 5, to);
    case OP_SQRT:
        return call_for_format(
            emitter, "weft_fixed_sqrt",
            (LLVMValueRef[]){a, small_constant(emitter, first.fraction), are_wide, fraction, NULL},
            5, to);
    case OP_EXP:
        a = scaled_by(inner(emitter), operands[0], first, node->number * M_LOG2E, q32);
        return call_for_format(emitter, "weft_fixed_exp2", (LLVMValueRef[]){a, fraction, NULL}, 3,
                               to);
    case OP_LOG:
        result = emit_runtime_call(
            emitter.program, "weft_fixed_log", LLVMTypeOf(a),
            (LLVMValueRef[]){a, small_constant(emitter, first.fraction), are_wide}, 3);
        return node->number == 1 ? rescaled(emitter, result, q32, to, ROUND_IF_MANY)
                                 : scaled_by(emitter, result, q32, node->number, to);
    case OP_ATAN2:
        result = emit_runtime_call(emitter.program, "weft_fixed_atan2", integer_type(emitter, 32),
                                   (LLVMValueRef[]){a, b, are_wide}, 3);
        return rescaled(emitter, result, (Format){32, 29, false}, to, ROUND_IF_MANY);
    default:
        return emit_wave(emitter, node, operands[0]);
    }
}

/* No fixed-point number is a NaN, so only the predicate's three other bits matter. */
static LLVMValueRef emit_comparison(Emitter emitter, const Node *node, LLVMValueRef a,
                                    LLVMValueRef b) {
    static const LLVMIntPredicate predicates[] = {LLVMIntEQ,  LLVMIntSGT, LLVMIntSGE,
                                                  LLVMIntSLT, LLVMIntSLE, LLVMIntNE};
    unsigned ordered = node->opcode & LLVMRealORD;
    if (ordered == LLVMRealPredicateFalse || ordered == LLVMRealORD)
        return LLVMConstInt(node->type, ordered == LLVMRealORD, false);
    return LLVMBuildICmp(emitter.program->builder, predicates[ordered - LLVMRealOEQ], a, b, "");
}

static LLVMValueRef fraction_mask(Emitter emitter, LLVMValueRef value, Format format) {
    LLVMValueRef whole = shifted_left(emitter, LLVMConstAllOnes(LLVMTypeOf(value)),
                                      format.fraction > 0 ? format.fraction : 0);
    return LLVMBuildNot(emitter.program->builder, whole, "");
}

static LLVMValueRef emit_truncation(Emitter emitter, const Node *node, LLVMValueRef value) {
    LLVMBuilderRef builder = emitter.program->builder;
    Format format = node->format;
    LLVMValueRef sign = shifted_right(emitter, value, (int)width_of(value), format);
    LLVMValueRef bias = LLVMBuildAnd(builder, sign, fraction_mask(emitter, value, format), "");
    value = rescaled(inner(emitter), LLVMBuildAdd(builder, value, bias, ""), format,
                     (Format){64, 0, false}, ROUND_DOWN);
    return LLVMBuildIntCast2(builder, value, node->type, true, "");
}

static LLVMValueRef emit_linear(Emitter emitter, const Node *node, LLVMValueRef a, LLVMValueRef b) {
    LLVMBuilderRef builder = emitter.program->builder;
    LLVMValueRef mask = fraction_mask(emitter, a, node->format);
    switch (node->op) {
    case OP_ADD:
        return LLVMBuildAdd(builder, a, b, "");
    case OP_SUBTRACT:
        return LLVMBuildSub(builder, a, b, "");
    case OP_NEGATE:
        return LLVMBuildNeg(builder, a, "");
    case OP_ABS:
        b = LLVMBuildNeg(builder, a, "");
        return LLVMBuildSelect(
            builder, LLVMBuildICmp(builder, LLVMIntSLT, a, LLVMConstNull(LLVMTypeOf(a)), ""), b, a,
            "");
    case OP_MIN:
    case OP_MAX:
        return LLVMBuildSelect(
            builder, LLVMBuildICmp(builder, node->op == OP_MIN ? LLVMIntSLT : LLVMIntSGT, a, b, ""),
            a, b, "");
    default:
        a = node->op == OP_CEIL ? LLVMBuildAdd(builder, a, mask, "") : a;
        return LLVMBuildAnd(builder, a, LLVMBuildNot(builder, mask, ""), "");
    }
}

LLVMValueRef emit_arithmetic(Emitter emitter, const Node *node, const LLVMValueRef *operands) {
    LLVMValueRef a = operands[0], b = operands[node->use_count - 1];
    Format format = node->format;
    Rounding rounding = rounds_result(node) ? ROUND_TO_NEAREST : ROUND_DOWN;
    if (needs_kernel(node->op))
        return emit_kernel(emitter, node, operands);
    switch (node->op) {
    case OP_COMPARE:
        return emit_comparison(emitter, node, a, b);
    case OP_FROM_INTEGER:
        return rescaled(emitter, a, (Format){64, 0, node->opcode == LLVMUIToFP}, format, rounding);
    case OP_TO_INTEGER:
        return emit_truncation(emitter, node, a);
    case OP_MULTIPLY:
        return multiplied(emitter, a, node->uses[0].format, b, node->uses[1].format, format,
                          rounding);
    default:
        if (!emitter.checks && !saturates(&emitter.saturation))
            return emit_linear(emitter, node, a, b);
        a = resized(emitter, a, emitter.checks ? CHECKING_WIDTH : 2 * width_of(a), format);
        b = resized(emitter, b, width_of(a), format);
        return rescaled(emitter, emit_linear(emitter, node, a, b),
                        (Format){64, format.fraction, false}, format, ROUND_DOWN);
    }
}
