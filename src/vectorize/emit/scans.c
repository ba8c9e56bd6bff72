/* Emit prefix sums, and their like. */
#include "vectorize/emit/scans.h"

#include "vectorize/emit/shorts.h"
#include "vectorize/emit/slots.h"

enum { BLOCK_BITS = 128, MAX_BLOCKS = 4 }; /* in a register */

/* A scan works on one register at a time, as blocks of lanes that are cheap to shuffle within. */
typedef struct {
    Emitter *e;
    Combiner combiner;
    unsigned lanes, block;
    bool is_mirrored;    /* its registers hold the last lane first, as memory does */
    LLVMValueRef *slots; /* the totals so far; then what the last register left for this one */
} Scan;

static bool walks_backwards(const Plan *plan) {
    int balance = 0;
    vec_each (block, plan->blocks)
        each_inst (inst, block)
            if (is_access(inst) && inst->access.kind == ACCESS_STRIDED)
                balance += inst->access.scale < 0 ? 1 : -1;
    return balance > 0;
}

/* Floats stay in one block, since the totals of several would drift apart. */
static Scan scan_of(Emitter *e, const Inst *inst) {
    unsigned index = (unsigned)inst->detail;
    Carried carried = e->plan->carried.items[index];
    unsigned bits = type_is_bool(inst->type) ? 8 : type_bits(e->plan, inst->type);
    Scan scan = {e, carried.combiner, e->layout.width, .is_mirrored = walks_backwards(e->plan),
                 .slots = e->slots[index].parts + 1};
    while (scan.lanes > 2 && scan.lanes * bits > e->plan->machine.vector_bits)
        scan.lanes /= 2;
    scan.block = scan.lanes;
    while (!type_is_float(inst->type) && scan.block * bits > BLOCK_BITS &&
           MAX_BLOCKS * scan.block > scan.lanes)
        scan.block /= 2;
    return scan;
}

void start_scan(Emitter *e, const Inst *inst, LLVMValueRef scalar) {
    Scan scan = scan_of(e, inst);
    scalar = BUILD(e, TruncOrBitCast, scalar, inst->type);
    LLVMValueRef identity = combiner_identity(scan.combiner, LLVMTypeOf(scalar));
    for (unsigned i = 0; i < MAX_SCAN_SLOTS; i++) {
        LLVMValueRef start = emit_splat(e, i > 0 && identity ? identity : scalar);
        start = emit_pick(e, start, NULL, scan.lanes, 0, 1);
        scan.slots[i] = emit_stack_slot(e, LLVMTypeOf(start), 1);
        LLVMBuildStore(e->builder, start, scan.slots[i]);
    }
}

static LLVMValueRef emit_moved(const Scan *scan, LLVMValueRef a, LLVMValueRef b, const int *from) {
    int *indices = NEW_ARRAY(scan->e->plan->arena, int, scan->lanes);
    unsigned mirror = scan->is_mirrored ? scan->lanes - 1 : 0;
    for (unsigned i = 0; i < scan->lanes; i++)
        indices[i ^ mirror] = from[i] ^ (int)mirror;
    return emit_shuffle(scan->e, a, b, indices, scan->lanes);
}

/* LLVM cancels this against the reversals of the loads and stores. */
static LLVMValueRef emit_mirrored(const Scan *scan, LLVMValueRef vector) {
    return scan->is_mirrored
               ? emit_pick(scan->e, vector, NULL, scan->lanes, (int)scan->lanes - 1, -1)
               : vector;
}

/* Doubling steps, each of which shifts in the identity, or repeats a lane if that does no harm. */
static LLVMValueRef emit_prefix_in_blocks(const Scan *scan, LLVMValueRef vector) {
    Emitter *e = scan->e;
    LLVMValueRef identity =
        combiner_identity(scan->combiner, LLVMGetElementType(LLVMTypeOf(vector)));
    int *indices = NEW_ARRAY(e->plan->arena, int, scan->lanes);
    bool shifts = identity && !type_is_float(LLVMTypeOf(identity));
    for (unsigned step = 1; step < scan->block; step *= 2) {
        for (unsigned i = 0; i < scan->lanes; i++) {
            bool takes_earlier = shifts ? i % scan->block >= step : i & step;
            unsigned earlier = shifts ? i - step : (i & ~(step - 1)) - 1;
            indices[i] = (int)(takes_earlier ? earlier : scan->lanes + i);
        }
        LLVMValueRef neutral = identity ? emit_splat(e, identity) : vector;
        neutral = emit_pick(e, neutral, NULL, scan->lanes, 0, 1);
        vector =
            emit_combine(e, scan->combiner, emit_moved(scan, vector, neutral, indices), vector);
    }
    return vector;
}

static LLVMValueRef exchange(Emitter *e, LLVMValueRef slot, LLVMValueRef value) {
    LLVMValueRef old = BUILD(e, Load2, LLVMTypeOf(value), slot);
    LLVMBuildStore(e->builder, value, slot);
    return old;
}

/* In each block, the one that came so many blocks before it. */
static LLVMValueRef emit_earlier(const Scan *scan, LLVMValueRef old, LLVMValueRef new,
                                 unsigned blocks) {
    int *from = NEW_ARRAY(scan->e->plan->arena, int, scan->lanes);
    for (unsigned i = 0; i < scan->lanes; i++)
        from[i] = (int)(scan->lanes - blocks * scan->block + i);
    return emit_moved(scan, old, new, from);
}

/* Each block keeps the total of all that came before it. By the next register, that has grown by a
 * register's worth of blocks, which takes one shuffle across blocks where there are two. */
static LLVMValueRef emit_scanned(const Scan *scan, LLVMValueRef terms) {
    Emitter *e = scan->e;
    unsigned blocks = scan->lanes / scan->block;
    LLVMValueRef prefix = emit_prefix_in_blocks(scan, emit_mirrored(scan, terms));
    LLVMValueRef old = exchange(e, scan->slots[1], prefix);
    LLVMValueRef window = emit_earlier(scan, old, prefix, 1);
    if (blocks > 1)
        window = emit_combine(e, scan->combiner, window, emit_earlier(scan, old, prefix, 2));
    if (blocks > 2)
        window = emit_combine(e, scan->combiner, window,
                              emit_earlier(scan, exchange(e, scan->slots[2], window), window, 2));
    if (blocks == 2 && type_bits(e->plan, LLVMTypeOf(window)) == 256 && e->plan->machine.is_x86)
        window = build_opaque(e->builder, window); /* or the shuffles are merged into slower ones */
    int *ends = NEW_ARRAY(e->plan->arena, int, scan->lanes);
    for (unsigned i = 0; i < scan->lanes; i++)
        ends[i] = (int)(i | (scan->block - 1));
    LLVMValueRef before =
        emit_combine(e, scan->combiner, BUILD(e, Load2, LLVMTypeOf(terms), scan->slots[0]),
                     emit_moved(scan, window, NULL, ends));
    LLVMBuildStore(e->builder, before, scan->slots[0]);
    return emit_mirrored(scan, emit_combine(e, scan->combiner, before, prefix));
}

void emit_scan(Emitter *e, const Inst *inst) {
    Scan scan = scan_of(e, inst);
    unsigned count = e->layout.width / scan.lanes;
    LLVMValueRef *parts = new_parts(e, inst);
    LLVMValueRef *pieces = NEW_ARRAY(e->plan->arena, LLVMValueRef, count);
    for (unsigned part = 0; part < e->layout.parts; part++) {
        for (unsigned i = 0; i < count; i++)
            pieces[i] = emit_scanned(
                &scan, emit_piece(e, part_of(e, operand(inst, 0), part), i, scan.lanes));
        parts[part] = emit_concatenation(e, pieces, count);
    }
}

/* What some iterations do to a total: add `gain`, and clamp between `low` and `high`. */
typedef struct {
    LLVMValueRef gain, low, high;
} Clamping;

static LLVMValueRef emit_applied(Emitter *e, Clamping clamping, LLVMValueRef total) {
    total = emit_combine(e, COMBINE_SMAX, BUILD(e, Add, total, clamping.gain), clamping.low);
    return emit_combine(e, COMBINE_SMIN, total, clamping.high);
}

static Clamping emit_every_other(Emitter *e, Clamping all, int first) {
    unsigned count = LLVMGetVectorSize(LLVMTypeOf(all.gain)) / 2;
    return (Clamping){emit_pick(e, all.gain, NULL, count, first, 2),
                      emit_pick(e, all.low, NULL, count, first, 2),
                      emit_pick(e, all.high, NULL, count, first, 2)};
}

/* Two clampings in a row are one, so neighbours are joined until one is left. */
void emit_clamped_fold(Emitter *e, const Inst *fold) {
    const Inst *term = operand(fold, 0);
    unsigned count = 1;
    while (count < e->layout.parts)
        count *= 2;
    LLVMValueRef *parts = NEW_ARRAY(e->plan->arena, LLVMValueRef, count);
    for (unsigned part = 0; part < count; part++)
        parts[part] = part < e->layout.parts
                          ? emit_under_mask(e, fold, part, part_of(e, term, part))
                          : LLVMConstNull(vector_type(e, term->type));
    unsigned lanes = count * e->layout.width;
    Clamping all = {emit_concatenation(e, parts, count),
                    emit_pick(e, emit_splat(e, scalar_of(e, operand(fold, 1))), NULL, lanes, 0, 0),
                    emit_pick(e, emit_splat(e, scalar_of(e, operand(fold, 2))), NULL, lanes, 0, 0)};
    for (; lanes > 1; lanes /= 2) {
        Clamping first = emit_every_other(e, all, 0), second = emit_every_other(e, all, 1);
        all = (Clamping){BUILD(e, Add, first.gain, second.gain), emit_applied(e, second, first.low),
                         emit_applied(e, second, first.high)};
    }
    all = (Clamping){emit_element(e, all.gain, 0), emit_element(e, all.low, 0),
                     emit_element(e, all.high, 0)};
    LLVMTypeRef type = e->plan->carried.items[fold->detail].type;
    LLVMValueRef slot = e->slots[fold->detail].scalar;
    LLVMValueRef total = BUILD(e, IntCast2, BUILD(e, Load2, type, slot), term->type, true);
    LLVMBuildStore(e->builder, BUILD(e, IntCast2, emit_applied(e, all, total), type, true), slot);
}
