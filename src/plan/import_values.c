/* Import single values: computations, accesses and conditions. The rest of the import builds on it.
 */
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
    return md_attached(inst, md_kind(LLVMGetValueContext(inst), kind));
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

bool has_lane_types(LLVMValueRef inst) {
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

Inst *import_with_operands(Importer *importer, Builder *b, LLVMValueRef origin) {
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

Inst *imported(Importer *importer, LLVMValueRef value) {
    Plan *plan = importer->plan;
    Inst *inst = map_get(&importer->values, value);
    if (inst)
        return inst_current(inst);
    if (!map_get(&importer->private_derived, value))
        return plan_input(plan, value);

    /* LLVM hoisted this as invariant, but it differs once each lane has storage of its own. */
    Builder b = builder_at_end(plan, plan->entry);
    b.origin = value;
    if (LLVMIsAAllocaInst(value)) {
        inst = build_inst(&b, OP_PRIVATE, LLVMTypeOf(value), NULL, NULL, NULL);
        inst->detail = (int64_t)ir_static_alloca_bytes(value);
    } else if (is_computation(plan, value)) {
        inst = import_computation(importer, &b, value);
    } else {
        refuse(plan, REFUSED_INSTRUCTION, value, "a private array's address is chosen outside it");
        inst = plan_input(plan, value);
    }
    map_put(plan->arena, &importer->values, value, inst);
    return inst;
}

void import_carried_value(Importer *importer, Builder *b, LLVMValueRef phi) {
    Plan *plan = importer->plan;
    b->origin = phi;
    Inst *carried = build_inst(b, OP_CARRIED, LLVMTypeOf(phi), NULL, NULL, NULL);
    carried->detail = plan->carried.count;
    carried->is_original = true;
    map_put(plan->arena, &importer->values, phi, carried);
    vec_push(
        plan->arena, &plan->carried,
        (Carried){.type = carried->type, .phi = phi, .result = value_at_latch(plan->loop, phi)});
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

Inst *build_goes_to(Importer *importer, Builder *b, LLVMValueRef terminator,
                    LLVMBasicBlockRef destination) {
    Plan *plan = importer->plan;
    bool is_first = LLVMGetSuccessor(terminator, 0) == destination;
    if (!LLVMIsASwitchInst(terminator)) {
        Inst *condition = imported(importer, LLVMGetCondition(terminator));
        return is_first ? condition : build_not(b, condition);
    }
    /* The cases that go the other way from the default. */
    Inst *tested = imported(importer, LLVMGetOperand(terminator, 0));
    Inst *differs = plan_bool(plan, false);
    for (unsigned i = 1; i < LLVMGetNumSuccessors(terminator); i++) {
        if ((LLVMGetSuccessor(terminator, i) == destination) != is_first) {
            Inst *label = plan_input(plan, LLVMGetSwitchCaseValue(terminator, i));
            differs = build_binary(b, OP_OR, differs, build_icmp(b, LLVMIntEQ, tested, label));
        }
    }
    return is_first ? build_not(b, differs) : differs;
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

bool ir_uses_any(LLVMValueRef inst, const Map *values) {
    for (int i = 0; i < LLVMGetNumOperands(inst); i++)
        if (map_get(values, LLVMGetOperand(inst, i)))
            return true;
    return false;
}
