/* LLVM's remarks, kept until their pass has finished. */
#include "report/expressions.h"
#include "report/llvm/handlers.h"

#include <stdlib.h>
#include <string.h>

const char *remark_argument(const LlvmRemark *remark, const char *key) {
    for (unsigned i = 0; i < remark->argument_count; i++)
        if (string_equals(remark->arguments[i].key, key))
            return remark->arguments[i].value;
    return "";
}

/* A scalable width is written "vscale x 4". */
static unsigned number_argument(const LlvmRemark *remark, const char *key) {
    const char *value = remark_argument(remark, key);
    return (unsigned)strtoul(value + strcspn(value, "0123456789"), NULL, 10);
}

void keep_remark(Tracker *tracker, const LlvmRemark *remark) {
    Arena *arena = tracker->pass_arena;
    Heard heard = {
        .report = remark->block ? block_mark(remark->block, tracker->mark_kind) : NULL,
        .name = arena_strdup(arena, remark->name),
        .message = arena_strdup(arena, remark->message),
        .line = remark->line,
        .column = remark->column,
        .count = number_argument(remark, "UnrollCount") ?: number_argument(remark, "PeelCount"),
        .lanes = number_argument(remark, "VectorizationFactor"),
        .interleave = number_argument(remark, "InterleaveCount"),
    };
    if (remark->path) {
        const SourceFile *file = source_at_path(&tracker->sources, remark->path);
        if (!file->is_system)
            heard.expression =
                accessed_expression(arena, source_line(file, remark->line), remark->column);
    }
    vec_push(arena, &tracker->heard, heard);
}
