/* Under -fopenmp-simd, flang drops `atomic` and `ordered simd` without a trace, and still calls the
 * iterations of the loop around them independent. The driver has found them in the source. */
#include "directive/fortran/fortran.h"
#include "options/options.h"
#include "report/locations.h"

#include <stdlib.h>

typedef struct {
    const SourceFile *file;
    unsigned first, last;
} Span;
typedef VEC(Span) SpanVec;

static void cover(Sources *sources, SpanVec *spans, LLVMMetadataRef node, unsigned line) {
    const SourceFile *file = source_of_node(sources, node);
    for (Span *span = spans->items; span && span < spans->items + spans->count; span++) {
        if (span->file == file) {
            span->first = line < span->first ? line : span->first;
            span->last = line > span->last ? line : span->last;
            return;
        }
    }
    vec_push(sources->arena, spans, (Span){file, line, line});
}

static bool has_serial_line(Span span) {
    const char *name = span.file ? basename(span.file->identity.name) : "";
    for (const char *entry = options()->serial_lines; entry; entry = strchr(entry + 1, '/')) {
        char *rest;
        unsigned long line = strtoul(entry + 1, &rest, 10);
        const char *end = *rest == ':' ? string_after(rest + 1, name) : NULL;
        if (end && *end == '/' && line >= span.first && line <= span.last)
            return true;
    }
    return false;
}

bool has_dropped_directive(Sources *sources, IrValues insts) {
    SpanVec spans = {0};
    vec_each (inst, insts) {
        if (LLVMIsAAtomicRMWInst(inst) || LLVMIsAAtomicCmpXchgInst(inst) ||
            ir_calls(inst, "__kmpc_"))
            return false; /* this is -fopenmp */
        LLVMMetadataRef location = location_of(inst);
        if (location)
            cover(sources, &spans, location_file(location), location_line(location));
    }
    vec_each (span, spans)
        if (has_serial_line(span))
            return true;
    return false;
}
