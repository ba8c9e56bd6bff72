#include "report/vector_remarks.h"

#include "report/locations.h"
#include "report/metadata.h"
#include "report/words.h"

#include <inttypes.h>

static bool is_refusal_or_its_detail(const RemarkInfo *info) {
    RemarkId id = (RemarkId)(info - remark_table);
    return (info->phase == PHASE_VEC && info->kind == REMARK_IS_REFUSAL) || id == REMARK_ADVICE ||
           id == REMARK_CHECKED_ADVICE || id == REMARK_DEPENDENCE_ENDS ||
           id == REMARK_SCALAR_COST || id == REMARK_CANDIDATE_LOST;
}

void report_forget_refusals(Report *report) {
    if (report)
        report_drop_remarks(report, is_refusal_or_its_detail);
}

void report_vectorized(Report *report, unsigned lanes, double scalar_cost, double vector_cost) {
    report_forget_refusals(report);
    report_remark(report, VECTORIZED);
    report_remark(report, VECTOR_LENGTH, lanes);
    if (scalar_cost <= 0 || vector_cost <= 0)
        return;
    report_remark(report, SPEEDUP, scalar_cost / vector_cost);
    report_remark(report, SCALAR_COST, scalar_cost);
    report_remark(report, VECTOR_COST, vector_cost);
}

void report_scalar_calls(Report *report, const LLVMValueRef *calls, unsigned count) {
    Arena *arena = arena_new();
    StringVec names = {0};
    for (unsigned i = 0; i < count; i++) {
        const char *name = name_of_callee(arena, calls[i]);
        add_new_word(arena, &names,
                     name ? arena_format(arena, "`%s`", name) : words_for_call(arena, calls[i]));
    }
    if (count > 0)
        report_remark(report, SCALAR_CALLS, words_for_list(arena, names, "and"));
    arena_free(arena);
}

void report_as_remainder(Report *report) {
    report_forget_remarks(report);
    report_origin(report, FROM_VECTOR_REMAINDER);
}

bool has_vector_verdict(Report *report) {
    for (RemarkId id = 0; report && id < REMARK_COUNT; id++) {
        const RemarkInfo *info = &remark_table[id];
        if (info->phase == PHASE_VEC && info->kind != REMARK_IS_NOTE && report_has(report, id))
            return true;
    }
    return false;
}

bool is_spare_loop(Report *report) {
    return report_has(report, REMARK_FROM_VECTOR_REMAINDER) ||
           report_has(report, REMARK_FROM_UNROLL_REMAINDER) || report_has(report, REMARK_FALLBACK);
}

LLVMValueRef access_address(LLVMValueRef access) {
    return LLVMGetOperand(access, LLVMIsAStoreInst(access) ? 1 : 0);
}

LLVMValueRef access_base(LLVMValueRef access) {
    LLVMValueRef pointer = access_address(access);
    while (LLVMIsAGetElementPtrInst(pointer) ||
           (LLVMIsAConstantExpr(pointer) && LLVMGetConstOpcode(pointer) == LLVMGetElementPtr))
        pointer = LLVMGetOperand(pointer, 0);
    return pointer;
}

static const char *describe_dependence(Arena *arena, LLVMValueRef earlier, LLVMValueRef later,
                                       uint64_t distance) {
    const char *first = words_for_access(arena, earlier), *second = words_for_access(arena, later);
    const char *did = LLVMIsALoadInst(earlier) ? "read" : "wrote";
    const char *does = LLVMIsALoadInst(later) ? "read" : "overwrite";
    if (distance == 0 && string_equals(first, second))
        return arena_format(arena, "%s may be the same element in two iterations", first);
    if (distance == 0)
        return arena_format(arena, "%s may %s what %s %s in an earlier iteration", second, does,
                            first, did);
    const char *when =
        distance == 1 ? "one iteration" : arena_format(arena, "%" PRIu64 " iterations", distance);
    return arena_format(arena, "%s %ss what %s %s %s before", second, does, first, did, when);
}

void report_dependence(Report *report, LLVMValueRef earlier, LLVMValueRef later,
                       uint64_t distance) {
    if (!report || report_level() < 2)
        return;
    Arena *arena = arena_new();
    report_remark(report, DEPENDENCE, describe_dependence(arena, earlier, later, distance));
    const char *kind = LLVMIsALoadInst(earlier) ? "ANTI"
                       : LLVMIsALoadInst(later) ? "FLOW"
                                                : "OUTPUT";
    LLVMMetadataRef from = location_of(earlier), to = location_of(later);
    report_remark(report, DEPENDENCE_ENDS,
                  arena_format(arena, "%s %s", distance ? "proven" : "assumed", kind),
                  source_of_access(arena, earlier) ?: "the access", location_line(from),
                  location_column(from), source_of_access(arena, later) ?: "the access",
                  location_line(to), location_column(to));
    arena_free(arena);
}

LLVMValueRef phi_input(const IrLoop *loop, LLVMValueRef phi, bool from_inside) {
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        if (ir_loop_contains(loop, LLVMGetIncomingBlock(phi, i)) == from_inside)
            return LLVMGetIncomingValue(phi, i);
    return phi;
}

/* `s[i] = s[i - 1] + x` reaches the vectorizer as a phi of the stored value and one early load. */
static LLVMValueRef forwarded_store(const IrLoop *loop, LLVMValueRef next, LLVMValueRef first) {
    if (!LLVMIsALoadInst(first) || !LLVMIsAInstruction(next) || !location_of(first))
        return NULL;
    unsigned loop_line = location_line(location_in_loop_id(ir_loop_id(loop)));
    if (location_line(location_of(first)) < loop_line)
        return NULL; /* the user wrote that load before the loop */
    each_ir_use (use, next) {
        LLVMValueRef store = LLVMIsAStoreInst(LLVMGetUser(use));
        if (store && ir_loop_contains(loop, LLVMGetInstructionParent(store)) &&
            access_base(store) == access_base(first))
            return store;
    }
    return NULL;
}

void report_recurrence(Report *report, const IrLoop *loop, LLVMValueRef phi) {
    if (!report || report_level() < 2)
        return;
    LLVMValueRef next = phi_input(loop, phi, true), first = phi_input(loop, phi, false);
    LLVMValueRef store = forwarded_store(loop, next, first);
    if (store && access_address(store) == access_address(first)) {
        /* It is stored each time because another pointer of the loop may see it. */
        Arena *arena = arena_new();
        report_remark(
            report, DEPENDENCE,
            arena_format(arena,
                         "every iteration updates %s, which the loop's other accesses may see",
                         words_for_access(arena, store)));
        arena_free(arena);
    } else if (store) {
        report_dependence(report, store, first, 1);
    } else {
        Arena *arena = arena_new();
        report_remark(report, RECURRENCE, words_for_variable(arena, next));
        arena_free(arena);
    }
}

void report_float_order(Report *report, LLVMValueRef operation) {
    Arena *arena = arena_new();
    report_remark(report, FLOAT_ORDER, words_for_variable(arena, operation));
    arena_free(arena);
}

void report_scalar_call(Report *report, LLVMValueRef call) {
    Arena *arena = arena_new();
    report_remark(report, CALL, words_for_call(arena, call));
    arena_free(arena);
}

void report_ordered_access(Report *report, LLVMValueRef access) {
    Arena *arena = arena_new();
    report_remark(report, ORDERED_ACCESS, words_for_access(arena, access));
    arena_free(arena);
}

void report_obstacle(Report *report, const char *reason, LLVMValueRef culprit) {
    Arena *arena = arena_new();
    const char *place = words_for_place(arena, culprit);
    report_remark(report, OBSTACLE,
                  place ? arena_format(arena, "%s, at %s", reason, place) : reason);
    arena_free(arena);
}

static bool repeats_earlier(ReportedAccessVec accesses, unsigned index) {
    ReportedAccess access = accesses.items[index];
    for (unsigned i = 0; i < index; i++) {
        ReportedAccess other = accesses.items[i];
        if (other.form == access.form && other.is_store == access.is_store &&
            same_inlined_place(location_of(other.instruction), location_of(access.instruction)))
            return true;
    }
    return false;
}

static void report_kind(Report *report, ReportedAccessVec accesses, AccessForm form,
                        bool is_store) {
    enum { MAX_NAMED = 8 };
    static const RemarkId remarks[][2] = {
        [BY_UNIT_STRIDE] = {REMARK_UNIT_LOADS, REMARK_UNIT_STORES},
        [BY_MASK] = {REMARK_MASKED_LOADS, REMARK_MASKED_STORES},
        [BY_STRIDE] = {REMARK_STRIDED_LOADS, REMARK_STRIDED_STORES},
        [BY_INDEX] = {REMARK_GATHERS, REMARK_SCATTERS},
        [BY_ONE_FOR_ALL] = {REMARK_UNIFORM_LOADS, REMARK_UNIFORM_STORES},
        [BY_SCALARS] = {REMARK_SCALAR_LOADS, REMARK_SCALAR_STORES},
    };
    Arena *arena = arena_new();
    Text names = text_new(arena);
    unsigned count = 0;
    vec_each (access, accesses) {
        if (access.form != form || access.is_store != is_store ||
            repeats_earlier(accesses, access_index))
            continue;
        const char *name = count++ < MAX_NAMED ? source_of_access(arena, access.instruction) : NULL;
        if (name)
            text_printf(&names, "%s`%s`", names.length ? ", " : " (", name);
    }
    if (names.length > 0)
        text_append(&names, count > MAX_NAMED ? ", ...)" : ")");
    RemarkId id = remarks[form][is_store];
    if (count > 0)
        report_add(report, id, remark_table[id].text, count, text_string(&names));
    arena_free(arena);
}

void report_accesses(Report *report, ReportedAccessVec accesses) {
    for (AccessForm form = 0; report && report_level() >= 3 && form <= BY_SCALARS; form++) {
        report_kind(report, accesses, form, false);
        report_kind(report, accesses, form, true);
    }
}
