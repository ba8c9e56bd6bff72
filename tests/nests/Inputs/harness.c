/* Runs both builds of each nest on the same inputs, and compares all that they did.
 *
 *     program FIRST CHECK_ERRNO
 *
 * From nest FIRST on, it prints a line for each: "ok", or what went wrong. A signal ends the
 * program after its line, and the runner starts it again at the next nest. */
#include "nest.h"

#include <errno.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

enum {
    MAX_ARRAYS = 128,
    SLOT_BYTES = 4 << 20,
    MARGIN = 256, /* Bytes watched at the end of an array that has no unmapped page. */
    MAX_TRIPS = 9 * 140,
    CPU_SECONDS = 5,
};

const int element_bytes[] = {1, 1, 2, 2, 4, 4, 8, 8, 4, 8, sizeof(mixed)};

typedef struct {
    char *slot, *data, *margin, *expected;
    Element element;
    i64 count;
} Array;

typedef struct {
    u64 tally, sequence, journal[MAX_TRIPS];
    i64 error;
} Effects;

static Array arrays[MAX_ARRAYS];
static int array_count;
static Effects effects;
static Trial trial;
static u64 random_state, trial_seed;
static const char *build_name;
static char position[256];
static jmp_buf way_out;
i32 shared_level;

static u64 mix(u64 x) {
    x = (x ^ x >> 31) * 0x9e3779b97f4a7c15u;
    return x ^ x >> 29;
}

static u64 random_bits(void) {
    return mix(mix(random_state += 0x632be59bd9b4e019u));
}

i64 between(i64 low, i64 high) {
    return low + (i64)((random_bits() >> 32) * (u64)(high - low + 1) >> 32);
}

i32 scramble(i32 x) {
    return (i32)(mix((u64)x + 1) % 17) - 8;
}

f32 soften(f32 x) {
    return x / (1 + x * x);
}

u32 quotient(u32 x, u32 divisor) {
    if (!divisor)
        raise(SIGFPE); /* Not every processor traps. */
    return x / divisor;
}

i32 peek(const i32 *p) {
    return *p;
}

void tally(i64 x) {
    __atomic_fetch_add(&effects.tally, mix((u64)x + 1), __ATOMIC_RELAXED);
}

i32 journal(i64 iteration, i64 x) {
    effects.journal[iteration] = mix(effects.journal[iteration] + (u64)x + 1);
    return (i32)(effects.journal[iteration] % 16);
}

void observe(i64 x) {
    effects.sequence = mix(effects.sequence + (u64)x + 1);
}

void observe_real(f64 x) {
    i64 bits = -1;
    if (!isnan(x))
        memcpy(&bits, &x, sizeof bits);
    observe(bits);
}

void bump(i32 *p, i32 x) {
    *p ^= x + 1;
}

void change_level(void) {
    observe(shared_level);
    shared_level = (shared_level * 5 + 3) % 11;
}

void bail_out(i64 x) {
    observe(~x);
    longjmp(way_out, 1);
}

void give_up(const char *why) {
    fprintf(stderr, "harness: %s\n", why);
    exit(2);
}

static char *map_slot(void) {
    char *pages = mmap(NULL, 3ul * SLOT_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + SLOT_BYTES, SLOT_BYTES, PROT_READ | PROT_WRITE))
        give_up("cannot map an array");
    return pages + SLOT_BYTES;
}

static Array *place(Element element, i64 count, bool at_start) {
    count = larger(count, 0);
    i64 bytes = count * element_bytes[element];
    if (array_count == MAX_ARRAYS || bytes + MARGIN > SLOT_BYTES)
        give_up("a nest needs too much memory");
    Array *array = &arrays[array_count++];
    if (!array->slot) {
        array->slot = map_slot();
        array->expected = map_slot();
    }
    array->element = element;
    array->count = count;
    array->data = at_start ? array->slot : array->slot + SLOT_BYTES - bytes;
    array->margin = at_start ? array->data + bytes : array->data - MARGIN;
    memset(array->margin, 0x5a, MARGIN);
    return array;
}

static Array *place_anywhere(Element element, i64 count) {
    return place(element, count, between(0, 3) == 0);
}

/* Both targets are little-endian. */
static void set_integer(Array *array, i64 index, i64 value) {
    int bytes = element_bytes[array->element];
    memcpy(array->data + index * bytes, &value, bytes);
}

static i64 random_integer(int bytes, bool wild) {
    u64 sign = 1ul << (8 * bytes - 1);
    const u64 edges[] = {0, -1ul, sign, sign - 1, random_bits(), random_bits() % 70};
    return wild ? (i64)edges[between(0, 5)] : between(-4, 9);
}

static f64 random_real(bool wild) {
    static const f64 edges[] = {0.0, -0.0, INFINITY, -INFINITY, NAN, 1e-41, 3e38, -1e10};
    if (wild && between(0, 3) == 0)
        return edges[between(0, 7)];
    return (f64)between(-40, 90) / (between(0, 1) ? 10 : 8);
}

static void set_random(Array *array, i64 index, bool wild) {
    if (array->element == F32)
        ((f32 *)array->data)[index] = (f32)random_real(wild);
    else if (array->element == F64)
        ((f64 *)array->data)[index] = random_real(wild);
    else if (array->element == MIXED)
        ((mixed *)array->data)[index] =
            (mixed){(f32)random_real(wild),       (i32)random_integer(4, wild), random_real(wild),
                    (i16)random_integer(2, wild), (u16)random_integer(2, wild), (u32)between(0, 9)};
    else
        set_integer(array, index, random_integer(element_bytes[array->element], wild));
}

/* Long runs of one value make all lanes of a vector agree. */
static i64 random_run_length(void) {
    return between(0, 3) ? 1 : between(2, 80);
}

static void *fill(Array *array) {
    bool wild = between(0, 3) == 0;
    int bytes = element_bytes[array->element];
    for (i64 k = 0, run = random_run_length(); k < array->count; k++) {
        if (k % run)
            memcpy(array->data + k * bytes, array->data + (k - 1) * bytes, bytes);
        else
            set_random(array, k, wild);
    }
    return array->data;
}

void *any_values(Element element, i64 count) {
    return fill(place_anywhere(element, count));
}

void *aligned_values(Element element, i64 count) {
    return fill(place(element, count, true));
}

void *values_between(Element element, i64 count, i64 low, i64 high) {
    Array *array = place_anywhere(element, count);
    for (i64 k = 0, value = 0, run = random_run_length(); k < count; k++) {
        if (k % run == 0)
            value = between(0, 2) ? between(low, high) : low;
        set_integer(array, k, value);
    }
    return array->data;
}

void *permutation(Element element, i64 count) {
    Array *array = place_anywhere(element, count);
    i64 order[MAX_TRIPS] = {0};
    for (i64 k = 0; k < count; k++) {
        i64 other = between(0, k);
        order[k] = order[other];
        order[other] = k;
    }
    for (i64 k = 0; k < count; k++)
        set_integer(array, k, order[k]);
    return array->data;
}

void *gates(Element element, i64 count) {
    static const int percent_open[] = {3, 50, 97, 100};
    Array *array = place_anywhere(element, count);
    int percent = trial.shut ? 0 : percent_open[between(0, 3)];
    for (i64 k = 0; k < count; k++)
        set_integer(array, k, between(0, 99) < percent);
    return array->data;
}

i64 open_gates(const u8 *gates, i64 count) {
    i64 open = 0;
    for (i64 k = 0; k < count; k++)
        open += gates[k];
    return open;
}

i64 past_last_gate(const u8 *gates, i64 count) {
    while (count > 0 && !gates[count - 1])
        count--;
    return count;
}

typedef enum { STEADY, EXTREME, TIES, SLOPE, PATTERN_COUNT } Pattern;

static i64 integer_in_pattern(Pattern pattern, u64 theme, int bytes, i64 index) {
    u64 sign = 1ul << (8 * bytes - 1);
    switch (pattern) {
    case STEADY:
        return (i64[]){0, 1, trial.m, 101}[theme % 4];
    case EXTREME:
        return (i64)(u64[]){sign, sign, sign - 1, -1ul}[theme % 4];
    case TIES:
        return between(-1, 2);
    default:
        return (theme & 1 ? index : 100 - index) / 3;
    }
}

static f64 real_in_pattern(Pattern pattern, u64 theme, i64 index) {
    static const f64 ties[] = {0.0, -0.0, 0.0, -0.0, 1, NAN, -1};
    static const f64 extremes[] = {INFINITY, -INFINITY, NAN, 3e38};
    if (pattern == EXTREME)
        return extremes[between(0, 2) ? theme % 4 : (u64)between(0, 3)];
    if (pattern != TIES)
        return (f64)integer_in_pattern(pattern, theme, sizeof(i32), index);
    /* With one sign left out, the greatest or the least value is a zero. */
    return ties[between(0, 4 + (i64)(theme / 2 % 3))] * (theme & 1 ? 1 : -1);
}

void *skewed_values(Element element, i64 count) {
    /* The arrays of a trial mostly agree, so that extremes meet and elements are equal. */
    u64 choice = between(0, 3) ? mix(trial_seed) : random_bits();
    Pattern pattern = choice % (PATTERN_COUNT + 2);
    if (pattern >= PATTERN_COUNT)
        return any_values(element, count);
    Array *array = place_anywhere(element, count);
    u64 theme = choice >> 32;
    i64 upsets = (i64[]){0, 0, 8, 40, 400}[between(0, 4)];
    for (i64 k = 0; k < count; k++) {
        if (upsets && between(1, upsets) == 1)
            set_random(array, k, between(0, 1));
        else if (element == F32)
            ((f32 *)array->data)[k] = (f32)real_in_pattern(pattern, theme, k);
        else if (element == F64)
            ((f64 *)array->data)[k] = real_in_pattern(pattern, theme, k);
        else
            set_integer(array, k, integer_in_pattern(pattern, theme, element_bytes[element], k));
    }
    return array->data;
}

buffer *new_buffer(i64 size) {
    u8 *data = any_values(U8, size);
    buffer *result = any_values(U64, sizeof *result / sizeof(u64));
    *result = (buffer){size, data, data + size};
    return result;
}

buffer *buffer_in_the_way(u8 *source, i64 size, i32 key) {
    enum { LEAP = 64, BLOCK = 256 }; /* Within a block, only a pointer's first byte differs. */
    if (between(0, 1))
        return new_buffer(size);
    u8 *block = aligned_values(U8, size + BLOCK), *data = block + between(0, BLOCK / 2);
    i64 at = between(0, size);
    at += -(data + at - block) & 7;
    buffer *result = (buffer *)(data + at);
    *result = (buffer){size, data, data + size};
    buffer changed = {between(0, 1) ? size : size & between(0, size), data + LEAP, NULL};
    for (i64 k = 0; k <= (i64)sizeof changed.size && at + k < size; k++)
        source[at + k] = ((u8 *)&changed)[k] ^ key;
    return result;
}

void *overlapping(Element element, i64 count, i64 other_count, void *other) {
    count = larger(count, 0);
    other_count = larger(other_count, 0);
    const i64 shifts[] = {0,         between(-2, 2), between(-9, 9), between(-70, 70),
                          count - 1, count,          -other_count,   1 - other_count};
    i64 shift = shifts[between(0, 7)];
    i64 first = larger(-shift, 0), second = larger(shift, 0);
    char *data = any_values(element, larger(first + count, second + other_count));
    char *other_data = data + second * element_bytes[element];
    memcpy(other, &other_data, sizeof other_data);
    return data + first * element_bytes[element];
}

/* Which NaN an operation gives is up to the compiler; all else must match bit for bit. */
static bool same_real(f64 a, f64 b) {
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

static bool same_element(Element element, const void *a, const void *b) {
    if (element == F32)
        return same_real(*(const f32 *)a, *(const f32 *)b);
    if (element == F64)
        return same_real(*(const f64 *)a, *(const f64 *)b);
    if (element != MIXED)
        return memcmp(a, b, element_bytes[element]) == 0;
    const mixed *p = a, *q = b;
    return same_real(p->x, q->x) && same_real(p->d, q->d) && p->k == q->k && p->h == q->h &&
           p->g == q->g && p->w == q->w;
}

static bool array_is_right(int index) {
    const Array *array = &arrays[index];
    int bytes = element_bytes[array->element];
    if (array->margin[0] != 0x5a || memcmp(array->margin, array->margin + 1, MARGIN - 1) != 0) {
        printf("wrong: a store outside array %d, %s", index, position);
        return false;
    }
    if (memcmp(array->data, array->expected, array->count * bytes) == 0)
        return true;
    for (i64 k = 0; k < array->count; k++) {
        if (!same_element(array->element, array->data + k * bytes, array->expected + k * bytes)) {
            u64 got = 0, expected = 0;
            memcpy(&got, array->data + k * bytes, bytes < 8 ? bytes : 8);
            memcpy(&expected, array->expected + k * bytes, bytes < 8 ? bytes : 8);
            printf("wrong: element %ld of array %d is %#lx, not %#lx, %s", k, index, got, expected,
                   position);
            return false;
        }
    }
    return true;
}

void describe_inputs(const char *format, ...) {
    char inputs[200];
    va_list values;
    va_start(values, format);
    vsnprintf(inputs, sizeof inputs, format, values);
    va_end(values);
    snprintf(position, sizeof position, "in the %s with %s\n", build_name, inputs);
}

static void run(const Nest *nest, Function *build, u64 seed) {
    build_name = build == nest->subject ? "subject" : "reference";
    describe_inputs("n=%d m=%d cut=%d u=%d pitch=%d step=%d", trial.n, trial.m, trial.cut, trial.u,
                    trial.pitch, trial.step);
    random_state = trial_seed = seed;
    shared_level = 7;
    array_count = 0;
    effects = (Effects){0};
    errno = 0;
    if (!setjmp(way_out))
        nest->call(build, &trial);
    effects.error = errno;
}

static bool passes_trial(const Nest *nest, bool check_errno) {
    u64 seed = random_bits();
    run(nest, nest->reference, seed);
    Effects expected = effects;
    for (Array *array = arrays; array < arrays + array_count; array++)
        memcpy(array->expected, array->data, array->count * element_bytes[array->element]);

    run(nest, nest->subject, seed);
    for (int index = 0; index < array_count; index++)
        if (!array_is_right(index))
            return false;
    if (!check_errno)
        effects.error = expected.error;
    if (memcmp(&effects, &expected, sizeof effects) == 0)
        return true;
    const char *what = effects.error != expected.error         ? "errno"
                       : effects.sequence != expected.sequence ? "the observed values"
                                                               : "the calls";
    printf("wrong: %s, %s", what, position);
    return false;
}

static bool passes(const Nest *nest, bool check_errno) {
    static const int trips[][2] = {{0, 0},   {1, 1},   {2, 7},    {8, 8},     {9, 15},   {16, 16},
                                   {17, 23}, {24, 24}, {25, 31},  {32, 33},   {34, 62},  {48, 48},
                                   {63, 65}, {66, 95}, {96, 127}, {128, 129}, {130, 139}};
    for (unsigned k = 0; k < sizeof trips / sizeof *trips; k++) {
        random_state = mix(nest->number * 64 + k + 1);
        trial.n = (i32)between(trips[k][0], trips[k][1]);
        trial.m = (i32)between(0, 6);
        trial.cut = (i32)between(0, trial.n);
        trial.u = (i32)(between(0, 3) ? between(-3, 6) : between(-100, 100));
        trial.pitch = (i32)(between(0, 4) ? larger(trial.n, 9) + between(2, 4) : between(0, 9));
        trial.step = (i32)(between(0, 1) ? 1 : between(0, 3));
        trial.shut = between(0, 2) == 0;
        trial.real = (f32)random_real(false);
        if (!passes_trial(nest, check_errno))
            return false;
    }
    return true;
}

static void report_signal(int number) {
    const char *what = number == SIGPROF  ? "hang: "
                       : number == SIGFPE ? "fault: division trap "
                                          : "fault: bad access or instruction ";
    _exit(write(STDOUT_FILENO, what, strlen(what)) < 0 ||
          write(STDOUT_FILENO, position, strlen(position)) < 0);
}

int main(int argc, char **argv) {
    if (argc != 3)
        give_up("expected FIRST and CHECK_ERRNO");
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGPROF};
    for (unsigned k = 0; k < sizeof signals / sizeof *signals; k++)
        signal(signals[k], report_signal);
    setvbuf(stdout, NULL, _IOLBF, 0);

    for (int index = atoi(argv[1]); index < nest_count; index++) {
        setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {CPU_SECONDS, 0}}, NULL);
        if (passes(&nests[index], atoi(argv[2])))
            puts("ok");
    }
    return 0;
}
