#include "report/report.h"

#include "options/options.h"
#include "report/metadata.h"

#include <string.h>

unsigned report_level(void) {
    return options()->report_level;
}

bool report_is_on(void) {
    return report_level() > 0;
}

static const char *format_argument(Arena *arena, const char *conversion, va_list *arguments) {
    bool is_long = strchr(conversion, 'l');
    switch (conversion[strlen(conversion) - 1]) {
    case 's':
        return va_arg(*arguments, const char *) ?: "";
    case 'd':
    case 'u':
        return is_long ? arena_format(arena, conversion, va_arg(*arguments, long))
                       : arena_format(arena, conversion, va_arg(*arguments, int));
    default:
        return arena_format(arena, conversion, va_arg(*arguments, double));
    }
}

Report *report_add(Report *report, RemarkId id, const char *format, ...) {
    const RemarkInfo *info = &remark_table[id];
    if (!report || info->level > report_level())
        return report;

    Arena *arena = arena_new();
    StoredRemark remark = {info->number, format, {0}};
    va_list arguments;
    va_start(arguments, format);
    size_t length;
    for (const char *at = format; (at = remark_next_conversion(at, &length)); at += length)
        if (at[1] != '%')
            vec_push(arena, &remark.arguments,
                     format_argument(arena, arena_strndup(arena, at, length), &arguments));
    va_end(arguments);
    report_store(report, info->kind == REMARK_IS_ORIGIN ? REPORT_ORIGINS : REPORT_REMARKS, remark);
    arena_free(arena);
    return report;
}

Report *report_of(Holder holder) {
    const HolderKind *kind = holder.kind;
    if (!kind || !report_is_on())
        return NULL;
    Report *report = kind->get(holder);
    if (!report) {
        LLVMMetadataRef location = kind->location ? kind->location(holder) : NULL;
        report = report_new(kind->context(holder), location, kind->title);
        kind->set(holder, report);
    }
    return report;
}

void report_preserve_lost(Holder holder) {
    Report *lost = report_of(holder);
    if (!lost)
        return;
    const HolderKind *kind = holder.kind;
    Report *previous = kind->previous_sibling ? report_of(kind->previous_sibling(holder)) : NULL;
    if (previous)
        report_append_link(previous, REPORT_NEXT_SIBLING, lost);
    else if (kind->parent)
        report_append_link(report_of(kind->parent(holder)), REPORT_FIRST_CHILD, lost);
    kind->set(holder, NULL);
}

void report_move(Holder from, Holder to) {
    Report *report = report_of(from);
    if (!report)
        return;
    from.kind->set(from, NULL);
    to.kind->set(to, report);
}

void report_move_siblings(Report *from, Report *to) {
    Report *siblings = from && to && from != to ? report_link(from, REPORT_NEXT_SIBLING) : NULL;
    if (!siblings)
        return;
    report_set_link(from, REPORT_NEXT_SIBLING, NULL);
    report_append_link(to, REPORT_NEXT_SIBLING, siblings);
}

void report_forget_remarks(Report *report) {
    if (!report)
        return;
    report_drop_remarks(report, NULL);
    report_set_link(report, REPORT_FIRST_CHILD, NULL);
}

Report *report_inherit(Holder copy, Report *original) {
    Report *report = report_copy(original);
    if (report)
        copy.kind->set(copy, report);
    report_forget_remarks(report);
    return report;
}
