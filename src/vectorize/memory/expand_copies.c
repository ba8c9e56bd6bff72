/* Spell out memcpy, memmove and memset as loads and stores.
 *
 * A small one is a struct assignment, whose fields can then travel in vectors. A long one on a
 * private array becomes a loop, so that the array can still be laid out lane by lane. All others
 * stay calls. */
#include "bridge/memory.h"
#include "vectorize/legality/dependence.h"
#include "vectorize/pass/pass.h"

enum { MAX_UNROLLED_UNITS = 16, DESTINATION = 0, SOURCE = 1, LENGTH = 2 };

/* The size of the elements in which the loop otherwise uses a private array; 0 for other memory. */
static unsigned private_element_bytes(const Plan *plan, const PassContext *context,
                                      LLVMValueRef call, unsigned argument) {
    LLVMValueRef pointer = LLVMGetOperand(call, argument);
    const ScratchArea *area = context->dependences
                                  ? scratch_area_of(&context->dependences->scratch, call, pointer)
                                  : NULL;
    if (area)
        return area->element_bytes;
    LLVMValueRef object = underlying_object(pointer);
    if (!plan_owns_object(plan, object))
        return 0;
    vec_each (block, plan->blocks)
        each_inst (inst, block)
            if (is_access(inst) && underlying_object(inst->access.pointer) == object)
                return type_bytes(plan, accessed_type(inst));
    return 4;
}

static Inst *place_access(Inst *access, const Inst *call, unsigned argument, unsigned unit) {
    unsigned alignment = ir_argument_alignment(call->origin, argument);
    access->access.alignment = alignment < unit ? alignment : unit;
    access->access.pointer = LLVMGetOperand(call->origin, argument);
    return access;
}

static Inst *build_unit(Builder *b, const Inst *call, unsigned unit, Inst *offset) {
    LLVMTypeRef type = int_type(b->plan, 8 * unit);
    if (LLVMIsAMemSetInst(call->origin))
        return build_binary_int(b, OP_MUL, build_cast(b, OP_ZEXT, operand(call, SOURCE), type),
                                INT64_C(0x0101010101010101));
    Inst *address = build_ptradd(b, operand(call, SOURCE), offset);
    return place_access(build_load(b, type, address, 0), call, SOURCE, unit);
}

static void store_unit(Builder *b, const Inst *call, unsigned unit, Inst *offset, Inst *value) {
    Inst *address = build_ptradd(b, operand(call, DESTINATION), offset);
    place_access(build_store(b, address, value, 0), call, DESTINATION, unit);
}

static void unroll(Builder *b, const Inst *call, unsigned unit, unsigned count) {
    Inst *offsets[MAX_UNROLLED_UNITS], *values[MAX_UNROLLED_UNITS];
    for (unsigned i = 0; i < count; i++) {
        offsets[i] = plan_int(b->plan, offset_type(b->plan), i * unit);
        values[i] = build_unit(b, call, unit, offsets[i]);
    }
    for (unsigned i = 0; i < count; i++)
        store_unit(b, call, unit, offsets[i], values[i]);
}

static void build_loop(Builder *b, Inst *call, unsigned unit) {
    Plan *plan = b->plan;
    Inst *length = build_cast(b, OP_ZEXT, operand(call, LENGTH), offset_type(plan));
    Block *before = call->block, *after = split_block(plan, before, call);
    Block *header = block_new(plan, before), *body = block_new(plan, before);
    header->origin = body->origin = NULL;
    header->trips = 16;

    Builder test = {plan, header, NULL, b->origin}, copy = {plan, body, NULL, b->origin};
    Inst *offset = build_phi(plan, header, length->type);
    block_jump(plan, before, header);
    block_branch(plan, header, build_icmp(&test, LLVMIntULT, offset, length), body, after);
    store_unit(&copy, call, unit, offset, build_unit(&copy, call, unit, offset));
    block_jump(plan, body, header);
    vec_push(plan->arena, &offset->operands, plan_int(plan, offset->type, 0));
    vec_push(plan->arena, &offset->operands, build_binary_int(&copy, OP_ADD, offset, unit));
}

static bool expand(Plan *plan, const PassContext *context, Inst *call) {
    if (call->op != OP_CALL || !LLVMIsAMemIntrinsic(call->origin) ||
        operand(call, LENGTH)->type != offset_type(plan))
        return false;
    LLVMValueRef origin = call->origin;
    unsigned element = private_element_bytes(plan, context, origin, DESTINATION);
    if (!element && !LLVMIsAMemSetInst(origin))
        element = private_element_bytes(plan, context, origin, SOURCE);

    unsigned unit = element ?: ir_argument_alignment(origin, DESTINATION) == 8 ? 8 : 4;
    unsigned zeros = ir_known_trailing_zeros(LLVMGetOperand(origin, LENGTH), plan->function);
    while (zeros < 3 && unit > 1U << zeros)
        unit /= 2;

    Builder b = builder_before(plan, call);
    int64_t length;
    if (is_constant(operand(call, LENGTH), &length) &&
        (uint64_t)length / unit <= MAX_UNROLLED_UNITS)
        unroll(&b, call, unit, (unsigned)(length / unit));
    else if (unit == element && !LLVMIsAMemMoveInst(origin))
        build_loop(&b, call, unit);
    else
        return false;
    inst_remove(call);
    return true;
}

const Pass pass_expand_copies = {
    .form = FORM_SCALAR, .before = ARRAYS_PRIVATIZED, .visit_inst = expand};
