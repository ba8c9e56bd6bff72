/* Build the tests that legality/watches.c has asked for. Addresses are compared in their low 32
 * bits, which is cheap, and errs on the safe side. */
#include "vectorize/legality/dependence.h"
#include "vectorize/legality/watch_places.h"
#include "vectorize/pass/pass.h"

#include <stdlib.h>

enum { MAX_STRIDE = 1 << 12 };

static Inst *build_low_bits(Builder *b, Inst *value, unsigned depth) {
    LLVMTypeRef word = int_type(b->plan, 32);
    bool is_at_hand =
        !value->block || (is_uniform(value) && is_known_at(value, b, MAX_ADDRESS_DEPTH));
    if (is_at_hand || depth == MAX_ADDRESS_DEPTH || !keeps_low_bits(b->plan, value))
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
            Builder b = place_for_watch(plan, inst);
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
