#include "report/llvm/refusals.h"

#include "bridge/scev.h"
#include "formats/loop_properties.h"
#include "report/vector_remarks.h"
#include "report/words.h"

#include <string.h>

typedef struct {
    Arena *arena;
    Analyses *analyses;
    IrLoop *loop;
    Report *report;
    const Heard *heard;
    InstructionVec instructions, accesses;
} Refusal;

InstructionVec instructions_in(Arena *arena, const IrLoop *loop) {
    InstructionVec instructions = {0};
    for (unsigned i = 0; i < ir_loop_block_count(loop); i++)
        each_ir_inst (inst, ir_loop_block(loop, i))
            vec_push(arena, &instructions, inst);
    return instructions;
}

bool is_forbidden_to_vectorize(const IrLoop *loop) {
    LLVMMetadataRef id = ir_loop_id(loop);
    return loop_id_number(id, LOOP_VECTORIZE_ENABLE, 1) == 0 ||
           loop_id_number(id, LOOP_VECTORIZE_WIDTH, 0) == 1;
}

static unsigned lanes_of_type(LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    bool is_vector = kind == LLVMVectorTypeKind || kind == LLVMScalableVectorTypeKind;
    return is_vector ? LLVMGetVectorSize(type) : 1;
}

unsigned instruction_lanes(LLVMValueRef inst) {
    unsigned lanes = lanes_of_type(LLVMTypeOf(inst));
    if (lanes > 1 || LLVMGetNumOperands(inst) == 0)
        return lanes;
    return lanes_of_type(LLVMTypeOf(LLVMGetOperand(inst, 0)));
}

static bool is_at_remark(const Refusal *refusal, LLVMValueRef inst) {
    LLVMMetadataRef location = location_of(inst);
    return location && location_line(location) == refusal->heard->line &&
           location_column(location) == refusal->heard->column;
}

static Evolution *evolution_in(const Refusal *refusal) {
    return evolution_of(refusal->analyses, LLVMGetBasicBlockParent(ir_loop_header(refusal->loop)));
}

static int64_t constant_or_zero(Scev *scev) {
    return scev && scev_kind(scev) == SCEV_CONSTANT ? scev_constant(scev) : 0;
}

/* What each iteration adds to the value; null unless that is always the same. */
static Scev *step_of(const Refusal *refusal, LLVMValueRef value) {
    Scev *series = scev_of(evolution_in(refusal), value);
    bool is_affine =
        series && scev_kind(series) == SCEV_RECURRENCE && scev_loop(series) == refusal->loop;
    return is_affine ? scev_operand(series, 1) : NULL;
}

/* How many iterations after `b` touches an element `a` does; 0 if never, or unknown. */
static int64_t distance_between(const Refusal *refusal, LLVMValueRef a, LLVMValueRef b) {
    if (!LLVMIsAStoreInst(a) && !LLVMIsAStoreInst(b))
        return 0;
    LLVMValueRef from = access_address(a), to = access_address(b);
    int64_t step = constant_or_zero(step_of(refusal, from));
    if (step == 0 || LLVMTypeOf(from) != LLVMTypeOf(to))
        return 0;
    Evolution *evolution = evolution_in(refusal);
    int64_t bytes = constant_or_zero(
        scev_subtract(evolution, scev_of(evolution, to), scev_of(evolution, from)));
    return bytes != INT64_MIN && bytes % step == 0 ? bytes / step : 0;
}

/* The shortest dependence that runs against the order of the body, which vectors would reverse. */
static bool name_proven_dependence(const Refusal *refusal) {
    enum { MAX_ACCESSES = 100 };
    LLVMValueRef earlier = NULL, later = NULL;
    int64_t shortest = INT64_MAX;
    for (unsigned j = 1; j < refusal->accesses.count && j < MAX_ACCESSES; j++) {
        for (unsigned i = 0; i < j; i++) {
            LLVMValueRef a = refusal->accesses.items[i], b = refusal->accesses.items[j];
            int64_t distance = distance_between(refusal, a, b);
            if (distance > 0 && distance < shortest) {
                shortest = distance;
                earlier = b;
                later = a;
            }
        }
    }
    if (earlier)
        report_dependence(refusal->report, earlier, later, (uint64_t)shortest);
    return earlier;
}

static LLVMValueRef suspect_access(const Refusal *refusal) {
    vec_each (access, refusal->accesses)
        if (is_at_remark(refusal, access))
            return access;
    vec_each (access, refusal->accesses) {
        LLVMValueRef address = LLVMIsAInstruction(access_address(access));
        if (address && ir_loop_contains(refusal->loop, LLVMGetInstructionParent(address)) &&
            !step_of(refusal, address))
            return access;
    }
    return NULL;
}

static bool name_assumed_dependence(const Refusal *refusal) {
    LLVMValueRef suspect = suspect_access(refusal), partner = NULL;
    vec_each (access, refusal->accesses) {
        if (!suspect || access == suspect || (LLVMIsALoadInst(access) && LLVMIsALoadInst(suspect)))
            continue;
        if (!partner || access_base(access) == access_base(suspect))
            partner = access;
    }
    if (!partner)
        return false;
    bool is_load = LLVMIsALoadInst(suspect);
    report_dependence(refusal->report, is_load ? partner : suspect, is_load ? suspect : partner, 0);
    return true;
}

static bool name_dependence(const Refusal *refusal) {
    bool is_unknown = !strstr(refusal->heard->message, "Backward");
    return is_unknown ? name_assumed_dependence(refusal) : name_proven_dependence(refusal);
}

/* LLVM gives no reason if a loop has more dependences than it keeps a record of. */
static bool name_any_dependence(const Refusal *refusal) {
    if (!name_proven_dependence(refusal) && !name_assumed_dependence(refusal))
        report_remark(refusal->report, OBSTACLE,
                      "LLVM's vectorizer refused it, and gave no reason");
    return true;
}

static unsigned count_users_within(const IrLoop *loop, LLVMValueRef value) {
    unsigned count = 0;
    each_ir_use(use, value) count +=
        ir_loop_contains(loop, LLVMGetInstructionParent(LLVMGetUser(use)));
    return count;
}

/* Of the header's phis that are no counters, the least like a plain reduction. */
static LLVMValueRef carried_value(const Refusal *refusal, bool wants_float) {
    LLVMValueRef best = NULL;
    each_ir_inst (phi, ir_loop_header(refusal->loop)) {
        if (!LLVMIsAPHINode(phi))
            break;
        LLVMValueRef next = LLVMIsAInstruction(phi_input(refusal->loop, phi, true));
        LLVMTypeKind type = LLVMGetTypeKind(LLVMTypeOf(phi));
        bool is_float = type != LLVMIntegerTypeKind && type != LLVMPointerTypeKind;
        if (!next || (wants_float && !is_float) || step_of(refusal, phi))
            continue;
        LLVMUseRef use = LLVMGetFirstUse(phi);
        bool is_plain = use && !LLVMGetNextUse(use) && LLVMGetUser(use) == next &&
                        count_users_within(refusal->loop, next) == 1;
        if (!is_plain && !wants_float)
            return phi;
        best = best ?: phi;
    }
    return best;
}

static bool name_uncountable(const Refusal *refusal) {
    report_uncountable(refusal->report, refusal->loop);
    return true;
}

/* LLVM looks at phis first. In a loop with no count, those are often what the condition tests. */
static bool name_recurrence(const Refusal *refusal) {
    if (!scev_back_edge_count(evolution_in(refusal), refusal->loop))
        return name_uncountable(refusal);
    LLVMValueRef phi = carried_value(refusal, false);
    if (phi)
        report_recurrence(refusal->report, refusal->loop, phi);
    return phi;
}

static bool name_float_order(const Refusal *refusal) {
    LLVMValueRef phi = carried_value(refusal, true);
    if (phi)
        report_float_order(refusal->report, phi_input(refusal->loop, phi, true));
    return phi;
}

static bool name_call(const Refusal *refusal) {
    LLVMValueRef call = NULL;
    vec_each (inst, refusal->instructions) {
        if (!LLVMIsACallInst(inst) && !LLVMIsAInvokeInst(inst))
            continue;
        if (is_at_remark(refusal, inst) || (!call && !LLVMIsAIntrinsicInst(inst)))
            call = inst;
    }
    if (call)
        report_scalar_call(refusal->report, call);
    return call;
}

static bool name_ordered_access(const Refusal *refusal) {
    vec_each (access, refusal->accesses) {
        if (LLVMGetVolatile(access) || LLVMGetOrdering(access) != LLVMAtomicOrderingNotAtomic) {
            report_ordered_access(refusal->report, access);
            return true;
        }
    }
    return false;
}

static bool name_unprofitable(const Refusal *refusal) {
    report_remark(refusal->report, UNPROFITABLE, "vector code would be no faster on this target");
    return true;
}

static bool name_size(const Refusal *refusal) {
    report_remark(refusal->report, FOR_SIZE);
    return true;
}

/* Each row holds a part of the names of LLVM's remarks. */
static const struct {
    const char *part;
    bool (*name)(const Refusal *refusal);
} obstacles[] = {
    {"UnsafeDep", name_dependence},
    {"CantIdentifyArrayBounds", name_assumed_dependence},
    {"CantCheckMemDeps", name_assumed_dependence},
    {"CantReorderMemOps", name_assumed_dependence},
    {"LoopInvariantAddress", name_assumed_dependence},
    {"NonReductionValue", name_recurrence},
    {"UnidentifiedPHI", name_recurrence},
    {"CantReorderFPOps", name_float_order},
    {"CantVectorizeLibcall", name_call},
    {"CantVectorizeCall", name_call},
    {"CantVectorizeIntrinsic", name_call},
    {"CantVectorizeInstruction", name_call},
    {"UnsupportedTerminator", name_call},
    {"NonSimple", name_ordered_access},
    {"NumberOfIterations", name_uncountable},
    {"EarlyExit", name_uncountable},
    {"Uncountable", name_uncountable},
    {"UnknownLatchExitCount", name_uncountable},
    {"NoInductionVariable", name_uncountable},
    {"VectorizationNotBeneficial", name_unprofitable},
    {"OptForSize", name_size},
    {"MissedDetails", name_any_dependence},
};

void explain_llvm_refusal(const Census *census, const FoundLoop *found, const Heard *heard) {
    Refusal refusal = {census->arena,
                       census->tracker->analyses,
                       found->loop,
                       found->report,
                       heard,
                       instructions_in(census->arena, found->loop),
                       {0}};
    vec_each (inst, refusal.instructions)
        if (LLVMIsALoadInst(inst) || LLVMIsAStoreInst(inst))
            vec_push(census->arena, &refusal.accesses, inst);
    for (unsigned i = 0; i < COUNT_OF(obstacles); i++)
        if (strstr(heard->name, obstacles[i].part) && obstacles[i].name(&refusal))
            return;

    const char *reason = string_after(heard->message, "loop not vectorized: ") ?: heard->message;
    report_remark(found->report, OBSTACLE,
                  arena_strndup(census->arena, reason, strcspn(reason, "\n")));
}
