/* Bring back the constants between the parts of addresses that LLVM has hoisted.
 *
 *     a = 1 - low; b = 2 - low                  a = 1 - low
 *     loop { q[a + ...]; q[b + ...] }     =>    loop { q[a + ...]; q[a + 1 + ...] }
 *
 * Fortran's lower bounds make these of nearly every constant subscript, and would hide which
 * elements are neighbours. It is for Fortran alone, where no such part overflows unless all do. */
#include "depend/loops.h"
#include "plan/import.h"
#include "vectorize/pass/pass.h"

typedef struct {
    Plan *plan;
    Map firsts; /* a scalar evolution less its constant, to the first input that has it */
    Map seen;
    bool has_changed;
} Relater;

static Inst *related_input(Relater *r, Inst *user, Inst *input) {
    Plan *plan = r->plan;
    if (!(LLVMIsAInstruction(input->origin) || LLVMIsAArgument(input->origin)) ||
        is_in_loop(plan, input->origin) ||
        !(type_is_pointer(input->type) || input->type == offset_type(plan)))
        return input;
    Scev *whole = scev_of(plan->evolution, input->origin);
    int64_t constant = constant_part_of(whole);
    Scev *rest = scev_subtract(plan->evolution, whole,
                               scev_int(plan->evolution, offset_type(plan), constant));
    Inst *first = map_get(&r->firsts, rest) ?: input;
    map_put(plan->arena, &r->firsts, rest, first);
    int64_t distance;
    if (first == input ||
        __builtin_sub_overflow(constant, constant_part_of(scev_of(plan->evolution, first->origin)),
                               &distance))
        return input;
    Builder b = builder_before(plan, user);
    r->has_changed = true;
    return type_is_pointer(input->type)
               ? build_ptradd(&b, first, plan_int(plan, offset_type(plan), distance))
               : build_binary_int(&b, OP_ADD, first, distance);
}

static void visit_operand(Relater *r, Inst *user, unsigned index, unsigned depth) {
    Inst *value = operand(user, index);
    if (value->op == OP_INPUT) {
        user->operands.items[index] = related_input(r, user, value);
        return;
    }
    bool is_linear = value->op == OP_PTRADD || value->op == OP_ADD || value->op == OP_SUB ||
                     value->op == OP_MUL || value->op == OP_SHL;
    if (!is_linear || depth == MAX_EXPRESSION_DEPTH || map_get(&r->seen, value))
        return;
    map_put(r->plan->arena, &r->seen, value, value);
    visit_operand(r, value, 0, depth + 1);
    visit_operand(r, value, 1, depth + 1);
}

static bool run(Plan *plan, const PassContext *context) {
    (void)context;
    if (!plan->evolution || !is_fortran_module(LLVMGetGlobalParent(plan->function)))
        return false;
    Relater r = {.plan = plan};
    InstVec insts = plan_list_insts(plan);
    vec_each (inst, insts)
        if (is_access(inst))
            visit_operand(&r, inst, 0, 0);
    return r.has_changed;
}

const Pass pass_related_inputs = {
    .form = FORM_SCALAR, .before = ADDRESSES_SPLIT, .keeps = PLAN_FLOW, .run = run};
