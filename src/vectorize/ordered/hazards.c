/* The front loads for later iterations before the back has stored for earlier ones. Where alias
 * analysis cannot tell a pair apart, each round tests it.
 *
 * The front has no effect, so a stale value mostly does no harm, and the test can wait for it where
 * only it finds out the addresses. A load that *steers* the front is tested beforehand. */
#include "vectorize/ordered/hazards.h"

#include "bridge/memory.h"
#include "depend/clobbers.h"
#include "vectorize/ordered/effects.h"

enum { MAX_HAZARDS = 64, MAX_GAP = 256 };

LLVMValueRef linear_operand(const Roles *roles, LLVMValueRef inst) {
    LLVMOpcode opcode = node_of(roles->body, inst) ? LLVMGetInstructionOpcode(inst) : 0;
    bool is_wide = LLVMTypeOf(inst) == int_type(roles->body->plan, 64);
    bool is_arithmetic = opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul ||
                         opcode == LLVMShl || opcode == LLVMSExt || opcode == LLVMZExt;
    if (opcode != LLVMGetElementPtr && !(is_wide && is_arithmetic))
        return NULL;
    LLVMValueRef found = NULL;
    for (int i = 0; i < LLVMGetNumOperands(inst); i++) {
        if (role_of(roles, LLVMGetOperand(inst, i)) == ROLE_FIXED)
            continue;
        if (found || (opcode == LLVMShl && i > 0))
            return NULL;
        found = LLVMGetOperand(inst, i);
    }
    return found;
}

static LLVMValueRef root_of_address(const Roles *roles, LLVMValueRef pointer, bool *is_unsigned) {
    LLVMValueRef root = pointer;
    for (LLVMValueRef next; (next = linear_operand(roles, root)); root = next)
        *is_unsigned = LLVMIsAZExtInst(root);
    return root;
}

static void hold_fixed_inputs(Split *split, LLVMValueRef value, LLVMValueRef root) {
    if (role_of(&split->roles, value) == ROLE_FIXED) {
        need_value(&split->held, value);
    } else if (value != root && !is_header_phi(split->body.plan->loop, value)) {
        ValueVec inputs = inputs_of(&split->body, value);
        vec_each (input, inputs)
            hold_fixed_inputs(split, input, root);
    }
}

static ExtentKind kind_of(const Split *split, const Extent *extent) {
    const Roles *roles = &split->roles;
    if (follows_inductions(roles, extent->pointer))
        return EXTENT_STEPPING;
    if (extent->counted.phi && role_of(roles, extent->root) == ROLE_ORDERED)
        return EXTENT_COUNTED;
    bool is_seen_ahead =
        role_of(roles, extent->root) == ROLE_AHEAD &&
        !is_among(&split->body, node_of(&split->body, extent->access), roles->ordered_nodes);
    /* For a store, the front would load pointers that only the back needs. */
    bool is_at_hand = type_is_integer(LLVMTypeOf(extent->root)) || LLVMIsALoadInst(extent->access);
    return is_seen_ahead && is_at_hand ? EXTENT_INDEXED : EXTENT_UNKNOWN;
}

static bool absorbs(const Split *split, Extent *known, const Extent *added) {
    Evolution *evolution = split->body.plan->evolution;
    if (known->kind != added->kind || known->steers != added->steers ||
        !LLVMIsALoadInst(known->access) != !LLVMIsALoadInst(added->access) ||
        (!is_bounded_in_advance(known->kind) &&
         node_of(&split->body, known->access) != node_of(&split->body, added->access)))
        return false;
    Scev *distance = scev_subtract(evolution, scev_of(evolution, added->pointer),
                                   scev_of(evolution, known->pointer));
    int64_t gap =
        distance && scev_kind(distance) == SCEV_CONSTANT ? scev_constant(distance) : MAX_GAP;
    if (gap <= -MAX_GAP || gap >= MAX_GAP)
        return false;
    known->low = gap < known->low ? gap : known->low;
    known->high = gap + added->high > known->high ? gap + added->high : known->high;
    return true;
}

static Extent describe(const Split *split, LLVMValueRef access) {
    Extent extent = {.access = access,
                     .pointer = written_pointer(access),
                     .high = accessed_bytes(split->body.plan, access)};
    extent.root = root_of_address(&split->roles, extent.pointer, &extent.is_unsigned);
    extent.counted = as_counted(&split->body, extent.root);
    extent.kind = kind_of(split, &extent);
    return extent;
}

static unsigned extent_of(Split *split, LLVMValueRef access, bool steers) {
    Extent extent = describe(split, access);
    extent.steers = steers;
    for (unsigned i = 0; i < split->extents.count; i++)
        if (absorbs(split, &split->extents.items[i], &extent))
            return i;
    if (extent.kind != EXTENT_UNKNOWN)
        hold_fixed_inputs(split, extent.pointer,
                          extent.kind == EXTENT_STEPPING ? NULL : extent.root);
    if (extent.kind == EXTENT_INDEXED) {
        need_value(&split->front, extent.root);
        need_node(&split->front, node_of(&split->body, access));
    }
    vec_push(split->body.plan->arena, &split->extents, extent);
    return split->extents.count - 1;
}

static bool comes_after(const Body *body, LLVMValueRef load, LLVMValueRef store) {
    const Node *node = node_of(body, store);
    for (LLVMValueRef inst = store; inst; inst = LLVMGetNextInstruction(inst))
        if (inst == load)
            return true;
    return is_among(body, node_of(body, load), reachable_from(body, node->successors, 0));
}

bool may_collide(const Split *split, LLVMValueRef store) {
    if (!LLVMIsAStoreInst(store) || follows_inductions(&split->roles, pointer_of(store)))
        return false;
    each_ir_use (use, pointer_of(store)) {
        if (LLVMIsALoadInst(LLVMGetUser(use)) && node_of(&split->body, LLVMGetUser(use)))
            return true;
    }
    return false;
}

static bool can_be_tested(const Split *split, Hazard hazard) {
    const Extent *read = &split->extents.items[hazard.load];
    Extent written = split->extents.items[hazard.store];
    if (read->kind == EXTENT_UNKNOWN || (written.kind == EXTENT_UNKNOWN && hazard.is_within))
        return false;
    /* A scatter into the very array may well give an element its first value. */
    if (!read->steers)
        return is_bounded_in_advance(written.kind) || may_collide(split, written.access) ||
               read->kind != EXTENT_STEPPING || runs_in(&split->held, read->access) ||
               underlying_object(written.pointer) != underlying_object(read->pointer);
    return is_bounded_in_advance(read->kind) && is_bounded_in_advance(written.kind);
}

static bool add_hazard(Split *split, LLVMValueRef store, LLVMValueRef load, bool steers,
                       bool is_within) {
    if (is_within && pointer_of(store) == pointer_of(load))
        return false;
    Hazard hazard = {extent_of(split, store, false), extent_of(split, load, steers), is_within};
    unsigned known = 0;
    while (known < split->hazards.count && (split->hazards.items[known].store != hazard.store ||
                                            split->hazards.items[known].load != hazard.load))
        known++;
    if (known == split->hazards.count)
        vec_push(split->body.plan->arena, &split->hazards, hazard);
    split->hazards.items[known].is_within |= hazard.is_within;
    return split->hazards.count <= MAX_HAZARDS && can_be_tested(split, hazard);
}

/* A held phi has the value of all its sources, whichever way control goes. */
static bool is_held_phi(Slice *steering, LLVMValueRef value) {
    if (!LLVMIsAPHINode(value) || role_of(steering->roles, value) != ROLE_FIXED)
        return false;
    SourceVec sources = sources_of_phi(steering->roles->body, value, false);
    vec_each (source, sources)
        need_value(steering, source.value);
    return true;
}

/* What the front would do wrong with stale values, other than compute wrong ones. */
static Slice find_steering(const Split *split) {
    const Body *body = &split->body;
    Slice steering = {.roles = &split->roles, .runs_ahead = true, .is_given = is_held_phi};
    vec_each (inst, body->insts) {
        const Node *node = node_of(body, inst);
        if (!runs_in(&split->front, inst) || LLVMIsAPHINode(inst))
            continue;
        if (LLVMIsATerminatorInst(inst) ? !node->is_inner && !node->is_left
                                        : ir_can_speculate(inst))
            continue;
        if (effect_of(body->plan, inst) == EFFECT_ERRNO)
            continue;
        need_node(&steering, node);
        for (int i = 0; i < LLVMGetNumOperands(inst); i++)
            need_value(&steering, LLVMGetOperand(inst, i));
    }
    vec_each (branch, split->counted_exits)
        need_value(&steering, LLVMGetCondition(branch));
    vec_each (limit, split->limits)
        need_value(&steering, limit.bound);
    vec_each (inst, body->insts)
        if (runs_in(&split->held, inst) && (LLVMIsALoadInst(inst) || LLVMIsAPHINode(inst)))
            need_value(&steering, pointer_of(inst) ?: inst);
    return steering;
}

/* Whether the front loads an earlier iteration's element of the array that a counter stores to. */
static bool looks_back_at(const Split *split, LLVMValueRef load, LLVMValueRef store) {
    const Plan *plan = split->body.plan;
    if (underlying_object(pointer_of(load)) != underlying_object(written_pointer(store)) ||
        role_of(&split->roles, written_pointer(store)) != ROLE_ORDERED)
        return false;
    vec_each (other, split->body.insts) {
        if (!LLVMIsALoadInst(other) || !runs_in(&split->front, other))
            continue;
        Scev *address = scev_of(plan->evolution, pointer_of(load));
        Scev *gap =
            scev_subtract(plan->evolution, scev_of(plan->evolution, pointer_of(other)), address);
        if (gap && scev_kind(gap) == SCEV_CONSTANT && scev_constant(gap) > 0 &&
            scev_constant(gap) == induction_of(address, plan->loop).constant_step)
            return true;
    }
    return false;
}

/* An array that the loop fills ahead of itself holds nothing yet, and Valgrind would object to any
 * use of that. So the test comes first wherever it can. */
static bool is_tested_first(const Split *split, LLVMValueRef load, LLVMValueRef store) {
    return !runs_in(&split->held, load) && describe(split, load).kind == EXTENT_STEPPING &&
           is_bounded_in_advance(describe(split, store).kind);
}

/* Bounding one access can bring more loads into the front, or ahead of the loop. */
bool find_hazards(Split *split) {
    const Body *body = &split->body;
    for (size_t known = SIZE_MAX; known != split->front.met.count + split->held.met.count;) {
        known = split->front.met.count + split->held.met.count;
        split->extents.count = split->hazards.count = 0;
        Slice steering = find_steering(split);
        vec_each (load, body->insts) {
            bool is_held = runs_in(&split->held, load);
            if (!LLVMIsALoadInst(load) || !(is_held || runs_in(&split->front, load)))
                continue;
            /* A search that missed its end would read on. */
            bool steers = split->kind == SPLIT_SKIP || runs_in(&steering, load);
            vec_each (store, body->insts) {
                if (effect_of(body->plan, store) != EFFECT_STORE ||
                    !may_overwrite(body->plan, store, load) ||
                    (is_held && fills_spare_room(body->plan, store)))
                    continue;
                bool looks_back = split->kind == SPLIT_QUEUE && split->has_firm_count &&
                                  looks_back_at(split, load, store);
                split->is_in_place |= looks_back;
                if (!add_hazard(split, store, load,
                                steers || looks_back || is_tested_first(split, load, store),
                                comes_after(body, load, store)))
                    return false;
            }
        }
    }
    return true;
}

static bool exclude_each_other(const Body *body, LLVMValueRef a, LLVMValueRef b) {
    return !comes_after(body, a, b) && !comes_after(body, b, a);
}

/* For a slice of the iterations that run its owner, an instruction. */
static bool is_join_of_other_paths(Slice *slice, LLVMValueRef phi) {
    const Body *body = slice->roles->body;
    if (!LLVMIsAPHINode(phi) || is_header_phi(body->plan->loop, phi))
        return false;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        if (!exclude_each_other(body, LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, i)),
                                slice->owner))
            need_value(slice, LLVMGetIncomingValue(phi, i));
    return true;
}

/* Whether a strand makes no use of a load in the iterations that run a store of another. */
static bool is_moot(const Split *split, const Slice *strand, LLVMValueRef load,
                    LLVMValueRef store) {
    const Body *body = &split->body;
    Slice used = {.roles = &split->roles, .is_given = is_join_of_other_paths, .owner = store};
    vec_each (inst, body->insts) {
        if (!runs_in(strand, inst) || exclude_each_other(body, inst, store))
            continue;
        if (LLVMIsALoadInst(inst))
            need_value(&used, pointer_of(inst));
        else if (LLVMIsAPHINode(inst) ? is_header_phi(body->plan->loop, inst)
                                      : !ir_can_speculate(inst))
            need_value(&used, inst);
    }
    return LLVMIsALoadInst(load) && !runs_in(&used, load);
}

static bool add_hazards_between(Split *split, const Slice *earlier, const Slice *later) {
    const Plan *plan = split->body.plan;
    vec_each (first, split->body.insts) {
        vec_each (second, split->body.insts) {
            bool is_pair = pointer_of(first) && pointer_of(second) && runs_in(earlier, first) &&
                           runs_in(later, second) &&
                           (LLVMIsAStoreInst(first) || LLVMIsAStoreInst(second));
            /* A store that moves ahead could give memory another type. */
            if (is_pair &&
                (LLVMIsAStoreInst(first) ? may_clobber(plan->analyses, first, second, IGNORE_TYPES)
                                         : may_overwrite(plan, second, first)) &&
                !add_hazard(split, second, first, true,
                            comes_after(&split->body, first, second) &&
                                !is_moot(split, later, second, first)))
                return false;
        }
    }
    return true;
}

bool find_strand_hazards(Split *split) {
    for (size_t known = SIZE_MAX; known != split->held.met.count;) {
        known = split->held.met.count;
        split->extents.count = split->hazards.count = 0;
        vec_each (later, split->strands)
            for (unsigned i = 0; i <= later_index; i++)
                if (!add_hazards_between(
                        split, i < later_index ? &split->strands.items[i] : &split->held, &later))
                    return false;
    }
    return true;
}
