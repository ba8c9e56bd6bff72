/* Compute ahead of the loop what stays the same throughout, and how far the rounds may go. */
#include "vectorize/ordered/rounds.h"

#include "bridge/alias.h"
#include "bridge/metadata.h"
#include "depend/copies.h"
#include "vectorize/ordered/familiar.h"

LLVMValueRef emit_clone(Emitter *e, LLVMValueRef original) {
    static const char *const kinds[] = {"alias.scope",    "noalias", "llvm.access.group",
                                        "llvm.loop",      "noundef", "DIAssignID",
                                        "intel.optreport"};
    LLVMValueRef copy = build_clone(e->builder, original);
    for (unsigned i = 0; i < COUNT_OF(kinds); i++)
        md_attach(copy, md_kind(e->plan->context, kinds[i]), NULL);
    return copy;
}

/* A header phi starts with the first of these, which needs no other copy. */
static LLVMValueRef source_of_phi(const Body *body, LLVMValueRef phi) {
    SourceVec sources = sources_of_phi(body, phi, false);
    vec_each (source, sources)
        if (!node_of(body, source.value))
            return source.value;
    return sources.items[0].value;
}

/* Until the original loop has made the load, its copy reads a slot, and the rounds do not run. */
static LLVMValueRef emit_address_if_familiar(Rounds *r, LLVMValueRef load, LLVMValueRef address) {
    Emitter *e = &r->e;
    LLVMTypeRef flag = int_type(e->plan, 1);
    LLVMBasicBlockRef header = ir_loop_header(loop_that_keeps_familiar(e->plan, load));
    LLVMBasicBlockRef outside = only_way_into(e->plan->analyses, header);
    LLVMValueRef was_made = emit_variable(e, const_int(flag, false), outside);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(e->plan->context);
    LLVMPositionBuilderBefore(builder, LLVMGetNextInstruction(load));
    LLVMBuildStore(builder, const_int(flag, true), was_made);
    LLVMDisposeBuilder(builder);

    LLVMValueRef is_familiar = BUILD(e, Load2, flag, was_made);
    r->holds = BUILD(e, And, is_familiar, r->holds);
    return BUILD(e, Select, is_familiar, address,
                 emit_variable(e, LLVMConstNull(LLVMTypeOf(load)), outside));
}

static LLVMValueRef hoist(Rounds *r, LLVMValueRef value) {
    Emitter *e = &r->e;
    if (!node_of(&r->split->body, value) || map_get(&r->held, value))
        return held_copy(r, value);
    LLVMValueRef copy;
    if (LLVMIsAPHINode(value)) {
        copy = hoist(r, source_of_phi(&r->split->body, value));
    } else if (LLVMIsALoadInst(value)) {
        LLVMValueRef address = hoist(r, pointer_of(value));
        if (r->split->body.holds_familiar && waits_until_familiar(&r->split->body, value))
            address = emit_address_if_familiar(r, value, address);
        copy = BUILD(e, Load2, LLVMTypeOf(value), address);
        LLVMSetAlignment(copy, 1);
        ir_set_type_tag(copy, ir_type_tag(value));
    } else {
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            hoist(r, LLVMGetOperand(value, i));
        copy = emit_clone(e, value);
        remap_operands(&r->held, copy);
    }
    map_put(e->plan->arena, &r->held, value, copy);
    return copy;
}

static LLVMValueRef emit_has_same_bits(Emitter *e, LLVMValueRef a, LLVMValueRef b) {
    LLVMTypeRef type = LLVMTypeOf(a);
    if (!type_is_pointer(type))
        type = int_type(e->plan, type_bits(e->plan, type));
    LLVMValueRef left = BUILD(e, BitCast, a, type), right = BUILD(e, BitCast, b, type);
    return BUILD(e, Freeze, BUILD(e, ICmp, LLVMIntEQ, left, right));
}

static void emit_held(Rounds *r) {
    Emitter *e = &r->e;
    const Body *body = &r->split->body;
    r->holds = const_int(int_type(e->plan, 1), true);
    vec_each (inst, body->insts) {
        if (!runs_in(&r->split->held, inst))
            continue;
        LLVMValueRef copy = hoist(r, inst);
        SourceVec sources =
            LLVMIsAPHINode(inst) ? sources_of_phi(body, inst, false) : (SourceVec){0};
        vec_each (source, sources) {
            LLVMValueRef other = hoist(r, source.value);
            if (other != copy)
                r->holds = BUILD(e, And, emit_has_same_bits(e, copy, other), r->holds);
        }
    }
}

typedef struct {
    LLVMValueRef user, original;
    int index;
} Use;
typedef VEC(Use) UseVec;

static UseVec use_copies(Rounds *r) {
    UseVec changed = {0};
    vec_each (inst, r->split->body.insts) {
        for (int i = 0; i < LLVMGetNumOperands(inst); i++) {
            LLVMValueRef used = LLVMGetOperand(inst, i);
            if (!map_get(&r->held, used))
                continue;
            vec_push(r->e.plan->arena, &changed, (Use){inst, used, i});
            LLVMSetOperand(inst, i, held_copy(r, used));
        }
    }
    return changed;
}

static LLVMValueRef expand(Rounds *r, Evolution *evolution, Scev *scev, LLVMValueRef before) {
    bool is_available = scev && scev_is_available_before(evolution, scev, r->e.plan->loop);
    return is_available ? scev_expand(evolution, scev, before) : NULL;
}

static bool expand_total(Rounds *r, Evolution *evolution, LLVMValueRef before) {
    Emitter *e = &r->e;
    vec_each (branch, r->split->counted_exits) {
        Scev *scev = scev_exit_count(evolution, e->plan->loop, LLVMGetInstructionParent(branch));
        LLVMValueRef count = expand(r, evolution, scev, before);
        if (!count || type_bits(e->plan, LLVMTypeOf(count)) > 64)
            return false;
        /* That of a later exit may be poison if an earlier one is taken at once. */
        count = BUILD(e, ZExtOrBitCast, count, r->wide);
        r->total = r->total ? emit_umin(e, r->total, BUILD(e, Freeze, count)) : count;
    }
    r->total = r->total ?: const_int(r->wide, INT64_MAX);
    if (r->split->runs_to_end)
        r->total = BUILD(e, Add, r->total, const_int(r->wide, 1));
    return true;
}

static bool expand_steps(Rounds *r, Evolution *evolution, LLVMValueRef before) {
    const Split *split = r->split;
    Plan *plan = r->e.plan;
    vec_each (phi, split->body.phis) {
        Scev *step = step_of_phi(&split->body, phi);
        if (step)
            map_put(plan->arena, &r->steps, phi, scev_expand(plan->evolution, step, before));
    }
    r->bounds = NEW_ARRAY(plan->arena, Bounds, split->extents.count);
    vec_each (extent, split->extents) {
        if (extent.kind != EXTENT_STEPPING)
            continue;
        Bounds *bounds = &r->bounds[extent_index];
        Scev *address = scev_of(evolution, held_copy(r, extent.pointer));
        Induction walk = induction_of(address, plan->loop);
        bounds->start = expand(r, evolution, walk.start ?: address, before);
        bounds->step = walk.step ? expand(r, evolution, walk.step, before) : const_int(r->wide, 0);
        if (!bounds->start || !bounds->step || LLVMTypeOf(bounds->step) != r->wide)
            return false;
    }
    return true;
}

/* The loop uses the copies only while it is asked about. */
bool emit_ahead_of_loop(Rounds *r, LLVMValueRef before) {
    const Plan *plan = r->e.plan;
    emit_held(r);
    UseVec changed = use_copies(r);
    Evolution *evolution = private_evolution(plan->arena, plan->analyses, plan->function);
    bool is_known = expand_total(r, evolution, before) && expand_steps(r, evolution, before);
    vec_each (use, changed)
        LLVMSetOperand(use.user, use.index, use.original);
    return is_known;
}

static LLVMValueRef as_integer(Rounds *r, LLVMValueRef value) {
    Emitter *e = &r->e;
    return type_is_pointer(LLVMTypeOf(value)) ? BUILD(e, PtrToInt, value, r->wide) : value;
}

static LLVMValueRef emit_room_under(Rounds *r, Limit limit) {
    Emitter *e = &r->e;
    LLVMValueRef now = as_integer(r, map_get(&r->state, limit.counter.phi));
    LLVMTypeRef type = LLVMTypeOf(now);
    now = BUILD(e, Freeze, BUILD(e, Add, now, const_int(type, limit.counter.least)));
    LLVMValueRef bound = BUILD(e, Freeze, as_integer(r, held_copy(r, limit.bound)));
    LLVMValueRef distance = BUILD(e, Select, BUILD(e, ICmp, limit.stays, now, bound),
                                  BUILD(e, Sub, bound, now), const_int(type, 0));
    LLVMValueRef terms[] = {distance, const_int(type, limit.counter.most - limit.counter.least)};
    distance = emit_intrinsic(e, "llvm.usub.sat", &type, 1, terms, 2);
    return BUILD(e, ZExtOrBitCast, BUILD(e, UDiv, distance, const_int(type, limit.counter.step)),
                 r->wide);
}

LLVMValueRef emit_room(Rounds *r) {
    Emitter *e = &r->e;
    LLVMValueRef room = BUILD(e, Sub, r->total, r->done);
    vec_each (limit, r->split->limits)
        room = emit_umin(e, room, emit_room_under(r, limit));
    return room;
}
