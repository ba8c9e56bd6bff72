#include "target/permutes.h"

#include "bridge/ir.h"
#include "support/vec.h"

#include <math.h>
#include <stdio.h>

enum { PIECE = 16 }; /* bytes: x86 shuffles them only within such a piece of a register */
enum { MAX_LANES = 256 };

static unsigned length_of(LLVMValueRef vector) {
    return LLVMGetVectorSize(LLVMTypeOf(vector));
}

static LLVMTypeRef int_like(LLVMValueRef value, unsigned bits) {
    return LLVMIntTypeInContext(ir_context(value), bits);
}

static LLVMValueRef build_call(Permuter p, const char *name, LLVMTypeRef overload,
                               LLVMValueRef *arguments, unsigned count) {
    return ir_build_intrinsic(p.builder, name, &overload, overload != NULL, arguments, count);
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
    const char *name =
        length_of(bytes) == PIECE ? "llvm.x86.ssse3.pshuf.b.128" : "llvm.x86.avx2.pshuf.b";
    return build_call(p, name, NULL, (LLVMValueRef[]){bytes, indices}, 2);
}

/* One instruction: it picks `lanes` units of `bytes` from a table of `entries` of them. */
typedef enum { NO_PICK, PICK_IN_PIECES, PICK_WORDS, PICK_FROM_PAIR, PICK_NEON } PickKind;
typedef struct {
    PickKind kind;
    unsigned bytes, lanes, entries;
} Pick;

static unsigned at_most(unsigned number, unsigned most) {
    return number < most ? number : most;
}

static Pick pick_for(const Machine *machine, unsigned table_bytes, unsigned element_bytes,
                     unsigned lanes) {
    unsigned wanted = lanes * element_bytes > PIECE ? lanes * element_bytes : PIECE;
    unsigned whole = at_most(wanted, machine->vector_bits / 8);
    if (!machine->is_x86)
        return (Pick){PICK_NEON, 1, PIECE, at_most(table_bytes, 4 * PIECE)};
    if (element_bytes >= 4 && machine->permutes_word_pairs &&
        (whole != 2 * PIECE || table_bytes > whole))
        return (Pick){PICK_FROM_PAIR, 4, whole / 4, whole / 2};
    if (element_bytes >= 4 && machine->permuted_words > 0)
        return (Pick){PICK_WORDS, 4, machine->permuted_words, machine->permuted_words};
    if (machine->permutes_byte_pairs && table_bytes > PIECE)
        return (Pick){PICK_FROM_PAIR, 1, whole, 2 * whole};
    return (Pick){machine->looked_up_bytes > 0 ? PICK_IN_PIECES : NO_PICK, 1,
                  at_most(wanted, machine->looked_up_bytes), PIECE};
}

static LLVMValueRef build_neon_pick(Permuter p, LLVMValueRef table, LLVMValueRef indices) {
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

static LLVMValueRef build_pair_pick(Permuter p, Pick pick, LLVMValueRef table,
                                    LLVMValueRef indices) {
    char name[sizeof "llvm.x86.avx512.vpermi2var.qi.512"];
    snprintf(name, sizeof name, "llvm.x86.avx512.vpermi2var.%s.%u", pick.bytes == 1 ? "qi" : "d",
             8 * pick.bytes * pick.lanes);
    LLVMValueRef arguments[] = {build_slice(p, table, pick.lanes, 0, pick.lanes), indices,
                                build_slice(p, table, pick.lanes, pick.lanes, pick.lanes)};
    return build_call(p, name, NULL, arguments, COUNT_OF(arguments));
}

/* The table has just the instruction's entries. */
static LLVMValueRef build_pick(Permuter p, Pick pick, LLVMValueRef table, LLVMValueRef indices) {
    if (pick.kind == PICK_FROM_PAIR)
        return build_pair_pick(p, pick, table, indices);
    if (pick.kind == PICK_WORDS)
        return build_call(p, "llvm.x86.avx2.permd", NULL, (LLVMValueRef[]){table, indices}, 2);
    return pick.kind == PICK_NEON
               ? build_neon_pick(p, table, indices)
               : build_piecewise(p, build_slice(p, table, pick.lanes, 0, PIECE), indices);
}

/* From the `count` entries that start at `first`. Each higher bit of an index picks a half. */
static LLVMValueRef build_picks(Permuter p, Pick pick, LLVMValueRef table, LLVMValueRef indices,
                                unsigned first, unsigned count) {
    /* These give zero for an index past their entries. The others ignore its higher bits. */
    bool needs_low_bits = pick.kind == PICK_NEON || pick.kind == PICK_IN_PIECES;
    if (count <= pick.entries && needs_low_bits && length_of(table) > pick.entries)
        indices = LLVMBuildAnd(p.builder, indices, all_of(indices, pick.entries - 1), "");
    if (count <= pick.entries)
        return build_pick(p, pick,
                          build_slice(p, table, pick.entries, first,
                                      at_most(pick.entries, length_of(table) - first)),
                          indices);
    LLVMValueRef low = build_picks(p, pick, table, indices, first, count / 2);
    if (first + count / 2 >= length_of(table))
        return low;
    LLVMValueRef high = build_picks(p, pick, table, indices, first + count / 2, count / 2);
    unsigned to_sign = 8 * pick.bytes - (unsigned)__builtin_ctz(count);
    LLVMValueRef moved = LLVMBuildShl(p.builder, indices, all_of(indices, to_sign), "");
    return LLVMBuildSelect(p.builder,
                           LLVMBuildICmp(p.builder, LLVMIntSLT, moved, all_of(moved, 0), ""), high,
                           low, "");
}

/* Up to a power of two, and a whole piece at least. */
static unsigned padded_bytes(unsigned number) {
    return number <= PIECE ? PIECE : 2U << (31 - __builtin_clz(number - 1));
}

/* A register of indices at a time. */
static LLVMValueRef build_unit_lookup(Permuter p, Pick pick, LLVMValueRef table,
                                      LLVMValueRef indices) {
    unsigned count = length_of(indices), half = count / 2;
    if (count <= pick.lanes) {
        unsigned entries = padded_bytes(length_of(table) * pick.bytes) / pick.bytes;
        indices = build_slice(p, indices, pick.lanes, 0, count);
        return build_slice(p, build_picks(p, pick, table, indices, 0, entries), count, 0, count);
    }
    LLVMValueRef low = build_unit_lookup(p, pick, table, build_slice(p, indices, half, 0, half));
    LLVMValueRef high =
        build_unit_lookup(p, pick, table, build_slice(p, indices, half, half, half));
    return LLVMBuildShuffleVector(p.builder, low, high,
                                  sawtooth(int_like(low, 32), count, 0, count), "");
}

static unsigned element_bytes_of(LLVMValueRef vector) {
    return LLVMGetIntTypeWidth(LLVMGetElementType(LLVMTypeOf(vector))) / 8;
}

static LLVMValueRef build_as_units(Permuter p, LLVMValueRef vector, unsigned bytes) {
    unsigned count = length_of(vector) * element_bytes_of(vector) / bytes;
    return LLVMBuildBitCast(p.builder, vector, LLVMVectorType(int_like(vector, 8 * bytes), count),
                            "");
}

LLVMValueRef build_lookup(Permuter p, LLVMValueRef table, LLVMValueRef indices) {
    unsigned bytes = element_bytes_of(table);
    Pick pick =
        pick_for(p.machine, padded_bytes(length_of(table) * bytes), bytes, length_of(indices));
    unsigned units = bytes / pick.bytes;
    LLVMValueRef firsts = LLVMBuildMul(p.builder, indices, all_of(indices, units), "");
    firsts = build_as_units(p, firsts, pick.bytes);
    LLVMTypeRef word = int_like(table, 32), unit = int_like(table, 8 * pick.bytes);
    unsigned count = length_of(firsts);
    LLVMValueRef lowest =
        LLVMConstSub(sawtooth(word, count, 0, count), sawtooth(word, count, 0, units));
    LLVMValueRef each =
        LLVMBuildAdd(p.builder, LLVMBuildShuffleVector(p.builder, firsts, firsts, lowest, ""),
                     sawtooth(unit, count, 0, units), "");
    return LLVMBuildBitCast(p.builder,
                            build_unit_lookup(p, pick, build_as_units(p, table, pick.bytes), each),
                            LLVMTypeOf(indices), "");
}

static double pick_cost(Pick pick) {
    switch (pick.kind) {
    case PICK_NEON:
        return fmax(1, pick.entries / 20.0);
    case PICK_IN_PIECES:
        return 1;
    case PICK_FROM_PAIR:
        return pick.bytes == 1 ? 3 : 2;
    default:
        return 2;
    }
}

double lookup_cost(const Machine *machine, unsigned entries, unsigned element_bytes,
                   unsigned lanes) {
    Pick pick = pick_for(machine, padded_bytes(entries * element_bytes), element_bytes, lanes);
    unsigned units = element_bytes / pick.bytes;
    if (pick.kind == NO_PICK || entries * units > MAX_LANES || lanes * units > MAX_LANES ||
        lanes & (lanes - 1))
        return INFINITY;
    double picks = ceil((double)(entries * units) / pick.entries);
    double registers = ceil((double)(lanes * units) / pick.lanes);
    double blends = 1.5 * (picks - 1), masks = ceil(log2(picks));
    double index_scaling = units > 1 ? 3 : 0;
    return registers * (picks * pick_cost(pick) + blends + masks + index_scaling);
}

typedef enum { NO_ROTATION, BY_INTEGER, BY_WORDS, BY_BYTES, BY_PIECES, BY_HALVES } RotationMethod;

static RotationMethod rotation_method(const Machine *machine, unsigned lanes,
                                      unsigned element_bytes) {
    unsigned bytes = lanes * element_bytes;
    if (bytes < PIECE)
        return BY_INTEGER;
    if (bytes == PIECE)
        return machine->looked_up_bytes > 0 ? BY_BYTES : BY_HALVES;
    if (element_bytes >= 4 &&
        (bytes / 4 <= machine->permuted_words || machine->permutes_word_pairs))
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
    return method == BY_PIECES ? build_across_pieces(p, vector, indices)
                               : build_lookup(p, vector, indices);
}

LLVMValueRef build_rotation(Permuter p, LLVMValueRef vector, LLVMValueRef by) {
    return LLVMBuildBitCast(p.builder, build_rotated_bits(p, vector, by), LLVMTypeOf(vector), "");
}
