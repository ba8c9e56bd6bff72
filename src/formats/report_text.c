/* The report as text, in the layout of Intel's compilers. */
#include "formats/report.h"

enum { INDENT = 4 };

static void begin_line(Text *out, unsigned depth) {
    text_printf(out, "%*s", (int)(depth * INDENT), "");
}

static void append_place(Text *out, const char *before, SourcePlace place) {
    if (!place.file)
        return;
    text_append(out, before);
    text_append_printable(out, place.file);
    text_printf(out, " (%u, %u)", place.line, place.column);
}

static void append_remark(Text *out, Remark remark) {
    text_printf(out, "remark #%u: ", remark.number);
    text_append_printable(out, remark.text);
    text_append(out, "\n");
}

static void append_remarks(Text *out, RemarkVec remarks, unsigned depth) {
    vec_each (remark, remarks) {
        begin_line(out, depth);
        append_remark(out, remark);
    }
}

void report_append_block(Text *out, const ReportBlock *block, unsigned depth) {
    const char *title = block->title ?: "LOOP";
    text_append(out, "\n");
    begin_line(out, depth);
    text_printf(out, "%s BEGIN", title);
    append_place(out, " at ", block->place);
    vec_each (call, block->inlined_into)
        append_place(out, " inlined into ", call);
    text_append(out, "\n");
    vec_each (origin, block->origins) {
        begin_line(out, depth);
        text_append(out, "<");
        text_append_printable(out, origin.text);
        text_append(out, ">\n");
    }
    if (block->copies > 1) {
        begin_line(out, depth);
        text_printf(out, "<%u identical copies>\n", block->copies);
    }
    append_remarks(out, block->remarks, depth + 1);
    vec_each (child, block->children)
        report_append_block(out, child, depth + 1);
    begin_line(out, depth);
    text_printf(out, "%s END\n", title);
}

void report_append_function(Text *out, const ReportFunction *function, const char *heading) {
    text_append(out, heading);
    text_append_printable(out, function->name);
    text_append(out, "\n");
    vec_each (instance, function->instances) {
        text_append(out, "    and, identically, for: ");
        text_append_printable(out, instance);
        text_append(out, "\n");
    }
    append_remarks(out, function->remarks, 1);
    vec_each (block, function->blocks)
        report_append_block(out, block, 0);
    text_append(out, "\n");
}

static void append_lines(Text *out, SourcePlace place, RemarkVec remarks, ReportBlockVec blocks) {
    vec_each (remark, remarks) {
        text_append_printable(out, place.file ?: "");
        text_printf(out, "(%u,%u): ", place.line, place.column);
        append_remark(out, remark);
    }
    vec_each (block, blocks) {
        append_lines(out, block->place, block->origins, (ReportBlockVec){0});
        append_lines(out, block->place, block->remarks, block->children);
    }
}

void report_append_lines(Text *out, const ReportFunction *function) {
    append_lines(out, function->place, function->remarks, function->blocks);
}
