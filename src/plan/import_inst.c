/* Import instructions. What has no vector form is gathered into a run that goes lane by lane. */
#include "plan/importer.h"

#include "bridge/ir.h"
#include "bridge/memory.h"
#include "bridge/metadata.h"
#include "bridge/target.h"
#include "depend/loops.h"

const char *ir_intrinsic_name(LLVMValueRef inst) {
    LLVMValueRef callee = LLVMIsACallInst(inst) ? LLVMIsAFunction(LLVMGetCalledValue(inst)) : NULL;
    unsigned id = callee ? LLVMGetIntrinsicID(callee) : 0;
    return id ? intrinsic_base_name(id) : "";
}

unsigned ir_value_operand_count(LLVMValueRef inst) {
    return LLVMIsACallInst(inst) ? LLVMGetNumArgOperands(inst) : (unsigned)LLVMGetNumOperands(inst);
}

LLVMMetadataRef ir_access_groups(LLVMValueRef inst) {
    static const char kind[] = "llvm.access.group";
    return md_attached(inst,
                       LLVMGetMDKindIDInContext(LLVMGetValueContext(inst), kind, sizeof kind - 1));
}

bool is_in_access_group(LLVMValueRef inst, LLVMMetadataRef group) {
    LLVMMetadataRef groups = group && inst ? ir_access_groups(inst) : NULL;
    for (unsigned i = 0; i < md_count(groups); i++)
        if (md_operand(groups, i) == group)
            return true;
    return groups && groups == group;
}

bool is_lane_type(LLVMTypeRef type) {
    if (type_is_pointer(type))
        return LLVMGetPointerAddressSpace(type) == 0;
    return type_is_float(type) || (type_is_integer(type) && LLVMGetIntTypeWidth(type) <= 128);
}

static bool has_lane_types(LLVMValueRef inst) {
    for (int i = 0; i < LLVMGetNumOperands(inst); i++)
        if (!is_lane_type(LLVMTypeOf(LLVMGetOperand(inst, i))))
            return false;
    return is_lane_type(LLVMTypeOf(inst)) || type_is_void(LLVMTypeOf(inst));
}

static Op op_for(LLVMValueRef inst) {
    Op op = 0;
    while (op < OP_COUNT && op_table[op].opcode != LLVMGetInstructionOpcode(inst))
        op++;
    return op;
}

static unsigned elementwise_intrinsic(const Plan *plan, LLVMValueRef inst) {
    unsigned id = *ir_intrinsic_name(inst) ? LLVMGetIntrinsicID(LLVMGetCalledValue(inst)) : 0;
    if (!id || !intrinsic_is_elementwise(id))
        return 0;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(inst); i++)
        if (intrinsic_takes_scalar(id, i) && is_in_loop(plan, LLVMGetOperand(inst, i)))
            return 0;
    return id;
}

bool is_computation(const Plan *plan, LLVMValueRef inst) {
    return has_lane_types(inst) && (op_for(inst) != OP_COUNT || LLVMIsAGetElementPtrInst(inst) ||
                                    elementwise_intrinsic(plan, inst));
}

static Inst *import_address(Importer *importer, Builder *b, LLVMValueRef gep) {
    Plan *plan = importer->plan;
    Inst *address = imported(importer, LLVMGetOperand(gep, 0));
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        LLVMValueRef index = LLVMGetOperand(gep, i);
        Inst *bytes;
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            unsigned field = (unsigned)LLVMConstIntGetZExtValue(index);
            bytes = plan_int(plan, offset_type(plan),
                             (int64_t)LLVMOffsetOfElement(plan->layout, type, field));
            type = LLVMStructGetTypeAtIndex(type, field);
        } else {
            type = i > 1 ? LLVMGetElementType(type) : type;
            bytes = build_binary_int(b, OP_MUL,
                                     build_resize(b, imported(importer, index), offset_type(plan)),
                                     (int64_t)LLVMABISizeOfType(plan->layout, type));
        }
        address = build_ptradd(b, address, bytes);
    }
    return address;
}

/* Induction variables are widened to 64 bits and cut back where needed, without these flags. */
static unsigned flags_of_truncation(const Plan *plan, LLVMValueRef trunc) {
    int64_t least, greatest;
    Scev *source = scev_of(plan->evolution, LLVMGetOperand(trunc, 0));
    if (!scev_signed_range(plan->evolution, source, &least, &greatest))
        return 0;
    int64_t limit = INT64_C(1) << (type_bits(plan, LLVMTypeOf(trunc)) - 1);
    return (least >= -limit && greatest < limit ? NO_SIGNED_WRAP : 0) |
           (least >= 0 && greatest / 2 < limit ? NO_UNSIGNED_WRAP : 0);
}

static void import_flags(const Plan *plan, Inst *inst, LLVMValueRef origin) {
    switch (inst->op) {
    case OP_TRUNC:
        inst->flags = flags_of_truncation(plan, origin);
        __attribute__((fallthrough));
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_SHL:
        inst->flags |=
            (LLVMGetNSW(origin) ? NO_SIGNED_WRAP : 0) | (LLVMGetNUW(origin) ? NO_UNSIGNED_WRAP : 0);
        break;
    case OP_OR:
        if (LLVMGetIsDisjoint(origin)) {
            inst->op = OP_ADD;
            inst->flags = NO_SIGNED_WRAP | NO_UNSIGNED_WRAP;
        }
        break;
    case OP_UDIV:
    case OP_SDIV:
    case OP_LSHR:
    case OP_ASHR:
        inst->flags = LLVMGetExact(origin) ? EXACT : 0;
        break;
    case OP_ZEXT:
    case OP_UITOFP:
        inst->flags = LLVMGetNNeg(origin) ? NON_NEGATIVE : 0;
        break;
    case OP_ICMP:
        inst->detail = LLVMGetICmpPredicate(origin);
        break;
    case OP_FCMP:
        inst->detail = LLVMGetFCmpPredicate(origin);
        break;
    default:
        break;
    }
    if (LLVMCanValueUseFastMathFlags(origin))
        inst->fast_math = LLVMGetFastMathFlags(origin);
}

Inst *import_operation(Builder *b, LLVMValueRef origin, LLVMTypeRef type, InstVec operands) {
    bool is_call = LLVMIsACallInst(origin);
    Inst *inst = build_inst(b, is_call ? OP_INTRINSIC : op_for(origin), type, NULL, NULL, NULL);
    inst->operands = operands;
    inst->detail = is_call ? elementwise_intrinsic(b->plan, origin) : 0;
    import_flags(b->plan, inst, origin);
    return inst;
}

static Inst *import_with_operands(Importer *importer, Builder *b, LLVMValueRef origin) {
    InstVec operands = {0};
    for (unsigned i = 0; i < ir_value_operand_count(origin); i++)
        vec_push(b->plan->arena, &operands, imported(importer, LLVMGetOperand(origin, i)));
    Inst *inst = import_operation(b, origin, LLVMTypeOf(origin), operands);
    inst->is_original = true;
    return inst;
}

Inst *import_computation(Importer *importer, Builder *b, LLVMValueRef origin) {
    return LLVMIsAGetElementPtrInst(origin) ? import_address(importer, b, origin)
                                            : import_with_operands(importer, b, origin);
}

static bool is_plain_access(const Plan *plan, LLVMValueRef inst) {
    if (!LLVMIsALoadInst(inst) && !LLVMIsAStoreInst(inst))
        return false;
    LLVMTypeRef type = LLVMTypeOf(LLVMIsALoadInst(inst) ? inst : LLVMGetOperand(inst, 0));
    if (!has_lane_types(inst) || LLVMGetOrdering(inst) != LLVMAtomicOrderingNotAtomic)
        return false;
    unsigned bits = type_bits(plan, type);
    return bits == 8 || bits == 16 || bits == 32 || bits == 64;
}

static bool is_plain_call(const Plan *plan, LLVMValueRef inst) {
    return LLVMIsACallInst(inst) && has_lane_types(inst) && LLVMGetNumOperandBundles(inst) == 0 &&
           !is_in_loop(plan, LLVMGetCalledValue(inst));
}

static bool jumps_between_lines(const Plan *plan, LLVMValueRef access, LLVMValueRef pointer) {
    Induction address =
        induction_of(scev_of(plan->evolution, pointer),
                     ir_loop_of_block(plan->analyses, LLVMGetInstructionParent(access)));
    return address.step && (address.constant_step == 0 || address.constant_step >= CACHE_LINE ||
                            address.constant_step <= -CACHE_LINE);
}

Inst *import_access(Importer *importer, Builder *b, LLVMValueRef origin, unsigned offset,
                    LLVMTypeRef type, Inst *value) {
    LLVMValueRef pointer = LLVMGetOperand(origin, value != NULL);
    Inst *address = build_ptradd(b, imported(importer, pointer),
                                 plan_int(b->plan, offset_type(b->plan), offset));
    /* Any more than its own size may hold only in the iterations that get here. */
    unsigned alignment = LLVMGetAlignment(origin),
             bytes = type_bytes(b->plan, value ? value->type : type);
    alignment = alignment < bytes ? alignment : bytes;
    Inst *access =
        value ? build_store(b, address, value, alignment) : build_load(b, type, address, alignment);
    access->access.pointer = pointer;
    access->access.jumps = jumps_between_lines(importer->plan, origin, pointer);
    Evolution *evolution = importer->plan->evolution;
    if (scev_is_available_before(evolution,
                                 scev_pointer_base(evolution, scev_of(evolution, pointer)),
                                 importer->plan->loop) &&
        !map_get(&importer->private_derived, underlying_object(pointer)))
        access->flags |= ONE_OBJECT;
    access->is_original = true;
    return access;
}

/* Hints that speak of one iteration, and would not be true of a vector of them. */
bool is_hint(LLVMValueRef inst) {
    static const char *const hints[] = {
        "llvm.lifetime.start", "llvm.lifetime.end", "llvm.assume",
        "llvm.prefetch",       "llvm.sideeffect",   "llvm.pseudoprobe",
        "llvm.fake.use",       "llvm.donothing",    "llvm.experimental.noalias.scope.decl",
    };
    const char *name = ir_intrinsic_name(inst);
    for (unsigned i = 0; *name && i < COUNT_OF(hints); i++)
        if (string_equals(name, hints[i]))
            return true;
    return false;
}

static bool is_float_call(LLVMValueRef inst) {
    return LLVMIsACallInst(inst) && LLVMGetNumArgOperands(inst) > 0 &&
           type_is_float(LLVMTypeOf(LLVMGetOperand(inst, 0)));
}

static bool check_supported(const Importer *importer, LLVMValueRef inst) {
    Plan *plan = importer->plan;
    bool has_volatile_flag = LLVMIsALoadInst(inst) || LLVMIsAStoreInst(inst) ||
                             LLVMIsAAtomicRMWInst(inst) || LLVMIsAAtomicCmpXchgInst(inst);
    if ((has_volatile_flag && LLVMGetVolatile(inst)) ||
        (LLVMIsAMemIntrinsic(inst) && !LLVMIsNull(LLVMGetOperand(inst, 3))))
        return refuse(plan, REFUSED_INSTRUCTION, inst, "it holds a volatile access");
    if (LLVMIsAAllocaInst(inst) || string_after(ir_intrinsic_name(inst), "llvm.stack"))
        return refuse(plan, REFUSED_INSTRUCTION, inst, "it holds an array of variable length");
    if (string_after(ir_intrinsic_name(inst), "llvm.experimental.constrained") ||
        (has_strict_floats(plan) && is_float_call(inst)))
        return refuse(plan, REFUSED_INSTRUCTION, inst,
                      "its floating-point exceptions must be raised exactly");
    if (LLVMIsACallInst(inst) && LLVMIsAInlineAsm(LLVMGetCalledValue(inst)))
        return refuse(plan, REFUSED_INSTRUCTION, inst, "it holds inline assembly");
    if (LLVMIsACallInst(inst) && ir_call_is_pinned(inst))
        return refuse(plan, REFUSED_CALL, inst, "it holds a call that must not be duplicated");
    /* One statement is several calls, which must not be mixed with those of another lane. */
    if (ir_calls(inst, "_FortranAio"))
        return refuse(plan, REFUSED_CALL, inst, "it holds an input or output statement");
    if (LLVMIsAPHINode(inst) && !is_lane_type(LLVMTypeOf(inst)) && !map_get(&importer->split, inst))
        return refuse(plan, REFUSED_INSTRUCTION, inst, "it uses a type that has no vector form");
    return true;
}

static bool needs_serial_run(const Importer *importer, LLVMValueRef inst) {
    const Plan *plan = importer->plan;
    if (LLVMIsAPHINode(inst) || LLVMIsATerminatorInst(inst) || is_hint(inst) ||
        map_get(&importer->split, inst))
        return false;
    return is_in_access_group(inst, importer->serial_group) ||
           !(is_computation(plan, inst) || is_plain_access(plan, inst) ||
             is_plain_call(plan, inst));
}

bool ir_uses_any(LLVMValueRef inst, const Map *values) {
    for (int i = 0; i < LLVMGetNumOperands(inst); i++)
        if (map_get(values, LLVMGetOperand(inst, i)))
            return true;
    return false;
}

static bool is_used_outside(LLVMValueRef inst, const Map *members) {
    each_ir_use(use, inst) if (!map_get(members, LLVMGetUser(use)) &&
                               !is_hint(LLVMGetUser(use))) return true;
    return false;
}

Inst *build_serial(Importer *importer, Builder *b, SerialRun *run, const Map *arrivals) {
    Plan *plan = importer->plan;
    InstVec operands = {0};
    Map listed = {0};
    vec_each (inst, run->insts) {
        for (int i = 0; i < LLVMGetNumOperands(inst); i++) {
            LLVMValueRef used =
                map_get(arrivals, LLVMGetOperand(inst, i)) ?: LLVMGetOperand(inst, i);
            vec_push(plan->arena, &run->used, used);
            bool differs = is_in_loop(plan, used) || map_get(&importer->private_derived, used);
            if (!differs || map_get(&listed, used))
                continue;
            if (!is_lane_type(LLVMTypeOf(used)))
                refuse(plan, REFUSED_INSTRUCTION, inst, "it uses a type that has no vector form");
            map_put(plan->arena, &listed, used, used);
            vec_push(plan->arena, &run->inputs, used);
            vec_push(plan->arena, &operands, imported(importer, used));
        }
        map_put(plan->arena, &listed, inst, inst);
    }
    b->origin = run->insts.items[0];
    Inst *serial = build_inst(b, OP_SERIAL, NULL, NULL, NULL, NULL);
    serial->operands = operands;
    serial->run = run;
    return serial;
}

static void import_serial_run(Importer *importer, Builder *b, SerialRun *run, const Map *members) {
    Plan *plan = importer->plan;
    Inst *serial = build_serial(importer, b, run, &(Map){0});
    vec_each (inst, run->insts) {
        if (!is_used_outside(inst, members))
            continue;
        if (!is_lane_type(LLVMTypeOf(inst)))
            refuse(plan, REFUSED_INSTRUCTION, inst, "it uses a type that has no vector form");
        b->origin = inst;
        Inst *result = build_inst(b, OP_RESULT, LLVMTypeOf(inst), serial, NULL, NULL);
        result->detail = run->outputs.count;
        vec_push(plan->arena, &run->outputs, inst);
        map_put(plan->arena, &importer->values, inst, result);
    }
}

static Inst *import_instruction(Importer *importer, Builder *b, LLVMValueRef origin) {
    Plan *plan = importer->plan;
    b->origin = origin;
    if (map_get(&importer->split, origin))
        return import_split_instruction(importer, b, origin);
    if (LLVMIsAPHINode(origin)) {
        Inst *phi = build_inst(b, OP_PHI, LLVMTypeOf(origin), NULL, NULL, NULL);
        phi->is_original = true;
        return phi;
    }
    if (is_computation(plan, origin))
        return import_computation(importer, b, origin);
    if (!LLVMIsACallInst(origin))
        return import_access(
            importer, b, origin, 0, LLVMTypeOf(origin),
            LLVMIsAStoreInst(origin) ? imported(importer, LLVMGetOperand(origin, 0)) : NULL);
    Inst *call = import_with_operands(importer, b, origin);
    call->op = OP_CALL;
    call->detail = 0;
    call->flags = ir_writes_memory(origin) ? LANE_BY_LANE : 0;
    return call;
}

/* The run spans from the first instruction that needs it to the last. Of those in between, it
 * takes the ones that use it or touch memory; the others go ahead of it. */
void import_instructions(Importer *importer, Block *block) {
    Plan *plan = importer->plan;
    LLVMValueRef last_serial = NULL;
    each_ir_inst (inst, block->origin) {
        if (!check_supported(importer, inst))
            return;
        if (needs_serial_run(importer, inst))
            last_serial = inst;
    }

    Builder b = builder_at_end(plan, block);
    SerialRun *run = last_serial ? NEW(plan->arena, SerialRun) : NULL;
    Map members = {0};
    each_ir_inst (inst, block->origin) {
        if (LLVMIsATerminatorInst(inst) || is_hint(inst) || map_get(&importer->values, inst))
            continue;
        bool is_open = run && run->insts.count > 0;
        bool is_caught = is_open && (ir_uses_any(inst, &members) || ir_reads_memory(inst) ||
                                     ir_has_side_effects(inst));
        if (!is_caught && !(run && needs_serial_run(importer, inst))) {
            map_put(plan->arena, &importer->values, inst, import_instruction(importer, &b, inst));
            continue;
        }
        if (map_get(&importer->split, inst)) {
            refuse(plan, REFUSED_INSTRUCTION, inst, "it uses a type that has no vector form");
            return;
        }
        vec_push(plan->arena, &run->insts, inst);
        map_put(plan->arena, &members, inst, inst);
        if (inst == last_serial) {
            import_serial_run(importer, &b, run, &members);
            run = NULL;
        }
    }
}
