/* Put into words why a value stays floating point, going back to where the trouble starts. */
#include "precision/explain/causes.h"

#include "bridge/debug_info.h"
#include "precision/program/flow.h"
#include "precision/program/layout.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

const char *place_name(const Program *program, SourcePlace place) {
    return arena_format(program->arena, "%s:%u", place.file, place.line);
}

const char *place_of(const Program *program, const Node *node) {
    LLVMMetadataRef location =
        LLVMIsAInstruction(node->ir) ? LLVMInstructionGetDebugLoc(node->ir) : NULL;
    SourcePlace place = source_place(program->module, location);
    return place.line > 0 ? place_name(program, place) : ir_name(node->block->routine->original);
}

const char *member_name(const Program *program, LLVMTypeRef type, int64_t offset) {
    const char *name = string_after(LLVMGetStructName(type) ?: "", "struct.");
    size_t length;
    if (!name)
        return NULL;
    name = arena_strndup(program->arena, name, strcspn(name, "."));
    name = debug_member_name(program->module, string_equals(name, "anon") ? "" : name,
                             (uint64_t)size_of(program, type), (uint64_t)offset, &length);
    return name ? arena_strndup(program->arena, name, length) : NULL;
}

const char *field_name(const Program *program, const Cell *cell) {
    Text path = text_new(program->arena);
    int64_t offset = cell->offset;
    for (LLVMTypeRef type = cell->object->type; element_count(type) > 0 || is_array_type(type);) {
        if (is_array_type(type)) {
            type = LLVMGetElementType(type);
            continue;
        }
        unsigned index = LLVMElementAtOffset(program->layout, type, (uint64_t)offset);
        int64_t start = element_offset(program, type, index);
        const char *name = member_name(program, type, start);
        text_printf(&path, "%s%s", path.length > 0 ? "." : "",
                    name ?: arena_format(program->arena, "#%u", index + 1));
        offset -= start;
        type = LLVMStructGetTypeAtIndex(type, index);
    }
    return text_string(&path);
}

static const char *variable_name(const Program *program, LLVMMetadataRef variable) {
    size_t length = 0;
    const char *name = variable ? debug_variable_name(variable, &length) : NULL;
    return length > 0 ? arena_strndup(program->arena, name, length) : NULL;
}

static const char *cell_name(const Program *program, const Cell *cell) {
    const Object *object = cell->object;
    LLVMValueRef storage = object->allocation ? object->allocation->ir : object->global;
    const char *name = storage ? variable_name(program, debug_variable_in(storage)) : NULL;
    const char *field = field_name(program, cell);
    name = name ?: object->global ? ir_name(object->global) : NULL;
    if (!*field)
        return name;
    return name ? arena_format(program->arena, "%s.%s", name, field) : field;
}

typedef struct {
    const Program *program;
    Map variable_of_ir;
} Namer;

static void note_variable(void *context, DebugRecord record) {
    Namer *namer = context;
    if (!record.is_address && !map_get(&namer->variable_of_ir, record.value))
        map_put(namer->program->arena, &namer->variable_of_ir, record.value, record.variable);
}

const char **find_value_names(const Program *program) {
    Namer namer = {.program = program};
    const char **names = NEW_ARRAY(program->arena, const char *, program->nodes.count);
    vec_each (routine, program->routines)
        debug_each_record(routine->function, note_variable, &namer);
    vec_each (node, program->nodes) {
        if (!node->is_real || !node->block || node->is_helper)
            continue;
        names[node->id] = is_access(node) && node->cells.count == 1
                              ? cell_name(program, node->cells.items[0])
                              : variable_name(program, map_get(&namer.variable_of_ir, node->ir));
    }
    vec_each_reversed (node, program->nodes) {
        const Node *user = node->is_real && node->users.count == 1 ? node->users.items[0] : NULL;
        if (user && (user->op == OP_PIN || user->op == OP_STORE) && !names[node->id])
            names[node->id] = names[user->id];
    }
    return names;
}

static const char *why_too_coarse(const Program *program, Demand demand) {
    static const char *const reasons[] = {
        [FOR_DIVISOR] = "the division at %s needs more accuracy near zero than a format has",
        [FOR_FUNCTION] = "the function at %s needs more accuracy near zero than a format has",
        [FOR_COMPARISON] = "the comparison at %s needs more accuracy near zero than a format has",
        [FOR_EXIT] = "the loop's exit at %s needs more accuracy near zero than a format has",
        [FOR_STEP] = "the step that is added at %s would be lost in a format that holds the sum",
        [FOR_MEASURE] = "the far smaller value at %s is computed from it",
        [FOR_NAN] = "it is tested for a NaN or an infinity at %s",
        [FOR_CAST] = "its last bit in floating point may decide the result at %s",
    };
    return arena_format(program->arena, reasons[demand.purpose], place_of(program, demand.cause));
}

/* The first value with no bound among those that this one is computed from. */
static const Node *origin_of_unbounded(const Program *program, const Node *node) {
    enum { MAX_STEPS = 1000 };
    Map is_visited = {0};
    for (const Node *next = node; next && is_visited.count < MAX_STEPS;) {
        node = next;
        next = NULL;
        map_put(program->arena, &is_visited, node, &is_visited);
        if (comes_from_outside(node) || (node->op == OP_LOAD && storage_of(node)->refusal))
            break;
        vec_each (source, node->sources) {
            bool is_unbounded = source->is_real && !is_bounded(range_of(source));
            /* A way out of a cycle comes first: if there is none, the cycle is the cause. */
            if (is_unbounded && !map_get(&is_visited, source) && (!next || share_cycle(node, next)))
                next = source;
        }
    }
    return node;
}

static const Node *first_computation(const Cycle *cycle, const Node *otherwise) {
    vec_each (member, cycle->members)
        if (is_arithmetic(member->op))
            return member;
    return otherwise;
}

static const char *why_unbounded(const Program *program, const Node *node) {
    const Node *origin = origin_of_unbounded(program, node);
    bool is_outside =
        comes_from_outside(origin) || (origin->op == OP_LOAD && storage_of(origin)->refusal);
    const char *what = "it depends on data from outside, at";
    if (!is_outside && origin->op == OP_DIVIDE && least_magnitude(origin->uses[1].seen) == 0) {
        what = "a divisor may be zero, at";
    } else if (!is_outside && origin->cycle) {
        what = "it grows by feedback, at";
        origin = first_computation(origin->cycle, origin);
    } else if (!is_outside) {
        what = "an operation may be undefined or overflow, at";
    }
    return origin->block ? arena_format(program->arena, " (%s %s)", what, place_of(program, origin))
                         : "";
}

const char *why_value_stays(const Program *program, const Node *node, bool has_range) {
    const Storage *storage = is_contents(node) ? storage_of(node) : NULL;
    const char *refusal = storage ? storage->refusal : node->refusal;
    Bounds needed = storage ? storage->needed : node->needed;
    const char *advice = has_range ? "add `final` if its stated range always holds"
                                   : "annotate it with scalar(range(LOW, HIGH) final)";
    if (refusal)
        return refusal;
    if (node->kept_for == KEPT_FOR_COST)
        return arena_format(program->arena,
                            "converting to fixed point and back would cost more than it saves%s%s",
                            node->demand.cause ? ", since " : "",
                            node->demand.cause ? why_too_coarse(program, node->demand) : "");
    if (node->kept_for == KEPT_FOR_ACCURACY && node->demand.cause)
        return why_too_coarse(program, node->demand);
    if (!is_bounded(needed))
        return arena_format(program->arena, "its range has no bound; %s%s", advice,
                            why_unbounded(program, node));
    return arena_format(program->arena, "its range, %g to %g, is too wide for a format; %s",
                        needed.lo, needed.hi, advice);
}

const char *why_operation_stays(const Program *program, const Node *node) {
    if (node->op == OP_LIBRARY || node->op == OP_OPAQUE)
        return "it has no fixed-point version";
    if (node->refusal || node->kept_for != KEPT_FOR_RANGE)
        return why_value_stays(program, node, false);
    for (unsigned i = 0; i < node->use_count; i++)
        if (!is_bounded(node->uses[i].needed))
            return arena_format(
                program->arena,
                "an operand has no bound; annotate that with scalar(range(LOW, HIGH) final)%s",
                why_unbounded(program, operand(node, i)));
    if (needs_kernel(node->op) && program->word > 32)
        return "its fixed-point version is only as good as a float";
    if (node->op == OP_DIVIDE && !is_bounded(node->needed))
        return "its divisor may be zero";
    return why_value_stays(program, node, false);
}
