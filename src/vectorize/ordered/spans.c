/* Bound the addresses of one round, and test its hazards. A span in which something wraps around
 * counts as unknown. */
#include "vectorize/ordered/hazards.h"
#include "vectorize/ordered/rounds.h"

static const int64_t LONGEST_STEP = INT64_C(1) << 31;

static LLVMValueRef plus(Rounds *r, LLVMValueRef value, int64_t constant) {
    return BUILD(&r->e, Add, value, const_int(LLVMTypeOf(value), constant));
}

static LLVMValueRef emit_extreme(Emitter *e, bool is_most, bool is_unsigned, LLVMValueRef a,
                                 LLVMValueRef b) {
    static const char *const names[2][2] = {{"llvm.smin", "llvm.umin"}, {"llvm.smax", "llvm.umax"}};
    LLVMTypeRef type = LLVMTypeOf(a);
    return emit_intrinsic(e, names[is_most][is_unsigned], &type, 1, (LLVMValueRef[]){a, b}, 2);
}

static LLVMValueRef emit_is_short(Rounds *r, LLVMValueRef distance) {
    return BUILD(&r->e, ICmp, LLVMIntULT, plus(r, distance, LONGEST_STEP),
                 const_int(r->wide, 2 * LONGEST_STEP));
}

static LLVMValueRef emit_with_root(Rounds *r, const Extent *extent, LLVMValueRef value,
                                   LLVMValueRef root) {
    Emitter *e = &r->e;
    if (value == extent->root)
        return LLVMTypeOf(root) == LLVMTypeOf(value) ? root
                                                     : BUILD(e, IntToPtr, root, LLVMTypeOf(value));
    if (role_of(&r->split->roles, value) == ROLE_FIXED)
        return held_copy(r, value);
    unsigned count = (unsigned)LLVMGetNumOperands(value);
    LLVMValueRef *in = NEW_ARRAY(e->plan->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        in[i] = emit_with_root(r, extent, LLVMGetOperand(value, i), root);
    if (LLVMIsAGetElementPtrInst(value))
        return BUILD(e, GEP2, LLVMGetGEPSourceElementType(value), in[0], in + 1, count - 1);
    if (count == 1)
        return BUILD(e, Cast, LLVMGetInstructionOpcode(value), in[0], LLVMTypeOf(value));
    return BUILD(e, BinOp, LLVMGetInstructionOpcode(value), in[0], in[1]);
}

static LLVMValueRef emit_address_at(Rounds *r, const Extent *extent, LLVMValueRef root) {
    return BUILD(&r->e, PtrToInt, emit_with_root(r, extent, extent->pointer, root), r->wide);
}

static Span emit_between(Rounds *r, const Extent *extent, LLVMValueRef first, LLVMValueRef last) {
    return (Span){plus(r, emit_extreme(&r->e, false, false, first, last), extent->low),
                  plus(r, emit_extreme(&r->e, true, false, first, last), extent->high),
                  .is_known = const_int(int_type(r->e.plan, 1), true)};
}

static Span emit_stepping(Rounds *r, const Extent *extent, const Bounds *bounds,
                          LLVMValueRef trips) {
    Emitter *e = &r->e;
    LLVMValueRef first = BUILD(e, Add, BUILD(e, PtrToInt, bounds->start, r->wide),
                               BUILD(e, Mul, r->done, bounds->step));
    LLVMValueRef last = BUILD(e, Add, first, BUILD(e, Mul, plus(r, trips, -1), bounds->step));
    bool is_rising =
        LLVMIsAConstantInt(bounds->step) && LLVMConstIntGetSExtValue(bounds->step) >= 0;
    Span span =
        is_rising ? (Span){.low = plus(r, first, extent->low), .high = plus(r, last, extent->high)}
                  : emit_between(r, extent, first, last);
    span.is_known = emit_is_short(r, bounds->step);
    if (is_rising && !LLVMIsNull(bounds->step)) {
        span.first_low = span.low;
        span.first_high = plus(r, first, extent->high);
        span.step = bounds->step;
    }
    return span;
}

static LLVMValueRef emit_moved(Rounds *r, LLVMValueRef counter, LLVMValueRef distance) {
    LLVMTypeRef type = type_is_pointer(LLVMTypeOf(counter)) ? r->wide : LLVMTypeOf(counter);
    return emit_advanced(&r->e, counter, BUILD(&r->e, TruncOrBitCast, distance, type));
}

static Span emit_counted(Rounds *r, const Extent *extent, LLVMValueRef runs) {
    Emitter *e = &r->e;
    Counted counted = extent->counted;
    LLVMValueRef least =
        emit_moved(r, map_get(&r->state, counted.phi), const_int(r->wide, counted.least));
    LLVMValueRef spread = const_int(r->wide, counted.most - counted.least);
    LLVMValueRef step = const_int(r->wide, counted.step);
    LLVMValueRef later = emit_extreme(e, true, false, plus(r, runs, -1), const_int(r->wide, 0));
    LLVMValueRef most = emit_moved(r, least, spread), way = BUILD(e, Mul, later, step);
    if (counted.step > 0)
        most = emit_moved(r, most, way);
    else
        least = emit_moved(r, least, way);
    LLVMValueRef first = emit_address_at(r, extent, least);
    Span span = emit_between(r, extent, first, emit_address_at(r, extent, most));
    span.is_known = BUILD(e, ICmp, extent->is_unsigned ? LLVMIntULE : LLVMIntSLE, least, most);
    if (counted.step < 0)
        return span;
    LLVMValueRef zero =
        type_is_pointer(LLVMTypeOf(least)) ? least : LLVMConstNull(LLVMTypeOf(least));
    span.step = BUILD(e, Sub, emit_address_at(r, extent, emit_moved(r, zero, step)),
                      emit_address_at(r, extent, zero));
    span.first_high =
        plus(r, emit_address_at(r, extent, emit_moved(r, least, spread)), extent->high);
    return span;
}

/* The first extent that has the same extremes, which may be this one. */
static unsigned keeper_of_extremes(const Split *split, unsigned index) {
    const Extent *own = &split->extents.items[index];
    vec_each (other, split->extents)
        if (other.kind == EXTENT_INDEXED && other.root == own->root &&
            other.is_unsigned == own->is_unsigned &&
            node_of(&split->body, other.access) == node_of(&split->body, own->access))
            return other_index;
    return index;
}

static LLVMTypeRef type_of_extremes(const Rounds *r, const Extent *extent) {
    return type_is_pointer(LLVMTypeOf(extent->root)) ? r->wide : LLVMTypeOf(extent->root);
}

void emit_extremes_start(Rounds *r) {
    Emitter *e = &r->e;
    vec_each (extent, r->split->extents) {
        if (extent.kind != EXTENT_INDEXED)
            continue;
        Bounds *bounds = &r->bounds[extent_index];
        const Bounds *keeper = &r->bounds[keeper_of_extremes(r->split, extent_index)];
        if (keeper != bounds) {
            bounds->least = keeper->least;
            bounds->most = keeper->most;
            continue;
        }
        LLVMTypeRef type = type_of_extremes(r, &extent);
        LLVMValueRef most = LLVMConstAllOnes(type);
        if (!extent.is_unsigned) /* all but the sign, which may be the only bit */
            most =
                LLVMConstNot(BUILD(e, Shl, most, const_int(type, LLVMGetIntTypeWidth(type) - 1)));
        LLVMBuildStore(e->builder, most, bounds->least = emit_stack_slot(e, type, 1));
        LLVMBuildStore(e->builder, LLVMConstNot(most), bounds->most = emit_stack_slot(e, type, 1));
    }
}

void emit_extremes_update(Rounds *r, unsigned extent, LLVMValueRef index) {
    Emitter *e = &r->e;
    if (keeper_of_extremes(r->split, extent) != extent)
        return;
    if (type_is_pointer(LLVMTypeOf(index)))
        index = BUILD(e, PtrToInt, index, r->wide);
    index = BUILD(e, Freeze, index);
    for (unsigned is_most = 0; is_most < 2; is_most++) {
        LLVMValueRef slot = is_most ? r->bounds[extent].most : r->bounds[extent].least;
        LLVMBuildStore(e->builder,
                       emit_extreme(e, is_most, r->split->extents.items[extent].is_unsigned,
                                    BUILD(e, Load2, LLVMTypeOf(index), slot), index),
                       slot);
    }
}

/* If the access never ran, the extremes are still the wrong way round, and the span is empty. */
static Span emit_indexed(Rounds *r, const Extent *extent, const Bounds *bounds) {
    Emitter *e = &r->e;
    LLVMTypeRef type = type_of_extremes(r, extent);
    LLVMValueRef least = BUILD(e, Load2, type, bounds->least),
                 most = BUILD(e, Load2, type, bounds->most);
    Span span = emit_between(r, extent, emit_address_at(r, extent, least),
                             emit_address_at(r, extent, most));
    LLVMValueRef is_empty =
        BUILD(e, ICmp, extent->is_unsigned ? LLVMIntUGT : LLVMIntSGT, least, most);
    span.low = BUILD(e, Select, is_empty, const_int(r->wide, 0), span.low);
    span.high = BUILD(e, Select, is_empty, const_int(r->wide, 0), span.high);
    if (type == LLVMTypeOf(extent->root) && type_bits(e->plan, type) > 32) {
        LLVMValueRef is_narrow =
            BUILD(e, ICmp, LLVMIntULT, BUILD(e, Sub, most, least), const_int(type, LONGEST_STEP));
        span.is_known = BUILD(e, Or, is_empty, is_narrow);
    }
    return span;
}

static Span emit_span(Rounds *r, unsigned index, LLVMValueRef trips, LLVMValueRef runs) {
    const Extent *extent = &r->split->extents.items[index];
    if (extent->kind == EXTENT_STEPPING)
        return emit_stepping(r, extent, &r->bounds[index], trips);
    return extent->kind == EXTENT_COUNTED ? emit_counted(r, extent, runs)
                                          : emit_indexed(r, extent, &r->bounds[index]);
}

/* A filter in place stores only behind what later iterations load. */
static LLVMValueRef emit_is_clear(Emitter *e, Span store, Span load, bool is_within) {
    LLVMValueRef is_clear = BUILD(e, Or, BUILD(e, ICmp, LLVMIntSLE, store.high, load.low),
                                  BUILD(e, ICmp, LLVMIntSLE, load.high, store.low));
    if (store.step && load.first_low) {
        LLVMValueRef next = is_within ? load.first_low : BUILD(e, Add, load.first_low, load.step);
        LLVMValueRef is_behind = BUILD(e, And, BUILD(e, ICmp, LLVMIntSLE, store.first_high, next),
                                       BUILD(e, ICmp, LLVMIntULE, store.step, load.step));
        is_clear = BUILD(e, Or, is_clear, is_behind);
    }
    return BUILD(e, And, is_clear, store.is_known);
}

void emit_hazard_tests(Rounds *r, bool of_steering, LLVMValueRef trips, LLVMValueRef runs,
                       LLVMBasicBlockRef failed) {
    Emitter *e = &r->e;
    const Split *split = r->split;
    LLVMValueRef all = const_int(int_type(e->plan, 1), true);
    vec_each (hazard, split->hazards) {
        if (split->extents.items[hazard.load].steers != of_steering)
            continue;
        Span load = r->bounds[hazard.load].span = emit_span(r, hazard.load, trips, runs);
        all = BUILD(e, And, load.is_known, all);
        if (split->extents.items[hazard.store].kind != EXTENT_UNKNOWN)
            all = BUILD(
                e, And,
                emit_is_clear(e, emit_span(r, hazard.store, trips, runs), load, hazard.is_within),
                all);
    }
    if (!LLVMIsAConstant(all) || LLVMIsNull(all))
        emit_go_on_if(e, BUILD(e, Freeze, all), failed);
}

LLVMValueRef emit_hits_a_load(Rounds *r, unsigned extent, LLVMValueRef pointer) {
    Emitter *e = &r->e;
    const Extent *store = &r->split->extents.items[extent];
    LLVMValueRef address = BUILD(e, PtrToInt, pointer, r->wide);
    LLVMValueRef hits = const_int(int_type(e->plan, 1), false);
    vec_each (hazard, r->split->hazards) {
        if (hazard.store != extent)
            continue;
        Span load = r->bounds[hazard.load].span;
        LLVMValueRef first = BUILD(e, Freeze, plus(r, load.low, 1 - store->high));
        LLVMValueRef count =
            BUILD(e, Freeze, BUILD(e, Sub, plus(r, load.high, -store->low), first));
        hits = BUILD(e, Or, BUILD(e, ICmp, LLVMIntULT, BUILD(e, Sub, address, first), count), hits);
    }
    return hits;
}
