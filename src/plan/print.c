#include "plan/print.h"

#include "bridge/target.h"
#include "plan/flow.h"

#include <inttypes.h>

static void print_owned(Text *out, char *message) {
    text_append(out, message);
    LLVMDisposeMessage(message);
}

static void print_value(Text *out, const Inst *value) {
    if (value->op != OP_INPUT) {
        text_printf(out, "%s%u", value->block ? "%" : "$", value->id);
        return;
    }
    size_t length;
    const char *name = LLVMGetValueName2(value->origin, &length);
    int64_t number;
    if (is_constant(value, &number))
        text_printf(out, "%" PRId64, type_is_bool(value->type) ? -number : number);
    else if (length > 0)
        text_printf(out, "$%s", name);
    else if (LLVMIsAConstant(value->origin))
        print_owned(out, LLVMPrintValueToString(value->origin));
    else
        text_printf(out, "$%u", value->id);
}

static void print_access(Text *out, const Access *access) {
    static const char *const names[] = {"", ".uniform", ".strided", ".spaced", ".indexed"};
    text_append(out, names[access->kind]);
    if (access->kind == ACCESS_STRIDED || access->kind == ACCESS_INDEXED)
        text_printf(out, "(%" PRId64 ")", access->scale);
    if (access->group)
        text_printf(out, ".group(%%%u)", access->group->leader->id);
}

static void print_operation(Text *out, const Inst *inst) {
    text_append(out, op_table[inst->op].name);
    if (is_access(inst))
        print_access(out, &inst->access);
    else if (inst->op == OP_INTRINSIC)
        text_printf(out, " %s", intrinsic_base_name((unsigned)inst->detail));
    else if (inst->detail)
        text_printf(out, "(%" PRId64 ")", inst->detail);
}

static void print_inst(Text *out, const Inst *inst) {
    if (!type_is_void(inst->type)) {
        text_printf(out, "%%%u: ", inst->id);
        print_owned(out, LLVMPrintTypeToString(inst->type));
        text_append(out, " = ");
    }
    print_operation(out, inst);
    vec_each (value, inst->operands) {
        text_append(out, value_index ? ", " : " ");
        print_value(out, value);
        if (inst->op == OP_PHI)
            text_printf(out, " from b%u", inst->block->predecessors.items[value_index]->id);
    }
    if (inst->mask) {
        text_append(out, " [mask ");
        print_value(out, inst->mask);
        text_append(out, "]");
    }
    if (inst->shape.kind == SHAPE_STRIDED)
        text_printf(out, " ; stride %" PRId64, inst->shape.stride);
    else if (inst->shape.kind != SHAPE_UNSET)
        text_append(out, is_varying(inst) ? " ; varying" : " ; uniform");
}

static void print_branch(Text *out, const Block *block) {
    if (block->condition) {
        text_append(out, "branch ");
        print_value(out, block->condition);
        text_printf(out, ", b%u, b%u", block->successors[0]->id, block->successors[1]->id);
    } else if (block->successors[0]) {
        text_printf(out, "jump b%u", block->successors[0]->id);
    } else {
        text_append(out, "done");
    }
}

void plan_print(const Plan *plan, Text *out) {
    vec_each (block, plan->blocks) {
        int indent = block->region ? 2 * (int)block->region->depth : 0;
        if (is_header(block))
            text_printf(out, "%*s%sloop {\n", indent - 2, "",
                        block->heads_divergent_loop ? "divergent " : "");
        text_printf(out, "%*sb%u:\n", indent, "", block->id);
        each_inst (inst, block) {
            text_printf(out, "%*s", indent + 2, "");
            print_inst(out, inst);
            text_append(out, "\n");
        }
        text_printf(out, "%*s", indent + 2, "");
        print_branch(out, block);
        text_append(out, "\n");
        if (is_latch(block))
            text_printf(out, "%*s}\n", indent - 2, "");
    }
}
