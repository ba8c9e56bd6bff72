/* Integers and pointers as polynomials.
 *
 * Sums and products are right modulo the range of their type, whatever wraps. Only an extension, a
 * comparison or a division needs the exact value, and so assumes that it lies in that range. This
 * reads the IR rather than scalar evolution, which sees neither loads that a nest repeats, as of a
 * struct's fields, nor which branches the guard has settled. */
#include "nest/read/reader.h"

#include "bridge/memory.h"

#include <math.h>

enum { BUDGET = 400, TYPICAL_SIZE = 1000, WIDEST_ELEMENT = 16 };
static const Polynomial UNKNOWN = {.is_unknown = true};

/* The guard computes what is fixed before it knows that traps are off, or that the source does. */
static bool find_is_fixed(Reader *reader, LLVMValueRef inst) {
    if (LLVMIsAPHINode(inst) || may_raise_exception(inst) ||
        (LLVMIsALoadInst(inst) ? is_stored_to(reader, inst) : !ir_can_speculate(inst)))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(inst); i++)
        if (!is_fixed(reader, LLVMGetOperand(inst, i)))
            return false;
    return true;
}

bool is_fixed(Reader *reader, LLVMValueRef value) {
    value = resolved(reader->model, value);
    if (!is_inside(reader->model, value))
        return true;
    bool *answer = map_get(&reader->fixed, value);
    if (!answer) {
        answer = NEW(reader->arena, bool);
        *answer = find_is_fixed(reader, value);
        map_put(reader->arena, &reader->fixed, value, answer);
    }
    return *answer;
}

static Polynomial convert(Reader *reader, LLVMValueRef value, SourceLoop *loop);

/* Loads from one place give one value, so one of them stands for all. */
static Polynomial *symbol_of_same_load(Reader *reader, LLVMValueRef load) {
    SourceLoop *loop = loop_at(point_of(reader, load));
    unsigned pending = reader->pending.count;
    Polynomial address = convert(reader, pointer_of(load), loop), *same = NULL;
    vec_each (other, reader->loads_with_symbols) {
        if (same || LLVMTypeOf(other) != LLVMTypeOf(load) ||
            !are_equal(reader->model, address, convert(reader, pointer_of(other), loop)))
            continue;
        same = map_get(&reader->symbols, other);
        vec_push(reader->arena, &reader->merged_loads, other);
        vec_push(reader->arena, &reader->merged_loads, load);
    }
    same = reader->pending.count == pending ? same : NULL;
    reader->pending.count = pending;
    if (!same)
        vec_push(reader->arena, &reader->loads_with_symbols, load);
    return same;
}

Polynomial symbol_for(Reader *reader, LLVMValueRef fixed) {
    fixed = resolved(reader->model, fixed);
    Polynomial *symbol = map_get(&reader->symbols, fixed);
    if (!symbol && LLVMIsALoadInst(fixed) && is_inside(reader->model, fixed))
        symbol = symbol_of_same_load(reader, fixed);
    if (!symbol) {
        double typical = LLVMIsAPHINode(fixed) ? TYPICAL_SIZE / 4 : TYPICAL_SIZE;
        if (dimension_of_stride(fixed) > 1)
            typical = WIDEST_ELEMENT * pow(TYPICAL_SIZE, dimension_of_stride(fixed) - 1);
        symbol = NEW(reader->arena, Polynomial);
        *symbol = add_symbol(reader->model, (Meaning){SYMBOL_VALUE, .value = fixed}, typical);
    }
    map_put(reader->arena, &reader->symbols, fixed, symbol);
    return *symbol;
}

static unsigned bits_of(const Reader *reader, LLVMValueRef value) {
    return (unsigned)LLVMSizeOfTypeInBits(reader->model->nest->layout, LLVMTypeOf(value));
}

static bool is_bare_value(const Reader *reader, Polynomial a, unsigned bits) {
    if (a.terms.count != 1 || a.terms.items[0].degree != 1 || a.terms.items[0].coefficient != 1)
        return false;
    const Meaning *meaning = meaning_of(reader->model, a.terms.items[0].symbols[0]);
    return meaning->kind == SYMBOL_VALUE && bits_of(reader, meaning->value) <= bits;
}

static Polynomial fitting(Reader *reader, Polynomial a, unsigned bits, bool is_signed) {
    Model *model = reader->model;
    unsigned magnitude = bits - is_signed;
    int64_t limit = INT64_C(1) << (magnitude < 62 ? magnitude : 62);
    bool is_bare = is_bare_value(reader, a, bits);
    if (!is_bare)
        vec_push(reader->arena, &reader->pending, shifted(model, scaled(model, a, -1), limit - 1));
    if (!is_bare || !is_signed)
        vec_push(reader->arena, &reader->pending, shifted(model, a, is_signed ? limit : 0));
    return a;
}

static Polynomial convert_exactly(Reader *reader, LLVMValueRef value, SourceLoop *loop,
                                  bool is_signed) {
    return fitting(reader, convert(reader, value, loop), bits_of(reader, value), is_signed);
}

/* Flang finds a column by (j * stride) >> 3, where the stride is in bytes. */
static Polynomial divide_stride(Reader *reader, Monomial term, int64_t divisor) {
    Model *model = reader->model;
    Polynomial rest, whole = polynomial_of_term(model, term);
    for (unsigned i = 0; i < term.degree; i++) {
        const Meaning *meaning = meaning_of(model, term.symbols[i]);
        if (meaning->kind != SYMBOL_VALUE || !may_be_byte_stride(meaning->value))
            continue;
        Polynomial bytes = poly_numbered_symbol(model->nest, term.symbols[i]);
        Polynomial elements = quotient_symbol(model, bytes, divisor);
        vec_push(reader->arena, &reader->pending,
                 minus(model, scaled(model, elements, divisor), bytes));
        return times(model, slope_in(model, whole, term.symbols[i], &rest), elements);
    }
    return UNKNOWN;
}

static Polynomial convert_quotient(Reader *reader, LLVMValueRef dividend, int64_t divisor,
                                   SourceLoop *loop, bool is_signed) {
    Model *model = reader->model;
    Polynomial whole = convert(reader, dividend, loop), quotient = {.is_unknown = whole.is_unknown};
    vec_each (term, whole.terms) {
        Polynomial part;
        if (!divide_exactly(model, polynomial_of_term(model, term), divisor, &part))
            part = divide_stride(reader, term, divisor);
        quotient = plus(model, quotient, part);
    }
    unsigned shift = 64 - __builtin_clzll(2 * divisor - 1) - 1;
    if (shift + 1 >= bits_of(reader, dividend))
        return UNKNOWN;
    return fitting(reader, quotient, bits_of(reader, dividend) - shift, is_signed);
}

static Polynomial convert_offset(Reader *reader, LLVMValueRef address, SourceLoop *loop) {
    Model *model = reader->model;
    LLVMTargetDataRef layout = model->nest->layout;
    LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
    Polynomial offset = {0};
    for (int i = 1; i < LLVMGetNumOperands(address); i++) {
        LLVMValueRef index = LLVMGetOperand(address, i);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            unsigned field = (unsigned)LLVMConstIntGetZExtValue(index);
            offset = shifted(model, offset, (int64_t)LLVMOffsetOfElement(layout, type, field));
            type = LLVMStructGetTypeAtIndex(type, field);
            continue;
        }
        type = i > 1 ? LLVMGetElementType(type) : type;
        if (LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind)
            return UNKNOWN;
        Polynomial count = bits_of(reader, index) == 64
                               ? convert(reader, index, loop)
                               : convert_exactly(reader, index, loop, true);
        offset =
            plus(model, offset, scaled(model, count, (int64_t)LLVMABISizeOfType(layout, type)));
    }
    return offset;
}

/* Fortran's extents are max(n, 0). No nest is worth taking where that is not n. */
static Polynomial convert_maximum(Reader *reader, LLVMValueRef call, int64_t floor,
                                  SourceLoop *loop) {
    enum { MAX_FLOOR = 3 };
    bool is_signed = ir_calls(call, "llvm.smax.");
    if ((!is_signed && (!ir_calls(call, "llvm.umax.") || floor < 0)) || floor > MAX_FLOOR)
        return UNKNOWN;
    /* That of a section may move with a counter. Any other maximum that does is the edge of a band.
     */
    bool is_extent = floor <= 0 && is_fortran_module(LLVMGetGlobalParent(ir_function_of(call)));
    if (!is_extent && !is_fixed(reader, call))
        return UNKNOWN;
    Polynomial size = convert_exactly(reader, LLVMGetOperand(call, 0), loop, is_signed);
    vec_push(reader->arena, &reader->pending, shifted(reader->model, size, -floor));
    return size;
}

static Polynomial convert_with_constant(Reader *reader, LLVMValueRef inst, int64_t constant,
                                        SourceLoop *loop) {
    Model *model = reader->model;
    LLVMValueRef left = LLVMGetOperand(inst, 0);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(inst);
    bool is_shift = constant >= 0 && constant < 62 && constant < bits_of(reader, inst);
    bool divides = constant > 0 && constant < INT32_MAX;
    switch (opcode) {
    case LLVMShl:
        return is_shift ? scaled(model, convert(reader, left, loop), INT64_C(1) << constant)
                        : UNKNOWN;
    case LLVMAShr:
    case LLVMLShr:
        if (!is_shift || (constant != 32 && is_fixed(reader, inst) && !LLVMGetExact(inst)))
            return UNKNOWN;
        return convert_quotient(reader, left, INT64_C(1) << constant, loop, opcode == LLVMAShr);
    case LLVMSDiv:
    case LLVMUDiv:
        return divides && !is_fixed(reader, inst)
                   ? convert_quotient(reader, left, constant, loop, opcode == LLVMSDiv)
                   : UNKNOWN;
    case LLVMAnd:
        if (constant != UINT32_MAX && constant != INT32_MAX)
            return UNKNOWN;
        return fitting(reader, convert(reader, left, loop), __builtin_popcountll(constant), false);
    case LLVMXor:
        return constant == -1 ? minus(model, number(model, -1), convert(reader, left, loop))
                              : UNKNOWN;
    case LLVMCall:
        return convert_maximum(reader, inst, constant, loop);
    default:
        return UNKNOWN;
    }
}

static Polynomial convert_operation(Reader *reader, LLVMValueRef value, LLVMOpcode opcode,
                                    SourceLoop *loop) {
    Model *model = reader->model;
    int count = LLVMGetNumOperands(value);
    LLVMValueRef left = count > 0 ? LLVMGetOperand(value, 0) : NULL;
    LLVMValueRef right = count > 1 ? LLVMGetOperand(value, 1) : NULL;
    if (opcode == LLVMOr && LLVMIsAInstruction(value) && LLVMGetIsDisjoint(value))
        opcode = LLVMAdd;
    switch (opcode) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul: {
        Polynomial a = convert(reader, left, loop), b = convert(reader, right, loop);
        if (opcode == LLVMMul)
            return times(model, a, b);
        return opcode == LLVMAdd ? plus(model, a, b) : minus(model, a, b);
    }
    case LLVMGetElementPtr: {
        Polynomial base = convert(reader, left, loop);
        return plus(model, base, convert_offset(reader, value, loop));
    }
    case LLVMTrunc:
        return bits_of(reader, value) < 32 && is_fixed(reader, value) ? UNKNOWN
                                                                      : convert(reader, left, loop);
    case LLVMLoad:
        return type_is_pointer(LLVMTypeOf(value)) && !is_fixed(reader, value)
                   ? row_loaded_from(reader, value, convert(reader, left, loop))
                   : UNKNOWN;
    case LLVMPtrToInt:
        return convert(reader, left, loop);
    case LLVMSExt:
    case LLVMZExt:
        if (bits_of(reader, left) < 32 && is_fixed(reader, value))
            return UNKNOWN;
        return convert_exactly(reader, left, loop, opcode == LLVMSExt);
    default:
        if (!LLVMIsAInstruction(value) || !right || !LLVMIsAConstantInt(right) ||
            bits_of(reader, right) > 64)
            return UNKNOWN;
        return convert_with_constant(reader, value, LLVMConstIntGetSExtValue(right), loop);
    }
}

Polynomial after_loops(Model *model, Polynomial a, SourceLoop *from, SourceLoop *to) {
    for (; !encloses(from, to); from = from->parent)
        a = substitute(model, a, from->symbol, from->last);
    return a;
}

/* The distance between two pointers is one size, not two addresses. */
static bool has_pointer(const Model *model, Polynomial a) {
    vec_each (term, a.terms)
        for (unsigned i = 0; i < term.degree; i++)
            if (is_pointer_symbol(model, term.symbols[i]))
                return true;
    return false;
}

static Polynomial convert(Reader *reader, LLVMValueRef value, SourceLoop *loop) {
    Model *model = reader->model;
    value = resolved(model, value);
    bool is_pointer = type_is_pointer(LLVMTypeOf(value));
    if ((!is_pointer && !type_is_integer(LLVMTypeOf(value))) || bits_of(reader, value) > 64 ||
        (is_pointer && LLVMGetPointerAddressSpace(LLVMTypeOf(value)) != 0))
        return UNKNOWN;
    if (LLVMIsAConstantInt(value))
        return number(model, LLVMConstIntGetSExtValue(value));
    Polynomial *induction = map_get(&reader->inductions, value);
    if (induction)
        return after_loops(model, *induction, loop_at(point_of(reader, value)), loop);

    Polynomial result = UNKNOWN;
    unsigned pending = reader->pending.count;
    if (reader->budget > 0 && (LLVMIsAInstruction(value) || LLVMIsAConstantExpr(value))) {
        reader->budget--;
        LLVMOpcode opcode =
            LLVMIsAInstruction(value) ? LLVMGetInstructionOpcode(value) : LLVMGetConstOpcode(value);
        result = convert_operation(reader, value, opcode, loop);
    }
    if ((!result.is_unknown && (is_pointer || !has_pointer(model, result))) ||
        !is_fixed(reader, value))
        return result;
    reader->pending.count = pending;
    return symbol_for(reader, value);
}

Polynomial read_integer(Reader *reader, LLVMValueRef value, SourceLoop *loop) {
    reader->budget = BUDGET;
    return convert(reader, value, loop);
}

Polynomial read_exactly(Reader *reader, LLVMValueRef value, SourceLoop *loop, bool is_signed) {
    reader->budget = BUDGET;
    return convert_exactly(reader, value, loop, is_signed);
}

Polynomial read_offset(Reader *reader, LLVMValueRef address, SourceLoop *loop) {
    reader->budget = BUDGET;
    return convert_offset(reader, address, loop);
}

bool commit_pending(Reader *reader, Facts facts) {
    Model *model = reader->model;
    Facts before = with_facts(model, model->assumed, (Facts){0}), distinct = {0};
    vec_each (fact, reader->pending)
        add_fact(model, &distinct, fact);
    reader->pending.count = 0;
    vec_each (fact, distinct) {
        if (!assume_where(model, fact, facts)) {
            model->assumed = before;
            return false;
        }
    }
    return true;
}
