/* Under -fopenmp-simd, flang drops `atomic` and `ordered simd` without a trace, and still calls the
 * iterations of the loop around them independent. Only the source shows that they are not. */
#include "directive/fortran/fortran.h"
#include "report/locations.h"

#include <strings.h>

#define BLANKS " \t"

static bool starts_with(const char *text, const char *word) {
    return strncasecmp(text, word, strlen(word)) == 0;
}

/* In either source form. A statement that begins with C is taken for a comment, which is safe. */
static bool is_comment(const char *line) {
    const char *first = line + strspn(line, BLANKS);
    return !*first || strchr("!#", *first) || strchr("cC*", line[0]);
}

static bool is_serial_directive(const char *line) {
    const char *at = line + strspn(line, BLANKS);
    if (!*at || !is_comment(line) || !starts_with(at + 1, "$omp"))
        return false;
    at += strlen("!$omp");
    at += strspn(at, BLANKS "&+0123456789"); /* marks of a continuation */
    return starts_with(at, "atomic") || starts_with(at, "ordered");
}

typedef struct {
    const SourceFile *file;
    unsigned first, last;
} Span;
typedef VEC(Span) SpanVec;

static void cover(Sources *sources, SpanVec *spans, LLVMMetadataRef location) {
    const SourceFile *file = source_of_node(sources, location_file(location));
    unsigned line = location_line(location);
    for (Span *span = spans->items; span && span < spans->items + spans->count; span++) {
        if (span->file == file) {
            span->first = line < span->first ? line : span->first;
            span->last = line > span->last ? line : span->last;
            return;
        }
    }
    vec_push(sources->arena, spans, (Span){file, line, line});
}

bool has_dropped_directive(Sources *sources, IrValues insts) {
    SpanVec spans = {0};
    vec_each (inst, insts) {
        if (LLVMIsAAtomicRMWInst(inst) || LLVMIsAAtomicCmpXchgInst(inst) ||
            ir_calls(inst, "__kmpc_"))
            return false; /* this is -fopenmp */
        if (location_of(inst))
            cover(sources, &spans, location_of(inst));
    }
    vec_each (span, spans) {
        while (span.first > 1 && is_comment(source_line(span.file, span.first - 1)))
            span.first--;
        for (unsigned line = span.first; line <= span.last && line <= span.file->lines.count;
             line++)
            if (is_serial_directive(source_line(span.file, line)))
                return true;
    }
    return false;
}
