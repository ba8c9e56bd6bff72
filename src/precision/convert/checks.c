/* -fprecision-check: test each stated range at run time. The program stays floating point, so the
 * value that is reported is the true one, and not what became of it in a format too small. */
#include "precision/convert/conversion.h"
#include "support/text.h"

#include <llvm-c/DebugInfo.h>

static const char *message_for(Program *program, const Node *node) {
    SourcePlace stated = node->mark->place;
    SourcePlace place = source_place(program->module, LLVMInstructionGetDebugLoc(node->ir));
    place = place.line > 0 ? place : stated;
    Text format = text_new(program->arena);
    append_literal(&format, place.file);
    text_printf(&format, ":%u: value %%.9g is outside range(%g, %g), stated at ", place.line,
                node->stated.lo, node->stated.hi);
    append_literal(&format, stated.file);
    text_printf(&format, ":%u\n", stated.line);
    return text_string(&format);
}

/* Clones of one function share the flag, so that a place is reported once. */
static LLVMValueRef reported_flag(Program *program, const char *message) {
    const char *name = arena_format(program->arena, "weft.reported.%s", message);
    LLVMValueRef flag = LLVMGetNamedGlobal(program->module, name);
    if (!flag) {
        LLVMTypeRef byte = LLVMInt8TypeInContext(program->context);
        flag = LLVMAddGlobal(program->module, byte, name);
        LLVMSetInitializer(flag, LLVMConstNull(byte));
        LLVMSetLinkage(flag, LLVMPrivateLinkage);
    }
    return flag;
}

static void check_value(Program *program, const Node *node, LLVMValueRef value, IrValueVec *flags) {
    LLVMBuilderRef builder = program->builder;
    LLVMTypeRef real = LLVMDoubleTypeInContext(program->context);
    double lo = node->stated.lo, hi = node->stated.hi;
    /* The float nearest to 0.1 is not outside range(0, 0.1). */
    if (node->is_real && node->bits == 32) {
        lo = lesser(lo, (float)lo);
        hi = greater(hi, (float)hi);
    }
    bool is_unsigned = hi > ldexp(1, (int)node->bits - 1) - 1 && lo >= 0;
    value = node->is_real ? LLVMBuildFPCast(builder, value, real, "")
            : is_unsigned ? LLVMBuildUIToFP(builder, value, real, "")
                          : LLVMBuildSIToFP(builder, value, real, "");
    const char *message = message_for(program, node);
    LLVMValueRef arguments[] = {value, LLVMConstReal(real, lo), LLVMConstReal(real, hi),
                                reported_flag(program, message),
                                LLVMBuildGlobalString(builder, message, "")};
    vec_push(program->arena, flags, arguments[3]);
    emit_runtime_call(program, "weft_check_range", LLVMVoidTypeInContext(program->context),
                      arguments, COUNT_OF(arguments));
}

/* Whether a load may find a value that no checked store has put there. */
static bool may_load_unchecked(const Node *load) {
    vec_each (cell, load->cells) {
        LLVMValueRef initializer =
            cell->object->global ? LLVMGetInitializer(cell->object->global) : NULL;
        if (cell->escape || cell->is_copied_to || (initializer && !LLVMIsNull(initializer)))
            return true;
        vec_each (store, cell->storage->stores)
            if (!store->stated.has_range || store->opcode >= STORE_SUM)
                return true;
    }
    return false;
}

void insert_range_checks(Program *program) {
    IrValueVec flags = {0};
    vec_each (node, program->nodes) {
        bool is_checked = node->op == OP_PIN ||
                          (node->op == OP_STORE && node->opcode == STORE_PLAIN) ||
                          (node->op == OP_LOAD && may_load_unchecked(node));
        if (!is_checked || !node->stated.has_range || !node->mark || node->is_helper)
            continue;
        build_before(program, node->ir);
        if (node->op == OP_LOAD)
            LLVMPositionBuilderBefore(program->builder, LLVMGetNextInstruction(node->ir));
        check_value(program, node, node->op == OP_LOAD ? node->ir : LLVMGetOperand(node->ir, 0),
                    &flags);
        for (const Node *at = node; at; at = caller_of(at))
            at->block->routine->is_changed = true;
    }
    vec_each (flag, flags)
        LLVMSetValueName2(flag, "", 0);
}
