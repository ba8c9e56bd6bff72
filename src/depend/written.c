/* Array privatization's analysis, after Tu and Padua: a read is followed outwards through its
 * loops, and loses what is sure to be written ahead of it in this trip and in earlier ones.
 *
 *     s[0] = ...                                    the read:              s[k - 1 .. k - 1]
 *     for (k = 1; k < n; k++)                       less earlier trips:    s[k - 1 .. 0]
 *         s[k] = f(s[k - 1])                        for all k:             s[0 .. 0]
 *                                                   less the first store:  nothing
 *
 * Equal subscripts mean equal addresses, so any view of the array is sound, even one whose rows
 * overlap. The flat one is tried first. */
#include "depend/written.h"

#include "depend/boxes.h"
#include "depend/delinearize.h"
#include "depend/guards.h"

enum { MAX_BLOCKS = 256, MAX_COMPARISONS = 20000 };

/* What has been written since the trip of the innermost loop began. */
typedef struct {
    bool is_reached;
    BoxVec boxes;
} State;

typedef struct {
    Nest *nest;
    ReferenceList references;
    BoxSpace space;
    Box *boxes;    /* by reference */
    State *before; /* likewise */
    Guards guards;
    unsigned settings; /* of their flags */
    Map at_end, at_entry;
} Flow;

static IrLoop *loop_of(const Flow *f, LLVMBasicBlockRef block) {
    return ir_loop_of_block(f->nest->analyses, block);
}

static BoxVec alone(const Flow *f, const Box *box) {
    BoxVec boxes = {0};
    vec_push(f->nest->arena, &boxes, box);
    return boxes;
}

static bool is_within(Flow *f, const Box *box, BoxVec boxes, IrLoop *loop) {
    if (vec_has(boxes, box))
        return true;
    unsigned known = f->space.assumed.count;
    if (without_boxes(&f->space, alone(f, box), boxes, loop).count == 0)
        return true;
    f->space.assumed.count = known;
    return false;
}

static State meet(Flow *f, State a, State b, IrLoop *loop) {
    if (!a.is_reached || !b.is_reached)
        return a.is_reached ? a : b;
    State both = {.is_reached = true};
    vec_each (box, a.boxes)
        if (is_within(f, box, b.boxes, loop))
            both.boxes = with_box(&f->space, both.boxes, box);
    vec_each (box, b.boxes)
        if (!is_within(f, box, both.boxes, loop) && is_within(f, box, a.boxes, loop))
            both.boxes = with_box(&f->space, both.boxes, box);
    return both;
}

static State at_end(Flow *f, LLVMBasicBlockRef block);
static State at_entry(Flow *f, LLVMBasicBlockRef block);

static BoxVec written_in_trip(Flow *f, IrLoop *loop) {
    LLVMBasicBlockRef latch = ir_loop_latch(loop);
    return latch && loop_of(f, latch) == loop ? at_end(f, latch).boxes : (BoxVec){0};
}

/* Of the trip of `loop`, as a block in it branches to another. */
static State on_edge(Flow *f, LLVMBasicBlockRef from, LLVMBasicBlockRef to, IrLoop *loop) {
    if (!ir_is_reachable(f->nest->analyses, from) ||
        is_skipped_edge(&f->guards, f->settings, from, to))
        return (State){0};
    IrLoop *left = loop_of(f, from);
    if (left == loop)
        return at_end(f, from);
    while (ir_loop_parent(left) != loop)
        left = ir_loop_parent(left);
    State state = at_entry(f, ir_loop_header(left));
    if (!state.is_reached || !ends_only_at_latch(left) ||
        !back_edges_of_loop(f->nest->evolution, left).exact)
        return state;
    BoxVec each = written_in_trip(f, left);
    vec_each (box, each) {
        const Box *all = union_of_all_trips(&f->space, box, left);
        state.boxes = all ? with_box(&f->space, state.boxes, all) : state.boxes;
    }
    return state;
}

static State remember(Flow *f, Map *states, LLVMBasicBlockRef block, State state) {
    State *kept = NEW(f->nest->arena, State);
    map_put(f->nest->arena, states, block, kept);
    return *kept = state;
}

/* For a header, that is as its loop is entered, and speaks of the loop around that. */
static State at_entry(Flow *f, LLVMBasicBlockRef block) {
    const State *known = map_get(&f->at_entry, block);
    if (known)
        return *known;
    IrLoop *own = loop_of(f, block);
    bool is_header = ir_loop_header(own) == block;
    IrLoop *loop = is_header ? ir_loop_parent(own) : own;
    State state = {.is_reached = is_header && own == first_root(f->nest)};
    if (state.is_reached)
        return state;
    each_ir_use (use, LLVMBasicBlockAsValue(block)) {
        LLVMValueRef branch = LLVMIsATerminatorInst(LLVMGetUser(use));
        if (branch && !(is_header && is_in(own, branch)))
            state = meet(f, state, on_edge(f, LLVMGetInstructionParent(branch), block, loop), loop);
    }
    return remember(f, &f->at_entry, block, state);
}

static bool fills_its_box(const Reference *reference) {
    return reference->writes && (is_exact(reference) || reference->fills_slack);
}

static State at_end(Flow *f, LLVMBasicBlockRef block) {
    const State *known = map_get(&f->at_end, block);
    if (known)
        return *known;
    State state = at_entry(f, block);
    if (ir_loop_header(loop_of(f, block)) == block)
        state.boxes = (BoxVec){0};
    each_ir_inst (inst, block) {
        for (unsigned i = 0; ir_may_access_memory(inst) && i < f->references.count; i++) {
            if (f->references.items[i]->origin != inst)
                continue;
            f->before[i] = state;
            if (fills_its_box(f->references.items[i]))
                state.boxes = with_box(&f->space, state.boxes, &f->boxes[i]);
        }
    }
    return remember(f, &f->at_end, block, state);
}

static BoxVec without_earlier_trips(Flow *f, BoxVec exposed, IrLoop *loop) {
    BoxVec trails = {0}, each = written_in_trip(f, loop);
    vec_each (box, each) {
        const Box *trail = union_of_earlier_trips(&f->space, box, loop);
        if (trail)
            vec_push(f->nest->arena, &trails, trail);
    }
    return without_boxes(&f->space, exposed, trails, loop);
}

static bool sees_own_writes(Flow *f, unsigned index) {
    LLVMBasicBlockRef block = LLVMGetInstructionParent(f->references.items[index]->origin);
    if (!at_end(f, block).is_reached)
        return true;
    BoxVec exposed = alone(f, &f->boxes[index]), written = f->before[index].boxes;
    for (IrLoop *loop = loop_of(f, block);; loop = ir_loop_parent(loop)) {
        exposed = without_boxes(&f->space, exposed, written, loop);
        if (exposed.count == 0 || loop == first_root(f->nest))
            return exposed.count == 0;
        exposed = without_earlier_trips(f, exposed, loop);
        vec_each (box, exposed)
            if (!(exposed.items[box_index] = hull_of_trips(&f->space, box, loop)))
                return false;
        written = at_entry(f, ir_loop_header(loop)).boxes;
    }
}

/* The last block outside the inner loops that all writes come after. */
static LLVMBasicBlockRef start_of_writes(const Flow *f) {
    Analyses *analyses = f->nest->analyses;
    LLVMBasicBlockRef start = NULL;
    vec_each (reference, f->references) {
        LLVMBasicBlockRef block = LLVMGetInstructionParent(reference->origin);
        if (reference->writes)
            start = start ? ir_common_dominator(analyses, start, block) : block;
    }
    while (loop_of(f, start) != first_root(f->nest))
        start = ir_immediate_dominator(analyses, start);
    return start;
}

/* By the time that an iteration which has passed `start` joins the others, or ends. */
static State written_after(Flow *f, LLVMBasicBlockRef start) {
    Analyses *analyses = f->nest->analyses;
    IrLoop *root = first_root(f->nest);
    State state = {0};
    for (unsigned i = 0; i < ir_loop_block_count(root); i++) {
        LLVMBasicBlockRef from = ir_loop_block(root, i);
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(from);
        for (unsigned s = 0; s < LLVMGetNumSuccessors(branch); s++) {
            LLVMBasicBlockRef to = LLVMGetSuccessor(branch, s);
            if (ir_dominates(analyses, start, from) && ir_loop_contains(root, to) &&
                (to == ir_loop_header(root) || !ir_dominates(analyses, start, to)))
                state = meet(f, state, on_edge(f, from, to, root), root);
        }
    }
    return state;
}

static bool holds_all_writes(Flow *f, State state) {
    IrLoop *root = first_root(f->nest);
    vec_each (reference, f->references) {
        LLVMBasicBlockRef block = LLVMGetInstructionParent(reference->origin);
        if (!reference->writes || !at_end(f, block).is_reached)
            continue;
        const Box *all = &f->boxes[reference_index];
        for (IrLoop *loop = loop_of(f, block); all && loop != ir_loop_parent(root);
             loop = ir_loop_parent(loop))
            all = hull_of_trips(&f->space, all, loop);
        if (!all || !is_within(f, all, state.boxes, root))
            return false;
    }
    return true;
}

static bool is_complete(const Written *written, ReferenceList references) {
    vec_each (reference, references)
        if (!reference->writes && !written->is_covered[reference_index])
            return false;
    return written->writes_same_elements;
}

/* Takes out of `proved` what does not hold with these settings of the flags. */
static void try_settings(Flow *f, unsigned settings, Written *proved) {
    f->settings = settings;
    f->at_end = f->at_entry = (Map){0};
    for (unsigned i = 0; i < f->references.count; i++)
        proved->is_covered[i] = proved->is_covered[i] && sees_own_writes(f, i);
    if (!proved->writes_same_elements)
        return;
    bool is_always = holds_all_writes(f, written_after(f, ir_loop_header(first_root(f->nest))));
    proved->always_writes &= is_always;
    proved->writes_same_elements =
        is_always || holds_all_writes(f, written_after(f, start_of_writes(f)));
}

/* Whatever one attempt proves stays proved. Its assumptions are kept only if it proves anything. */
static void attempt(Flow f, Written *written) {
    Nest *nest = f.nest;
    f.before = NEW_ARRAY(nest->arena, State, f.references.count);
    f.space.budget = MAX_COMPARISONS;
    Written proved = {NEW_ARRAY(nest->arena, bool, f.references.count),
                      .writes_same_elements = !written->writes_same_elements,
                      .always_writes = true};
    vec_each (reference, f.references)
        proved.is_covered[reference_index] =
            !reference->writes && !written->is_covered[reference_index];
    for (unsigned settings = 0; settings < 1U << f.guards.flags.count; settings++)
        try_settings(&f, settings, &proved);

    bool has_proved = proved.writes_same_elements;
    if (proved.writes_same_elements) {
        written->writes_same_elements = true;
        written->always_writes = proved.always_writes;
    }
    for (unsigned i = 0; i < f.references.count; i++) {
        has_proved |= proved.is_covered[i];
        written->is_covered[i] |= proved.is_covered[i];
    }
    for (unsigned i = 0; has_proved && i < f.space.assumed.count; i++)
        vec_push(nest->arena, &written->assumed, f.space.assumed.items[i]);
}

static void end_box(Nest *nest, Box *box, unsigned last, const Reference *reference) {
    for (unsigned d = 0; d < last; d++)
        box->high[d] = box->low[d];
    box->high[last] =
        poly_offset(nest, poly_add(nest, box->low[last], reference->slack), reference->bytes - 1);
}

static Flow flat_view(Nest *nest, ReferenceList references) {
    Flow f = {nest, references, .space = {nest, .dimensions = 1},
              .boxes = NEW_ARRAY(nest->arena, Box, references.count)};
    vec_each (reference, references) {
        f.boxes[reference_index].low[0] = reference->address;
        end_box(nest, &f.boxes[reference_index], 0, reference);
    }
    return f;
}

/* With no dimensions if there is none but the flat one. */
static Flow view_by_rows(Nest *nest, ReferenceList references) {
    Flow f = {nest, references, .space = {nest, .dimensions = 0},
              .boxes = NEW_ARRAY(nest->arena, Box, references.count)};
    ReferenceList starts = {0};
    vec_each (reference, references) {
        Reference *start = NEW(nest->arena, Reference);
        *start = *reference;
        start->slack = (Polynomial){0};
        vec_push(nest->arena, &starts, start);
    }
    ArrayView view;
    if (!delinearize(nest, starts.items, starts.count, (Extremes){0}, &view) ||
        view.strides.count < 2 || view.strides.count > MAX_DIMENSIONS)
        return f;
    f.space.dimensions = view.strides.count;
    unsigned last = view.strides.count - 1;
    vec_each (reference, references) {
        Box *box = &f.boxes[reference_index];
        vec_each (subscript, view.subscripts[reference_index])
            box->low[subscript_index] = subscript;
        box->low[last] = poly_scale(nest, box->low[last], view.element_bytes);
        end_box(nest, box, last, reference);
    }
    return f;
}

/* The attempts assume more and more: that loops which write do run, and then ties. */
Written find_written(Nest *nest, ReferenceList references) {
    Written written = {.is_covered = NEW_ARRAY(nest->arena, bool, references.count)};
    if (ir_loop_block_count(first_root(nest)) > MAX_BLOCKS)
        return written;
    Flow views[] = {flat_view(nest, references), view_by_rows(nest, references)};
    Guards guards = find_guards(nest, references);
    enum { PLAIN, PAST_GUARDS, WITH_TIES };
    for (unsigned stage = PLAIN; stage <= WITH_TIES; stage++) {
        if (stage == PAST_GUARDS && guards.assumed.count + guards.flags.count == 0)
            continue;
        for (unsigned i = 0; i < COUNT_OF(views) && !is_complete(&written, references); i++) {
            Flow f = views[i];
            f.space.assumes_ties = stage == WITH_TIES;
            if (stage >= PAST_GUARDS) {
                f.guards = guards;
                vec_each (assumption, guards.assumed)
                    vec_push(nest->arena, &f.space.assumed, assumption);
            }
            if (f.space.dimensions > 0)
                attempt(f, &written);
        }
    }
    return written;
}
