/* Give each lane its own copy of the scratch that iterations share (legality/scratch.h), and leave
 * in the original what the source would.
 *
 *     s[k] = x     =>     copies[k][lane] = x
 *                         if (this is the last vector) s[k] = copies[k][last lane]
 *
 * Every iteration that writes at all writes the same elements, so the last one's values are all
 * that remain, and no byte is stored that the source does not store. Where only some iterations
 * write, or the loop may end early, every vector stores those of the last lane that does. */
#include "vectorize/legality/dependence.h"
#include "vectorize/pass/pass.h"

static const double CHANCE_OF_LAST_VECTOR = 0.05;

/* A store to the copies, and what it takes to repeat it in the original. */
typedef struct {
    Inst *store, *address;
    unsigned alignment; /* of that */
    Inst *in_copy;      /* the last lane's address */
    bool waits;         /* for the last vector */
} Repeat;
typedef VEC(Repeat) RepeatVec;

static bool is_in_area(const Scratch *scratch, const ScratchArea *area, const Inst *inst) {
    return is_access(inst) && scratch_area_of(scratch, inst->origin, inst->access.pointer) == area;
}

/* The lanes that come here are those that write. */
static Block *start_of_writes(InstVec accesses) {
    Block *start = NULL;
    vec_each (store, accesses) {
        if (store->op != OP_STORE)
            continue;
        start = start ?: store->block;
        while (start->region || !dominates(start, store->block))
            start = start->dominator;
    }
    return start;
}

static void copy_area(Plan *plan, const ScratchArea *area, InstVec accesses, RepeatVec *repeats) {
    LLVMTypeRef wide = offset_type(plan);
    Builder b = builder_at_start(plan, plan->entry);
    b.origin = area->name;
    Inst *copies = build_inst(&b, OP_PRIVATE, LLVMTypeOf(pointer_of(area->name)), NULL, NULL, NULL);
    copies->detail = area->is_on_stack ? scev_constant(area->size) : 0;
    Inst *lanes = build_inst(&b, OP_LANE_COUNT, wide, NULL, NULL, NULL);
    Inst *own = build_ptradd(&b, copies, build_lane_offset(&b, area->element_bytes));

    Block *start = start_of_writes(accesses);
    b = start == plan->entry ? b : builder_at_start(plan, start);
    Inst *last =
        build_inst(&b, OP_SAMPLE, wide, build_lane_offset(&b, area->element_bytes), NULL, NULL);
    last->detail = true;
    bool waits = area->always_writes && plan->ends_at_latch && ends_only_at_latch(plan->loop);

    vec_each (access, accesses) {
        b = builder_before(plan, access);
        Inst *address = operand(access, 0);
        Inst *offset = build_binary(&b, OP_SUB, build_cast(&b, OP_PTRTOINT, address, wide),
                                    plan_invariant(plan, area->start));
        offset = build_binary(&b, OP_MUL, offset, lanes);
        access->operands.items[0] = build_ptradd(&b, own, offset);
        access->flags |= OWN_MEMORY;
        if (access->op == OP_STORE)
            vec_push(plan->arena, repeats,
                     (Repeat){access, address, access->access.alignment,
                              build_ptradd(&b, build_ptradd(&b, copies, last), offset), waits});
        access->access.alignment = area->element_bytes;
    }
}

static Inst *build_is_last_vector(Plan *plan) {
    LLVMTypeRef wide = offset_type(plan);
    Builder b = builder_at_end(plan, plan->entry);
    Inst *iteration =
        build_inst(&b, OP_INDUCTION, wide, plan_int(plan, wide, 0), plan_int(plan, wide, 1), NULL);
    Inst *back_edges = build_cast(&b, OP_ZEXT, plan_invariant(plan, plan->back_edges), wide);
    Inst *left = build_binary(&b, OP_SUB, back_edges,
                              build_inst(&b, OP_FIRST_LANE, wide, iteration, NULL, NULL));
    return build_icmp(&b, LLVMIntULT, left, build_inst(&b, OP_LANE_COUNT, wide, NULL, NULL, NULL));
}

static void build_repeat(Builder *b, Repeat repeat) {
    b->origin = repeat.store->origin;
    Inst *value = build_load(b, accessed_type(repeat.store), repeat.in_copy, 0);
    value->access = repeat.store->access;
    value->flags = repeat.store->flags;
    Inst *store = build_copy(b, repeat.store);
    store->operands.items[0] = repeat.address;
    vec_last(store->operands) = value;
    store->access.alignment = repeat.alignment;
    store->flags &= ~(unsigned)OWN_MEMORY;
}

/* They go at the end of their block, so that one branch serves for all of them. */
static void repeat_stores(Plan *plan, RepeatVec repeats) {
    Inst *is_last = build_is_last_vector(plan);
    Map arms = {0};
    vec_each (repeat, repeats) {
        Block *block = repeat.store->block;
        Builder *b = repeat.waits ? map_get(&arms, block) : NULL;
        if (!b) {
            b = NEW(plan->arena, Builder);
            *b = builder_at_end(plan, block);
        }
        if (repeat.waits && b->block == block) {
            *b = build_if(b, is_last, CHANCE_OF_LAST_VECTOR).then;
            map_put(plan->arena, &arms, block, b);
        }
        build_repeat(b, repeat);
    }
}

static bool run(Plan *plan, const PassContext *context) {
    const Scratch *scratch = context->dependences ? &context->dependences->scratch : NULL;
    if (!scratch || scratch->areas.count == 0)
        return false;
    InstVec insts = plan_list_insts(plan);
    vec_each (call, insts)
        for (unsigned i = 0; call->op == OP_CALL && LLVMIsAMemIntrinsic(call->origin) && i < 2; i++)
            if (scratch_area_of(scratch, call->origin, LLVMGetOperand(call->origin, i)))
                return refuse(plan, REFUSED_CALL, call->origin, "a call uses its shared scratch");
    RepeatVec repeats = {0};
    vec_each (area, scratch->areas) {
        InstVec accesses = {0};
        vec_each (inst, insts) {
            if (!is_in_area(scratch, area, inst))
                continue;
            if (type_bytes(plan, accessed_type(inst)) != area->element_bytes)
                return refuse(plan, REFUSED_INSTRUCTION, inst->origin,
                              "its shared scratch has elements of several sizes");
            vec_push(plan->arena, &accesses, inst);
        }
        if (start_of_writes(accesses))
            copy_area(plan, area, accesses, &repeats);
    }
    repeat_stores(plan, repeats);
    return true;
}

const Pass pass_copy_scratch = {
    .form = FORM_SCALAR, .after = ARRAYS_PRIVATIZED, .before = ADDRESSES_SPLIT, .run = run};
