#include "report/metadata.h"

#include "bridge/metadata.h"
#include "report/locations.h"

#include <string.h>

#define TAG "intel.optreport"
#define LOCATION_TAG TAG ".debug_location"
#define TITLE_TAG TAG ".title"
#define LAST_LINE_TAG "weft.optreport.last_line"
#define REMARK_TAG TAG ".remark"
static const char *const list_tags[] = {TAG ".origin", TAG ".remarks"};
static const char *const link_tags[] = {TAG ".first_child", TAG ".next_sibling"};

static LLVMMetadataRef node_of(Report *report) {
    return (LLVMMetadataRef)report;
}

static LLVMMetadataRef string_node(LLVMContextRef context, const char *text) {
    return LLVMMDStringInContext2(context, text, strlen(text));
}

static bool has_tag(LLVMMetadataRef node, const char *tag) {
    const char *found = md_text(md_operand(node, 0));
    return found && string_equals(found, tag);
}

static Report *as_report(LLVMMetadataRef node) {
    return has_tag(node, TAG) && md_is_distinct(node) ? (Report *)node : NULL;
}

/* 0 if the report has no such field. */
static unsigned field_index(Report *report, const char *tag) {
    for (unsigned i = 1; i < md_count(node_of(report)); i++)
        if (has_tag(md_operand(node_of(report), i), tag))
            return i;
    return 0;
}

static LLVMMetadataRef field(Report *report, const char *tag) {
    unsigned index = field_index(report, tag);
    return index ? md_operand(node_of(report), index) : NULL;
}

/* Fields keep this order. */
static unsigned rank_of(LLVMMetadataRef field) {
    const char *const order[] = {LOCATION_TAG, TITLE_TAG,    list_tags[0],
                                 list_tags[1], link_tags[0], link_tags[1]};
    unsigned rank = 0;
    while (rank < COUNT_OF(order) && !has_tag(field, order[rank]))
        rank++;
    return rank;
}

static void add_field(Report *report, LLVMMetadataRef added) {
    LLVMMetadataRef node = node_of(report);
    unsigned last = md_count(node) - 1;
    LLVMMetadataRef later = md_operand(node, last);
    if (last == 0 || rank_of(later) <= rank_of(added)) {
        md_append(node, added);
        return;
    }
    md_remove(node, last);
    add_field(report, added);
    md_append(node, later);
}

static void remove_field(Report *report, const char *tag) {
    unsigned index = field_index(report, tag), last = md_count(node_of(report)) - 1;
    if (index == 0)
        return;
    LLVMMetadataRef later = md_operand(node_of(report), last);
    md_remove(node_of(report), last);
    if (index == last)
        return;
    remove_field(report, tag);
    md_append(node_of(report), later);
}

static void set_field(Report *report, const char *tag, LLVMMetadataRef value) {
    remove_field(report, tag);
    if (!value)
        return;
    LLVMContextRef context = report_context(report);
    LLVMMetadataRef pair[] = {string_node(context, tag), value};
    add_field(report, LLVMMDNodeInContext2(context, pair, 2));
}

Report *report_new(LLVMContextRef context, LLVMMetadataRef location, const char *title) {
    LLVMMetadataRef tag = string_node(context, TAG);
    Report *report = (Report *)md_distinct(context, &tag, 1);
    report_set_location(report, location);
    if (title)
        set_field(report, TITLE_TAG, string_node(context, title));
    return report;
}

LLVMContextRef report_context(Report *report) {
    return md_context(node_of(report));
}

const char *report_title(Report *report) {
    return md_text(md_operand(field(report, TITLE_TAG), 1));
}

/* Until a report is published in llvm.loop, its location has to be spelled out. */
LLVMMetadataRef report_location(Report *report) {
    LLVMMetadataRef stored = field(report, LOCATION_TAG);
    return md_is_location(md_operand(stored, 1)) ? md_operand(stored, 1)
                                                 : location_spelled_in(stored);
}

void report_set_location(Report *report, LLVMMetadataRef location) {
    remove_field(report, LOCATION_TAG);
    if (location)
        add_field(report, spell_location(LOCATION_TAG, location));
}

unsigned report_last_line(Report *report) {
    return (unsigned)md_integer(md_operand(field(report, LAST_LINE_TAG), 1), 0);
}

void report_set_last_line(Report *report, unsigned line) {
    set_field(report, LAST_LINE_TAG, md_from_integer(report_context(report), line));
}

void report_store_locations(Report *report, bool as_published) {
    for (; report; report = report_link(report, REPORT_NEXT_SIBLING)) {
        if (as_published)
            set_field(report, LOCATION_TAG, report_location(report));
        else
            report_set_location(report, report_location(report));
        report_store_locations(report_link(report, REPORT_FIRST_CHILD), as_published);
    }
}

Report *report_link(Report *report, ReportLink link) {
    return as_report(md_operand(field(report, link_tags[link]), 1));
}

void report_set_link(Report *report, ReportLink link, Report *target) {
    set_field(report, link_tags[link], node_of(target));
}

void report_append_link(Report *report, ReportLink link, Report *lost) {
    for (Report *next; (next = report_link(report, link)); link = REPORT_NEXT_SIBLING) {
        if (next == lost)
            return;
        report = next;
    }
    report_set_link(report, link, lost);
}

static void append_remark(Report *report, RemarkList list, LLVMMetadataRef remark) {
    LLVMMetadataRef remarks = field(report, list_tags[list]);
    if (md_is_distinct(remarks)) {
        md_append(remarks, remark);
        return;
    }
    /* A list is distinct so that it can grow. One that was read from text may not be yet. */
    LLVMMetadataRef tag = string_node(report_context(report), list_tags[list]);
    LLVMMetadataRef grown = md_distinct(report_context(report), &tag, 1);
    for (unsigned i = 1; i < md_count(remarks); i++)
        md_append(grown, md_operand(remarks, i));
    md_append(grown, remark);
    remove_field(report, list_tags[list]);
    add_field(report, grown);
}

/* Steps past the next conversion that takes an argument. */
static bool next_is_integer(const char **format) {
    size_t length;
    for (const char *at; (at = remark_next_conversion(*format, &length));) {
        *format = at + length;
        if (at[1] != '%')
            return strchr("du", at[length - 1]);
    }
    return false;
}

void report_store(Report *report, RemarkList list, StoredRemark remark) {
    /* Passes that run several times repeat themselves, but never this far apart. */
    enum { MAX_ARGUMENTS = 16, REPEAT_WINDOW = 256 };
    LLVMContextRef context = report_context(report);
    LLVMMetadataRef operands[3 + MAX_ARGUMENTS] = {string_node(context, REMARK_TAG),
                                                   md_from_integer(context, remark.number),
                                                   string_node(context, remark.format)};
    unsigned count = 3;
    const char *conversion = remark.format;
    vec_each (argument, remark.arguments) {
        bool is_integer = next_is_integer(&conversion);
        unsigned number;
        if (count < COUNT_OF(operands))
            operands[count++] = is_integer && string_to_number(argument, INT32_MAX, &number)
                                    ? md_from_integer(context, number)
                                    : string_node(context, argument);
    }
    LLVMMetadataRef node = LLVMMDNodeInContext2(context, operands, count);

    LLVMMetadataRef remarks = field(report, list_tags[list]);
    unsigned end = md_count(remarks);
    for (unsigned i = end > REPEAT_WINDOW ? end - REPEAT_WINDOW : 1; i < end; i++)
        if (md_operand(remarks, i) == node)
            return;
    append_remark(report, list, node);
}

unsigned report_count(Report *report, RemarkList list) {
    unsigned count = md_count(field(report, list_tags[list]));
    return count ? count - 1 : 0;
}

static unsigned number_of(LLVMMetadataRef remark) {
    return (unsigned)md_integer(md_operand(remark, 1), 0);
}

StoredRemark report_load(Arena *arena, Report *report, RemarkList list, unsigned index) {
    LLVMMetadataRef node = md_operand(field(report, list_tags[list]), index + 1);
    StoredRemark remark = {number_of(node), md_text(md_operand(node, 2)) ?: "", {0}};
    for (unsigned i = 3; i < md_count(node); i++) {
        LLVMMetadataRef argument = md_operand(node, i);
        vec_push(arena, &remark.arguments,
                 md_text(argument) ?: arena_format(arena, "%ld", (long)md_integer(argument, 0)));
    }
    return remark;
}

bool report_has(Report *report, RemarkId id) {
    RemarkList list = remark_table[id].kind == REMARK_IS_ORIGIN ? REPORT_ORIGINS : REPORT_REMARKS;
    LLVMMetadataRef remarks = field(report, list_tags[list]);
    for (unsigned i = 1; i < md_count(remarks); i++)
        if (number_of(md_operand(remarks, i)) == remark_table[id].number)
            return true;
    return false;
}

void report_drop_remarks(Report *report, bool (*is_dropped)(const RemarkInfo *info)) {
    LLVMMetadataRef remarks = field(report, list_tags[REPORT_REMARKS]);
    remove_field(report, list_tags[REPORT_REMARKS]);
    for (unsigned i = 1; is_dropped && i < md_count(remarks); i++) {
        const RemarkInfo *info = remark_numbered(number_of(md_operand(remarks, i)));
        if (!info || !is_dropped(info))
            append_remark(report, REPORT_REMARKS, md_operand(remarks, i));
    }
}

Report *report_copy(Report *report) {
    if (!report)
        return NULL;
    Report *copy =
        report_new(report_context(report), report_location(report), report_title(report));
    for (RemarkList list = REPORT_ORIGINS; list <= REPORT_REMARKS; list++) {
        LLVMMetadataRef remarks = field(report, list_tags[list]);
        for (unsigned i = 1; i < md_count(remarks); i++)
            append_remark(copy, list, md_operand(remarks, i));
    }
    set_field(copy, LAST_LINE_TAG, md_operand(field(report, LAST_LINE_TAG), 1));
    Report *children = report_copy_chain(report_link(report, REPORT_FIRST_CHILD));
    report_set_link(copy, REPORT_FIRST_CHILD, children);
    return copy;
}

Report *report_copy_chain(Report *report) {
    Report *first = report_copy(report);
    for (Report *last = first; last;) {
        report = report_link(report, REPORT_NEXT_SIBLING);
        Report *next = report_copy(report);
        report_set_link(last, REPORT_NEXT_SIBLING, next);
        last = next;
    }
    return first;
}

LLVMMetadataRef report_new_root(Report *report) {
    if (!report)
        return NULL;
    LLVMContextRef context = report_context(report);
    LLVMMetadataRef pair[] = {string_node(context, REPORT_ROOT_TAG), node_of(report)};
    return md_distinct(context, pair, 2);
}

Report *report_in_root(LLVMMetadataRef root) {
    return has_tag(root, REPORT_ROOT_TAG) ? as_report(md_operand(root, 1)) : NULL;
}

unsigned report_mark_kind(LLVMContextRef context) {
    return md_kind(context, TAG);
}

Report *instruction_mark(LLVMValueRef inst, unsigned kind) {
    return inst ? as_report(md_attached(inst, kind)) : NULL;
}

static void set_mark(LLVMValueRef inst, unsigned kind, Report *report) {
    if (inst && md_attached(inst, kind) != node_of(report))
        md_attach(inst, kind, node_of(report));
}

Report *block_mark(LLVMBasicBlockRef block, unsigned kind) {
    return instruction_mark(LLVMGetBasicBlockTerminator(block), kind);
}

void set_block_mark(LLVMBasicBlockRef block, unsigned kind, Report *report) {
    set_mark(LLVMGetBasicBlockTerminator(block), kind, report);
}

void set_header_marks(LLVMBasicBlockRef header, unsigned kind, Report *report) {
    set_block_mark(header, kind, report);
    LLVMValueRef phi = LLVMGetFirstInstruction(header);
    for (; LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi))
        set_mark(phi, kind, report);
}
