#include "report/llvm/refusals.h"

#include "depend/graph.h"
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
    each_loop_block (block, loop)
        each_ir_inst (inst, block)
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
    return evolution_of(refusal->analyses, ir_loop_function(refusal->loop));
}

/* What each iteration adds to the value; null unless that is always the same. */
static Scev *step_of(const Refusal *refusal, LLVMValueRef value) {
    return induction_of(scev_of(evolution_in(refusal), value), refusal->loop).step;
}

/* How many iterations after the second reference touches an element the first does, which vectors
 * would reverse. 0 if never, or if that is not known. */
static int64_t backward_distance(Nest *nest, Dependence edge) {
    if (edge.first->base != edge.second->base)
        return 0;
    Distances distances = distances_between(nest, edge.first, edge.second);
    Distance distance = distances.levels.items[0];
    bool is_known = !distances.never_meet && distance.least == distance.greatest;
    return is_known && distance.least < 0 ? -distance.least : 0;
}

/* Names all of the shortest, since a longer one may be no obstacle. */
static bool name_proven_dependence(const Refusal *refusal) {
    Arena *arena = refusal->arena;
    DependenceGraph graph =
        graph_of_nest(nest_new(arena, refusal->analyses, evolution_in(refusal), refusal->loop));
    if (is_too_large(&graph))
        return false;
    VEC(Dependence) shortest = {0};
    int64_t least = INT64_MAX;
    for (Dependence edge = {0}; next_dependence(&graph, &edge);) {
        int64_t distance = backward_distance(graph.nest, edge);
        if (distance == 0 || distance > least)
            continue;
        shortest.count = distance < least ? 0 : shortest.count;
        least = distance;
        vec_push(arena, &shortest, edge);
    }
    vec_each (edge, shortest)
        report_dependence(refusal->report, edge.second->origin, edge.first->origin,
                          (uint64_t)least);
    return shortest.count > 0;
}

static bool is_irregular(const Refusal *refusal, LLVMValueRef access) {
    LLVMValueRef address = LLVMIsAInstruction(access_address(access));
    return address && ir_loop_contains(refusal->loop, LLVMGetInstructionParent(address)) &&
           !step_of(refusal, address);
}

/* In Fortran and in macros, all accesses of a statement have one place. */
static LLVMValueRef suspect_access(const Refusal *refusal) {
    LLVMValueRef best = NULL;
    int best_score = 0;
    vec_each (access, refusal->accesses) {
        int score = 2 * is_at_remark(refusal, access) + is_irregular(refusal, access);
        best = score > best_score ? access : best;
        best_score = score > best_score ? score : best_score;
    }
    return best;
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
    each_ir_use (use, value)
        count += ir_loop_contains(loop, LLVMGetInstructionParent(LLVMGetUser(use)));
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
    report_remark(refusal->report, UNCOUNTABLE);
    return true;
}

/* LLVM looks at phis first. In a loop with no count, those are often what the condition tests. */
static bool name_recurrence(const Refusal *refusal) {
    if (!back_edges_of_loop(evolution_in(refusal), refusal->loop).exact)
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
