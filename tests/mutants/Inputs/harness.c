/* Call each mutant as the reference and as the subject, and print how the two differ.
 *
 *     harness FIRST_PROGRAM CALLS pages|heap
 *
 * prints "PROGRAM CALL SYMPTOM: DETAIL" for each failure, and then "PROGRAM kept CALLS". Objects
 * lie against unmapped pages, or on the heap, where Valgrind and ASan know their bounds. */
#define _GNU_SOURCE
#include "harness.h"

#include <errno.h>
#include <fenv.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

#if __has_include(<valgrind/valgrind.h>)
#include <valgrind/valgrind.h>
#else
#define VALGRIND_COUNT_ERRORS 0
#define RUNNING_ON_VALGRIND 0
#endif

enum {
    GUARD = 1 << 16,
    ZONE = 2 * REACH,
    MARGIN = 256, /* So many bytes beside an object are checked for stray stores. */
    PAINT = 0xc7,
    PAINTED_STACK = 1 << 19,
    MOST_ADDED_STACK = 32 << 10,
    MOST_ADDED_ACROSS_CALL = 8 << 10,
    ATTEMPTS_PER_CALL = 3,
    TRAPS = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW,
    JUMPED_OUT = -1,
    REJECTED = -2,
};

/* All that a run leaves behind, but for memory. */
typedef struct {
    int signal, error, flags, rounds;
    unsigned complaints;
    uint64_t notes;  /* A hash of the calls that it made. */
    uint64_t shared; /* And of the global arrays. */
    long stack, stack_across_call;
    Value result;
} Run;

/* The same pages, between guards, twice: the second view is for objects that are only read. */
typedef struct {
    unsigned char *writable, *read_only;
} Zone;

/* Where the subject finds an object's first byte, and the harness its margin. */
typedef struct {
    unsigned char *start, *margin;
} Place;

static Zone zones[MOST_PARAMETERS];
static unsigned char paint[PAINTED_STACK];
static unsigned char *stack_bottom;
static bool uses_heap;
static sigjmp_buf way_out;
static Run current;
static unsigned sanitizer_reports;

void __asan_on_error(void) {
    sanitizer_reports++;
}

static const Call *watched_call;
static Place watched_places[MOST_PARAMETERS];

/* Another thread may be writing any byte of an object that the reference leaves alone. */
void look_for_race(const unsigned char *address, size_t size) {
    for (int i = 0; i < watched_call->program->parameter_count; i++) {
        const Object *object = &watched_call->objects[i];
        size_t offset = (uintptr_t)address - (uintptr_t)watched_places[i].start;
        if (watched_call->object_of[i] == i && offset < (size_t)(object->high - object->low))
            sanitizer_reports += !!memchr(trace_image(i).types + object->low + offset, 0, size);
    }
}

void reject(void) {
    siglongjmp(way_out, REJECTED);
}

static void on_signal(int signal) {
    siglongjmp(way_out, signal);
}

void checkpoint(void) {
    current.stack_across_call =
        stack_bottom + PAINTED_STACK - (unsigned char *)__builtin_frame_address(0);
}

void next_round(void) {
    checkpoint();
    if (++current.rounds == 3)
        siglongjmp(way_out, JUMPED_OUT);
}

void note_integer(int64_t x) {
    current.notes = mix(mix(current.notes, x), errno);
}

static int64_t bits_of(double x) {
    return isnan(x) ? -1 : (Value){.real = x}.integer;
}

void note_real(double x) {
    note_integer(bits_of(x));
}

void fail_with_integer(int64_t x) {
    note_integer(~x);
    siglongjmp(way_out, JUMPED_OUT);
}

void fail_with_real(double x) {
    note_real(x);
    fail_with_integer(0);
}

void poke_element(void *element, int size, bool is_float) {
    int64_t integer = 0;
    if (is_float && size == sizeof(float)) {
        note_real(*(float *)element);
        *(float *)element = 1 - *(float *)element;
    } else if (is_float) {
        note_real(*(double *)element);
        *(double *)element = 1 - *(double *)element;
    } else {
        memcpy(&integer, element, size);
        note_integer(integer);
        *(unsigned char *)element ^= 5;
    }
}

int shared_level;

void change_level(void) {
    note_integer(shared_level);
    shared_level = (shared_level * 5 + 3) % 23;
}

#define DEFINE_SHARED(T) T shared_##T[SHARED_LENGTH];
EACH_TYPE(DEFINE_SHARED)

static void fill_shared(void) {
#define FILL(T)                                                                                    \
    for (int i = 0; i < SHARED_LENGTH; i++)                                                        \
        shared_##T[i] = (T)(i + 3);
    EACH_TYPE(FILL)
}

static uint64_t hash_shared(void) {
    uint64_t hash = 0;
    for (int i = 0; i < SHARED_LENGTH; i++) {
#define HASH(T) hash = hash * 31 + shared_##T[i];
        EACH_INTEGER_TYPE(HASH)
        hash = mix(mix(hash, bits_of(shared_float[i])), bits_of(shared_double[i]));
    }
    return hash;
}

__attribute__((noinline)) static void paint_stack(void) {
    unsigned char area[PAINTED_STACK];
    memset(area, PAINT, sizeof area);
    __asm__ volatile("" : "=r"(stack_bottom) : "0"(area) : "memory");
}

static long stack_used(void) {
    long clean = 0;
    for (long step = GUARD; step >= 256; step /= 16)
        while (clean + step <= PAINTED_STACK && !memcmp(stack_bottom + clean, paint, step))
            clean += step;
    return PAINTED_STACK - clean;
}

/* LLVM's scalar code for x86 may compute with a register's spare lanes, and then traps or not by
 * what earlier calls have left there. That would differ between the builds that are compared. */
static void clear_vector_registers(void) {
#ifdef __x86_64__
    __asm__ volatile(".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n"
                     "pxor %%xmm\\n, %%xmm\\n\n"
                     ".endr" ::
                         : "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8",
                           "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15");
#endif
}

static Run run(const Program *program, Function *function, const Value *arguments, int traps,
               bool measures_stack) {
    current = (Run){0};
    shared_level = 18;
    fill_shared();
    unsigned complaints = sanitizer_reports + VALGRIND_COUNT_ERRORS;
    if (measures_stack)
        paint_stack();
    int ending = sigsetjmp(way_out, 0);
    if (!ending) {
        feclearexcept(FE_ALL_EXCEPT);
        feenableexcept(traps);
        errno = 0;
        clear_vector_registers();
        program->call(function, arguments, &current.result);
    }
    current.error = errno;
    current.flags = fetestexcept(TRAPS);
    fesetenv(FE_DFL_ENV);
    current.shared = hash_shared();
    current.signal = ending == JUMPED_OUT ? 0 : ending;
    current.complaints = sanitizer_reports + VALGRIND_COUNT_ERRORS - complaints;
    if (measures_stack)
        current.stack = stack_used();
    else
        current.stack_across_call = 0;
    return current;
}

static Place place_object(const Call *call, int number) {
    const Object *object = &call->objects[number];
    long size = object->high - object->low;
    const unsigned char *bytes = trace_image(number).before + object->low;
    if (uses_heap)
        return (Place){memcpy(malloc(size), bytes, size), NULL};
    bool is_at_end = mix(object->seed, 2) % 4 != 0;
    long start = is_at_end ? ZONE - size : 0;
    Zone zone = zones[number];
    memcpy(zone.writable + start, bytes, size);
    Place place = {(object->is_written ? zone.writable : zone.read_only) + start, NULL};
    if (size + MARGIN <= ZONE)
        place.margin = memset(zone.writable + (is_at_end ? start - MARGIN : size), PAINT, MARGIN);
    return place;
}

/* What the reference never used is null, unless the mutant may test it for that. */
static void place_arguments(const Call *call, Place *places, Value *arguments) {
    const Program *program = call->program;
    for (int i = 0; i < program->parameter_count; i++)
        places[i] = call->object_of[i] == i ? place_object(call, i) : (Place){0};
    for (int i = 0; i < program->parameter_count; i++) {
        const Parameter *parameter = &program->parameters[i];
        int host = call->object_of[i];
        arguments[i] = call->arguments[i];
        if (parameter->role == STRUCT && !call->uses_struct)
            arguments[i].pointer = NULL;
        if (host < 0)
            continue;
        const Object *object = &call->objects[host];
        bool is_null = !object->is_used && !(parameter->traits & OPTIONAL) && object->seed % 4;
        arguments[i].pointer = is_null ? NULL : places[host].start + call->offset[i] - object->low;
    }
}

static double real_at(const unsigned char *bytes, int size) {
    float narrow;
    double wide;
    memcpy(size == sizeof narrow ? (void *)&narrow : &wide, bytes, size);
    return size == sizeof narrow ? narrow : wide;
}

static char failure[256];

__attribute__((format(printf, 1, 2))) static bool fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure, sizeof failure, format, arguments);
    va_end(arguments);
    return false;
}

/* Any NaN matches any other. */
static bool check_object(const Call *call, int number, Place place) {
    const Object *object = &call->objects[number];
    const char *name = call->program->parameters[number].name;
    Image image = trace_image(number);
    if (place.margin && memcmp(place.margin, paint, MARGIN) != 0)
        return fail("stray: a store beside %s", name);
    if (!memcmp(place.start, image.after + object->low, object->high - object->low))
        return true;
    for (long at = object->low; at < object->high; at++) {
        unsigned char byte = place.start[at - object->low];
        if (byte == image.after[at])
            continue;
        if (!(image.types[at] & FLOAT_TYPE))
            return fail("wrong: byte %ld of %s is %d, not %d", at, name, byte, image.after[at]);
        int size = image.types[at] - FLOAT_TYPE;
        long first = at & -size;
        double got = real_at(place.start + first - object->low, size);
        double expected = real_at(image.after + first, size);
        if (!isnan(got) || !isnan(expected))
            return fail("wrong: %s[%ld] is %.17g, not %.17g", name, first / size, got, expected);
    }
    return true;
}

static bool check_results(const Call *call, const Place *places, Run got, Run expected) {
    const Program *program = call->program;
    if (got.signal == SIGVTALRM)
        return fail("hang: the subject does not end");
    if (got.signal)
        return fail("%s: %s", got.signal == SIGSEGV ? "fault" : "signal", strsignal(got.signal));
    for (int i = 0; i < program->parameter_count; i++)
        if (call->object_of[i] == i && !check_object(call, i, places[i]))
            return false;
    Value a = got.result, b = expected.result;
    if (a.integer != b.integer && !program->returns_float)
        return fail("wrong: the result is %ld, not %ld", a.integer, b.integer);
    if (a.integer != b.integer && !(isnan(a.real) && isnan(b.real)))
        return fail("wrong: the result is %.17g, not %.17g", a.real, b.real);
    if (got.shared != expected.shared)
        return fail("wrong: a global array holds other values");
    if (got.notes != expected.notes)
        return fail("wrong: other calls were made, or with another errno");
    if (got.error != expected.error)
        return fail("errno: it is %d, not %d", got.error, expected.error);
    return true;
}

static bool check_manners(const Call *call, Run got, Run expected) {
    long added = got.stack - expected.stack;
    long added_across_call = got.stack_across_call - expected.stack_across_call;
    if (got.complaints)
        return fail("access: %s objects", sanitizer_reports ? "a sanitizer" : "Valgrind");
    if (got.flags & FE_INVALID && !call->program->has_floats)
        return fail("flag: integer code raises the invalid flag");
    if (added > MOST_ADDED_STACK)
        return fail("stack: %ld bytes more", added);
    if (added_across_call > MOST_ADDED_ACROSS_CALL)
        return fail("stack: %ld bytes more across a call", added_across_call);
    return true;
}

static bool changes_type(const Call *call) {
    const Parameter *parameters = call->program->parameters;
    for (int i = 0; i < call->program->parameter_count; i++) {
        if (call->object_of[i] < 0)
            continue;
        Type a = parameters[i].type, b = parameters[call->object_of[i]].type;
        if (a.is_float != b.is_float || (a.size != b.size && a.size > 1 && b.size > 1))
            return true;
    }
    return false;
}

/* Failures on memory that changes its type are told apart, since LLVM does not allow for that. */
static bool check_run(const Call *call, const Place *places, Run got, Run expected, int traps) {
    if (traps && got.signal == SIGFPE)
        return fail("trap: a floating-point exception");
    if (RUNNING_ON_VALGRIND && got.signal == SIGILL)
        return fail("undecoded: Valgrind does not know an instruction");
    if (check_results(call, places, got, expected))
        return check_manners(call, got, expected);
    char cause[sizeof failure];
    return changes_type(call) && fail("retyped: %s", strcpy(cause, failure));
}

static bool check_subject(const Call *call, Run expected, int traps) {
    const Program *program = call->program;
    Place *places = watched_places;
    Value arguments[MOST_PARAMETERS];
    watched_call = call;
    place_arguments(call, places, arguments);
    Run got = run(program, program->subject, arguments, traps, expected.stack && !traps);
    bool is_right = check_run(call, places, got, expected, traps);
    for (int i = 0; uses_heap && i < program->parameter_count; i++)
        free(places[i].start);
    return is_right;
}

static void set_timer(int seconds) {
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_sec = seconds}, NULL);
}

/* The subject runs twice: as programs usually do, and with the traps that the reference avoids. */
static void check_program(int index, int calls) {
    const Program *program = &programs[index];
    int kept = 0;
    for (int number = 0; kept < calls && number < ATTEMPTS_PER_CALL * calls; number++) {
        Call call;
        Value arguments[MOST_PARAMETERS];
        choose_arguments(&call, program, number);
        trace_start(&call, arguments);
        Run expected = run(program, program->reference, arguments, 0, !uses_heap && kept % 4 == 0);
        bool is_right = true;
        if (!expected.signal) {
            kept++;
            trace_finish();
            int traps = uses_heap ? 0 : TRAPS & ~expected.flags;
            set_timer(2);
            is_right = check_subject(&call, expected, 0) &&
                       (!traps || check_subject(&call, expected, traps));
            set_timer(0);
        }
        trace_clear();
        if (is_right)
            continue;
        printf("%d %d %s, given ", index, number, failure);
        print_arguments(&call);
        printf("\n");
        if (strstr(failure, "hang:"))
            break;
    }
    printf("%d kept %d\n", index, kept);
    fflush(stdout);
}

static unsigned char *map_between_guards(int file, int protection) {
    char *area = mmap(NULL, ZONE + 2 * GUARD, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (area != MAP_FAILED)
        area = mmap(area + GUARD, ZONE, protection, MAP_SHARED | MAP_FIXED, file, 0);
    if (area == MAP_FAILED)
        perror("mmap"), exit(2);
    return (unsigned char *)area;
}

static void map_zones(void) {
    for (Zone *zone = zones; zone < zones + MOST_PARAMETERS; zone++) {
        int file = memfd_create("zone", 0);
        if (file < 0 || ftruncate(file, ZONE))
            perror("memfd_create"), exit(2);
        zone->writable = map_between_guards(file, PROT_READ | PROT_WRITE);
        zone->read_only = map_between_guards(file, PROT_READ);
    }
}

static void catch_signals(void) {
    static char stack[1 << 17];
    static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGFPE, SIGABRT, SIGVTALRM};
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_NODEFER | SA_ONSTACK};
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        sigaction(signals[i], &action, NULL);
}

int main(int count, char **words) {
    if (count != 4)
        return fputs("usage: harness FIRST_PROGRAM CALLS pages|heap\n", stderr), 2;
    uses_heap = !strcmp(words[3], "heap");
    memset(paint, PAINT, sizeof paint);
    if (!uses_heap)
        map_zones();
    catch_signals();
    for (int index = atoi(words[1]); index < program_count; index++)
        if (programs[index].subject)
            check_program(index, atoi(words[2]));
    return 0;
}
