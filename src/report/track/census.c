/* Tell which of the loops that a function had each of its loops now is.
 *
 * There are two witnesses. The marks on a loop's blocks tell copies of one source loop apart, but
 * passes replace terminators, and leave an unrolled loop's marks in its parent. The location in the
 * loop ID is kept with care, but all copies share it, and loops made with `goto` have none. So a
 * mark that agrees with the location counts first, and either alone after that. */
#include "bridge/metadata.h"
#include "report/track/tracker.h"

typedef struct {
    Census *census;
    Map claimed; /* Report, to the first FoundLoop that has it as its source */
} Matcher;

static void find_loops(Census *census, IrLoop *loop, FoundLoop *parent) {
    FoundLoop *found = NEW(census->arena, FoundLoop);
    found->loop = loop;
    found->parent = parent;
    vec_push(census->arena, &census->found, found);
    map_put(census->arena, &census->by_loop, loop, found);
    for (unsigned i = 0; i < ir_loop_child_count(loop); i++)
        find_loops(census, ir_loop_child(loop, i), found);
}

static LLVMMetadataRef stated_location(const FoundLoop *found) {
    return location_in_loop_id(ir_loop_id(found->loop));
}

static bool is_owned(const Matcher *matcher, Report *report) {
    return map_get(&matcher->census->tracker->owners, report);
}

typedef bool MarkTest(const Matcher *matcher, Report *mark, LLVMMetadataRef stated);

/* The latch comes first, since a header is more often merged with a neighbour. A loop of one block
 * whose branch was rebuilt still has the marks on its phis. */
static Report *own_mark(const Matcher *matcher, const FoundLoop *found, MarkTest *fits) {
    const Census *census = matcher->census;
    unsigned kind = census->tracker->mark_kind;
    LLVMMetadataRef stated = stated_location(found);
    for (unsigned i = 0; i <= ir_loop_block_count(found->loop); i++) {
        LLVMBasicBlockRef block =
            i == 0 ? ir_loop_latch(found->loop) : ir_loop_block(found->loop, i - 1);
        Report *mark = block ? block_mark(block, kind) : NULL;
        if (mark && is_owned(matcher, mark) && loop_around(census, block) == found &&
            fits(matcher, mark, stated))
            return mark;
    }
    each_ir_inst (phi, ir_loop_header(found->loop)) {
        if (!LLVMIsAPHINode(phi))
            break;
        Report *mark = instruction_mark(phi, kind);
        if (mark && is_owned(matcher, mark) && fits(matcher, mark, stated))
            return mark;
    }
    return NULL;
}

static bool agrees(const Matcher *matcher, Report *mark, LLVMMetadataRef stated) {
    bool is_imported = !map_get(&matcher->census->old, mark);
    return (is_imported ? same_source_place : same_inlined_place)(report_location(mark), stated);
}

static bool is_unclaimed(const Matcher *matcher, Report *mark, LLVMMetadataRef stated) {
    (void)stated;
    return !map_get(&matcher->claimed, mark);
}

static bool is_uncontradicted(const Matcher *matcher, Report *mark, LLVMMetadataRef stated) {
    (void)matcher, (void)mark;
    return !stated;
}

/* The ways to find a loop's source, the surest first. */

/* A pass of Weft's has given it a report, or it was read from a file with one. */
static Report *by_new_report(const Matcher *matcher, const FoundLoop *found) {
    unsigned kind = matcher->census->tracker->mark_kind;
    LLVMBasicBlockRef header = ir_loop_header(found->loop);
    Report *report = block_mark(header, kind);
    for (LLVMValueRef phi = LLVMGetFirstInstruction(header); !report && LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi))
        report = instruction_mark(phi, kind);
    if (report)
        return is_owned(matcher, report) ? NULL : report;
    Report *published = report_in_root(loop_id_property(ir_loop_id(found->loop), REPORT_ROOT_TAG));
    if (!published)
        return NULL;
    ir_loop_set_id(found->loop, loop_id_without(report_context(published), ir_loop_id(found->loop),
                                                REPORT_ROOT_TAG));
    report_store_locations(published, false);
    return published;
}

static Report *by_mark_and_location(const Matcher *matcher, const FoundLoop *found) {
    return own_mark(matcher, found, agrees);
}

static Report *old_loop_at_location(const Matcher *matcher, const FoundLoop *found,
                                    bool may_be_claimed) {
    LLVMMetadataRef stated = stated_location(found);
    vec_each (old, matcher->census->known->loops)
        if (stated && (may_be_claimed || !map_get(&matcher->claimed, old.report)) &&
            same_inlined_place(report_location(old.report), stated))
            return old.report;
    return NULL;
}

static Report *by_free_location(const Matcher *matcher, const FoundLoop *found) {
    return old_loop_at_location(matcher, found, false);
}

static Report *by_free_mark(const Matcher *matcher, const FoundLoop *found) {
    return own_mark(matcher, found, is_unclaimed);
}

static Report *by_any_mark(const Matcher *matcher, const FoundLoop *found) {
    return own_mark(matcher, found, is_uncontradicted);
}

static Report *by_any_location(const Matcher *matcher, const FoundLoop *found) {
    return old_loop_at_location(matcher, found, true);
}

static void claim(Matcher *matcher, FoundLoop *found, Report *source) {
    found->source = source;
    if (source && !map_get(&matcher->claimed, source))
        map_put(matcher->census->arena, &matcher->claimed, source, found);
}

/* Two loops can share a latch, and so an ID, which then speaks for only one of them. */
static bool shares_latch_with_parent(const FoundLoop *found) {
    return found->parent && ir_loop_id(found->loop) &&
           ir_loop_id(found->loop) == ir_loop_id(found->parent->loop);
}

static void find_sources(Matcher *matcher) {
    typedef Report *Witness(const Matcher *, const FoundLoop *);
    static Witness *const witnesses[] = {by_new_report, by_mark_and_location, by_free_location,
                                         by_free_mark,  by_any_mark,          by_any_location};
    for (unsigned i = 0; i < COUNT_OF(witnesses); i++) {
        /* Inner loops choose first, as their marks may have strayed into outer ones. */
        vec_each_reversed (found, matcher->census->found) {
            bool is_misled = witnesses[i] == by_free_location && shares_latch_with_parent(found);
            if (!found->source && !is_misled)
                claim(matcher, found, witnesses[i](matcher, found));
        }
    }
}

/* Of the loops with one source, the one that has the old header keeps the report. */
static void choose_originals(Matcher *matcher) {
    Census *census = matcher->census;
    vec_each (found, census->found) {
        const KnownLoop *old = found->source ? map_get(&matcher->census->old, found->source) : NULL;
        if (!found->source || (!old && is_owned(matcher, found->source)))
            continue;
        if (!map_get(&census->by_report, found->source) ||
            (old && old->header == ir_loop_header(found->loop)))
            map_put(census->arena, &census->by_report, found->source, found);
    }
}

static void give_reports(Matcher *matcher) {
    Census *census = matcher->census;
    vec_each_reversed (found, census->found) {
        FoundLoop *original = found->source ? map_get(&census->by_report, found->source) : NULL;
        if (original == found) {
            found->report = found->source;
            continue;
        }
        found->report = report_copy(found->source)
                            ?: report_new(ir_context(census->known->function),
                                          ir_loop_location(found->loop), NULL);
        found->original = original;
        found->is_imported = found->source && !original;
        /* The inlining was not followed, but the loop's ID names the calls. */
        if (found->is_imported && census->known->is_behind && stated_location(found))
            report_set_location(found->report, stated_location(found));
        if (original) {
            found->next_copy = original->next_copy;
            original->next_copy = found;
        }
        map_put(census->arena, &census->by_report, found->report, found);
    }
}

Census census_open(Tracker *tracker, KnownFunction *known) {
    Census census = {.arena = arena_new(), .tracker = tracker, .known = known};
    tracker->is_taking_census = true;
    for (unsigned i = 0; i < ir_function_loop_count(tracker->analyses, known->function); i++)
        find_loops(&census, ir_function_loop(tracker->analyses, known->function, i), NULL);

    Matcher matcher = {.census = &census};
    for (unsigned i = 0; i < known->loops.count; i++)
        map_put(census.arena, &census.old, known->loops.items[i].report, &known->loops.items[i]);
    find_sources(&matcher);
    choose_originals(&matcher);
    give_reports(&matcher);
    vec_each (old, known->loops)
        if (!map_get(&census.by_report, old.report))
            vec_push(census.arena, &census.lost, (LostLoop){old.report, old.parent, false});
    return census;
}

Report *old_parent(const Census *census, Report *report) {
    const KnownLoop *old = report ? map_get(&census->old, report) : NULL;
    return old ? old->parent : NULL;
}

static bool was_copied(const FoundLoop *found) {
    return found && (found->original || found->next_copy);
}

bool is_top_copy(const FoundLoop *found) {
    return was_copied(found) && !was_copied(found->parent);
}

void census_credit(Census *census, const char *maker) {
    vec_each (found, census->found) {
        bool is_copy = found->original && !(found->parent && found->parent->original);
        unsigned inherited = is_copy ? report_count(found->original->report, REPORT_ORIGINS) : 0;
        bool is_unexplained =
            (is_copy || !found->source) && report_count(found->report, REPORT_ORIGINS) == inherited;
        if (!is_unexplained || report_has(found->report, REMARK_FROM_UNSWITCHING) ||
            report_has(found->report, REMARK_FROM_VERSIONING) ||
            report_has(found->report, REMARK_FROM_UNROLLED_PARENT) ||
            report_has(found->report, REMARK_FROM_DISTRIBUTION))
            continue;
        if (is_copy && (found->parent == found->original || found->original->parent == found))
            report_origin(found->parent == found->original ? found->report
                                                           : found->original->report,
                          FROM_BACK_EDGE);
        else if (is_copy || !stated_location(found))
            report_origin(found->report, FROM_PASS, maker);
    }
}

/* Lost loops hang on their parent, never on a neighbour: one copy of a nest may lack that
 * neighbour. */
static void hang_lost_loops(Census *census) {
    Map last_children = {0};
    vec_each (lost, census->lost) {
        if (lost.is_replaced)
            continue;
        Report *last = map_get(&last_children, lost.parent);
        report_append_link(last ?: lost.parent, last ? REPORT_NEXT_SIBLING : REPORT_FIRST_CHILD,
                           lost.report);
        map_put(census->arena, &last_children, lost.parent, lost.report);
    }
}

void census_close(Census *census) {
    Tracker *tracker = census->tracker;
    KnownFunction *known = census->known;
    known->loops.count = 0;
    vec_each (found, census->found) {
        Report *parent = found->parent ? found->parent->report : known->report;
        Report *siblings = report_link(found->report, REPORT_NEXT_SIBLING);
        if (siblings) {
            report_set_link(found->report, REPORT_NEXT_SIBLING, NULL);
            report_append_link(parent, REPORT_FIRST_CHILD, siblings);
        }
        vec_push(tracker->arena, &known->loops,
                 (KnownLoop){found->report, parent, ir_loop_header(found->loop)});
        map_put(tracker->arena, &tracker->owners, found->report, known);
        set_header_marks(ir_loop_header(found->loop), tracker->mark_kind, found->report);
    }
    give_endings(census);
    hang_lost_loops(census);
    known->is_behind = false;
    each_ir_block (block, known->function) {
        const FoundLoop *found = loop_around(census, block);
        set_block_mark(block, tracker->mark_kind, found ? found->report : NULL);
    }
    tracker->is_taking_census = false;
    analyses_clear(tracker->analyses);
    arena_free(census->arena);
}
