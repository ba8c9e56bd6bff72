/* Import instructions. What has no vector form is gathered into a run that goes lane by lane. */
#include "plan/importer.h"

#include "bridge/ir.h"
#include "bridge/memory.h"
#include "depend/anchors.h"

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
    if (LLVMIsACallInst(inst) && LLVMIsAInlineAsm(LLVMGetCalledValue(inst)) && !is_anchor(inst))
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

static bool is_used_outside(LLVMValueRef inst, const Map *members) {
    each_ir_use (use, inst)
        if (!map_get(members, LLVMGetUser(use)) && !is_hint(LLVMGetUser(use)))
            return true;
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
 * takes the ones that use it, touch memory or may trap; the others go ahead of it. */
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
                                     !ir_can_speculate(inst));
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
