/* Conversion: rewrite each routine in the formats that have been chosen.
 *
 * A node's `converted` is always its value in its own format. Where a use wants another format, the
 * change is made just before the user, and LLVM then shares and hoists those. */
#include "bridge/modules.h"
#include "options/options.h"
#include "precision/convert/conversion.h"
#include "precision/explain/causes.h"
#include "precision/prepare/prepare.h"

typedef struct {
    Program *program;
    IrValueVec replaced, emptied_functions;
} Converter;

/* What a select does not pick, or is meant for an edge not taken, may overflow to no effect. */
static Emitter emitter_for(Program *program, const Node *node, const Block *from) {
    bool may_overflow =
        node->is_speculated || node->op == OP_SELECT || (from && from->successors.count > 1);
    return (Emitter){program, options()->precision_traps && !may_overflow, node->is_unbiased,
                     node->saturation};
}

static LLVMTypeRef type_of(const Program *program, const Node *node) {
    return node->is_real && is_fixed(node->format) ? format_type(program, node->format)
                                                   : node->type;
}

static LLVMValueRef fetch(Program *program, const Node *user, const Use *use) {
    const Node *node = use->node;
    if (node->op == OP_CONSTANT && node->is_real && is_fixed(use->format))
        return fixed_constant(format_type(program, use->format), node->number + use->nudge,
                              use->format);
    if (!node->is_real)
        return use->index >= 0 ? LLVMGetOperand(user->ir, (unsigned)use->index) : node->converted;
    Emitter emitter = emitter_for(program, user, use->from);
    bool assigns = user->op == OP_PIN || user->op == OP_COPY ||
                   (user->op == OP_STORE && user->opcode < STORE_SUM);
    if (!assigns || !is_fixed(node->format))
        emitter.saturation = saturation_of_use(use);
    return emit_conversion(emitter, node->converted, node->type, node->format, use->format);
}

static bool is_changed_use(const Use *use) {
    return use->node->is_real && (is_fixed(use->format) || use->node->converted != use->node->ir);
}

static void retype_routine(Converter *converter, Routine *routine) {
    Program *program = converter->program;
    LLVMValueRef old = routine->function;
    LLVMTypeRef *types = NEW_ARRAY(program->arena, LLVMTypeRef, routine->parameters.count);
    vec_each (parameter, routine->parameters)
        types[parameter_index] = type_of(program, parameter);
    LLVMTypeRef result = routine->result ? type_of(program, routine->result)
                                         : LLVMGetReturnType(LLVMGlobalGetValueType(old));
    LLVMTypeRef type = LLVMFunctionType(result, types, routine->parameters.count, false);
    if (type == LLVMGlobalGetValueType(old))
        return;

    analyses_invalidate(program->analyses, old);
    routine->function = ir_move_function(old, type);
    ir_drop_unfit_attributes(routine->function);
    vec_each (parameter, routine->parameters) {
        parameter->converted = LLVMGetParam(routine->function, parameter_index);
        if (!is_fixed(parameter->format))
            LLVMReplaceAllUsesWith(LLVMGetParam(old, parameter_index), parameter->converted);
    }
    vec_push(program->arena, &converter->emptied_functions, old);
}

static void replace(Converter *converter, Node *node, LLVMValueRef value) {
    node->converted = value;
    if (node->is_helper)
        return;
    if (value && LLVMTypeOf(value) == LLVMTypeOf(node->ir))
        LLVMReplaceAllUsesWith(node->ir, value);
    vec_push(converter->program->arena, &converter->replaced, node->ir);
}

static void copy_access(Program *program, LLVMValueRef to, LLVMValueRef from) {
    LLVMSetAlignment(to, LLVMGetAlignment(from));
    if (LLVMIsAtomic(from)) {
        LLVMSetOrdering(to, LLVMGetOrdering(from));
        LLVMSetAtomicSyncScopeID(to, LLVMGetAtomicSyncScopeID(from));
    }
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMInstructionGetAllMetadataOtherThanDebugLoc(from, &count);
    for (unsigned i = 0; i < count; i++)
        LLVMSetMetadata(
            to, LLVMValueMetadataEntriesGetKind(entries, i),
            LLVMMetadataAsValue(program->context, LLVMValueMetadataEntriesGetMetadata(entries, i)));
    LLVMDisposeValueMetadataEntries(entries);
}

static LLVMValueRef build_saturating_sum(Program *program, const Node *store, LLVMValueRef term) {
    LLVMBuilderRef builder = program->builder;
    LLVMTypeRef slot = LLVMTypeOf(term), wide = LLVMInt64TypeInContext(program->context);
    LLVMTypeRef number = LLVMInt32TypeInContext(program->context);
    Format format = store->format;
    term = LLVMBuildIntCast2(builder, term, wide, !format.is_unsigned, "");
    LLVMValueRef arguments[] = {
        LLVMGetOperand(store->ir, 0),
        store->opcode == STORE_SUM ? term : LLVMBuildNeg(builder, term, ""),
        fixed_constant(wide, store->saturation.limits.lo, format),
        fixed_constant(wide, store->saturation.limits.hi, format),
        LLVMConstInt(number, slot == wide, false),
    };
    LLVMValueRef old =
        emit_runtime_call(program, "weft_fixed_add_within", wide, arguments, COUNT_OF(arguments));
    return LLVMBuildTruncOrBitCast(builder, old, slot, "");
}

static LLVMValueRef build_update(Program *program, const Node *store, LLVMValueRef value) {
    if (is_atomic_sum(store) && store->saturation.above)
        return build_saturating_sum(program, store, value);
    LLVMAtomicRMWBinOp op =
        store->opcode == STORE_SUM ? LLVMAtomicRMWBinOpAdd : LLVMAtomicRMWBinOpSub;
    if (store->opcode == STORE_EXTREME &&
        LLVMGetAtomicRMWBinOp(store->ir) == LLVMAtomicRMWBinOpFMax)
        op = store->format.is_unsigned ? LLVMAtomicRMWBinOpUMax : LLVMAtomicRMWBinOpMax;
    else if (store->opcode == STORE_EXTREME)
        op = store->format.is_unsigned ? LLVMAtomicRMWBinOpUMin : LLVMAtomicRMWBinOpMin;
    LLVMValueRef update = LLVMBuildAtomicRMW(program->builder, op, LLVMGetOperand(store->ir, 0),
                                             value, LLVMGetOrdering(store->ir), false);
    copy_access(program, update, store->ir);
    return update;
}

static LLVMTypeRef slot_type(const Program *program, const Node *access) {
    return LLVMIntTypeInContext(program->context, is_fixed(access->format)
                                                      ? slot_bits(access->cells.items[0])
                                                      : access->bits);
}

static void convert_store(Converter *converter, Node *store) {
    Program *program = converter->program;
    LLVMBuilderRef builder = program->builder;
    LLVMValueRef value = store->is_identity
                             ? fixed_constant(type_of(program, store), store->number, store->format)
                             : fetch(program, store, &store->uses[1]);
    value = LLVMBuildIntCast2(builder, value, slot_type(program, store), !store->format.is_unsigned,
                              "");
    if (store->opcode == STORE_IF_UNCHANGED) {
        vec_push(program->arena, &converter->replaced, LLVMGetOperand(store->ir, 2));
        LLVMSetOperand(store->ir, 2, value);
        return;
    }
    if (store->opcode == STORE_PLAIN) {
        store->in_memory = value;
        copy_access(program, LLVMBuildStore(builder, value, LLVMGetOperand(store->ir, 1)),
                    store->ir);
        replace(converter, store, NULL);
        return;
    }
    LLVMValueRef old = build_update(program, store, value);
    replace(converter, store, LLVMBuildTruncOrBitCast(builder, old, type_of(program, store), ""));
}

static void convert_load(Converter *converter, Node *load) {
    Program *program = converter->program;
    /* In a compare-and-swap loop the load is a cast of the integer that was read. */
    LLVMValueRef value = LLVMGetOperand(load->ir, 0);
    if (LLVMIsALoadInst(load->ir)) {
        value = LLVMBuildLoad2(program->builder, slot_type(program, load), value, "");
        copy_access(program, value, load->ir);
        load->in_memory = value;
    }
    value = LLVMBuildTruncOrBitCast(program->builder, value, type_of(program, load), "");
    replace(converter, load,
            emit_saturation(emitter_for(program, load, NULL), value, load->format));
}

static void saturate_copied_fields(Program *program, const Node *copy) {
    LLVMBuilderRef builder = program->builder;
    LLVMValueRef start = LLVMGetOperand(copy->ir, LLVMIsAStoreInst(copy->ir) ? 1 : 0);
    LLVMPositionBuilderBefore(builder, LLVMGetNextInstruction(copy->ir));
    vec_each (field, copy->final_fields) {
        Format format = field.cell->storage->format;
        if (!is_fixed(format) || !saturates(&field.saturation))
            continue;
        LLVMTypeRef slot = LLVMIntTypeInContext(program->context, slot_bits(field.cell));
        LLVMValueRef distance =
            LLVMConstInt(LLVMInt32TypeInContext(program->context),
                         (uint64_t)field.distance / (field.cell->object->packing ?: 1), false);
        LLVMValueRef address = LLVMBuildGEP2(builder, LLVMInt8TypeInContext(program->context),
                                             start, &distance, 1, "");
        LLVMValueRef load = LLVMBuildLoad2(builder, slot, address, "");
        LLVMValueRef value =
            emit_saturation((Emitter){program, .saturation = field.saturation}, load, format);
        value = LLVMBuildIntCast2(builder, value, slot, !format.is_unsigned, "");
        /* The struct may be packed. */
        LLVMSetAlignment(load, 1);
        LLVMSetAlignment(LLVMBuildStore(builder, value, address), 1);
    }
}

static void convert_call(Converter *converter, Node *call) {
    Program *program = converter->program;
    LLVMValueRef function = call->callee->function;
    unsigned count = call->callee->parameters.count;
    LLVMValueRef *arguments = NEW_ARRAY(program->arena, LLVMValueRef, count);
    vec_each (parameter, call->callee->parameters) {
        Use *use = &parameter->uses[0];
        arguments[parameter_index] = is_changed_use(use)
                                         ? fetch(program, parameter, use)
                                         : LLVMGetOperand(call->ir, parameter_index);
    }
    if (function == LLVMGetCalledValue(call->ir)) {
        for (unsigned i = 0; i < count; i++)
            LLVMSetOperand(call->ir, i, arguments[i]);
        return;
    }
    LLVMValueRef fresh = LLVMBuildCall2(program->builder, LLVMGlobalGetValueType(function),
                                        function, arguments, count, "");
    ir_copy_call_attributes(fresh, call->ir);
    replace(converter, call, fresh);
}

static void convert_fixed(Converter *converter, Node *node) {
    Program *program = converter->program;
    if (node->op == OP_LOAD) {
        convert_load(converter, node);
        return;
    }
    if (node->op == OP_STORE) {
        convert_store(converter, node);
        return;
    }
    LLVMValueRef operands[3] = {0};
    for (unsigned i = 0; i < node->use_count; i++)
        operands[i] = fetch(program, node, &node->uses[i]);
    if (node == node->block->routine->result)
        LLVMSetOperand(node->ir, 0, operands[0]);
    else if (node->op == OP_SELECT)
        replace(converter, node,
                LLVMBuildSelect(program->builder, operands[0], operands[1], operands[2], ""));
    else if (is_arithmetic(node->op))
        replace(converter, node, emit_arithmetic(emitter_for(program, node, NULL), node, operands));
    else
        replace(converter, node, operands[0]);
}

static void convert_floating(Converter *converter, Node *node) {
    Program *program = converter->program;
    if (is_part_of_multiply_add(node) &&
        is_fixed((node->op == OP_ADD ? operand(node, 1) : node->users.items[0])->format)) {
        LLVMValueRef a = fetch(program, node, &node->uses[0]),
                     b = fetch(program, node, &node->uses[1]);
        replace(converter, node,
                (node->op == OP_ADD ? LLVMBuildFAdd : LLVMBuildFMul)(program->builder, a, b, ""));
        return;
    }
    for (unsigned i = 0; i < node->use_count; i++) {
        const Use *use = &node->uses[i];
        if (!is_changed_use(use))
            continue;
        if (use->index >= 0)
            LLVMSetOperand(node->ir, (unsigned)use->index, fetch(program, node, use));
        else if (node->op == OP_STORE)
            LLVMSetOperand(node->ir, 2,
                           LLVMBuildBitCast(program->builder, fetch(program, node, use),
                                            slot_type(program, node), ""));
    }
}

static void fill_phi(Program *program, Node *phi) {
    for (unsigned i = 0; i < phi->use_count; i++) {
        Use *use = &phi->uses[i];
        if (!is_changed_use(use))
            continue;
        /* Two edges from one block must bring the very same value. */
        unsigned first = 0;
        while (phi->uses[first].from != use->from)
            first++;
        build_before(program, LLVMGetBasicBlockTerminator(use->from->ir));
        LLVMValueRef value =
            first < i ? LLVMGetIncomingValue(phi->converted, first) : fetch(program, phi, use);
        if (phi->converted == phi->ir)
            LLVMSetOperand(phi->ir, i, value);
        else
            ir_add_incoming(phi->converted, value, use->from->ir);
    }
}

static void convert_routine(Converter *converter, const Routine *routine) {
    Program *program = converter->program;
    vec_each (block, routine->blocks) {
        vec_each (phi, block->phis) {
            if (!is_fixed(phi->format))
                continue;
            build_before(program, phi->ir);
            replace(converter, phi, LLVMBuildPhi(program->builder, type_of(program, phi), ""));
        }
        vec_each (node, block->nodes) {
            if (!LLVMIsAInstruction(node->ir) || LLVMIsAPHINode(node->ir))
                continue;
            build_before(program, node->ir);
            if (node->op == OP_CALL)
                convert_call(converter, node);
            else if (node->final_fields.count > 0)
                saturate_copied_fields(program, node);
            else if (is_fixed(node->format))
                convert_fixed(converter, node);
            else
                convert_floating(converter, node);
        }
    }
    vec_each (block, routine->blocks)
        vec_each (phi, block->phis)
            fill_phi(program, phi);
}

void find_changed_routines(Program *program) {
    vec_each (node, program->nodes) {
        bool changes =
            is_fixed(node->format) || (program->compared_share > 0 && node->is_real && node->block);
        for (unsigned i = 0; node->block && i < node->use_count; i++)
            changes |= packing_behind(operand(node, i)) > 1;
        changes |= node->op == OP_ALLOCATE && packing_behind(node) > 1;
        vec_each (field, node->final_fields)
            changes |= is_fixed(field.cell->storage->format);
        for (const Node *at = node; changes && at; at = caller_of(at))
            at->block->routine->is_changed = true;
    }
}

void convert_program(Program *program) {
    Converter converter = {.program = program};
    const char **names = program->compared_share > 0 ? find_value_names(program) : NULL;
    unroll_short_loops(program);
    pack_addresses(program, &converter.replaced);
    vec_each (routine, program->routines)
        if (routine->call && routine->is_changed)
            retype_routine(&converter, routine);
    vec_each (routine, program->routines)
        if (routine->is_changed)
            convert_routine(&converter, routine);
    if (names)
        add_twins(program, names);
    describe_for_debugger(program);
    vec_each (instruction, converter.replaced)
        if (LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMVoidTypeKind)
            LLVMReplaceAllUsesWith(instruction, LLVMGetPoison(LLVMTypeOf(instruction)));
    vec_each (instruction, converter.replaced)
        LLVMInstructionEraseFromParent(instruction);
    vec_each (function, converter.emptied_functions)
        erase_function(program, function);
    convert_initializers(program);
    pack_allocations(program);
}
