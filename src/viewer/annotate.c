/* The source in the terminal, with each loop's remarks under its first line. */
#include "viewer/timing.h"
#include "viewer/views.h"

#include <string.h>

typedef struct {
    Text *out;
    bool has_color;
    const Project *project;
} Printer;

#define GREEN "32"
#define YELLOW "33"
#define FAINT "2"
#define BOLD "1"

static void append_styled(const Printer *printer, const char *style, const char *text) {
    if (printer->has_color)
        text_printf(printer->out, "\033[%sm", style);
    text_append_printable(printer->out, text);
    if (printer->has_color)
        text_append(printer->out, "\033[0m");
}

static void append_note(const Printer *printer, const char *indent, const char *style,
                        const char *text) {
    text_printf(printer->out, "       : %.*s", (int)strspn(indent, " \t"), indent);
    append_styled(printer, style, text);
    text_append(printer->out, "\n");
}

static void append_remarks(const Printer *printer, const char *indent, RemarkVec remarks) {
    static const char *const styles[] = {GREEN, YELLOW, FAINT, FAINT};
    vec_each (remark, remarks)
        append_note(printer, indent, styles[remark.kind],
                    arena_format(printer->out->arena, "  #%u %s", remark.number, remark.text));
}

/* Which copy this is; empty for the only one. */
static const char *copy_label(Arena *arena, LoopCopy copy, bool names_function) {
    Text label = text_new(arena);
    if (names_function || copy.block->inlined_into.count > 0)
        text_printf(&label, "in %s ", copy.function->name);
    if (copy.block->inlined_into.count > 0)
        text_printf(&label, "(line %u) ", vec_last(copy.block->inlined_into).line);
    vec_each (origin, copy.block->origins)
        text_printf(&label, "<%s> ", origin.text);
    if (copy.block->copies > 1)
        text_printf(&label, "<%u identical copies> ", copy.block->copies);
    return arena_strndup(arena, text_string(&label), label.length - (label.length > 0));
}

static void append_loop(const Printer *printer, const SourceLoop *loop, const char *indent) {
    Arena *arena = printer->out->arena;
    const char *time = loop->samples > 0
                           ? arena_format(arena, ", %.1f%% of the run",
                                          percent_of_run(printer->project, loop->samples))
                           : "";
    append_note(printer, indent, loop->outcome <= OUTCOME_PARTLY ? BOLD ";" YELLOW : BOLD ";" GREEN,
                arena_format(arena, "^ %s%s", outcome_words(loop), time));
    bool has_several_functions = false;
    vec_each (copy, loop->copies)
        has_several_functions |= copy.function != loop->copies.items[0].function;
    vec_each (copy, loop->copies) {
        const char *label = copy_label(arena, copy, has_several_functions);
        if (*label || copy_index > 0)
            append_note(printer, indent, BOLD, *label ? label : "another copy");
        append_remarks(printer, indent, copy.block->remarks);
    }
}

static void append_line(const Printer *printer, unsigned number, const char *line) {
    append_styled(printer, FAINT, arena_format(printer->out->arena, "%6u | ", number));
    text_append_printable(printer->out, line);
    text_append(printer->out, "\n");
}

static void append_file(const Printer *printer, const SourceView *file, SourceText source) {
    Arena *arena = printer->out->arena;
    append_styled(printer, BOLD, file->title);
    if (source.notice)
        append_styled(printer, YELLOW, arena_format(arena, " %s", source.notice));
    text_append(printer->out, "\n");
    vec_each (function, file->functions) {
        if (function->remarks.count > 0)
            append_note(printer, "", BOLD, arena_format(arena, "in %s", function->name));
        append_remarks(printer, "", function->remarks);
    }

    unsigned printed = 0;
    vec_each (loop, file->loops) {
        for (; printed < loop->line && printed < source.lines.count; printed++)
            append_line(printer, printed + 1, source.lines.items[printed]);
        /* Without the source, the report's own excerpt says which loop this is. */
        if (printed < loop->line || loop->line == 0)
            append_line(printer, loop->line,
                        arena_strndup(arena, loop->excerpt, strcspn(loop->excerpt, "\n")));
        append_loop(printer, loop, printed > 0 ? source.lines.items[printed - 1] : "");
    }
    for (; printed < source.lines.count; printed++)
        append_line(printer, printed + 1, source.lines.items[printed]);
}

void view_source(Text *out, const Project *project, const ViewSettings *settings) {
    Printer printer = {out, settings->has_color, project};
    vec_each (file, project->files) {
        if (file_index > 0)
            text_append(out, "\n");
        append_file(&printer, file, source_text(out->arena, file, settings->source_root));
    }
}
