// Each analysis of the plan by itself: what it says of random expressions must be what they compute.
// RUN: %unit/analyses_test
#include "Inputs/random_plan.h"
#include "vectorize/analysis/affine.h"
#include "vectorize/analysis/ranges.h"
#include "vectorize/analysis/spans.h"
#include "vectorize/analysis/trips.h"

#include <setjmp.h>

#include <cmocka.h>

enum { SAMPLES = 1500 };

/* Returns whether the analysis had something to say, so that a test cannot pass by silence. */
typedef bool Check(Sample *s, Inst *value);

static void check_samples(Check *check, unsigned least_claims) {
    LLVMContextRef context = LLVMContextCreate();
    unsigned claims = 0;
    for (unsigned seed = 0; seed < SAMPLES; seed++) {
        Sample s;
        make_sample(&s, context, seed);
        vec_each (value, s.values)
            claims += value->block && check(&s, value);
        free_sample(&s);
    }
    LLVMContextDispose(context);
    assert_in_range(claims, least_claims, UINT32_MAX);
}

/* Declares `at` for each lane in each trip. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define each_point(at, s)                                                                          \
    for (unsigned n_ = 0, end_ = LANES * trips_taken(s, MAX_TRIPS); n_ < end_; n_++)               \
        for (Point at = {s, n_ % LANES, n_ / LANES, false}; at.sample; at.sample = NULL)
// NOLINTEND(bugprone-macro-parentheses)

static uint64_t extended_at(Point *at, const Inst *value, Op extension) {
    int64_t number = value_at(at, value);
    return extension == OP_ZEXT ? as_unsigned(number, LLVMGetIntTypeWidth(value->type))
                                : (uint64_t)number;
}

static bool check_affine_form(Sample *s, Inst *value) {
    const Affine *form = affine_in_lanes(&s->plan, value);
    each_point(at, s) {
        uint64_t sum = (uint64_t)form->constant;
        vec_each (term, form->terms) {
            uint64_t product = term.value  ? extended_at(&at, term.value, term.extension)
                               : term.loop ? at.trip
                                           : at.lane;
            for (const Factor *factor = term.factors; factor; factor = factor->next)
                product *= extended_at(&at, factor->value, factor->extension);
            sum += product * (uint64_t)term.scale;
        }
        int64_t actual = value_at(&at, value);
        assert_true(at.is_poison || actual == wrapped(sum, LLVMGetIntTypeWidth(value->type)));
    }
    return form->terms.count != 1 || form->terms.items[0].value != value;
}

static bool check_step(Sample *s, Inst *value) {
    int64_t step;
    if (!find_step(&s->plan, s->loop, value, &step))
        return false;
    each_point(at, s) {
        __int128 first = value_at(&(Point){s, at.lane, 0, false}, value);
        assert_int_equal(value_at(&at, value), wrapped(first + (__int128)at.trip * step,
                                                       LLVMGetIntTypeWidth(value->type)));
    }
    return step != 0;
}

static bool check_range(Sample *s, Inst *value) {
    Range range = range_of_integer(&s->plan, value);
    each_point(at, s) {
        int64_t actual = value_at(&at, value);
        assert_true(at.is_poison || is_within((Range){actual, actual}, range));
    }
    return !is_within(signed_values(LLVMGetIntTypeWidth(value->type)), range);
}

/* The tests of a span of lanes are made anew in each trip. */
static bool check_span(Sample *s, Inst *value, Span *span) {
    bool is_condition = type_is_bool(value->type), has_held = false;
    const Ends *ends = is_condition ? NULL : find_ends(span, value);
    Inst *test = is_condition ? build_holds_throughout(span, value) : ends ? ends->holds : NULL;
    each_point(at, s) {
        Point ahead = {s, span->at.loop ? at.lane : 0, span->at.loop ? 0 : at.trip, false};
        if (!test || !value_at(&ahead, test))
            continue;
        __int128 steps = span->at.loop ? at.trip : at.lane;
        __int128 expected = ends ? value_at(&ahead, ends->first) + steps * ends->stride : -1;
        assert_int_equal(value_at(&at, value), wrapped(expected, LLVMGetIntTypeWidth(value->type)));
        has_held = true;
    }
    return has_held && test->block;
}

static bool check_span_of_lanes(Sample *s, Inst *value) {
    Span span = span_of_lanes(builder_at_end(&s->plan, s->header));
    return check_span(s, value, &span);
}

static bool check_span_of_trips(Sample *s, Inst *value) {
    Span span;
    assert_true(find_span_of_trips(&span, &s->plan, s->loop));
    return check_span(s, value, &span);
}

static void an_affine_form_equals_its_value(void **state) {
    (void)state;
    check_samples(check_affine_form, SAMPLES);
}

static void a_step_is_what_each_trip_adds(void **state) {
    (void)state;
    check_samples(check_step, SAMPLES);
}

static void a_range_holds_its_value(void **state) {
    (void)state;
    check_samples(check_range, SAMPLES);
}

static void a_test_of_the_ends_speaks_for_the_whole_span(void **state) {
    (void)state;
    check_samples(check_span_of_lanes, SAMPLES);
    check_samples(check_span_of_trips, SAMPLES);
}

/* A byte's counter meets every way to wrap around, or to miss its bound. */
static void a_counted_exit_knows_its_trips(void **state) {
    (void)state;
    LLVMContextRef context = LLVMContextCreate();
    unsigned counted = 0;
    for (unsigned seed = 0; seed < 4 * SAMPLES; seed++) {
        Sample s;
        Builder b = start_sample(&s, context, seed, 8);
        s.unknowns[seed % 2][0] ^= seed % 3 ? 0 : 128;
        Inst *tested = pick(&s, 2) ? s.next : s.counter;
        bool is_swapped = pick(&s, 2);
        finish_sample(&s, build_icmp(&b, LLVMIntEQ + pick(&s, 10), is_swapped ? s.bound : tested,
                                     is_swapped ? tested : s.bound));
        vec_each (exit, trips_of(&s.plan, s.loop)->exits) {
            assert_ptr_equal(exit.counter, s.counter);
            Inst *left = build_back_edges_left(&b, &exit, exit.tested);
            assert_int_equal(as_unsigned(value_at(&(Point){.sample = &s}, left), 8),
                             trips_taken(&s, UINT8_MAX) - 1);
            counted++;
        }
        free_sample(&s);
    }
    LLVMContextDispose(context);
    assert_in_range(counted, SAMPLES, UINT32_MAX);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_affine_form_equals_its_value),
        cmocka_unit_test(a_step_is_what_each_trip_adds),
        cmocka_unit_test(a_range_holds_its_value),
        cmocka_unit_test(a_test_of_the_ends_speaks_for_the_whole_span),
        cmocka_unit_test(a_counted_exit_knows_its_trips),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
