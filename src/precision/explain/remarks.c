/* Tell the user what was converted, what was not and why, and how far off each target may be. */
#include "bridge/diagnostics.h"
#include "options/options.h"
#include "precision/explain/causes.h"
#include "precision/explain/explain.h"
#include "report/report.h"
#include "support/file.h"

#include <errno.h>
#include <llvm-c/DebugInfo.h>
#include <stdio.h>
#include <string.h>

static const char pass_name[] = "weft-precision";

/* All the values that one annotation covers, in every context. */
typedef struct {
    Bounds seen;
    Format format; /* the one with the widest range */
    const char *refusal;
    const Node *node; /* a place to speak at; null if the annotation covers no real */
    bool is_floating, is_float;
} Outcome;

typedef struct {
    Program *program;
    Text estimates;
    StringVec said;
} Reporter;

static void add_values(Outcome *outcome, Bounds seen, Format format, const char *refusal) {
    outcome->seen = hull(outcome->seen, seen);
    outcome->is_floating |= !is_fixed(format);
    if (!is_fixed(format) && !outcome->refusal)
        outcome->refusal = refusal;
    if (is_fixed(format) &&
        (!is_fixed(outcome->format) || format_range(format).hi > format_range(outcome->format).hi))
        outcome->format = format;
}

static const Node *any_node(const Program *program, const Object *object) {
    if (object->allocation || program->routines.count == 0)
        return object->allocation;
    return program->routines.items[0]->blocks.items[0]->nodes.items[0];
}

/* Code that is out of sight may put anything there, unless it is told not to. What a caller's
 * buffer holds before it is written is no concern of ours, if it is never read. */
static Bounds contents_of(const Cell *cell) {
    bool is_output = cell->object->kind == OBJECT_OUTSIDE && cell->storage->loads.count == 0;
    if (!cell->escape || is_output)
        return cell->seen;
    Bounds stated = stated_range(cell->claims.items[0].scalar);
    return hull(cell->seen, is_empty(stated) ? (Bounds){-INFINITY, INFINITY, INFINITY} : stated);
}

static const char *why_cell_stays(Program *program, const Cell *cell) {
    const Storage *storage = cell->storage;
    if (!storage->is_wanted || is_fixed(storage->format))
        return NULL;
    const char *why =
        why_value_stays(program, storage->contents, cell->claims.items[0].scalar->has_range);
    const char *field = cell->escape ? "" : field_name(program, cell);
    return *field ? arena_format(program->arena, "field '%s': %s", field, why) : why;
}

static Outcome outcome_of(Program *program, const Mark *mark) {
    Outcome outcome = {.seen = NO_VALUES};
    vec_each (pin, mark->pins) {
        if (!pin->is_real)
            continue;
        bool needs_reason = !is_fixed(pin->format) && !pin->stated.is_disabled && !outcome.refusal;
        add_values(&outcome, pin->seen, pin->format,
                   needs_reason ? why_value_stays(program, pin, pin->stated.has_range) : NULL);
        outcome.node = outcome.node ?: pin;
        outcome.is_float |= pin->bits == 32;
    }
    bool has_weak_reason = false;
    vec_each (cell, mark->cells) {
        const Storage *storage = cell->storage;
        if (!is_real_type(cell->type))
            continue;
        /* Cost is seldom the root cause, if another field has a reason of its own. */
        bool is_for_cost = storage->contents->kept_for == KEPT_FOR_COST;
        if (!is_fixed(storage->format) && storage->is_wanted && !is_for_cost && has_weak_reason)
            outcome.refusal = NULL;
        has_weak_reason = outcome.refusal ? has_weak_reason : is_for_cost;
        add_values(&outcome, contents_of(cell), storage->format,
                   outcome.refusal ? NULL : why_cell_stays(program, cell));
        const NodeVec *accesses = storage->stores.count > 0 ? &storage->stores : &storage->loads;
        if (!outcome.node)
            outcome.node =
                accesses->count > 0 ? accesses->items[0] : any_node(program, cell->object);
        outcome.is_float |= LLVMGetTypeKind(cell->type) == LLVMFloatTypeKind;
    }
    return outcome;
}

static bool is_new(Reporter *reporter, const char *text) {
    vec_each (other, reporter->said)
        if (string_equals(other, text))
            return false;
    vec_push(reporter->program->arena, &reporter->said, text);
    return true;
}

/* Clones are merged, inlined or taken back, so remarks go to the entry point above them. */
static LLVMValueRef entry_of(const Node *node) {
    while (caller_of(node))
        node = caller_of(node);
    return node->block->routine->function;
}

static void say(Reporter *reporter, const Node *node, LlvmRemarkKind kind, const char *name,
                const char *text) {
    LLVMMetadataRef location =
        LLVMIsAInstruction(node->ir) ? LLVMInstructionGetDebugLoc(node->ir) : NULL;
    if (location && LLVMDILocationGetLine(location) == 0)
        location = NULL;
    if (is_new(reporter, text))
        emit_llvm_remark(kind, pass_name, name, location, node->block->ir, text);
}

#define SAY(reporter, node, kind, id, ...)                                                         \
    do {                                                                                           \
        report_remark(function_report(entry_of(node)), id, __VA_ARGS__);                           \
        say(reporter, node, kind, #id,                                                             \
            arena_format((reporter)->program->arena, REMARK_TEXT_##id, __VA_ARGS__));              \
    } while (0)

static const char *why_no_bound(const Program *program) {
    vec_each (node, program->nodes)
        for (unsigned i = 0; node->may_flip && i < node->users.count; i++)
            if (node->users.items[i]->op != OP_SELECT)
                return arena_format(
                    program->arena,
                    "errors feed back, or rounding may turn a comparison such as the one at %s",
                    place_of(program, node));
    return "errors feed back, or pass through an operation that may magnify them without limit";
}

/* Up, to the three digits that are printed. */
static double printable_error(double error) {
    double unit = error > 0 ? pow(10, floor(log10(error)) - 2) : 1;
    return ceil(error / unit) * unit;
}

static void report_target(Reporter *reporter, const Mark *mark, const Outcome *outcome) {
    Program *program = reporter->program;
    const char *name = mark->annotation.target;
    const char *format =
        format_name(program->arena, outcome->is_floating ? FLOATING : outcome->format);
    Bounds seen = is_empty(outcome->seen) ? exactly(0) : outcome->seen;
    /* Whoever prints the value sees it as a float again. */
    double rounding = outcome->is_floating ? 0 : outcome->is_float ? 0x1p-24 : 0x1p-53;
    double error = seen.error + times(rounding, magnitude(seen));
    if (error <= magnitude(seen) && error < INFINITY)
        SAY(reporter, outcome->node, LLVM_REMARK_ANALYSIS, PRECISION_TARGET, name, seen.lo, seen.hi,
            format, printable_error(error));
    else
        SAY(reporter, outcome->node, LLVM_REMARK_ANALYSIS, PRECISION_TARGET_UNBOUNDED, name,
            seen.lo, seen.hi, format, why_no_bound(program));
}

static void report_mark(Reporter *reporter, const Mark *mark) {
    Program *program = reporter->program;
    Outcome outcome = outcome_of(program, mark);
    if (!outcome.node)
        return;
    const char *place = place_name(program, mark->place);
    if (outcome.refusal)
        SAY(reporter, outcome.node, LLVM_REMARK_MISSED, PRECISION_VARIABLE_KEPT, place,
            outcome.refusal);
    else if (is_fixed(outcome.format) && !is_empty(outcome.seen))
        SAY(reporter, outcome.node, LLVM_REMARK_ANALYSIS, PRECISION_FORMAT, place, outcome.seen.lo,
            outcome.seen.hi, format_name(program->arena, outcome.format));
    unsigned said = reporter->said.count;
    if (mark->annotation.target)
        report_target(reporter, mark, &outcome);
    if (reporter->said.count > said)
        text_printf(&reporter->estimates, "%s: %s\n", place, vec_last(reporter->said));
}

static bool is_costly(Op op) {
    return op == OP_ADD || op == OP_SUBTRACT || op == OP_MULTIPLY || op >= OP_DIVIDE;
}

static bool takes_fixed_operand(const Node *node) {
    bool takes = false;
    for (unsigned i = 0; i < node->use_count; i++)
        takes |= is_fixed(operand(node, i)->format);
    return takes;
}

static void report_routine(Reporter *reporter, const Routine *routine) {
    Program *program = reporter->program;
    unsigned converted = 0, total = 0;
    const Node *first = NULL;
    vec_each (block, routine->blocks) {
        vec_each (node, block->nodes) {
            bool is_unknown_math = node->op == OP_OPAQUE && node->is_real && !node->is_helper &&
                                   takes_fixed_operand(node);
            if (!is_arithmetic(node->op) && node->op != OP_LIBRARY && !is_unknown_math)
                continue;
            total++;
            converted += is_fixed(node->format);
            first = first ?: node;
            bool is_missed = is_unknown_math ||
                             (node->is_wanted && is_costly(node->op) && !is_fixed(node->format));
            if (is_missed)
                SAY(reporter, node, LLVM_REMARK_MISSED, PRECISION_OPERATION_KEPT,
                    place_of(program, node), why_operation_stays(program, node));
        }
    }
    if (first)
        SAY(reporter, first, converted > 0 ? LLVM_REMARK_PASSED : LLVM_REMARK_MISSED,
            PRECISION_CONVERTED, converted, total, ir_name(routine->original));
}

static void report_opaque_function(LLVMValueRef function, Arena *arena) {
    unsigned total = 0;
    each_ir_block (block, function) {
        each_ir_inst (inst, block) {
            bool computes = LLVMIsABinaryOperator(inst) || LLVMIsACallInst(inst);
            total += (computes && is_real_type(LLVMTypeOf(inst)) &&
                      !string_after(callee_name(inst), "weft.")) ||
                     LLVMIsAFCmpInst(inst);
        }
    }
    if (total == 0)
        return;
    const char *name = ir_name(function);
    report_remark(function_report(function), PRECISION_CONVERTED, 0, total, name);
    emit_llvm_remark(LLVM_REMARK_MISSED, pass_name, "PRECISION_CONVERTED", NULL,
                     LLVMGetEntryBasicBlock(function),
                     arena_format(arena, REMARK_TEXT_PRECISION_CONVERTED, 0, total, name));
}

void report_tuning(Program *program) {
    Reporter reporter = {.program = program, .estimates = text_new(program->arena)};
    vec_each (routine, program->routines)
        report_routine(&reporter, routine);
    vec_each (function, program->opaque_functions)
        report_opaque_function(function, program->arena);
    vec_each (mark, program->marks)
        report_mark(&reporter, mark);

    const char *path = options()->precision_errors, *text = text_string(&reporter.estimates);
    if (path && string_equals(path, "stderr"))
        fputs(text, stderr);
    else if (path && !file_replace(path, text, reporter.estimates.length))
        error_at(program->module, (SourcePlace){0}, "cannot write '%s': %s", path, strerror(errno));
}
