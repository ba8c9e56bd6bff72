#include "target/permutes.h"

#include "bridge/ir.h"
#include "support/vec.h"

enum { PIECE = 16 }; /* bytes: x86 shuffles them only within such a piece of a register */
enum { MAX_LANES = 128 };

static unsigned length_of(LLVMValueRef vector) {
    return LLVMGetVectorSize(LLVMTypeOf(vector));
}

static LLVMTypeRef int_like(LLVMValueRef value, unsigned bits) {
    return LLVMIntTypeInContext(ir_context(value), bits);
}

static LLVMValueRef build_call(Permuter p, const char *name, LLVMTypeRef overload,
                               LLVMValueRef *arguments, unsigned count) {
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInsertBlock(p.builder));
    LLVMValueRef callee = LLVMGetIntrinsicDeclaration(LLVMGetGlobalParent(function),
                                                      LLVMLookupIntrinsicID(name, strlen(name)),
                                                      &overload, !!overload);
    return LLVMBuildCall2(p.builder, LLVMGlobalGetValueType(callee), callee, arguments, count, "");
}

/* Element i is first + i % period. */
static LLVMValueRef sawtooth(LLVMTypeRef type, unsigned count, unsigned first, unsigned period) {
    LLVMValueRef elements[MAX_LANES];
    for (unsigned i = 0; i < count; i++)
        elements[i] = LLVMConstInt(type, first + i % period, false);
    return LLVMConstVector(elements, count);
}

static LLVMValueRef all_of(LLVMValueRef like, unsigned value) {
    return sawtooth(LLVMGetElementType(LLVMTypeOf(like)), length_of(like), value, 1);
}

/* `count` elements: the `period` from `first` on, again and again. */
static LLVMValueRef build_slice(Permuter p, LLVMValueRef vector, unsigned count, unsigned first,
                                unsigned period) {
    return LLVMBuildShuffleVector(p.builder, vector, vector,
                                  sawtooth(int_like(vector, 32), count, first, period), "");
}

static LLVMValueRef build_splat(Permuter p, LLVMValueRef value, unsigned count) {
    LLVMValueRef one =
        LLVMBuildInsertElement(p.builder, LLVMGetPoison(LLVMVectorType(LLVMTypeOf(value), 1)),
                               value, LLVMConstNull(int_like(value, 32)), "");
    return build_slice(p, one, count, 0, 1);
}

static LLVMValueRef build_piecewise(Permuter p, LLVMValueRef bytes, LLVMValueRef indices) {
    const char *name = length_of(bytes) == PIECE       ? "llvm.x86.ssse3.pshuf.b.128"
                       : length_of(bytes) == 2 * PIECE ? "llvm.x86.avx2.pshuf.b"
                                                       : "llvm.x86.avx512.pshuf.b.512";
    return build_call(p, name, NULL, (LLVMValueRef[]){bytes, indices}, 2);
}

static LLVMValueRef build_x86_lookup(Permuter p, LLVMValueRef table, LLVMValueRef indices) {
    LLVMValueRef result = NULL;
    for (unsigned first = 0; first < length_of(table); first += PIECE) {
        LLVMValueRef found =
            build_piecewise(p, build_slice(p, table, length_of(indices), first, PIECE), indices);
        LLVMValueRef is_here =
            LLVMBuildICmp(p.builder, LLVMIntSGE, indices, all_of(indices, first), "");
        result = result ? LLVMBuildSelect(p.builder, is_here, found, result, "") : found;
    }
    return result;
}

static LLVMValueRef build_neon_lookup(Permuter p, LLVMValueRef table, LLVMValueRef indices) {
    static const char *const names[] = {[1] = "llvm.aarch64.neon.tbl1",
                                        [2] = "llvm.aarch64.neon.tbl2",
                                        [4] = "llvm.aarch64.neon.tbl4"};
    LLVMValueRef arguments[COUNT_OF(names)];
    unsigned pieces = length_of(table) / PIECE;
    for (unsigned i = 0; i < pieces; i++)
        arguments[i] = build_slice(p, table, PIECE, i * PIECE, PIECE);
    arguments[pieces] = indices;
    return build_call(p, names[pieces], LLVMTypeOf(indices), arguments, pieces + 1);
}

LLVMValueRef build_byte_lookup(Permuter p, LLVMValueRef table, LLVMValueRef indices) {
    unsigned count = length_of(indices), half = count / 2;
    if (count < PIECE)
        return build_slice(p, build_byte_lookup(p, table, build_slice(p, indices, PIECE, 0, count)),
                           count, 0, count);
    if (count <= p.machine->looked_up_bytes)
        return p.machine->is_x86 ? build_x86_lookup(p, table, indices)
                                 : build_neon_lookup(p, table, indices);
    LLVMValueRef low = build_byte_lookup(p, table, build_slice(p, indices, half, 0, half));
    LLVMValueRef high = build_byte_lookup(p, table, build_slice(p, indices, half, half, half));
    return LLVMBuildShuffleVector(p.builder, low, high,
                                  sawtooth(int_like(low, 32), count, 0, count), "");
}

LLVMValueRef build_word_lookup(Permuter p, LLVMValueRef words, LLVMValueRef indices) {
    const char *name =
        length_of(words) == 8 ? "llvm.x86.avx2.permd" : "llvm.x86.avx512.permvar.si.512";
    return build_call(p, name, NULL, (LLVMValueRef[]){words, indices}, 2);
}

typedef enum { NO_ROTATION, BY_INTEGER, BY_WORDS, BY_BYTES, BY_PIECES, BY_HALVES } RotationMethod;

static RotationMethod rotation_method(const Machine *machine, unsigned lanes,
                                      unsigned element_bytes) {
    unsigned bytes = lanes * element_bytes;
    if (bytes < PIECE)
        return BY_INTEGER;
    if (bytes == PIECE)
        return machine->looked_up_bytes > 0 ? BY_BYTES : BY_HALVES;
    if (element_bytes >= 4 && bytes / 4 <= machine->permuted_words)
        return BY_WORDS;
    return bytes == 2 * PIECE && bytes <= machine->looked_up_bytes ? BY_PIECES : NO_ROTATION;
}

unsigned rotation_cost(const Machine *machine, unsigned lanes, unsigned element_bytes) {
    static const unsigned costs[] = {
        [BY_INTEGER] = 2, [BY_WORDS] = 1, [BY_BYTES] = 1, [BY_PIECES] = 4, [BY_HALVES] = 8};
    return costs[rotation_method(machine, lanes, element_bytes)];
}

/* Each byte comes from its own piece or from the other one. */
static LLVMValueRef build_across_pieces(Permuter p, LLVMValueRef bytes, LLVMValueRef indices) {
    LLVMBuilderRef b = p.builder;
    LLVMValueRef own = sawtooth(int_like(bytes, 8), 2 * PIECE, 0, 2 * PIECE);
    LLVMValueRef crosses =
        LLVMBuildAnd(b, LLVMBuildXor(b, indices, own, ""), all_of(own, PIECE), "");
    LLVMValueRef zeroing = LLVMBuildShl(b, crosses, all_of(own, 3), ""); /* by its top bit */
    LLVMValueRef near = LLVMBuildOr(b, indices, zeroing, "");
    LLVMValueRef far = LLVMBuildXor(b, near, all_of(own, PIECE << 3), "");
    LLVMValueRef swapped = build_slice(p, bytes, 2 * PIECE, PIECE, 2 * PIECE);
    return LLVMBuildOr(b, build_piecewise(p, bytes, near), build_piecewise(p, swapped, far), "");
}

/* LLVM would do a funnel shift with an addition, in which Valgrind loses track of unset bytes. */
static LLVMValueRef build_by_halves(Permuter p, LLVMValueRef vector, LLVMValueRef bits) {
    LLVMBuilderRef b = p.builder;
    LLVMTypeRef half = int_like(bits, 64);
    LLVMValueRef pair = LLVMBuildBitCast(b, vector, LLVMVectorType(half, 2), "");
    bits = build_splat(p, LLVMBuildZExt(b, bits, half, ""), 2);
    LLVMValueRef is_near = LLVMBuildICmp(b, LLVMIntULT, bits, all_of(bits, 64), "");
    LLVMValueRef low = LLVMBuildSelect(b, is_near, pair, build_slice(p, pair, 2, 1, 2), "");
    bits = LLVMBuildAnd(b, bits, all_of(bits, 63), "");
    LLVMValueRef high = build_slice(p, low, 2, 1, 2);
    LLVMValueRef half_way =
        LLVMBuildLShr(b, LLVMBuildSub(b, all_of(bits, 64), bits, ""), all_of(bits, 1), "");
    high = LLVMBuildShl(b, LLVMBuildShl(b, high, half_way, ""), half_way, "");
    return LLVMBuildOr(b, high, LLVMBuildLShr(b, low, bits, ""), "");
}

static LLVMValueRef build_rotated_bits(Permuter p, LLVMValueRef vector, LLVMValueRef by) {
    LLVMBuilderRef b = p.builder;
    unsigned size = LLVMGetIntTypeWidth(LLVMGetElementType(LLVMTypeOf(vector)));
    unsigned total = size * length_of(vector);
    LLVMValueRef bits = LLVMBuildMul(b, by, LLVMConstInt(LLVMTypeOf(by), size, false), "");
    RotationMethod method = rotation_method(p.machine, length_of(vector), size / 8);
    if (method == BY_HALVES)
        return build_by_halves(p, vector, bits);
    if (method == BY_INTEGER) {
        LLVMValueRef whole = LLVMBuildBitCast(b, vector, int_like(by, total), "");
        bits = LLVMBuildIntCast2(b, bits, LLVMTypeOf(whole), false, "");
        return build_call(p, "llvm.fshr", LLVMTypeOf(whole), (LLVMValueRef[]){whole, whole, bits},
                          3);
    }
    unsigned unit = method == BY_WORDS ? 32 : 8, count = total / unit;
    LLVMTypeRef type = int_like(by, unit);
    LLVMValueRef units = LLVMBuildUDiv(b, bits, LLVMConstInt(LLVMTypeOf(by), unit, false), "");
    LLVMValueRef indices =
        LLVMBuildAdd(b, build_splat(p, LLVMBuildTruncOrBitCast(b, units, type, ""), count),
                     sawtooth(type, count, 0, count), "");
    indices = LLVMBuildAnd(b, indices, all_of(indices, count - 1), "");
    vector = LLVMBuildBitCast(b, vector, LLVMTypeOf(indices), "");
    return method == BY_WORDS   ? build_word_lookup(p, vector, indices)
           : method == BY_BYTES ? build_byte_lookup(p, vector, indices)
                                : build_across_pieces(p, vector, indices);
}

LLVMValueRef build_rotation(Permuter p, LLVMValueRef vector, LLVMValueRef by) {
    return LLVMBuildBitCast(p.builder, build_rotated_bits(p, vector, by), LLVMTypeOf(vector), "");
}
