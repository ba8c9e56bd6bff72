// RUN: %unit/graph_test
/* What the dependence graph says of a nest, against what running the nest shows. */
#include "depend/delinearize.h"
#include "depend/graph.h"

#include <inttypes.h>
#include <llvm-c/IRReader.h>
#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

Analyses *analyses_create(void);
void analyses_dispose(Analyses *analyses);

/* Trips, and the length of a row, are a number or one of these. */
enum { N = -1, M = -2, UP_TO_I = -3 };

typedef struct {
    int i, j, constant;
} Affine;

/* Of `array[row * length + column]`, where an element has 8 bytes. */
typedef struct {
    Affine row, column;
    int length;
    bool is_of_b;
    int bytes; /* 0 for 8 */
} Access;

/* A write and then a read, in `for i, for j`: in one such nest, or in two that follow each other. */
typedef struct {
    int trips[2];
    Access write, read;
    bool is_split;
} Program;

typedef struct {
    int64_t n, m, a, b;
} Arguments;

typedef struct {
    Arena *arena;
    LLVMContextRef context;
    Analyses *analyses;
    DependenceGraph graph;
    Dependence edge; /* from the write to the read */
} Subject;

static const char *name_of(Arena *arena, int size, char nest) {
    if (size == UP_TO_I)
        return arena_format(arena, "%%%c.i.next", nest);
    return size == N ? "%n" : size == M ? "%m" : arena_format(arena, "%d", size);
}

static void print_affine(Text *out, const char *name, Affine a, char nest) {
    text_printf(out,
                "%%%1$s.i = mul i64 %%%2$c.i, %3$d\n %%%1$s.j = mul i64 %%%2$c.j, %4$d\n"
                "%%%1$s.ij = add i64 %%%1$s.i, %%%1$s.j\n %%%1$s = add i64 %%%1$s.ij, %5$d\n",
                name, nest, a.i, a.j, a.constant);
}

static void print_access(Arena *arena, Text *out, Access access, bool writes, char nest) {
    char name = writes ? 'w' : 'r';
    print_affine(out, arena_format(arena, "%c.row", name), access.row, nest);
    print_affine(out, arena_format(arena, "%c.column", name), access.column, nest);
    text_printf(out,
                "%%%1$c.start = mul i64 %%%1$c.row, %2$s\n"
                "%%%1$c.index = add i64 %%%1$c.start, %%%1$c.column\n"
                "%%%1$c = getelementptr i64, ptr %%%3$c, i64 %%%1$c.index\n",
                name, name_of(arena, access.length, nest), access.is_of_b ? 'b' : 'a');
    text_printf(out, writes ? "store i%d 0, ptr %%w\n" : "%%read = load i%d, ptr %%r\n",
                8 * (access.bytes ?: 8));
}

static void print_nest(Arena *arena, Text *out, const Program *p, char nest) {
    text_printf(out,
                "br label %%%1$c.entry\n %1$c.entry: br label %%%1$c.outer\n %1$c.outer:\n"
                "%%%1$c.i = phi i64 [0, %%%1$c.entry], [%%%1$c.i.next, %%%1$c.latch]\n"
                "%%%1$c.i.next = add i64 %%%1$c.i, 1\n br label %%%1$c.inner\n %1$c.inner:\n"
                "%%%1$c.j = phi i64 [0, %%%1$c.outer], [%%%1$c.j.next, %%%1$c.inner]\n",
                nest);
    if (nest == 'x')
        print_access(arena, out, p->write, true, nest);
    if (nest == 'y' || !p->is_split)
        print_access(arena, out, p->read, false, nest);
    text_printf(out,
                "%%%1$c.j.next = add i64 %%%1$c.j, 1\n"
                "%%%1$c.j.done = icmp eq i64 %%%1$c.j.next, %3$s\n"
                "br i1 %%%1$c.j.done, label %%%1$c.latch, label %%%1$c.inner\n %1$c.latch:\n"
                "%%%1$c.i.done = icmp eq i64 %%%1$c.i.next, %2$s\n"
                "br i1 %%%1$c.i.done, label %%%1$c.exit, label %%%1$c.outer\n %1$c.exit:\n",
                nest, name_of(arena, p->trips[0], nest), name_of(arena, p->trips[1], nest));
}

static void open_subject(Subject *s, const Program *p) {
    *s = (Subject){arena_new(), LLVMContextCreate(), .analyses = analyses_create()};
    Text text = text_new(s->arena);
    text_append(&text, "define void @f(i64 %n, i64 %m, ptr %a, ptr %b) {\n");
    print_nest(s->arena, &text, p, 'x');
    if (p->is_split)
        print_nest(s->arena, &text, p, 'y');
    text_append(&text, "ret void }\n");
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRangeCopy(text_string(&text), text.length, "");
    LLVMModuleRef module;
    char *error;
    if (LLVMParseIRInContext2(s->context, buffer, &module, &error))
        fail_msg("%s", error);
    LLVMDisposeMemoryBuffer(buffer);

    LLVMValueRef f = LLVMGetFirstFunction(module);
    Nest *nest = nest_new(s->arena, s->analyses, private_evolution(s->arena, s->analyses, f),
                          ir_function_loop(s->analyses, f, 0));
    if (p->is_split)
        vec_push(s->arena, &nest->roots, ir_function_loop(s->analyses, f, 1));
    s->graph = graph_of_nest(nest);
    assert_true(next_dependence(&s->graph, &s->edge));
    assert_ptr_equal(s->edge.first, s->edge.second);
    assert_true(next_dependence(&s->graph, &s->edge));
    assert_true(s->edge.first->writes && !s->edge.second->writes);
    Dependence past = s->edge;
    assert_false(next_dependence(&s->graph, &past));
}

static void close_subject(Subject *s) {
    arena_free(s->arena);
    analyses_dispose(s->analyses);
    LLVMContextDispose(s->context);
}

static int64_t evaluate(const Nest *nest, Polynomial a, Arguments given) {
    const int64_t values[] = {given.n, given.m, given.a, given.b};
    int64_t sum = 0;
    vec_each (term, a.terms) {
        int64_t product = term.coefficient;
        for (unsigned i = 0; i < term.degree; i++) {
            LLVMValueRef value = scev_value(nest->symbols.items[term.symbols[i]].value);
            product *= values[strcspn("nmab", ir_name(value))];
        }
        sum += product;
    }
    return sum;
}

static bool pass(const Nest *nest, CheckVec checks, Arguments given, int64_t lanes) {
    vec_each (check, checks) {
        bool any = false;
        for (unsigned i = 0; i < check.count; i++)
            any |= evaluate(nest, check.any[i].fixed, given) >=
                   (lanes - 1) * evaluate(nest, check.any[i].per_lane, given);
        if (!any)
            return false;
    }
    return true;
}

static int64_t size_of(int size, Arguments given, int64_t i) {
    return size == N ? given.n : size == M ? given.m : size == UP_TO_I ? i + 1 : size;
}

static int64_t address_of(Access x, Arguments given, int64_t i, int64_t j) {
    int64_t row = x.row.i * i + x.row.j * j + x.row.constant;
    int64_t column = x.column.i * i + x.column.j * j + x.column.constant;
    return (x.is_of_b ? given.b : given.a) + 8 * (row * size_of(x.length, given, i) + column);
}

typedef struct {
    int64_t by_level[2];
} Meeting;
typedef VEC(Meeting) MeetingVec;

static MeetingVec run(Arena *arena, const Program *p, Access first, Access second,
                      Arguments given) {
    MeetingVec meetings = {0};
    int64_t rows = size_of(p->trips[0], given, 0);
    for (int64_t pair = 0; pair < rows * rows; pair++) {
        int64_t i = pair / rows, k = pair % rows;
        for (int64_t j = 0; j < size_of(p->trips[1], given, i); j++) {
            for (int64_t l = 0; l < size_of(p->trips[1], given, k); l++) {
                int64_t gap = address_of(second, given, k, l) - address_of(first, given, i, j);
                if (gap > -(second.bytes ?: 8) && gap < (first.bytes ?: 8))
                    vec_push(arena, &meetings, (Meeting){{k - i, l - j}});
            }
        }
    }
    return meetings;
}

static int pick(uint64_t *seed, const int *choices, unsigned count) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return choices[(*seed >> 33) % count];
}
#define PICK(...) pick(seed, (const int[]){__VA_ARGS__}, COUNT_OF(((const int[]){__VA_ARGS__})))

static Access random_access(uint64_t *seed, int length) {
    Access x = {.length = length};
    x.row.i = PICK(1, 1, 1, 1, 0, 0, 2, -1);
    x.row.j = PICK(0, 0, 0, 0, 0, 1);
    x.row.constant = PICK(0, 0, 1, -1, 2);
    x.column.i = PICK(0, 0, 0, 0, 1, -1);
    x.column.j = PICK(1, 1, 1, 0, 2, -1);
    x.column.constant = PICK(0, 0, 1, -1, 3);
    x.bytes = PICK(8, 8, 8, 4, 16);
    return x;
}

static Program random_program(uint64_t *seed) {
    Program p = {0};
    p.trips[0] = PICK(N, M, M, 3, 5);
    p.trips[1] = PICK(N, M, M, 1, 2, 4, UP_TO_I);
    p.write = random_access(seed, PICK(N, N, N, 0, 1, 4, 9));
    p.read = PICK(0, 1) ? p.write : random_access(seed, p.write.length);
    p.read.row.constant = PICK(0, 0, 1, -1, 2);
    p.read.column.constant = PICK(0, 0, 1, -1, 3);
    p.read.is_of_b = PICK(0, 0, 0, 0, 1);
    p.is_split = PICK(0, 0, 0, 1);
    return p;
}

/* How often each kind of claim was made, passed its checks, and so was put to the test. */
typedef struct {
    unsigned never, exact, lanes, any_order;
} Tally;

static void test_distances(const Subject *s, MeetingVec meetings, Arguments given, Tally *tally) {
    Distances d = distances_between(s->graph.nest, s->edge.first, s->edge.second);
    if (!pass(s->graph.nest, d.checks, given, 1))
        return;
    tally->never += d.never_meet;
    tally->exact += meetings.count > 0 && d.levels.items[0].least == d.levels.items[0].greatest;
    vec_each (meeting, meetings) {
        assert_false(d.never_meet);
        vec_each (level, d.levels)
            assert_true(level.least <= meeting.by_level[level_index] &&
                        meeting.by_level[level_index] <= level.greatest);
    }
}

static void test_lanes(const Subject *s, MeetingVec meetings, Arguments given, Tally *tally) {
    Proof proof = lanes_allowed_by(s->graph.nest, s->edge);
    for (int64_t lanes = 2; lanes <= 4 && lanes <= proof.max_lanes; lanes++) {
        if (!pass(s->graph.nest, proof.checks, given, lanes))
            continue;
        tally->lanes++;
        vec_each (meeting, meetings)
            assert_true(!proof.never_overlap &&
                        (meeting.by_level[0] == 0 || llabs(meeting.by_level[0]) >= lanes));
    }
}

static void test_order(const Subject *s, MeetingVec meetings, Arguments given, Tally *tally) {
    IrLoop *outer = first_root(s->graph.nest);
    for (unsigned level = 0; level < 2; level++) {
        CheckVec checks = {0};
        if (!may_run_in_any_order(&s->graph, level ? ir_loop_child(outer, 0) : outer, &checks) ||
            !pass(s->graph.nest, checks, given, 1))
            continue;
        tally->any_order++;
        vec_each (meeting, meetings)
            assert_true(meeting.by_level[level] == 0 || (level && meeting.by_level[0] != 0));
    }
}

static void no_claim_is_false(void **state) {
    (void)state;
    enum { PROGRAMS = 600, RUNS = 5 };
    Tally tally = {0};
    for (uint64_t number = 0; number < PROGRAMS; number++) {
        uint64_t *seed = &(uint64_t){number * 0x9E3779B97F4A7C15U};
        Program p = random_program(seed);
        Subject s;
        open_subject(&s, &p);
        for (unsigned i = 0; i < RUNS; i++) {
            Arguments given = {.a = 4096};
            given.n = PICK(1, 2, 3, 5, 7);
            given.m = PICK(1, 2, 3, 4);
            given.b = given.a + PICK(0, 8, -24, 100, 2000, -2000);
            MeetingVec meetings = run(s.arena, &p, p.write, p.read, given);
            test_distances(&s, meetings, given, &tally);
            if (p.is_split)
                continue;
            test_lanes(&s, meetings, given, &tally);
            test_order(&s, meetings, given, &tally);
            test_order(&s, run(s.arena, &p, p.write, p.write, given), given, &tally);
        }
        close_subject(&s);
    }
    assert_true(tally.never > PROGRAMS / 4 && tally.exact > PROGRAMS / 4 &&
                tally.lanes > PROGRAMS / 4 && tally.any_order > PROGRAMS / 4);
}

static void append_distance(Text *out, Distance d) {
    if (d.least == d.greatest)
        text_printf(out, "%" PRId64 " ", d.least);
    else
        text_append(out, d.least > 0       ? "+ "
                         : d.greatest < 0  ? "- "
                         : d.least == 0    ? "0+ "
                         : d.greatest == 0 ? "0- "
                                           : "* ");
}

static unsigned lanes_that_pass(const Subject *s) {
    Proof proof = lanes_allowed_by(s->graph.nest, s->edge);
    while (proof.max_lanes > 0 &&
           !pass(s->graph.nest, proof.checks, (Arguments){50, 50, 0, 1 << 24}, proof.max_lanes))
        proof.max_lanes--;
    return proof.max_lanes;
}

/* The distances; then, for one nest, the lanes and the loops that may run in any order. */
static void assert_summary(Program p, const char *expected) {
    Subject s;
    open_subject(&s, &p);
    Text text = text_new(s.arena);
    Distances d = distances_between(s.graph.nest, s.edge.first, s.edge.second);
    for (unsigned i = 0; !d.never_meet && i < d.levels.count; i++)
        append_distance(&text, d.levels.items[i]);
    text_printf(&text, "%s%s", d.never_meet ? "never " : "",
                d.checks.count ? "if checked" : "always");
    IrLoop *outer = first_root(s.graph.nest);
    if (!p.is_split)
        text_printf(&text, "; %u lanes;%s%s", lanes_that_pass(&s),
                    may_run_in_any_order(&s.graph, outer, &(CheckVec){0}) ? " i" : "",
                    may_run_in_any_order(&s.graph, ir_loop_child(outer, 0), &(CheckVec){0}) ? " j"
                                                                                            : "");
    assert_string_equal(text_string(&text), expected);
    close_subject(&s);
}

static Access at(int row, int column, int length) {
    return (Access){{1, 0, row}, {0, 1, column}, .length = length};
}

static void rows_of_unknown_length_give_distances(void **state) {
    (void)state;
    assert_summary((Program){{M, N}, at(0, 0, N), .read = at(0, 0, N)},
                   "0 0 always; 1024 lanes; i j");
    assert_summary((Program){{M, N}, at(0, 0, N), .read = at(-3, 0, N)}, "3 0 always; 3 lanes; j");
    assert_summary((Program){{M, 4}, at(0, 0, N), .read = at(-1, 1, N)},
                   "1 -1 if checked; 0 lanes; j");
    assert_summary((Program){{M, 4}, at(0, 0, 9), .read = at(0, -1, 9)},
                   "0 1 always; 1024 lanes; i");
}

static void unequal_steps_give_directions(void **state) {
    (void)state;
    Access even = {{2, 0, 0}, {0, 1, 0}, .length = N}, odd = {{4, 0, 1}, {0, 1, 0}, .length = N};
    assert_summary((Program){{M, N}, even, .read = at(0, 0, N)}, "0+ 0 always; 0 lanes; j");
    assert_summary((Program){{M, N}, even, .read = odd}, "never if checked; 1024 lanes; i j");
}

static void other_arrays_need_checks(void **state) {
    (void)state;
    Access other = at(0, 0, N);
    other.is_of_b = true;
    assert_summary((Program){{M, N}, at(0, 0, N), .read = other},
                   "never if checked; 1024 lanes; i j");
}

static void neighbours_are_compared_as_if_fused(void **state) {
    (void)state;
    assert_summary((Program){{M, N}, at(0, 0, N), at(1, 0, N), true}, "-1 0 always");
}

static void a_diagonal_is_no_longer_row(void **state) {
    (void)state;
    Subject s;
    open_subject(&s, &(Program){{N, N}, at(0, 0, N), .read = {{1, 0, 0}, {1, 0, 0}, .length = N}});
    ArrayView view;
    assert_true(delinearize(s.graph.nest, (const Reference *[]){s.edge.first, s.edge.second}, 2,
                            (Extremes){0}, &view));
    assert_int_equal(view.strides.count, 2);
    assert_int_equal(evaluate(s.graph.nest, view.strides.items[0], (Arguments){.n = 10}), 80);
    assert_true(
        poly_equals(s.graph.nest, view.subscripts[1].items[0], view.subscripts[1].items[1]));
    close_subject(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_of_unknown_length_give_distances),
        cmocka_unit_test(unequal_steps_give_directions),
        cmocka_unit_test(other_arrays_need_checks),
        cmocka_unit_test(neighbours_are_compared_as_if_fused),
        cmocka_unit_test(a_diagonal_is_no_longer_row),
        cmocka_unit_test(no_claim_is_false),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
