/* Emit tallies (carried/tallies.c). Each register of terms becomes one of partial sums, in fewer
 * and wider lanes. The arithmetic wraps, and legs are so short that the whole tally fits one lane.
 */
#include "vectorize/emit/tallies.h"

#include "vectorize/cost/carried.h"
#include "vectorize/emit/shorts.h"
#include "vectorize/emit/slots.h"

typedef struct {
    Emitter *e;
    NarrowSum tally;
    unsigned bits; /* of a term's operands */
    TallyPlan how;
    LLVMValueRef *slots; /* a pair for each accumulator; the second is for a correction */
} Counting;

static Counting counting_of(Emitter *e, unsigned index) {
    Carried carried = e->plan->carried.items[index];
    return (Counting){e, carried.tally, type_bits(e->plan, carried.type),
                      plan_tally(e->plan, carried, e->layout), e->slots[index].parts};
}

static LLVMTypeRef register_type(const Counting *c, unsigned bits) {
    return LLVMVectorType(int_type(c->e->plan, bits), c->how.register_bits / bits);
}

static LLVMTypeRef slot_type(const Counting *c) {
    return register_type(c, c->tally.method == TALLY_IN_PLACE ? c->bits : c->how.sum_bits);
}

void start_tally(Emitter *e, unsigned index) {
    Counting c = counting_of(e, index);
    LLVMValueRef *slots = NEW_ARRAY(e->plan->arena, LLVMValueRef, 2 * c.how.accumulators);
    for (unsigned i = 0; i < 2 * c.how.accumulators; i++) {
        slots[i] = emit_stack_slot(e, slot_type(&c), 1);
        LLVMBuildStore(e->builder, LLVMConstNull(slot_type(&c)), slots[i]);
    }
    e->slots[index].parts = slots;
}

static LLVMValueRef emit_flipped(Emitter *e, LLVMValueRef vector, unsigned bits) {
    return BUILD(e, Xor, vector, const_like(e, vector, INT64_C(1) << (bits - 1)));
}

/* Adds four products of bytes to each word. Of mixed factors, the first is the unsigned one. */
static LLVMValueRef emit_byte_dot(Emitter *e, LLVMValueRef words, LLVMValueRef a, LLVMValueRef b,
                                  const char *neon_name) {
    LLVMValueRef in[] = {words, a, b};
    LLVMTypeRef types[] = {LLVMTypeOf(words), LLVMTypeOf(a)};
    if (!e->plan->machine.is_x86)
        return emit_intrinsic(e, neon_name, types, 2, in, 3);
    return emit_x86(e, X86_BYTE_DOT, in, 3);
}

static const char *neon_dot(bool is_signed, bool is_second_signed) {
    return is_signed          ? "llvm.aarch64.neon.sdot"
           : is_second_signed ? "llvm.aarch64.neon.usdot"
                              : "llvm.aarch64.neon.udot";
}

static LLVMValueRef emit_neon_pairs(const Counting *c, LLVMValueRef terms, unsigned bits) {
    LLVMTypeRef types[] = {register_type(c, 2 * bits), LLVMTypeOf(terms)};
    return emit_intrinsic(
        c->e, c->tally.is_signed ? "llvm.aarch64.neon.saddlp" : "llvm.aarch64.neon.uaddlp", types,
        2, &terms, 1);
}

/* x86 adds unsigned bytes and signed shorts. Others are moved into that range, and back. */
static LLVMValueRef emit_neighbours(const Counting *c, LLVMValueRef terms) {
    Emitter *e = c->e;
    if (c->bits == 32)
        return terms;
    if (!e->plan->machine.is_x86)
        return emit_neon_pairs(c, c->bits == 8 ? emit_neon_pairs(c, terms, 8) : terms, 16);
    bool is_moved = c->tally.is_signed == (c->bits == 8);
    LLVMValueRef in[] = {is_moved ? emit_flipped(e, terms, c->bits) : terms,
                         const_like(e, terms, c->bits == 16)};
    LLVMValueRef sums = emit_x86(e, c->bits == 8 ? X86_DISTANCES : X86_SHORT_DOT, in, 2);
    int64_t moved_by = c->bits == 8 ? 8 * 128 : -2 * 32768; /* eight bytes, or two shorts */
    return is_moved ? BUILD(e, Sub, sums, const_like(e, sums, moved_by)) : sums;
}

static LLVMValueRef emit_neon_distances(Emitter *e, LLVMValueRef *in) {
    LLVMTypeRef type = LLVMTypeOf(in[0]);
    return emit_intrinsic(e, "llvm.aarch64.neon.uabd", &type, 1, in, 2);
}

static LLVMValueRef emit_neon_products(const Counting *c, const LLVMValueRef *in) {
    Emitter *e = c->e;
    unsigned lanes = c->how.register_bits / c->bits / 2;
    LLVMValueRef halves[2];
    for (unsigned half = 0; half < 2; half++) {
        LLVMValueRef factors[2];
        for (unsigned i = 0; i < 2; i++)
            factors[i] = BUILD(e, IntCast2, emit_piece(e, in[i], half, lanes),
                               register_type(c, 2 * c->bits), c->tally.is_signed);
        halves[half] = BUILD(e, Mul, factors[0], factors[1]);
        halves[half] = c->bits == 8 ? emit_neon_pairs(c, halves[half], 16) : halves[half];
    }
    return BUILD(e, Add, halves[0], halves[1]);
}

static LLVMValueRef emit_small_products(Emitter *e, LLVMValueRef a, LLVMValueRef b, int64_t sign) {
    LLVMValueRef pairs = emit_x86(e, X86_BYTE_PAIRS, (LLVMValueRef[]){a, b}, 2);
    return emit_x86(e, X86_SHORT_DOT, (LLVMValueRef[]){pairs, const_like(e, pairs, sign)}, 2);
}

/* Two whole products could saturate a short. Neither the top bit of a factor can, nor the rest of
 * it. With no signed factor, the even and the odd bytes are multiplied as shorts. */
static LLVMValueRef emit_byte_products(const Counting *c, const LLVMValueRef *in) {
    Emitter *e = c->e;
    if (c->tally.is_second_signed) {
        LLVMValueRef rest = BUILD(e, And, in[0], const_like(e, in[0], 127));
        LLVMValueRef top = BUILD(e, And, in[0], const_like(e, in[0], 128));
        return BUILD(e, Add, emit_small_products(e, rest, in[1], 1),
                     emit_small_products(e, top, in[1], c->tally.is_signed ? -1 : 1));
    }
    LLVMValueRef even[2], odd[2];
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef shorts = BUILD(e, BitCast, in[i], register_type(c, 16));
        even[i] = BUILD(e, And, shorts, const_like(e, shorts, 255));
        odd[i] = BUILD(e, LShr, shorts, const_like(e, shorts, 8));
    }
    return BUILD(e, Add, emit_x86(e, X86_SHORT_DOT, even, 2), emit_x86(e, X86_SHORT_DOT, odd, 2));
}

static LLVMValueRef emit_partial_sums(const Counting *c, LLVMValueRef *in) {
    Emitter *e = c->e;
    bool is_x86 = e->plan->machine.is_x86;
    switch (c->tally.method) {
    case TALLY_IN_PLACE:
        return in[0];
    case TALLY_NEIGHBOURS:
        return emit_neighbours(c, in[0]);
    case TALLY_DISTANCES:
        return is_x86 ? emit_x86(e, X86_DISTANCES, in, 2)
                      : emit_neighbours(c, emit_neon_distances(e, in));
    case TALLY_PRODUCTS:
        if (!is_x86)
            return emit_neon_products(c, in);
        return c->bits == 8 ? emit_byte_products(c, in) : emit_x86(e, X86_SHORT_DOT, in, 2);
    case TALLY_SMALL_PRODUCTS:
        break;
    }
    return emit_small_products(e, in[0], in[1], 1);
}

static void add_dot(const Counting *c, LLVMValueRef slot, LLVMValueRef a, LLVMValueRef b) {
    NarrowSum tally = c->tally;
    bool is_second_signed = tally.method == TALLY_PRODUCTS && tally.is_second_signed;
    LLVMValueRef sums = BUILD(c->e, Load2, slot_type(c), slot);
    LLVMBuildStore(c->e->builder,
                   emit_byte_dot(c->e, sums, a, b, neon_dot(tally.is_signed, is_second_signed)),
                   slot);
}

/* To give x86 its mixed signs, one factor is moved by 128, and the excess counted apart. */
static void add_with_dot(const Counting *c, const LLVMValueRef *slots, LLVMValueRef *in) {
    Emitter *e = c->e;
    NarrowSum tally = c->tally;
    if (tally.method != TALLY_PRODUCTS) {
        LLVMValueRef terms = tally.method == TALLY_DISTANCES ? emit_neon_distances(e, in) : in[0];
        add_dot(c, slots[0], terms, const_like(e, terms, 1));
        return;
    }
    if (!c->how.has_excess) {
        add_dot(c, slots[0], in[0], in[1]);
        return;
    }
    unsigned moved = !tally.is_signed;
    in[moved] = emit_flipped(e, in[moved], 8);
    add_dot(c, slots[0], in[0], in[1]);
    in[moved] = const_like(e, in[moved], 128);
    add_dot(c, slots[1], in[0], in[1]);
}

/* These need not be exact. A sum of two products may be 2^31, which fits a signed word only once
 * 1 is taken from it. */
static LLVMValueRef emit_upper_halves(const Counting *c, LLVMValueRef sums) {
    Emitter *e = c->e;
    if (c->tally.least >= 0)
        return BUILD(e, LShr, sums, const_like(e, sums, 16));
    if (c->tally.method == TALLY_PRODUCTS)
        sums = BUILD(e, Sub, sums, const_like(e, sums, 1));
    return BUILD(e, AShr, sums, const_like(e, sums, 16));
}

static LLVMValueRef emit_sum(Emitter *e, LLVMValueRef so_far, LLVMValueRef more) {
    return so_far ? BUILD(e, Add, so_far, more) : more;
}

void emit_tally_inst(Emitter *e, const Inst *tally) {
    Counting c = counting_of(e, (unsigned)tally->detail);
    LLVMValueRef sums[2] = {NULL, NULL};
    for (unsigned part = 0; part < e->layout.parts; part++) {
        LLVMValueRef terms[2];
        vec_each (value, tally->operands) {
            LLVMValueRef own = emit_under_mask(e, tally, part, part_of(e, value, part));
            if (value_index == 0 || c.tally.method == TALLY_DISTANCES)
                own = emit_unless_repeated(e, part, own, LLVMConstNull(LLVMTypeOf(own)));
            terms[value_index] = own;
        }
        for (unsigned piece = 0; piece < c.how.pieces; piece++) {
            LLVMValueRef in[2];
            for (unsigned i = 0; i < tally->operands.count; i++)
                in[i] = emit_piece(e, terms[i], piece, c.how.register_bits / c.bits);
            if (c.how.uses_dot) {
                add_with_dot(&c, &c.slots[2 * (part % c.how.accumulators)], in);
                continue;
            }
            LLVMValueRef own = emit_partial_sums(&c, in);
            sums[0] = emit_sum(e, sums[0], own);
            if (c.how.is_split)
                sums[1] = emit_sum(e, sums[1], emit_upper_halves(&c, own));
        }
    }
    for (unsigned i = 0; i < 2 && sums[i]; i++)
        LLVMBuildStore(e->builder, emit_sum(e, BUILD(e, Load2, slot_type(&c), c.slots[i]), sums[i]),
                       c.slots[i]);
}

static LLVMValueRef load_sums(const Counting *c, unsigned second) {
    LLVMValueRef sums = NULL;
    for (unsigned i = 0; i < c->how.accumulators; i++)
        sums = emit_sum(c->e, sums, BUILD(c->e, Load2, slot_type(c), c->slots[2 * i + second]));
    return sums;
}

static LLVMValueRef emit_across(Emitter *e, LLVMValueRef sums) {
    return ir_build_unary(e->builder, "llvm.vector.reduce.add", sums);
}

/* With the upper halves known, the wrapped sum gives the rest. */
static LLVMValueRef emit_total(const Counting *c) {
    Emitter *e = c->e;
    LLVMTypeRef wide = int_type(e->plan, 64);
    LLVMValueRef sums = load_sums(c, 0);
    if (c->tally.method == TALLY_IN_PLACE)
        sums = emit_neighbours(c, sums);
    if (c->how.has_excess)
        sums = BUILD(e, Sub, sums, load_sums(c, 1));
    LLVMValueRef total = emit_across(e, sums);
    if (!c->how.is_split)
        return BUILD(e, SExtOrBitCast, total, wide);
    LLVMValueRef upper = BUILD(e, SExt, emit_across(e, load_sums(c, 1)), wide);
    upper = BUILD(e, Shl, upper, const_int(wide, 16));
    LLVMValueRef rest = BUILD(e, Sub, total, BUILD(e, Trunc, upper, LLVMTypeOf(total)));
    return BUILD(e, Add, upper, BUILD(e, ZExt, rest, wide));
}

LLVMValueRef emit_tallied(Emitter *e, unsigned total) {
    LLVMValueRef sum = NULL;
    vec_each (carried, e->plan->carried) {
        if (carried.kind != CARRIED_TALLY || carried.tally.total != total)
            continue;
        Counting c = counting_of(e, carried_index);
        LLVMValueRef own = emit_total(&c);
        sum = emit_sum(e, sum, carried.tally.is_subtracted ? BUILD(e, Neg, own) : own);
    }
    return sum;
}
