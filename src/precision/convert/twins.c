/* -fprecision-compare: give each real of the tuned program a twin, which is computed as the source
 * says, and report the first that parts from its twin.
 *
 *     p = mul(a, b) >> 30     =>     p = mul(a, b) >> 30
 *                                    p' = a' * b'
 *                                    compare(p, p')
 *
 * The twins go where the tuned program goes, and share its integers, so input and output happen
 * once. They are never corrected, so drift adds up. What comes from code that is not followed is
 * its own twin. */
#include "precision/convert/twin_table.h"
#include "precision/program/flow.h"

#include <llvm-c/DebugInfo.h>

typedef struct {
    Program *program;
    TwinTable table;
    const char *const *names; /* these two are by node */
    LLVMValueRef *twins;
} Twinner;

static LLVMValueRef twin_of(const Twinner *twinner, const Node *node) {
    if (node->op == OP_CONSTANT && node->is_real)
        return LLVMConstReal(node->type, node->number);
    return twinner->twins[node->id] ?: node->converted;
}

static double size_of_range(const Node *node) {
    double size = magnitude(is_empty(range_of(node)) ? node->needed : range_of(node));
    /* Where terms cancel, floating point too is only as good as they are. */
    for (unsigned i = 0; is_sum(node) && i < node->use_count; i++)
        size = greater(size, magnitude(node->uses[i].seen));
    return node->stated.has_range ? lesser(size, magnitude(stated_range(&node->stated))) : size;
}

static double limit_of(const Program *program, const Node *node) {
    double limit = program->compared_share * size_of_range(node), proved = range_of(node).error;
    if (node->tolerance > 0)
        return node->tolerance;
    return program->is_narrowed && proved < INFINITY ? greater(limit, proved) : limit;
}

static const char *kind_of(const Node *node) {
    switch (node->op) {
    case OP_ADD:
        return "a sum";
    case OP_SUBTRACT:
        return "a difference";
    case OP_MULTIPLY:
        return node->is_quotient ? "a quotient" : "a product";
    case OP_DIVIDE:
        return "a quotient";
    default:
        return needs_kernel(node->op) ? "a function's result" : "a value";
    }
}

/* `what` is a format, which prints the difference. */
static void build_comparison(const Twinner *twinner, const Node *node, LLVMValueRef value,
                             LLVMValueRef twin, double limit, const char *what) {
    const Program *program = twinner->program;
    SourcePlace place = source_place(program->module, LLVMInstructionGetDebugLoc(node->ir));
    place = place.line == 0 && node->mark ? node->mark->place : place;
    Text format = text_new(program->arena);
    append_literal(&format, place.file);
    text_printf(&format, ":%u: in `", place.line);
    append_literal(&format, ir_name(node->block->routine->original));
    text_printf(&format, "`, %s; the limit is %.3g\n", what, limit);
    LLVMValueRef arguments[] = {value, build_as_double(program, twin, FLOATING),
                                LLVMConstReal(LLVMTypeOf(value), limit),
                                LLVMBuildGlobalString(program->builder, text_string(&format), "")};
    emit_runtime_call(program, "weft_twin_compare", LLVMVoidTypeInContext(program->context),
                      arguments, COUNT_OF(arguments));
}

static void compare_value(const Twinner *twinner, const Node *node, LLVMValueRef value,
                          LLVMValueRef twin) {
    double limit = limit_of(twinner->program, node);
    if (node->is_speculated || limit == 0 || limit == INFINITY)
        return;
    const char *name = twinner->names[node->id];
    Text what = text_new(twinner->program->arena);
    append_literal(&what,
                   name ? arena_format(twinner->program->arena, "`%s`", name) : kind_of(node));
    text_append(&what, " parts from floating point by %.3g");
    build_comparison(twinner, node, value, twin, limit, text_string(&what));
}

/* A threshold may be far smaller than the range of what is compared with it. */
static void compare_decision(const Twinner *twinner, const Node *compare) {
    const Program *program = twinner->program;
    unsigned side = operand(compare, 1)->op == OP_CONSTANT;
    const Node *threshold = operand(compare, side);
    bool decides = false;
    vec_each (user, compare->users)
        decides |= user->op != OP_SELECT || !user->is_real;
    if (!decides || threshold->op != OP_CONSTANT || !isnormal(threshold->number))
        return;
    LLVMValueRef agrees = LLVMBuildICmp(program->builder, LLVMIntEQ, compare->converted,
                                        twin_of(twinner, compare), "");
    LLVMValueRef twin = LLVMBuildSelect(program->builder, agrees, twin_of(twinner, threshold),
                                        twin_of(twinner, operand(compare, 1 - side)), "");
    build_comparison(twinner, compare,
                     build_as_double(program, twin_of(twinner, threshold), FLOATING), twin,
                     program->compared_share * fabs(threshold->number),
                     "a comparison goes the other way in floating point, by %.3g");
}

static LLVMValueRef computed_twin(const Twinner *twinner, const Node *node) {
    LLVMBuilderRef builder = twinner->program->builder;
    if (node->op == OP_PIN || node == node->block->routine->result)
        return twin_of(twinner, operand(node, 0));
    if (is_part_of_multiply_add(node))
        return (node->op == OP_ADD ? LLVMBuildFAdd : LLVMBuildFMul)(
            builder, twin_of(twinner, operand(node, 0)), twin_of(twinner, operand(node, 1)), "");
    LLVMValueRef twin = LLVMInstructionClone(node->ir);
    for (unsigned i = 0; i < node->use_count; i++) {
        const Use *use = &node->uses[i];
        if (use->index >= 0 &&
            (use->node->is_real || (node->op == OP_SELECT && use->node->op == OP_COMPARE)))
            LLVMSetOperand(twin, (unsigned)use->index, twin_of(twinner, use->node));
    }
    LLVMInsertIntoBuilder(builder, twin);
    return twin;
}

static void follow_access(Twinner *twinner, const Node *access) {
    const Program *program = twinner->program;
    bool is_load = access->op == OP_LOAD;
    bool is_plain = is_load ? LLVMIsALoadInst(access->ir) : LLVMIsAStoreInst(access->ir);
    if (!is_plain) {
        LLVMValueRef read = is_load || access->opcode >= STORE_SUM ? access->converted : NULL;
        if (read)
            twinner->twins[access->id] = LLVMBuildFPCast(
                program->builder, build_as_double(program, read, access->format), access->type, "");
        return;
    }
    LLVMValueRef value = access->in_memory ?: is_load ? access->ir : LLVMGetOperand(access->ir, 0);
    value = build_as_double(program, value, access->format);
    if (is_load) {
        twinner->twins[access->id] = find_loaded_twin(&twinner->table, access, value);
        if (access->saturation.below || access->saturation.above)
            compare_value(twinner, access,
                          build_as_double(program, access->converted, access->format),
                          twin_of(twinner, access));
        return;
    }
    /* The starting value of a minimum or a maximum has been replaced on purpose. */
    LLVMValueRef twin = access->is_identity ? value : twin_of(twinner, operand(access, 1));
    keep_stored_twin(&twinner->table, access, value, twin);
    compare_value(twinner, access, value, twin);
}

static void follow_call(Twinner *twinner, const Node *call) {
    const Program *program = twinner->program;
    if (call->is_real && call->use_count > 0)
        twinner->twins[call->id] =
            find_passed_twin(&twinner->table, operand(call, 0),
                             build_as_double(program, call->converted, call->format));
    build_before(program, call->converted);
    vec_each (parameter, call->callee->parameters) {
        if (!parameter->is_real)
            continue;
        LLVMValueRef value = LLVMGetOperand(call->converted, parameter_index);
        keep_passed_twin(&twinner->table, parameter,
                         build_as_double(program, value, parameter->format),
                         twin_of(twinner, operand(parameter, 0)));
    }
}

static void follow_node(Twinner *twinner, const Node *node) {
    const Program *program = twinner->program;
    bool is_computed = node->op >= OP_COPY && node->op <= OP_LIBRARY;
    if (node->op == OP_CALL) {
        follow_call(twinner, node);
    } else if (node->op == OP_COPY_MEMORY) {
        copy_twins(&twinner->table, node);
    } else if (node->op == OP_COMPARE) {
        twinner->twins[node->id] = computed_twin(twinner, node);
        compare_decision(twinner, node);
    } else if (node->is_real && is_access(node)) {
        follow_access(twinner, node);
    } else if (node->is_real && is_computed) {
        LLVMValueRef twin = twinner->twins[node->id] = computed_twin(twinner, node);
        bool is_result = node == node->block->routine->result;
        /* A multiply-add that stays whole has no value for its product. */
        if (node->is_helper && !is_result && node->converted == node->ir)
            return;
        LLVMValueRef value = build_as_double(
            program, is_result ? LLVMGetOperand(node->ir, 0) : node->converted, node->format);
        compare_value(twinner, node, value, twin);
        if (is_result)
            keep_passed_twin(&twinner->table, node, value, twin);
    }
}

static void follow_block(Twinner *twinner, const Block *block) {
    const Program *program = twinner->program;
    vec_each (phi, block->phis) {
        build_before(program, phi->ir);
        if (phi->is_real)
            twinner->twins[phi->id] = LLVMBuildPhi(program->builder, phi->type, "");
    }
    LLVMValueRef last = NULL;
    vec_each (node, block->nodes) {
        if (!LLVMIsAInstruction(node->ir) || LLVMIsAPHINode(node->ir))
            continue;
        if (node->ir != last) {
            build_before(program, node->ir);
            LLVMPositionBuilderBefore(program->builder,
                                      LLVMGetNextInstruction(node->ir) ?: node->ir);
        }
        last = node->ir;
        follow_node(twinner, node);
    }
}

static void follow_routine(Twinner *twinner, const Routine *routine) {
    const Program *program = twinner->program;
    build_before(program, LLVMGetFirstInstruction(routine->blocks.items[0]->ir));
    vec_each (parameter, routine->parameters)
        if (parameter->is_real && routine->call)
            twinner->twins[parameter->id] =
                find_passed_twin(&twinner->table, parameter,
                                 build_as_double(program, parameter->converted, parameter->format));
    vec_each (block, routine->blocks)
        follow_block(twinner, block);
    vec_each (block, routine->blocks) {
        vec_each (phi, block->phis) {
            for (unsigned i = 0; phi->is_real && i < phi->use_count; i++) {
                LLVMValueRef twin = twin_of(twinner, operand(phi, i));
                LLVMAddIncoming(twinner->twins[phi->id], &twin, &phi->uses[i].from->ir, 1);
            }
        }
    }
}

void add_twins(Program *program, const char *const *names) {
    Twinner twinner = {program, new_twin_table(program), names,
                       NEW_ARRAY(program->arena, LLVMValueRef, program->nodes.count)};
    vec_each (routine, program->routines)
        if (routine->is_changed)
            follow_routine(&twinner, routine);
}
