#include "vectorize/ordered/parts.h"

#include "bridge/metadata.h"
#include "formats/loop_properties.h"
#include "vectorize/emit/counter.h"
#include "vectorize/ordered/columns.h"
#include "vectorize/ordered/copy.h"
#include "vectorize/ordered/effects.h"
#include "vectorize/ordered/hazards.h"

/* A counted loop round a copy of a slice, with a phi for each of the original's that it carries. */
typedef struct {
    Copy copy;
    Counter counter;
    ValueVec carried;
    LLVMValueRef flag;   /* a slot: whether the iteration is a hit, or has hit a load */
    LLVMValueRef *cells; /* slots: its entry in each column */
} Part;

LLVMTypeRef column_type(const Split *split, unsigned column) {
    return column < split->columns.count ? LLVMTypeOf(split->columns.items[column])
                                         : int_type(split->body.plan, 16);
}

static LLVMValueRef emit_entry(Parts *p, unsigned column, LLVMValueRef place) {
    return BUILD(&p->r->e, InBoundsGEP2, column_type(p->r->split, column), p->columns[column],
                 &place, 1);
}

static LLVMValueRef emit_phi(Emitter *e, const Counter *counter, LLVMValueRef first) {
    LLVMValueRef phi = BUILD(e, Phi, LLVMTypeOf(first));
    ir_add_incoming(phi, first, counter->before);
    return phi;
}

static void open_part(Part *part, Rounds *r, const Slice *slice) {
    Emitter *e = &r->e;
    *part = (Part){.copy = {r, slice, .owner = part},
                   .flag = emit_stack_slot(e, int_type(e->plan, 1), 1)};
    part->counter = open_counter(e, const_int(r->wide, 0), "weft.part.loop");
    vec_each (phi, r->split->body.phis) {
        if (!runs_in(slice, phi))
            continue;
        vec_push(e->plan->arena, &part->carried, phi);
        map_put(e->plan->arena, &part->copy.values, phi,
                emit_phi(e, &part->counter, map_get(&r->state, phi)));
    }
}

static LLVMValueRef next_of(const Part *part, LLVMValueRef phi) {
    return copied(&part->copy, value_at_latch(part->copy.r->split->body.plan->loop, phi));
}

static void set_flag(const Part *part, LLVMValueRef value) {
    LLVMBuildStore(part->copy.r->e.builder, value, part->flag);
}

static LLVMValueRef load_flag(const Part *part) {
    Emitter *e = &part->copy.r->e;
    return BUILD(e, Load2, int_type(e->plan, 1), part->flag);
}

/* Unlike the emitter's own loops, this one is still to be vectorized. */
static void close_part_with(Part *part, LLVMValueRef next, LLVMValueRef again, LLVMMetadataRef id) {
    Emitter *e = &part->copy.r->e;
    LLVMBasicBlockRef latch = LLVMGetInsertBlock(e->builder);
    vec_each (phi, part->carried)
        ir_add_incoming(copied(&part->copy, phi), next_of(part, phi), latch);
    close_counter(e, &part->counter, next, again, NULL);
    md_attach(LLVMGetBasicBlockTerminator(latch), loop_id_kind(), id);
}

static void close_part(Part *part, LLVMValueRef trips, LLVMMetadataRef id) {
    Emitter *e = &part->copy.r->e;
    LLVMValueRef next = BUILD(e, NUWAdd, part->counter.index, const_int(LLVMTypeOf(trips), 1));
    LLVMSetNSW(next, true);
    close_part_with(part, next, BUILD(e, ICmp, LLVMIntNE, next, trips), id);
}

/* No more than the loop's place in the source. */
static LLVMMetadataRef plain_id(const Split *split) {
    static const char *const prefixes[] = {"llvm.", "weft.", "intel."};
    const Plan *plan = split->body.plan;
    LLVMMetadataRef id = ir_loop_id(plan->loop);
    for (unsigned i = 0; i < COUNT_OF(prefixes); i++)
        id = loop_id_without(plan->context, id, prefixes[i]);
    return id;
}

static void note_for_back(Copy *copy, const Node *node) {
    Part *part = copy->owner;
    Emitter *e = &copy->r->e;
    const Split *split = copy->r->split;
    if (is_among(&split->body, node, split->hits))
        set_flag(part, const_int(int_type(e->plan, 1), true));
    vec_each (column, split->columns)
        if (node_of(&split->body, column) == node)
            LLVMBuildStore(e->builder, copied(copy, column), part->cells[column_index]);
    vec_each (extent, split->extents)
        if (extent.kind == EXTENT_INDEXED && node_of(&split->body, extent.access) == node)
            emit_extremes_update(copy->r, extent_index, copied(copy, extent.root));
}

static LLVMValueRef emit_seeking_front(Parts *p) {
    Rounds *r = p->r;
    Emitter *e = &r->e;
    Part part;
    open_part(&part, r, &r->split->front);
    p->front = part.counter.header;
    LLVMBasicBlockRef after = part.counter.after;
    part.copy.rare = LLVMInsertBasicBlockInContext(e->plan->context, after, "weft.rare");
    emit_slice(&part.copy);
    LLVMBasicBlockRef from[] = {part.copy.rare, LLVMGetInsertBlock(e->builder)};
    close_part(&part, p->trips, plain_id(r->split));
    LLVMPositionBuilderAtEnd(e->builder, part.copy.rare);
    LLVMBuildBr(e->builder, after);
    LLVMPositionBuilderAtEnd(e->builder, after);
    LLVMValueRef quiet = BUILD(e, Phi, r->wide);
    LLVMAddIncoming(quiet, (LLVMValueRef[]){part.counter.index, p->trips}, from, 2);
    return quiet;
}

static void clear_cells(Part *part) {
    Emitter *e = &part->copy.r->e;
    const Split *split = part->copy.r->split;
    part->cells = NEW_ARRAY(e->plan->arena, LLVMValueRef, split->columns.count);
    vec_each (column, split->columns) {
        part->cells[column_index] = emit_stack_slot(e, LLVMTypeOf(column), 1);
        LLVMBuildStore(e->builder, LLVMGetPoison(LLVMTypeOf(column)), part->cells[column_index]);
    }
    set_flag(part, const_int(int_type(e->plan, 1), false));
}

/* Every iteration writes an entry. In a queue that is packed, only a hit moves on to the next. */
LLVMValueRef emit_front(Parts *p) {
    Rounds *r = p->r;
    Emitter *e = &r->e;
    const Split *split = r->split;
    if (split->kind == SPLIT_SKIP)
        return emit_seeking_front(p);
    emit_extremes_start(r);
    Part part;
    open_part(&part, r, &split->front);
    p->front = part.counter.header;
    bool is_queue = split->kind == SPLIT_QUEUE;
    LLVMValueRef hits = is_queue ? emit_phi(e, &part.counter, part.counter.start) : NULL;
    LLVMValueRef place = is_queue && !split->has_marks ? hits : part.counter.index;
    clear_cells(&part);
    part.copy.at_end_of = note_for_back;
    emit_slice(&part.copy);

    for (unsigned i = 0; i < column_count(split); i++) {
        LLVMValueRef value = i < split->columns.count
                                 ? BUILD(e, Load2, column_type(split, i), part.cells[i])
                                 : BUILD(e, Trunc, part.counter.index, column_type(split, i));
        LLVMBuildStore(e->builder, value, emit_entry(p, i, place));
    }
    LLVMValueRef runs = p->trips;
    LLVMMetadataRef id = plain_id(split);
    if (is_queue) {
        LLVMValueRef hit = BUILD(e, ZExt, load_flag(&part), r->wide);
        runs = split->has_marks ? BUILD(e, Or, hits, BUILD(e, Shl, hit, place))
                                : BUILD(e, Add, hits, hit);
        ir_add_incoming(hits, runs, LLVMGetInsertBlock(e->builder));
        id = loop_id_with_number(e->plan->context, id, LOOP_QUEUE, split->has_marks);
    }
    vec_each (phi, part.carried)
        map_put(e->plan->arena, &p->results, phi, next_of(&part, phi));
    close_part(&part, p->trips, id);
    if (!split->has_marks)
        return runs;
    p->marks = runs;
    return ir_build_unary(e->builder, "llvm.ctpop", p->marks);
}

static void look_at_stores(Copy *copy, const Node *node) {
    Part *part = copy->owner;
    const Split *split = copy->r->split;
    vec_each (extent, split->extents) {
        if (extent.kind != EXTENT_UNKNOWN || node_of(&split->body, extent.access) != node)
            continue;
        LLVMValueRef hits = emit_hits_a_load(copy->r, extent_index, copied(copy, extent.pointer));
        set_flag(part, BUILD(&copy->r->e, Or, load_flag(part), hits));
    }
}

/* Returns the iteration's place in the round, if that is known. */
static LLVMValueRef take_entry(Parts *p, Part *part, LLVMValueRef place) {
    Rounds *r = p->r;
    Emitter *e = &r->e;
    const Split *split = r->split;
    LLVMValueRef index = place;
    for (unsigned i = 0; i < column_count(split); i++) {
        LLVMValueRef value = BUILD(e, Load2, column_type(split, i), emit_entry(p, i, place));
        if (i < split->columns.count)
            map_put(e->plan->arena, &part->copy.values, split->columns.items[i], value);
        else
            index = BUILD(e, ZExt, value, r->wide);
    }
    vec_each (value, split->back.given)
        if (map_get(&r->steps, value))
            map_put(e->plan->arena, &part->copy.values, value,
                    emit_induction(e, map_get(&r->state, value), map_get(&r->steps, value), index));
    return index;
}

/* Vectors would only gather and scatter what a light loop moves. */
static LLVMMetadataRef id_of_back(const Split *split) {
    LLVMContextRef context = split->body.plan->context;
    LLVMMetadataRef id = loop_id_with_number(context, plain_id(split), LOOP_BACK, split->kind);
    if (split->kind == SPLIT_QUEUE) /* which is often short */
        id = loop_id_with_number(context, id, LOOP_INTERLEAVE_COUNT, 1);
    bool is_done = split->has_marks || (has_scattered_back(split) && has_light_back(split));
    return is_done ? loop_id_with_number(context, id, LOOP_IS_VECTORIZED, 1) : id;
}

void emit_back(Parts *p, LLVMValueRef runs, LLVMValueRef progress, LLVMBasicBlockRef abandoned) {
    Rounds *r = p->r;
    Emitter *e = &r->e;
    const Split *split = r->split;
    LLVMBasicBlockRef successor = e->successor, start = emit_block(e, "weft.back");
    LLVMBasicBlockRef after = e->successor = emit_block(e, "weft.back.done");
    LLVMBuildCondBr(e->builder, BUILD(e, IsNotNull, p->marks ?: runs), start, after);
    LLVMPositionBuilderAtEnd(e->builder, start);

    Part part;
    open_part(&part, r, &split->back);
    p->back = part.counter.header;
    LLVMValueRef marks = p->marks ? part.counter.index : NULL; /* those that are left */
    part.counter.start = p->marks ?: part.counter.start;
    LLVMValueRef index =
        take_entry(p, &part, marks ? emit_first_set(e, marks) : part.counter.index);
    set_flag(&part, const_int(int_type(e->plan, 1), false));
    part.copy.at_end_of = look_at_stores;
    emit_slice(&part.copy);
    vec_each (phi, part.carried)
        if (is_carried_by_back(split, phi))
            LLVMBuildStore(e->builder, next_of(&part, phi), map_get(&p->slots, phi));
    if (has_unknown_store(split)) {
        LLVMBasicBlockRef stop =
            LLVMInsertBasicBlockInContext(e->plan->context, after, "weft.stop");
        emit_go_on_if(e, BUILD(e, Not, load_flag(&part)), stop);
        LLVMBasicBlockRef rest = LLVMGetInsertBlock(e->builder);
        LLVMPositionBuilderAtEnd(e->builder, stop);
        LLVMValueRef finished = BUILD(e, Add, index, const_int(r->wide, 1));
        LLVMBuildStore(e->builder, BUILD(e, Add, r->done, finished), progress);
        LLVMBuildBr(e->builder, abandoned);
        LLVMPositionBuilderAtEnd(e->builder, rest);
    }
    if (marks) {
        LLVMValueRef rest = BUILD(e, And, marks, BUILD(e, Sub, marks, const_count(e, 1)));
        close_part_with(&part, rest, BUILD(e, IsNotNull, rest), id_of_back(split));
    } else {
        close_part(&part, runs, id_of_back(split));
    }
    LLVMBuildBr(e->builder, after);
    LLVMPositionBuilderAtEnd(e->builder, after);
    e->successor = successor;
}

LLVMBasicBlockRef emit_strand(Parts *p, const Slice *strand) {
    Part part;
    open_part(&part, p->r, strand);
    emit_slice(&part.copy);
    vec_each (phi, part.carried)
        if (map_get(&p->slots, phi))
            LLVMBuildStore(p->r->e.builder, next_of(&part, phi), map_get(&p->slots, phi));
    close_part(&part, p->trips, id_of_back(p->r->split));
    return part.counter.header;
}
