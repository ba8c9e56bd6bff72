/* A lane must not read what another lane of its vector writes. Where a load's address comes from
 * the data, that is tested for each vector, ahead of the load and of anything that lasts:
 *
 *     out[i] = f(image[where(i)])      =>      if (any lane's load is within out[i .. i + lanes))
 *                                                  leave this vector and the rest to scalar code
 *
 * Addresses are compared in their low 32 bits, which is cheap, and errs on the safe side. */
#include "vectorize/legality/watches.h"

#include "bridge/memory.h"
#include "vectorize/analysis/unset.h"
#include "vectorize/legality/dependence.h"
#include "vectorize/legality/private_arrays.h"
#include "vectorize/math/math.h"
#include "vectorize/pass/pass.h"

#include <stdlib.h>

enum { MAX_WATCHES = 16, MAX_STEP = 256, MAX_STRIDE = 1 << 12, MAX_DEPTH = 8 };
enum { LEAST_WORK_FOR_WATCH = 3 };

static bool lasts(const Plan *plan, const Inst *inst) {
    if (inst->op == OP_STORE)
        return !(inst->flags & OWN_MEMORY) && !is_private(plan, inst->access.pointer);
    if (inst->op == OP_CALL) /* the scalar loop sets errno again */
        return !is_math_inst(plan, inst) && ir_has_side_effects(inst->origin);
    bool is_harmless = inst->op == OP_WATCH || inst->op == OP_ASSERT || inst->op == OP_TOUCH;
    return (op_is(inst->op, EFFECT) && !is_harmless) || inst->op == OP_PREVIOUS ||
           inst->op == OP_SCAN || inst->op == OP_SEQUENCE || inst->op == OP_DATE;
}

/* As `sum[i] = 0` and `sum[i] += x` do, if an inner loop has the second. promote_memory.c may put
 * such stores off; if it does not, the finished plan is refused. */
static bool may_be_put_off(const Plan *plan, const Inst *store) {
    const Inst *address = operand(store, 0);
    if (address->block && address->block->region)
        return false;
    vec_each (block, plan->blocks)
        for (const Inst *inst = block->region ? block->first : NULL; inst; inst = inst->next)
            if (inst->op == OP_STORE && operand(inst, 0) == address)
                return true;
    return false;
}

/* There is one at the end, at the latest. */
static Builder before_first_change(Plan *plan) {
    vec_each (block, plan->blocks)
        each_inst (inst, block)
            if (lasts(plan, inst) && !(inst->op == OP_STORE && may_be_put_off(plan, inst)))
                return builder_before(plan, inst);
    return builder_at_end(plan, plan->exit);
}

static bool is_ahead_of(const Inst *inst, const Builder *place) {
    if (inst->block != place->block)
        return !inst->block || inst->block->order < place->block->order;
    while (inst && inst != place->before)
        inst = inst->next;
    return inst == place->before;
}

/* Whether its low 32 bits follow from those of its operands. */
static bool keeps_low_bits(const Plan *plan, const Inst *inst) {
    int64_t shift;
    if (inst->op == OP_SHL)
        return is_constant(operand(inst, 1), &shift) && shift < 32 &&
               type_bits(plan, inst->type) >= 32;
    if (inst->op == OP_SEXT || inst->op == OP_ZEXT)
        return type_bits(plan, operand(inst, 0)->type) >= 32;
    return (inst->op == OP_PTRADD || inst->op == OP_ADD || inst->op == OP_SUB ||
            inst->op == OP_MUL) &&
           type_bits(plan, inst->type) >= 32;
}

static bool is_known_at(const Inst *value, const Builder *place, unsigned depth) {
    if (!value->block || (is_ahead_of(value, place) && value != place->before &&
                          dominates(value->block, place->block)))
        return true;
    bool is_known = depth < MAX_DEPTH && keeps_low_bits(place->plan, value);
    for (unsigned i = 0; is_known && i < value->operands.count; i++)
        is_known = is_known_at(operand(value, i), place, depth + 1);
    return is_known;
}

/* At the load, or ahead of the inner loops in which its address stays the same. If that is too
 * late: at the last place that all iterations pass before they change anything. */
static Builder place_for(Plan *plan, Inst *load) {
    Builder place = before_first_change(plan);
    while (place.block->region)
        place = builder_at_end(plan, place.block->region->preheader);
    if (!is_ahead_of(load, &place)) {
        while (place.block->region || !dominates(place.block, plan->exit))
            place = builder_at_end(plan, place.block->dominator);
        return place;
    }
    place = builder_before(plan, load);
    while (place.block->region) {
        Builder outside = builder_at_end(plan, place.block->region->preheader);
        if (!dominates(place.block, place.block->region->latch) ||
            !is_known_at(operand(load, 0), &outside, 0))
            break;
        place = outside;
    }
    return place;
}

/* Valgrind objects to a test of an address that the source has not formed, if it is made of
 * anything unset. */
static bool may_be_unformed(const Plan *plan, const Inst *access, const Block *place) {
    const Block *block = access->block;
    while (block != place && block->region && dominates(block, block->region->latch) &&
           !(place->region && region_contains(block->region, place))) {
        block = block->region->preheader;
        while (block->predecessors.count == 1 && !block->condition && block != place)
            block = block->dominator; /* the guard of an inner loop does not count */
    }
    bool is_certain = block == place || (!block->region && dominates(block, plan->exit));
    return !is_certain && may_be_unset(operand(access, 0));
}

/* This spares light loops from being planned in vain. */
static bool has_work_for(const Plan *plan, unsigned watches) {
    unsigned work = 0;
    vec_each (block, plan->blocks) {
        each_inst (inst, block) {
            if (block->region || is_math_inst(plan, inst))
                return true;
            work += op_is(inst->op, BINARY | CAST) || inst->op == OP_INTRINSIC;
        }
    }
    return work >= LEAST_WORK_FOR_WATCH * (watches + 2);
}

static bool is_near(Evolution *evolution, Scev *a, Scev *b, int64_t *gap) {
    Scev *difference = scev_subtract(evolution, a, b);
    *gap = difference && scev_kind(difference) == SCEV_CONSTANT ? scev_constant(difference)
                                                                : INT64_MAX;
    return *gap <= MAX_STEP && *gap >= -MAX_STEP;
}

static bool follows_in_block(LLVMValueRef inst, LLVMValueRef earlier) {
    while (earlier && earlier != inst)
        earlier = LLVMGetNextInstruction(earlier);
    return earlier;
}

/* Neighbouring loads, and neighbouring stores, share one watch with a wider range. */
static bool join_watch(Evolution *evolution, Watch *known, Watch watch) {
    int64_t stores_apart, loads_apart;
    if (known->step != watch.step || LLVMTypeOf(known->load) != LLVMTypeOf(watch.load) ||
        !is_near(evolution, watch.start, known->start, &stores_apart) ||
        !is_near(evolution, scev_of(evolution, pointer_of(watch.load)),
                 scev_of(evolution, pointer_of(known->load)), &loads_apart) ||
        !follows_in_block(watch.load, known->load))
        return false;
    int64_t low = watch.low + stores_apart - loads_apart, high = low + watch.high - watch.low;
    known->low = low < known->low ? low : known->low;
    known->high = high > known->high ? high : known->high;
    return true;
}

/* Within one array the two would as a rule meet at once, and vector code would be of no use. */
static bool may_be_one_array(Nest *nest, const Reference *load, const Reference *store) {
    ReferenceVec alternatives = alternatives_of(nest, load);
    vec_each (alternative, alternatives)
        if (alternative.base == store->base)
            return true;
    return load->base == store->base;
}

bool add_watch(Plan *plan, Nest *nest, Dependence edge, WatchVec *watches, CheckVec *checks) {
    const Reference *store = edge.first->writes ? edge.first : edge.second;
    const Reference *load = edge.first->writes ? edge.second : edge.first;
    Inst *reader = (Inst *)load->owner;
    if (reader->op != OP_LOAD || ((const Inst *)store->owner)->op != OP_STORE || !is_exact(store) ||
        may_be_one_array(nest, load, store))
        return false;
    Polynomial start;
    Watch watch = {load->origin, store->origin, .high = store->bytes};
    if (!poly_is_constant(poly_coefficient(nest, store->address, plan->loop, &start),
                          &watch.step) ||
        watch.step > MAX_STEP || watch.step < -MAX_STEP || poly_has_counter(nest, start))
        return false;
    if (may_be_unformed(plan, store->owner, plan->entry) ||
        !add_assumptions(nest, checks, store->assumed))
        return false;
    watch.start = scev_from_poly(nest, start);
    for (unsigned i = 0; i < watches->count; i++)
        if (join_watch(nest->evolution, &watches->items[i], watch))
            return true;
    Builder place = place_for(plan, reader);
    if (watches->count == MAX_WATCHES || !is_known_at(operand(reader, 0), &place, 0) ||
        may_be_unformed(plan, reader, place.block) || !has_work_for(plan, watches->count + 1))
        return false;
    vec_push(plan->arena, watches, watch);
    return true;
}

static Inst *build_low_bits(Builder *b, Inst *value, unsigned depth) {
    LLVMTypeRef word = int_type(b->plan, 32);
    bool is_at_hand = !value->block || (is_uniform(value) && is_known_at(value, b, MAX_DEPTH));
    if (is_at_hand || depth == MAX_DEPTH || !keeps_low_bits(b->plan, value))
        return type_is_pointer(value->type)
                   ? build_resize(b, build_cast(b, OP_PTRTOINT, value, offset_type(b->plan)), word)
                   : build_resize(b, value, word);
    Inst *first = build_low_bits(b, operand(value, 0), depth + 1);
    return op_is(value->op, CAST)
               ? first
               : build_binary(b, value->op == OP_PTRADD ? OP_ADD : value->op, first,
                              build_low_bits(b, operand(value, 1), depth + 1));
}

/* The bytes that all lanes touch; or that each does, if `first` varies. */
typedef struct {
    Inst *first, *size;
} Stretch;

static Stretch build_stretch(Builder *b, Inst *lane_zero, int64_t stride, int64_t bytes) {
    Inst *lanes = build_inst(b, OP_LANE_COUNT, lane_zero->type, NULL, NULL, NULL);
    Inst *reach = build_binary_int(b, OP_MUL, build_binary_int(b, OP_SUB, lanes, 1), labs(stride));
    return (Stretch){stride < 0 ? build_binary(b, OP_SUB, lane_zero, reach) : lane_zero,
                     build_binary_int(b, OP_ADD, reach, bytes)};
}

static Stretch build_written(Plan *plan, Watch watch) {
    Builder b = builder_at_start(plan, plan->entry);
    LLVMTypeRef word = int_type(plan, 32);
    Inst *iteration =
        build_inst(&b, OP_INDUCTION, word, plan_int(plan, word, 0), plan_int(plan, word, 1), NULL);
    iteration = build_inst(&b, OP_FIRST_LANE, word, iteration, NULL, NULL);
    Inst *start = build_binary_int(
        &b, OP_ADD, build_resize(&b, plan_invariant(plan, watch.start), word), watch.low);
    Inst *address =
        build_binary(&b, OP_ADD, start, build_binary_int(&b, OP_MUL, iteration, watch.step));
    return build_stretch(&b, address, watch.step, watch.high - watch.low);
}

/* Until the shapes are known, a watch holds the low bits of its address. */
typedef struct {
    Inst *inst;
    Stretch written;
    int64_t bytes;
} Placed;

static void build_test(Plan *plan, Placed watch) {
    Builder b = builder_before(plan, watch.inst);
    Inst *address = operand(watch.inst, 0);
    Shape shape = address->shape;
    Stretch read = {address, plan_int(plan, address->type, watch.bytes)};
    if (shape.kind == SHAPE_STRIDED && labs(shape.stride) <= MAX_STRIDE)
        read = build_stretch(&b, build_inst(&b, OP_FIRST_LANE, address->type, address, NULL, NULL),
                             shape.stride, watch.bytes);
    Inst *slack = build_binary_int(&b, OP_SUB, read.size, 1);
    Inst *gap =
        build_binary(&b, OP_SUB, read.first, build_binary(&b, OP_SUB, watch.written.first, slack));
    watch.inst->operands.items[0] =
        build_icmp(&b, LLVMIntULT, gap, build_binary(&b, OP_ADD, watch.written.size, slack));
}

static bool run(Plan *plan, const PassContext *context) {
    if (context->dependences->watches.count == 0)
        return false;
    VEC(Placed) placed = {0};
    InstVec insts = plan_list_insts(plan);
    vec_each (inst, insts) {
        vec_each (watch, context->dependences->watches) {
            if (inst->op != OP_LOAD || inst->origin != watch.load)
                continue;
            Stretch written = build_written(plan, watch);
            Builder b = place_for(plan, inst);
            b.origin = watch.load;
            Inst *address = build_low_bits(&b, operand(inst, 0), 0);
            vec_push(plan->arena, &placed,
                     (Placed){build_inst(&b, OP_WATCH, NULL, address, NULL, NULL), written,
                              type_bytes(plan, inst->type)});
        }
    }
    if (placed.count < context->dependences->watches.count)
        return refuse(plan, REFUSED_INTERNAL, NULL, "a load that had to be watched is gone");
    analyze_shapes(plan);
    vec_each (watch, placed)
        build_test(plan, watch);
    plan->is_watchful = true;
    return true;
}

const Pass pass_watches = {.form = FORM_SCALAR,
                           .before = ADDRESSES_SPLIT,
                           .needs = PLAN_SHAPES,
                           .keeps = PLAN_FLOW,
                           .run = run};

/* A choice or a narrowed extreme is settled as if it had seen some iteration. */
static bool can_settle_early(Carried carried) {
    return carried.kind != CARRIED_CHOICE && !carried.is_narrowed;
}

/* A pass may have hoisted a load, whose stale value could then lead another astray. */
static bool are_ahead_of_loads(const Plan *plan, WatchVec watches) {
    Map has_watch = {0};
    vec_each (block, plan->blocks) {
        each_inst (inst, block) {
            if (inst->op == OP_WATCH)
                map_put(plan->arena, &has_watch, inst->origin, inst);
            for (unsigned i = 0; inst->op == OP_LOAD && i < watches.count; i++)
                if (inst->origin == watches.items[i].load && !map_get(&has_watch, inst->origin))
                    return false;
        }
    }
    return true;
}

bool can_leave_at_watches(const Plan *plan, WatchVec watches) {
    if (!are_ahead_of_loads(plan, watches))
        return false;
    vec_each (carried, plan->carried)
        if (!can_settle_early(carried))
            return false;
    bool *has_changed = NEW_ARRAY(plan->arena, bool, plan->blocks.count);
    for (bool has_news = true; has_news;) {
        has_news = false;
        vec_each (block, plan->blocks) {
            bool changed = false;
            vec_each (from, block->predecessors)
                changed |= has_changed[from->order];
            each_inst (inst, block) {
                if (changed && inst->op == OP_WATCH)
                    return false;
                changed |= lasts(plan, inst);
            }
            has_news |= changed != has_changed[block->order];
            has_changed[block->order] = changed;
        }
    }
    return true;
}
