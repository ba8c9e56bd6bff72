/* A round's early loads run in iterations that come after the one that fails, which the source
 * never starts: its arrays may end, and its indices be garbage, from there on. So a round stays in
 * memory that is known to be readable. That is an object of known size; or what lies between bytes
 * of one array that the source has read, and in their pages.
 *
 *     a[i]            as far as the end of the page that the last iteration read
 *     a[k * n + i]    the same in the last row; the others lie before that
 *     x[index[i]]     while the index is within the pages of those that have been used so far
 *
 * The iteration that goes beyond is the original loop's, and shows the next page to be readable. */
#include "vectorize/exits/reach.h"

#include "bridge/memory.h"
#include "bridge/metadata.h"
#include "formats/loop_properties.h"

#include <stdlib.h>

enum { PAGE = 4096, LONGEST_STEP_IN_PAGE = 128 };
enum { MAX_INDICES = 32 };

/* The bytes of an array that are known to be readable, from `low` up to `high`. */
typedef struct {
    Scev *origin;           /* the address for an index of 0 */
    LLVMValueRef low, high; /* slots */
} Hull;

typedef struct {
    LLVMValueRef load; /* in the copy */
    bool is_signed;
    LLVMValueRef first; /* its address as the round starts */
    int64_t step;
    LLVMValueRef least, most; /* what it may be, in 64 bits; then see narrow_bounds */
} Index;

typedef struct {
    LLVMValueRef original;
    unsigned hull, index;
    int64_t scale;
} Gather;

typedef struct {
    Round *r;
    Emitter *e;
    IrLoop *loop;
    Evolution *evolution;
    LLVMValueRef trips;
    VEC(Hull) hulls;
    VEC(Index) indices;
    VEC(Gather) gathers;
} Reach;

static LLVMValueRef plus(Reach *x, LLVMValueRef value, int64_t constant) {
    return BUILD(x->e, Add, value, const_count(x->e, constant));
}

static LLVMValueRef extreme(Reach *x, const char *name, LLVMValueRef a, LLVMValueRef b) {
    return emit_intrinsic(x->e, name, &x->r->wide, 1, (LLVMValueRef[]){a, b}, 2);
}

static LLVMValueRef expand(Reach *x, Scev *scev) {
    LLVMValueRef before = LLVMGetBasicBlockTerminator(LLVMGetInsertBlock(x->e->builder));
    return scev_expand(x->evolution, scev, before);
}

static LLVMValueRef expand_address(Reach *x, Scev *scev) {
    return BUILD(x->e, PtrToInt, expand(x, scev), x->r->wide);
}

static LLVMValueRef page_start(Reach *x, LLVMValueRef address) {
    return BUILD(x->e, And, address, const_count(x->e, -PAGE));
}

static LLVMValueRef page_end(Reach *x, LLVMValueRef past_last_byte) {
    return page_start(x, plus(x, past_last_byte, PAGE - 1));
}

static bool is_available(const Reach *x, Scev *scev) {
    return scev && scev_is_available_before(x->evolution, scev, x->loop);
}

static Scev *fixed_back_edges(const Reach *x, IrLoop *inner) {
    Scev *count = back_edges_of_loop(x->evolution, inner).exact;
    return ends_only_at_latch(inner) && is_available(x, count) ? count : NULL;
}

/* Whether each iteration runs the block just as the one before did, whatever its data. */
static bool runs_alike(const Reach *x, LLVMBasicBlockRef block) {
    Analyses *analyses = x->e->plan->analyses;
    IrLoop *loop = ir_loop_of_block(analyses, block);
    LLVMBasicBlockRef header = ir_loop_header(loop);
    if (block == ir_loop_header(x->loop))
        return true;
    if (block == header && !fixed_back_edges(x, loop))
        return false;
    if (block != header && ir_loop_latch(loop) &&
        ir_dominates(analyses, block, ir_loop_latch(loop)))
        return runs_alike(x, header);
    LLVMBasicBlockRef before = only_way_into(analyses, block);
    LLVMValueRef branch = before ? LLVMIsABranchInst(LLVMGetBasicBlockTerminator(before)) : NULL;
    return branch && (!LLVMIsConditional(branch) || !is_in(x->loop, LLVMGetCondition(branch))) &&
           runs_alike(x, before);
}

/* An address, less its moves in inner loops, and how far those take it down and up. */
typedef struct {
    Scev *address, *down, *up;
} Spread;

static Spread spread_of(const Reach *x, LLVMValueRef access) {
    Evolution *evolution = x->evolution;
    Scev *zero = scev_int(evolution, x->r->wide, 0);
    Spread spread = {scev_of(evolution, pointer_of(access)), zero, zero};
    while (scev_kind(spread.address) == SCEV_RECURRENCE && scev_loop(spread.address) != x->loop &&
           ir_loop_contains(x->loop, ir_loop_header(scev_loop(spread.address)))) {
        IrLoop *inner = scev_loop(spread.address);
        Induction walk = induction_of(spread.address, inner);
        Scev *count = fixed_back_edges(x, inner);
        if (!count || !is_available(x, walk.step) || !is_in(inner, access))
            return (Spread){0};
        Scev *way =
            scev_multiply(evolution, scev_extend(evolution, count, x->r->wide, false), walk.step);
        Scev *up = scev_greatest(evolution, way, zero, true);
        spread = (Spread){walk.start,
                          scev_add(evolution, spread.down, scev_subtract(evolution, way, up)),
                          scev_add(evolution, spread.up, up)};
    }
    return spread;
}

/* The room in front of a stream, as of the iteration before the round. */
static bool limit_by_stream(Reach *x, LLVMValueRef load, Spread spread, Induction walk) {
    Emitter *e = x->e;
    int64_t step = walk.constant_step, size = bytes_moved(load);
    LLVMValueRef object = scev_value(scev_pointer_base(x->evolution, walk.start));
    uint64_t known = LLVMIsAGlobalVariable(object) || LLVMIsAAllocaInst(object)
                         ? ir_readable_bytes(object, e->plan->function)
                         : 0;
    bool is_in_object = known > PAGE;
    if (!step || !is_available(x, walk.start) ||
        (!is_in_object && llabs(step) > LONGEST_STEP_IN_PAGE))
        return false;
    x->r->trusts_pages |= !is_in_object;
    Scev *edge = scev_add(x->evolution, walk.start, step > 0 ? spread.up : spread.down);
    LLVMValueRef last = plus(x, expand_address(x, edge), step > 0 ? size - step : -step);
    LLVMValueRef bound = is_in_object ? plus(x, BUILD(e, PtrToInt, object, x->r->wide),
                                             step > 0 ? (int64_t)known : 0)
                         : step > 0   ? page_end(x, last)
                                      : page_start(x, last);
    LLVMValueRef room = step > 0 ? BUILD(e, Sub, bound, last) : BUILD(e, Sub, last, bound);
    x->trips = emit_umin(e, x->trips, BUILD(e, UDiv, room, const_count(e, llabs(step))));
    return true;
}

static bool find_index(Reach *x, Scev *term, Gather *gather) {
    gather->scale = 1;
    if (scev_kind(term) == SCEV_MUL && scev_operand_count(term) == 2 &&
        scev_kind(scev_operand(term, 0)) == SCEV_CONSTANT) {
        gather->scale = scev_constant(scev_operand(term, 0));
        term = scev_operand(term, 1);
    }
    bool is_signed = scev_kind(term) != SCEV_ZERO_EXTEND;
    if (!is_signed || scev_kind(term) == SCEV_SIGN_EXTEND)
        term = scev_operand(term, 0);
    LLVMValueRef load = LLVMIsALoadInst(scev_value(term));
    Induction walk = induction_of(load ? scev_of(x->evolution, pointer_of(load)) : NULL, x->loop);
    if (gather->scale <= 0 || !walk.constant_step || !is_available(x, walk.start) ||
        !runs_in_every_iteration(x->e->plan->analyses, x->loop, load) ||
        is_to_private(x->r->g, pointer_of(load)) || is_overwritten(x->r->g, load))
        return false;
    gather->index = 0;
    vec_each (index, x->indices) {
        if (index.load == load && index.is_signed == is_signed)
            return true;
        gather->index++;
    }
    vec_push(x->e->plan->arena, &x->indices,
             (Index){load, is_signed, expand(x, walk.start), walk.constant_step,
                     const_count(x->e, INT64_MIN), const_count(x->e, INT64_MAX)});
    return x->indices.count <= MAX_INDICES;
}

static bool add_gather(Reach *x, LLVMValueRef original, Scev *address) {
    Gather gather = {.original = original};
    Scev *origin = NULL;
    for (unsigned i = 0; scev_kind(address) == SCEV_ADD && i < scev_operand_count(address); i++) {
        Scev *term = scev_operand(address, i);
        if (is_available(x, term))
            continue;
        if (origin || !type_is_integer(scev_type(term)) || !find_index(x, term, &gather))
            return false;
        origin = scev_subtract(x->evolution, address, term);
    }
    if (!origin ||
        !runs_in_every_iteration(x->e->plan->analyses, x->loop, in_round(x->r, original)))
        return false;
    while (gather.hull < x->hulls.count && x->hulls.items[gather.hull].origin != origin)
        gather.hull++;
    if (gather.hull == x->hulls.count)
        vec_push(x->e->plan->arena, &x->hulls, (Hull){.origin = origin});
    vec_push(x->e->plan->arena, &x->gathers, gather);
    x->r->trusts_pages = true;
    return true;
}

static bool is_at_known_place(const Reach *x, LLVMValueRef access) {
    int64_t offset = 0;
    LLVMValueRef function = x->e->plan->function;
    LLVMValueRef base = ir_strip_offset(pointer_of(access), LLVMGetGlobalParent(function), &offset);
    return offset >= 0 &&
           (uint64_t)(offset + bytes_moved(access)) <= ir_readable_bytes(base, function);
}

static bool limit_by_access(Reach *x, LLVMValueRef original) {
    LLVMValueRef access = in_round(x->r, original);
    if (is_at_known_place(x, access))
        return true;
    Spread spread = spread_of(x, access);
    if (!spread.address || !runs_alike(x, LLVMGetInstructionParent(access)))
        return false;
    if (scev_is_invariant(x->evolution, spread.address, x->loop))
        return true;
    if (is_to_private(x->r->g, pointer_of(original)))
        return false;
    Induction walk = induction_of(spread.address, x->loop);
    return walk.step ? limit_by_stream(x, access, spread, walk)
                     : add_gather(x, original, scev_of(x->evolution, pointer_of(access)));
}

/* Garbage must not keep an inner loop going. The limit of one that can leave early may mean "none",
 * and then no round runs. */
static bool limit_by_loops(Reach *x, IrLoop *loop) {
    enum { LONGEST = 1 << 12, LONGEST_WITH_EXIT = 1 << 20 };
    Emitter *e = x->e;
    for (unsigned i = 0; i < ir_loop_child_count(loop); i++) {
        IrLoop *inner = ir_loop_child(loop, i);
        if (ir_dominates(e->plan->analyses, x->r->cut, ir_loop_header(inner)))
            continue;
        BackEdges count = back_edges_of_loop(x->evolution, inner);
        bool is_bounded =
            count.limit <= LONGEST ||
            (is_available(x, count.bound) &&
             runs_alike(x, ir_immediate_dominator(e->plan->analyses, ir_loop_header(inner))));
        if (!is_bounded || !limit_by_loops(x, inner))
            return false;
        if (count.limit > LONGEST && !fixed_back_edges(x, inner)) {
            LLVMValueRef bound = BUILD(e, ZExtOrBitCast, expand(x, count.bound), x->r->wide);
            LLVMValueRef is_short =
                BUILD(e, ICmp, LLVMIntULT, bound, const_count(e, LONGEST_WITH_EXIT));
            x->trips = BUILD(e, Select, is_short, x->trips, const_count(e, 0));
        }
    }
    return true;
}

static void update_hulls(Reach *x) {
    Emitter *e = x->e;
    for (Hull *hull = x->hulls.items; hull < x->hulls.items + x->hulls.count; hull++) {
        hull->low = emit_variable(e, const_count(e, -1), x->r->preheader);
        hull->high = emit_variable(e, const_count(e, 0), x->r->preheader);
    }
    vec_each (gather, x->gathers) {
        Hull hull = x->hulls.items[gather.hull];
        LLVMValueRef low = BUILD(e, PtrToInt, pointer_of(gather.original), x->r->wide);
        LLVMValueRef high = plus(x, low, bytes_moved(gather.original));
        low = extreme(x, "llvm.umin", low, ir_load_variable(e->builder, hull.low));
        high = extreme(x, "llvm.umax", high, ir_load_variable(e->builder, hull.high));
        LLVMBuildStore(e->builder, low, hull.low);
        LLVMBuildStore(e->builder, high, hull.high);
    }
}

/* Division rounds towards 0, where the index is that of the origin. If that is outside the pages, a
 * bound is one too lax. */
static LLVMValueRef divide_inward(Reach *x, LLVMValueRef bytes, int64_t scale, bool is_upper) {
    Emitter *e = x->e;
    LLVMValueRef is_lax =
        BUILD(e, ICmp, is_upper ? LLVMIntSLT : LLVMIntSGT, bytes, const_count(e, 0));
    LLVMValueRef moved = plus(x, bytes, is_upper ? 1 - scale : scale - 1);
    return BUILD(e, SDiv, BUILD(e, Select, is_lax, moved, bytes), const_count(e, scale));
}

static void bound_indices(Reach *x) {
    Emitter *e = x->e;
    vec_each (gather, x->gathers) {
        Hull hull = x->hulls.items[gather.hull];
        Index *index = &x->indices.items[gather.index];
        LLVMValueRef origin = expand_address(x, hull.origin);
        LLVMValueRef low = page_start(x, ir_load_variable(e->builder, hull.low));
        LLVMValueRef high = plus(x, page_end(x, ir_load_variable(e->builder, hull.high)),
                                 -bytes_moved(gather.original));
        low = divide_inward(x, BUILD(e, Sub, low, origin), gather.scale, false);
        high = divide_inward(x, BUILD(e, Sub, high, origin), gather.scale, true);
        index->least = extreme(x, "llvm.smax", index->least, low);
        index->most = extreme(x, "llvm.smin", index->most, high);
    }
}

/* For one compare in the index's own width, `most` becomes the distance from `least`. The last
 * iteration's index is within the bounds, so they do not cross. */
static void narrow_bounds(Reach *x, Index *index) {
    Emitter *e = x->e;
    LLVMTypeRef type = LLVMTypeOf(index->load);
    unsigned bits = LLVMGetIntTypeWidth(type) - index->is_signed;
    int64_t greatest = bits >= 63 ? INT64_MAX : (INT64_C(1) << bits) - 1;
    LLVMValueRef least =
        extreme(x, "llvm.smax", index->least, const_count(e, index->is_signed ? ~greatest : 0));
    LLVMValueRef most = extreme(x, "llvm.smin", index->most, const_count(e, greatest));
    index->least = BUILD(e, TruncOrBitCast, least, type);
    index->most = BUILD(e, TruncOrBitCast, BUILD(e, Sub, most, least), type);
}

/* Looks for the first iteration with an index out of bounds. */
static void emit_scout(Reach *x) {
    Emitter *e = x->e;
    LLVMBasicBlockRef before = LLVMGetInsertBlock(e->builder);
    LLVMBasicBlockRef header = emit_block(e, "weft.scout"), body = emit_block(e, "weft.indices");
    LLVMBasicBlockRef after = emit_block(e, "weft.scouted");
    LLVMBuildBr(e->builder, header);
    LLVMPositionBuilderAtEnd(e->builder, header);
    LLVMValueRef passed = BUILD(e, Phi, x->r->wide);
    LLVMBuildCondBr(e->builder, BUILD(e, ICmp, LLVMIntULT, passed, x->trips), body, after);

    LLVMPositionBuilderAtEnd(e->builder, body);
    LLVMValueRef strays = const_int(int_type(e->plan, 1), false);
    vec_each (index, x->indices) {
        LLVMValueRef way = BUILD(e, Mul, passed, const_count(e, index.step));
        LLVMValueRef value =
            BUILD(e, Load2, LLVMTypeOf(index.load), emit_offset(e, index.first, way));
        LLVMSetAlignment(value, LLVMGetAlignment(index.load));
        value = BUILD(e, Sub, value, index.least);
        strays = BUILD(e, Or, strays, BUILD(e, ICmp, LLVMIntUGT, value, index.most));
    }
    ir_add_incoming(passed, const_count(e, 0), before);
    ir_add_incoming(passed, plus(x, passed, 1), body);
    LLVMValueRef again = LLVMBuildCondBr(e->builder, BUILD(e, Freeze, strays), after, header);
    md_attach(again, loop_id_kind(),
              loop_id_with_number(e->plan->context, NULL, LOOP_IS_VECTORIZED, 1));
    x->r->scout = header;
    LLVMPositionBuilderAtEnd(e->builder, after);
    x->trips = passed;
}

LLVMValueRef emit_safe_trips(Round *r, IrLoop *copy, LLVMValueRef most) {
    Emitter *e = &r->e;
    Reach x = {r, e, copy, evolution_of(e->plan->analyses, e->plan->function), .trips = most};
    bool is_known = limit_by_loops(&x, copy);
    vec_each (access, r->early_accesses)
        is_known = is_known && limit_by_access(&x, access);
    /* A tagged granule is much smaller than a page. */
    is_known = is_known && (!r->trusts_pages || e->plan->machine.is_x86);
    if (is_known) {
        update_hulls(&x);
        bound_indices(&x);
        for (size_t i = 0; i < x.indices.count; i++)
            narrow_bounds(&x, &x.indices.items[i]);
        x.trips = emit_umin(e, BUILD(e, Freeze, x.trips), most);
    }
    LLVMBasicBlockRef block = LLVMGetInsertBlock(e->builder);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(block));
    LLVMPositionBuilderAtEnd(e->builder, block);
    if (is_known && x.indices.count > 0)
        emit_scout(&x);
    return is_known ? x.trips : NULL;
}
