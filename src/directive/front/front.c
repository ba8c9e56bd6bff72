/* Tie each pragma to the loop after it, add what the loop's own clauses say, and mark the loop. */
#include "directive/front/request.h"
#include "formats/loop_properties.h"
#include "options/warnings.h"
#include "support/map.h"
#include "support/text.h"

#include <string.h>

typedef VEC(AstStmt *) Arguments;

void front_note_option(FrontOptions *options, const char *argument) {
    argument += strspn(argument, "-");
    const char *level = string_after(argument, "intel-opt-report=");
    options->has_report = level ? !string_equals(level, "none") : options->has_report;
    options->warning_flags = string_after(argument, "weft-warnings=") ?: options->warning_flags;
    if (string_after(argument, "weft-precision-check"))
        options->checks_ranges = !strstr(argument, "=false");
    if (string_after(argument, "weft-check-directives"))
        options->checks_directives = !strstr(argument, "=false");
}

bool front_needs_locations(const FrontOptions *options) {
    return options->has_report || options->checks_ranges || options->checks_directives;
}

Front *front_new(const FrontSettings *settings) {
    Arena *arena = arena_new();
    Front *front = NEW(arena, Front);
    *front = (Front){.arena = arena, .settings = *settings};
    return front;
}

void front_free(Front *front) {
    arena_free(front->arena);
}

static void warn(const Front *front, AstLocation location, const char *message) {
    Severity severity = warning_severity(front->settings.options.warning_flags, WARNING_PRAGMAS);
    bool is_error = severity == SEVERITY_ERROR;
    if (severity != SEVERITY_IGNORED)
        front->settings.diagnose(front->settings.diagnostics, location, is_error,
                                 arena_format(front->arena, "%s [-W%s%s]", message,
                                              is_error ? "error=" : "",
                                              warning_table[WARNING_PRAGMAS].name));
}

static const void *key_of(AstLocation location) {
    return (const void *)((uintptr_t)location + 1); // NOLINT(performance-no-int-to-ptr)
}

/* Of several directives on a loop, messages name the one that asks for most. */
static int strength(const Request *request) {
    if (request->flags & MARK_NEVER)
        return 4;
    return request->safelen               ? 3
           : request->flags & MARK_ALWAYS ? 2
           : request->flags & MARK_IVDEP  ? 1
                                          : 0;
}

void front_read_pragma(Front *front, const PragmaName *name, AstLocation location,
                       const PragmaToken *tokens) {
    Arena *arena = front->arena;
    const char *spelling =
        arena_format(arena, "%s%s%s", name->space, *name->space ? " " : "", name->name);
    Request request = front->pending ? *front->pending : (Request){0};
    int strength_before = request.directive ? strength(&request) : -1;
    PragmaProblem problem = parse_loop_pragma(arena, name, tokens, &request);
    if (problem.message) {
        warn(front, problem.location,
             arena_format(arena, "'#pragma %s' is ignored: %s", spelling, problem.message));
        return;
    }
    if (steers_nests(name)) {
        request.nest_pragma = spelling;
        request.location = request.location ?: location;
    } else if (strength(&request) > strength_before) {
        request.directive = spelling;
        request.location = location;
    }
    front->pending = NEW(arena, Request);
    *front->pending = request;
}

/* Whether the text is `omp simd`, or a combined directive such as `omp for simd`. */
static bool is_simd_directive(const char *text) {
    static const char blanks[] = " \t";
    text = string_after(text + strspn(text, blanks), "omp");
    for (size_t length = 1; text && length > 0; text += length) {
        text += strspn(text, blanks);
        while (*text == '\\') /* the line goes on */
            text += 1 + strspn(text + 1, " \t\r\n");
        length = strspn(text, "abcdefghijklmnopqrstuvwxyz");
        if (string_after(text, "declare"))
            return false;
        if (length == 4 && string_after(text, "simd"))
            return true;
    }
    return false;
}

bool front_notice_ignored_simd(Front *front, AstLocation location, const char *text) {
    if (!is_simd_directive(text))
        return false;
    if (!front->pending) {
        front->pending = NEW(front->arena, Request);
        front->pending->location = location;
    }
    front->pending->flags |= MARK_SIMD_IGNORED;
    return true;
}

/* Between statements, `distribute_point` is about the loop that began last. */
static void distribute_last_loop(Front *front) {
    const void *key = key_of(front->last_loop);
    Request *request = map_get(&front->requests, key) ?: NEW(front->arena, Request);
    request->flags |= MARK_DISTRIBUTE;
    request->nest_pragma = "distribute_point";
    map_put(front->arena, &front->requests, key, request);
}

void front_see_token(Front *front, AstLocation location, bool starts_loop) {
    Request *request = front->pending;
    front->pending = NULL;
    if (starts_loop)
        front->last_loop = location;
    if (!request)
        return;
    if (starts_loop)
        map_put(front->arena, &front->requests, key_of(location), request);
    else if (!request->directive && request->flags & MARK_DISTRIBUTE && front->last_loop)
        distribute_last_loop(front);
    else if (request->directive || request->nest_pragma)
        warn(front, request->location,
             arena_format(front->arena, "'#pragma %s' is ignored: no loop follows it",
                          request->directive ?: request->nest_pragma));
}

/* Clauses */

static void add_variables(Arena *arena, Request *request, const AstClause *clause, MarkKey role) {
    for (unsigned i = 0; i < clause->variable_count; i++) {
        AstVariable variable = clause->variables[i];
        vec_push(
            arena, &request->variables,
            (NamedVariable){variable.is_section ? MARK_POINTEE : role, variable.declaration, NULL});
    }
}

static int32_t number_of(const AstClause *clause) {
    return clause->number < SAFELEN_UNBOUNDED ? (int32_t)clause->number : SAFELEN_UNBOUNDED;
}

static ReductionOperator operator_of(const AstClause *clause) {
    static const struct {
        const char *spelling;
        ReductionOperator bit;
    } operators[] = {
        {"+", REDUCES_FROM_ZERO}, {"-", REDUCES_FROM_ZERO},      {"|", REDUCES_FROM_ZERO},
        {"^", REDUCES_FROM_ZERO}, {"&", REDUCES_BY_BITWISE_AND}, {"*", REDUCES_BY_PRODUCT},
        {"&&", REDUCES_BY_AND},   {"||", REDUCES_BY_OR},         {"min", REDUCES_BY_MIN},
        {"max", REDUCES_BY_MAX},
    };
    for (unsigned i = 0; i < COUNT_OF(operators) && clause->reducer && !*clause->modifier; i++)
        if (string_equals(clause->reducer, operators[i].spelling))
            return operators[i].bit;
    return REDUCES_OTHERWISE;
}

static void add_simd_directive(const Front *front, const AstLoop *loop, Request *request) {
    Arena *arena = front->arena;
    request->directive = arena_format(arena, "omp %s", loop->directive);
    request->location = loop->start;
    request->safelen = SAFELEN_UNBOUNDED;
    for (unsigned i = 0; i < loop->clause_count; i++) {
        const AstClause *clause = &loop->clauses[i];
        if (string_equals(clause->name, "safelen")) {
            request->safelen = number_of(clause);
        } else if (string_equals(clause->name, "simdlen")) {
            request->simdlen = number_of(clause);
        } else if (string_equals(clause->name, "private") ||
                   string_equals(clause->name, "linear")) {
            add_variables(arena, request, clause, MARK_PRIVATE);
        } else if (string_equals(clause->name, "if") && *clause->modifier && ast_has_label(loop)) {
            /* Clang emits the body twice, and crashes on the second copy of a label. */
            ast_make_condition_false(loop, i);
            warn(front, loop->start, "loop not vectorized: it has both an 'if' clause and a label");
        } else if (string_equals(clause->name, "lastprivate") && !*clause->modifier) {
            add_variables(arena, request, clause, MARK_CARRIED);
        } else if (strstr(clause->name, "reduction")) {
            bool is_left_shared = request->has_one_thread && *clause->modifier;
            add_variables(arena, request, clause, is_left_shared ? MARK_CONDITIONAL : MARK_CARRIED);
            request->flags |= MARK_REORDER;
            request->reduction_operators |= operator_of(clause);
        } else if (string_equals(clause->name, "nontemporal")) {
            add_variables(arena, request, clause, MARK_STREAMED);
        }
    }
}

static void add_clang_hints(const AstLoop *loop, Request *request) {
    for (const AstClause *hint = loop->clauses; hint < loop->clauses + loop->clause_count; hint++) {
        int strength_before = request->directive ? strength(request) : -1;
        if (string_equals(hint->name, "vectorize_width") && hint->number > 1) {
            request->simdlen = number_of(hint);
            request->flags |= MARK_ALWAYS;
        } else if (!string_equals(hint->name, "vectorize") || !*hint->modifier) {
            continue;
        } else if (string_equals(hint->modifier, "enable")) {
            request->flags |= MARK_ALWAYS;
        } else {
            request->safelen = request->safelen ?: SAFELEN_UNBOUNDED;
            request->flags |= MARK_REORDER;
        }
        if (strength(request) > strength_before) {
            request->directive = "clang loop";
            request->location = loop->start;
        }
    }
}

/* Markers */

static void add_pair(Arena *arena, Arguments *arguments, AstUnit *unit, MarkKey key,
                     AstStmt *value) {
    vec_push(arena, arguments, ast_integer(unit, key));
    vec_push(arena, arguments, value);
}

static void add_number(Arena *arena, Arguments *arguments, AstUnit *unit, MarkKey key,
                       int64_t number) {
    if (number)
        add_pair(arena, arguments, unit, key, ast_integer(unit, (int32_t)number));
}

/* Returns whether one of them is a conditional last value. */
static bool add_addresses(const Front *front, const AstLoop *loop, const Request *request,
                          Arguments *arguments) {
    bool has_conditional = false;
    vec_each (variable, request->variables) {
        AstStmt *use = ast_find_use(loop, variable.declaration, variable.name);
        if (use && variable.role == MARK_CONDITIONAL && !ast_is_scalar(use))
            variable.role = MARK_CARRIED;
        bool is_conditional = variable.role == MARK_CONDITIONAL;
        if (!use || !(is_conditional || (front->settings.is_optimizing && request->directive)))
            continue;
        if (is_conditional)
            add_number(front->arena, arguments, loop->unit, MARK_SIZE,
                       (int64_t)ast_size_of(loop->unit, use));
        add_pair(front->arena, arguments, loop->unit, variable.role,
                 ast_address_of(loop->unit, use));
        has_conditional |= is_conditional;
    }
    return has_conditional;
}

static void mark(const Front *front, const AstLoop *loop, const Request *request) {
    Arena *arena = front->arena;
    AstUnit *unit = loop->unit;
    Arguments arguments = {0};
    bool has_conditional = add_addresses(front, loop, request, &arguments);
    if (!has_conditional && !front->settings.is_optimizing)
        return;
    if (has_conditional && is_shared_by_threads(front, loop) && !request->has_one_thread) {
        add_pair(arena, &arguments, unit, MARK_ITERATION, loop->iteration);
        add_pair(arena, &arguments, unit, MARK_LAST_ITERATION, loop->last_iteration);
    }

    AstPlace place = ast_place(unit, request->location ?: loop->start);
    add_number(arena, &arguments, unit, MARK_LINE, place.line);
    add_number(arena, &arguments, unit, MARK_COLUMN, place.column);
    add_number(arena, &arguments, unit, MARK_FLAGS,
               request->flags | (loop->directive ? MARK_IS_OPENMP : 0) |
                   (front->settings.is_optimizing ? 0 : MARK_ONLY_REPAIR));
    if (loop->directive)
        add_number(arena, &arguments, unit, MARK_COUNTERS,
                   loop->clauses[loop->clause_count - 1].variable_count);
    add_number(arena, &arguments, unit, MARK_SAFELEN, request->safelen);
    add_number(arena, &arguments, unit, MARK_REDUCTION_OPERATORS, request->reduction_operators);
    add_number(arena, &arguments, unit, MARK_SIMDLEN, request->simdlen);
    add_number(arena, &arguments, unit, MARK_TYPICAL_TRIPS, request->typical_trips);
    for (int level = 0; level < MARK_BLOCK_LEVELS; level++)
        add_number(arena, &arguments, unit, MARK_BLOCK_FACTOR + level,
                   request->block_factors[level]);
    if (front->settings.is_optimizing && request->directive)
        add_pair(arena, &arguments, unit, MARK_BODY_START, ast_new_temporary(unit));
    const char *symbol =
        arena_format(arena, MARKER_LOOP "%s:%s", request->directive ?: "", place.file);
    AstStmt *marker = ast_marker(unit, symbol, arguments.items, arguments.count);
    /* It comes first in each iteration. But a constant condition has to stay one: it decides
     * whether the loop may be assumed to end. */
    if (loop->directive)
        ast_mark_counters(loop, marker);
    else if (ast_has_varying_condition(loop))
        ast_mark_condition(loop, marker);
    else
        ast_mark_body(loop, marker);
}

/* `omp loop` promises that iterations are independent. On one thread, only lanes can use that. */
static bool is_left_to_lanes(const Front *front, const AstLoop *loop) {
    const AstClause *bind = find_clause(loop, "bind");
    bool is_bound_to_thread =
        string_equals(loop->directive, "loop") && bind && string_equals(bind->modifier, "thread");
    return front->settings.is_optimizing && (!front->settings.has_threads || is_bound_to_thread);
}

static bool visit_loop(void *self, const AstLoop *loop) {
    const Front *front = self;
    const char *directive = loop->directive ?: "";
    const char *last_word = strrchr(directive, ' ') ? strrchr(directive, ' ') + 1 : directive;
    bool is_generic = string_equals(last_word, "loop") && is_left_to_lanes(front, loop);
    bool is_simd = is_generic || string_equals(last_word, "simd");
    /* Without threads, clang compiles the loops of other directives as if they had none. */
    if (loop->directive && !is_simd && !front->settings.has_threads)
        return false;

    const Request *pragmas = map_get(&front->requests, key_of(loop->keyword));
    Request request = pragmas ? *pragmas : (Request){0};
    request.variables.capacity = request.variables.count; /* the next push makes a copy */
    request.flags |= is_generic ? MARK_OPTIONAL : 0;
    if (is_generic && !front->settings.has_threads)
        ast_make_simd(loop);
    if (is_simd || is_shared_by_threads(front, loop))
        repair_clauses(front, loop, &request);
    if (is_simd)
        add_simd_directive(front, loop, &request);
    else if (!loop->directive)
        add_clang_hints(loop, &request);
    if (request.directive || request.nest_pragma || request.flags & MARK_SIMD_IGNORED ||
        request.variables.count > 0)
        mark(front, loop, &request);
    return true;
}

static void visit_ordered_simd(void *self, AstUnit *unit, AstStmt **slot) {
    const Front *front = self;
    /* Given both clauses, clang forgets the threads. The markers take care of the lanes. */
    if (front->settings.has_threads)
        ast_order_threads(slot);
    if (front->settings.is_optimizing)
        ast_mark_around(unit, slot, ast_marker(unit, MARKER_ORDERED_BEGIN, NULL, 0),
                        ast_marker(unit, MARKER_SERIAL_END, NULL, 0));
}

/* Without threads clang compiles a plain update, which lanes must still not do at once. */
static void visit_atomic(void *self, AstUnit *unit, AstStmt **slot) {
    const Front *front = self;
    if (front->settings.is_optimizing && !front->settings.has_threads)
        ast_mark_around(unit, slot, ast_marker(unit, MARKER_ATOMIC_BEGIN, NULL, 0),
                        ast_marker(unit, MARKER_SERIAL_END, NULL, 0));
}

static AstStmt *visit_variable_step(void *self, AstUnit *unit, const uint64_t *sizes,
                                    unsigned count) {
    Text symbol = text_new(((const Front *)self)->arena);
    text_append(&symbol, MARKER_POINTEE_SIZES);
    for (unsigned i = 0; i < count; i++)
        text_printf(&symbol, "%llu,", (unsigned long long)sizes[i]);
    return ast_marker(unit, text_string(&symbol), NULL, 0);
}

static const char *visit_simd_function(void *self, bool is_static_member, const uint64_t *sizes,
                                       unsigned count) {
    Text note = text_new(((const Front *)self)->arena);
    text_append(&note, is_static_member ? NOTE_STATIC_MEMBER NOTE_SCALAR_SIZES : NOTE_SCALAR_SIZES);
    for (unsigned i = 0; i < count; i++)
        text_printf(&note, "%llu:", (unsigned long long)sizes[i]);
    return text_string(&note);
}

void front_mark_loops(Front *front, AstUnit *unit, AstDecl *declaration) {
    ast_visit(unit, declaration,
              &(AstVisitor){front, visit_loop, visit_ordered_simd, visit_atomic,
                            visit_variable_step, visit_simd_function});
}
