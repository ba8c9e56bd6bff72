/* Rewrite the clauses that clang 22 gets wrong. docs/directives.md has the table. */
#include "directive/front/request.h"
#include "directive/front/uses.h"
#include "support/text.h"

#include <string.h>

bool is_shared_by_threads(const Front *front, const AstLoop *loop) {
    return front->settings.has_threads && loop->directive && strstr(loop->directive, "for");
}

const AstClause *find_clause(const AstLoop *loop, const char *name) {
    for (unsigned i = 0; i < loop->clause_count; i++)
        if (string_equals(loop->clauses[i].name, name))
            return &loop->clauses[i];
    return NULL;
}

static bool is_firstprivate(const AstLoop *loop, const AstDecl *declaration) {
    for (const AstClause *clause = loop->clauses; clause < loop->clauses + loop->clause_count;
         clause++)
        for (unsigned i = 0; i < clause->variable_count; i++)
            if (string_equals(clause->name, "firstprivate") &&
                clause->variables[i].declaration == declaration)
                return true;
    return false;
}

/* The clause at `spare` makes way for the schedule, unless the directive has one. */
static void run_on_one_thread(const AstLoop *loop, unsigned spare, Request *request) {
    const AstClause *schedule = find_clause(loop, "schedule");
    ast_schedule_as_one_chunk(loop, schedule ? (unsigned)(schedule - loop->clauses) : spare);
    request->has_one_thread = true;
}

/* Clang's lastprivate(conditional:) copies out values that were never assigned, so the variables
 * are left shared. last_conditional.c gives the loop a copy of those whose assignments it can see.
 * The others are right as they are, if one thread runs all iterations. */
static void take_over_conditional(const Front *front, const AstLoop *loop, unsigned index,
                                  Request *request) {
    const AstClause *clause = &loop->clauses[index];
    bool needs_order = false;
    for (unsigned i = 0; i < clause->variable_count; i++) {
        const AstDecl *variable = clause->variables[i].declaration;
        Uses uses = uses_in_body(front->arena, loop, variable);
        needs_order |= uses.is_indirect || (uses.is_read && is_firstprivate(loop, variable));
        ast_drop_firstprivate(loop, variable);
        vec_push(
            front->arena, &request->variables,
            (NamedVariable){uses.is_indirect ? MARK_CARRIED : MARK_CONDITIONAL, variable, NULL});
    }
    ast_drop_lastprivate(loop, index);
    if (needs_order && is_shared_by_threads(front, loop) && !request->has_one_thread)
        run_on_one_thread(loop, index, request);
}

/* Across threads, clang's scan loses the variable's first value, and crashes on an empty loop. Run
 * in order by one thread, on the shared variable, the loop needs neither the clause nor the scan
 * line. */
static void take_over_scan(const Front *front, const AstLoop *loop, unsigned index,
                           Request *request) {
    const AstClause *clause = &loop->clauses[index];
    for (unsigned i = 0; i < clause->variable_count; i++)
        if (!ast_accumulate_scan(loop, index, i) &&
            !scan_reads_first(front->arena, loop, clause->variables[i].declaration))
            front->settings.diagnose(
                front->settings.diagnostics, loop->start, true,
                "across threads, a scan of an array or a class, or with a declared operator, must "
                "be written as an update, such as 'sum += x'");
    ast_schedule_as_one_chunk(loop, index);
    request->has_one_thread = true;
}

static void repair_schedule(const AstLoop *loop, const AstClause *schedule) {
    /* With the modifier, which only rounds the chunk, clang runs iterations repeatedly. */
    bool repeats = string_equals(schedule->modifier, "simd:static");
    /* The thread that ran the last chunk could go on to steal an earlier one. */
    bool loses_last = string_equals(schedule->modifier, "not static") &&
                      (find_clause(loop, "lastprivate") || find_clause(loop, "linear"));
    if (repeats || loses_last)
        ast_schedule_monotonically(loop, (unsigned)(schedule - loop->clauses));
}

/* With an unsigned count of iterations, clang would lose the sign of a wider variable's step. */
static void repair_linear(const AstLoop *loop, unsigned clause) {
    for (unsigned i = 0; ast_linear_offset(loop, clause, i, false).variable; i++) {
        for (int is_final = 0; is_final <= 1; is_final++) {
            AstLinearOffset offset = ast_linear_offset(loop, clause, i, is_final);
            if (offset.is_unsigned &&
                ast_size_of(loop->unit, offset.variable) > ast_size_of(loop->unit, offset.product))
                ast_multiply_in_64_bits(loop->unit, offset.product);
        }
    }
}

void repair_clauses(const Front *front, const AstLoop *loop, Request *request) {
    bool is_shared = is_shared_by_threads(front, loop), has_scan = false;
    if (is_shared && find_clause(loop, "schedule"))
        repair_schedule(loop, find_clause(loop, "schedule"));
    for (unsigned i = 0; i < loop->clause_count; i++) {
        const AstClause *clause = &loop->clauses[i];
        if (string_equals(clause->modifier, "conditional")) {
            take_over_conditional(front, loop, i, request);
        } else if (string_equals(clause->modifier, "inscan") && is_shared) {
            take_over_scan(front, loop, i, request);
            has_scan = true;
        } else if (string_equals(clause->name, "linear")) {
            repair_linear(loop, i);
        }
    }
    if (has_scan)
        ast_drop_scan(loop);
}
