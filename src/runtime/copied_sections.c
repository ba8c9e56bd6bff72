/* Assign a section at once, where flang cannot tell that its two sides are apart.
 *
 *     do i: t(i) = p%h(i + 1) - p%h(i)           if (p%f and p%h do not overlap)
 *     do i: p%f(i) = t(i)                =>          do i: p%f(i) = p%h(i + 1) - p%h(i)
 *                                                else the same as before
 *
 * It cannot for any two pointers, nor for two components of one variable. */
#include "runtime/copied_sections.h"

#include "bridge/memory.h"
#include "bridge/rewrite.h"
#include "depend/clobbers.h"
#include "formats/loop_properties.h"
#include "report/report.h"
#include "target/function_options.h"
#include "tiny/tiny_nests.h"

enum { MAX_TESTED = 32 }; /* loads */

typedef struct {
    Temporary *t;
    const Site *writer, *reader;
    LLVMValueRef store;
    ValueVec tested; /* the writer's loads that it might overwrite */
    LLVMBuilderRef builder;
    LLVMValueRef trips[MAX_LEVELS];
} Copy;

static LLVMBasicBlockRef block_before(const Copy *c, const Site *site) {
    return only_way_into(c->t->s.analyses, ir_loop_header(outermost_loop(site)));
}

/* So all that the reader is given is sure to be computed, and may be ahead of the writer. */
static bool follows_at_once(const Copy *c) {
    LLVMValueRef test = LLVMGetBasicBlockTerminator(ir_loop_header(outermost_loop(c->writer)));
    LLVMBasicBlockRef next = LLVMGetSuccessor(test, 1);
    bool is_way_in =
        next == block_before(c, c->reader) && !LLVMIsConditional(LLVMGetBasicBlockTerminator(next));
    return (is_way_in || next == ir_loop_header(outermost_loop(c->reader))) &&
           block_before(c, c->writer) == LLVMGetInstructionParent(c->t->allocation) &&
           !LLVMIsConditional(LLVMGetBasicBlockTerminator(block_before(c, c->writer)));
}

/* Two sections of one array mostly do overlap, or flang would have seen that they do not. */
static bool find_tested_loads(Copy *c) {
    Statement *s = &c->t->s;
    vec_each (load, c->t->loads) {
        if (!is_in(outermost_loop(c->writer), load) ||
            is_in_innermost(&c->t->writer.special, load) ||
            !may_clobber(s->analyses, c->store, load, TRUST_TYPES) ||
            meet_in_one_iteration_only(s, load, c->store))
            continue;
        if (!moves_steadily(c->writer, pointer_of(load)) ||
            have_same_form(s, underlying_object(pointer_of(load)),
                           underlying_object(pointer_of(c->store))))
            return false;
        vec_push(s->arena, &c->tested, load);
    }
    return c->tested.count <= MAX_TESTED;
}

/* Ahead of the writer, a value of either nest: at the start of all its loops but `level`. */
static LLVMValueRef at_corner(Copy *c, const Site *site, LLVMValueRef value, unsigned level) {
    Mover m = {c->t, site, c->writer, .builder = c->builder};
    for (unsigned i = 0; i < site->depth; i++)
        map_put(c->t->s.arena, &m.copies, site->counters[i],
                c->builder && i == level ? c->trips[i] : first_of(site, i, site->counters[i]));
    return move_to_nest(&m, value);
}

static LLVMValueRef trips_ahead(Copy *c, unsigned level) {
    LLVMValueRef trips = first_of(c->reader, level, trips_left(c->reader, level));
    return is_in(outermost_loop(c->reader), trips) ? NULL
                                                   : at_corner(c, c->reader, trips, MAX_LEVELS);
}

static bool can_skip(Copy *c) {
    Temporary *t = c->t;
    LLVMValueRef saved = c->writer->access;
    if (t->reader.special.access || !count_alike(&t->s, c->writer, c->reader) ||
        !counts_from_one(c->reader) || !follows_at_once(c) ||
        !ir_dominates(t->s.analyses, LLVMGetInstructionParent(saved),
                      ir_loop_latch(c->writer->loops[0])) ||
        !have_same_form(&t->s, pointer_of(saved), pointer_of(c->reader->access)) ||
        !find_other_accesses(t) || t->stores.count != 1)
        return false;
    c->store = t->stores.items[0];
    for (unsigned level = 0; level < c->reader->depth; level++)
        if (!trips_ahead(c, level))
            return false;
    return LLVMGetOperand(c->store, 0) == c->reader->access &&
           moves_steadily(c->reader, pointer_of(c->store)) &&
           at_corner(c, c->reader, pointer_of(c->store), MAX_LEVELS) && find_tested_loads(c) &&
           copy_to_site(t, LLVMGetOperand(saved, 0), c->writer, c->reader, NULL);
}

typedef struct {
    LLVMValueRef start, end;
} Span;

static Span build_span(Copy *c, const Site *site, LLVMValueRef access) {
    LLVMTypeRef word = LLVMTypeOf(c->trips[0]);
    LLVMValueRef first =
        BUILD(c, PtrToInt, at_corner(c, site, pointer_of(access), MAX_LEVELS), word);
    Span span = {first, BUILD(c, Add, first, LLVMConstInt(word, bytes_moved(access), false))};
    LLVMValueRef zero = LLVMConstNull(word);
    for (unsigned level = 0; level < site->depth; level++) {
        LLVMValueRef last = BUILD(c, PtrToInt, at_corner(c, site, pointer_of(access), level), word);
        LLVMValueRef reach = BUILD(c, Sub, last, first);
        LLVMValueRef falls = BUILD(c, ICmp, LLVMIntSLT, reach, zero);
        span.start = BUILD(c, Add, span.start, BUILD(c, Select, falls, reach, zero));
        span.end = BUILD(c, Add, span.end, BUILD(c, Select, falls, zero, reach));
    }
    return span;
}

/* With no elements, either answer is right. */
static LLVMValueRef build_are_apart(Copy *c) {
    for (unsigned level = 0; level < c->reader->depth; level++)
        c->trips[level] = trips_ahead(c, level);
    Span written = build_span(c, c->reader, c->store);
    LLVMValueRef all = LLVMConstAllOnes(LLVMInt1TypeInContext(ir_context(c->store)));
    vec_each (load, c->tested) {
        Span read = build_span(c, c->writer, load);
        all = BUILD(c, And, all,
                    BUILD(c, Or, BUILD(c, ICmp, LLVMIntULE, read.end, written.start),
                          BUILD(c, ICmp, LLVMIntULE, written.end, read.start)));
    }
    return BUILD(c, Freeze, all);
}

/* It then makes no trip, and has one byte for its array. */
static void idle_writer_if(Copy *c, LLVMValueRef condition) {
    unsigned top = c->writer->depth - 1;
    LLVMValueRef left = trips_left(c->writer, top), allocation = c->t->allocation;
    LLVMValueRef trips = first_of(c->writer, top, left), size = LLVMGetOperand(allocation, 0);
    LLVMSetOperand(left, ir_incoming_index(left, block_before(c, c->writer)),
                   BUILD(c, Select, condition, LLVMConstNull(LLVMTypeOf(trips)), trips));
    LLVMSetOperand(allocation, 0,
                   BUILD(c, Select, condition, LLVMConstInt(LLVMTypeOf(size), 1, false), size));
    LLVMInstructionRemoveFromParent(allocation);
    LLVMInsertIntoBuilder(c->builder, allocation);
}

void skip_copy(Temporary *t) {
    Analyses *analyses = t->s.analyses;
    Copy c = {t, &t->writer.general, &t->reader.general, .store = NULL};
    if (skips_pass(ir_function_of(t->allocation), "copied-sections") || !can_skip(&c))
        return;
    c.builder = LLVMCreateBuilderInContext(ir_context(c.store));
    LLVMPositionBuilderBefore(c.builder, LLVMGetBasicBlockTerminator(block_before(&c, c.writer)));
    LLVMValueRef are_apart = build_are_apart(&c), overlap = BUILD(&c, Not, are_apart);
    idle_writer_if(&c, are_apart);

    IrLoop *direct = outermost_loop(c.reader);
    ir_loop_isolate(analyses, direct);
    set_nest_aside(analyses, copy_nest(analyses, direct, overlap));
    set_nest_aside(analyses, outermost_loop(c.writer));
    report_remark(report_origin(loop_report(analyses, direct), FROM_VERSIONING, 1),
                  NEST_ASSIGNED_DIRECTLY);
    LLVMReplaceAllUsesWith(c.reader->access, copy_to_site(t, LLVMGetOperand(c.writer->access, 0),
                                                          c.writer, c.reader, c.builder));
    LLVMInstructionEraseFromParent(c.reader->access);
    LLVMDisposeBuilder(c.builder);
}
