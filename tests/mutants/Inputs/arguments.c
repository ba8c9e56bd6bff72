/* Choose a call's arguments and data. Each choice hangs on the parameter's name, and not on its
 * place, so that a mutant keeps its inputs while it is shrunk. */
#include "harness.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#define ONE_OF(state, ...)                                                                         \
    ((const int64_t[]){__VA_ARGS__}[below(state, sizeof((int64_t[]){__VA_ARGS__}) / 8)])

enum { LONGEST_SPAN = 40000 }; /* Over 255 times four vectors of 32 bytes. */

uint64_t mix(uint64_t seed, uint64_t salt) {
    uint64_t x = (seed ^ seed >> 29) * 0x9e3779b97f4a7c15 + salt + 1;
    x = (x ^ x >> 32) * 0xd6e8feb86659fd93;
    x = (x ^ x >> 32) * 0xd6e8feb86659fd93;
    return x ^ x >> 32;
}

static int64_t below(uint64_t *state, uint64_t bound) {
    *state = mix(*state, 0);
    return (int64_t)((*state >> 32) * bound >> 32);
}

static int64_t between(uint64_t *state, int64_t least, int64_t most) {
    return least + below(state, most - least + 1);
}

static bool percent(uint64_t *state, int chance) {
    return below(state, 100) < chance;
}

static uint64_t seed_of(const Call *call, const char *name) {
    uint64_t seed = call->seed;
    while (*name)
        seed = mix(seed, *name++);
    return seed;
}

static int64_t largest(Type type) {
    return (int64_t)(UINT64_MAX >> (64 - 8 * type.size + type.is_signed));
}

static int64_t extreme(uint64_t *state, Type type) {
    int64_t most = largest(type);
    return ONE_OF(state, 0, 1, -1, most, most - 1, ~most, INT_MAX - below(state, 40), UINT_MAX);
}

static int64_t choose_integer(uint64_t *state, const Parameter *parameter, bool is_tame) {
    Type type = parameter->type;
    if (!is_tame && percent(state, 8))
        return extreme(state, type);
    switch (parameter->role) {
    case SPAN:
        if (percent(state, 4))
            return ONE_OF(state, between(state, 8200, 9000), between(state, 16400, LONGEST_SPAN));
        if (percent(state, 25))
            return between(state, 130, 700);
        [[fallthrough]];
    case LENGTH:
        if (percent(state, 4))
            return between(state, 250, 2200);
        return ONE_OF(state, between(state, 0, 9), 8 * between(state, 1, 8), between(state, 9, 40),
                      between(state, 33, 75), between(state, 33, 75), between(state, 65, 150));
    case LIMIT:
        if (!is_tame && percent(state, 60))
            return ONE_OF(state, -1, -1, -1, largest(type), largest(type), 0, extreme(state, type));
        return ONE_OF(state, between(state, 1, 12), between(state, 9, 70), between(state, 30, 300));
    case FEW:
        return ONE_OF(state, between(state, 1, 4), between(state, 2, 9), between(state, 5, 20));
    case ORIGIN:
        if (!is_tame && percent(state, 60))
            return (int64_t)((uint64_t)ONE_OF(state, INT_MAX, UINT_MAX, largest(type), 0) -
                             ONE_OF(state, below(state, 12), below(state, 160)));
        return between(state, 0, 9);
    default:
        return is_tame ? between(state, 1, 9) : between(state, -9, 30);
    }
}

static Value choose_scalar(uint64_t *state, const Parameter *parameter, bool is_tame) {
    int64_t integer = choose_integer(state, parameter, is_tame);
    if (parameter->type.is_float)
        return (Value){.real = (double)integer / 8};
    int spare = 64 - 8 * parameter->type.size;
    uint64_t top = (uint64_t)integer << spare;
    return (Value){parameter->type.is_signed ? (int64_t)top >> spare : (int64_t)(top >> spare)};
}

/* Most patterns need all the arrays of a call to agree, so they hang on the call's seed. */
static void choose_pattern(Object *object, uint64_t *state, uint64_t call_seed) {
    uint64_t shared = mix(call_seed, 3);
    if (!percent(&shared, 40) || percent(state, 15))
        return;
    object->style = ONE_OF(&shared, STEADY, STEADY, STEADY, EXTREME, EXTREME, TIES, TIES, SLOPE);
    object->theme = percent(state, 75) ? shared : *state;
    object->upsets = ONE_OF(state, 0, 0, 8, 40, 300);
    object->rarity *= percent(state, 30);
}

static Object choose_object(uint64_t *state, const Parameter *parameter, bool is_tame) {
    Object object = {.seed = *state, .role = parameter->role, .wall = REACH, .alignment = 1};
    object.style = is_tame ? ONE_OF(state, SMALL_POSITIVE, SMALL_POSITIVE, SMALL)
                           : ONE_OF(state, SMALL_POSITIVE, SMALL_POSITIVE, SMALL, SMALL,
                                    LARGE_POSITIVE, LARGE_POSITIVE, ANY, SPECIAL);
    object.rarity = ONE_OF(state, 0, 0, 0, 0, 3, 12, 60, 400);
    if (parameter->role == SENTINEL)
        object.wall = between(state, 8, 16) << between(state, 0, 11);
    return object;
}

/* Memory may change its type in place, and bytes may lie over any integers. */
static bool may_overlap(const Parameter *a, const Parameter *b, bool in_place) {
    if ((a->traits | b->traits) & RESTRICT)
        return false;
    if (in_place || (a->type.size == b->type.size && a->type.is_float == b->type.is_float))
        return true;
    return !a->type.is_float && !b->type.is_float && (a->type.size == 1 || b->type.size == 1);
}

static bool may_join(const Call *call, int guest, int host, bool in_place) {
    const Parameter *parameters = call->program->parameters;
    if (guest == host || call->object_of[host] != host)
        return false;
    for (int i = 0; i < call->program->parameter_count; i++)
        if (call->object_of[i] == host &&
            !may_overlap(&parameters[guest], &parameters[i], in_place && !call->offset[i]))
            return false;
    return true;
}

/* Point an array that is written into another one. */
static void overlap(Call *call, int guest) {
    const Program *program = call->program;
    const Parameter *parameter = &program->parameters[guest];
    uint64_t state = mix(seed_of(call, parameter->name), 1), best = 0;
    long distance = ONE_OF(&state, 0, 0, between(&state, -3, 3), between(&state, -17, 17),
                           between(&state, -80, 160), between(&state, 0, 700));
    int host = -1;
    for (int i = 0; i < program->parameter_count; i++) {
        if (i != guest && call->object_of[i] == guest)
            return;
        uint64_t rank = mix(state, seed_of(call, program->parameters[i].name));
        if (rank > best && may_join(call, guest, i, distance == 0))
            best = rank, host = i;
    }
    if (host < 0 || percent(&state, 25))
        return;
    call->object_of[guest] = host;
    call->offset[guest] = distance * parameter->type.size;
    if (parameter->role > call->objects[host].role)
        call->objects[host].role = parameter->role;
}

static bool may_be_errno(const Parameter *parameter) {
    Type type = parameter->type;
    return parameter->traits == (POINTER | CELL) && type.size == sizeof errno && !type.is_float;
}

void choose_arguments(Call *call, const Program *program, int number) {
    *call = (Call){.program = program, .seed = mix(program->seed, number)};
    bool is_tame = number % 4 == 0;
    for (int i = 0; i < program->parameter_count; i++) {
        const Parameter *parameter = &program->parameters[i];
        uint64_t state = seed_of(call, parameter->name);
        call->object_of[i] = -1;
        if (parameter->role == STRUCT)
            call->arguments[i].pointer = call;
        else if (!(parameter->traits & POINTER))
            call->arguments[i] = choose_scalar(&state, parameter, is_tame);
        else if (parameter->traits & OPTIONAL && percent(&state, 50))
            call->arguments[i].pointer = NULL;
        else if (may_be_errno(parameter) && percent(&state, 25))
            call->arguments[i].pointer = &errno;
        else
            call->object_of[i] = i, call->objects[i] = choose_object(&state, parameter, is_tame);
        if (call->object_of[i] == i)
            choose_pattern(&call->objects[i], &state, call->seed);
        if (parameter->role == SPAN && (uint64_t)call->arguments[i].integer <= LONGEST_SPAN)
            call->longest_span = call->arguments[i].integer;
    }
    if (mix(call->seed, 0) % 5 < 2)
        for (int i = 0; i < program->parameter_count; i++)
            if (call->object_of[i] == i && program->parameters[i].traits & WRITTEN)
                overlap(call, i);
}

static int64_t integer_element(uint64_t *state, Style style, int size) {
    int64_t most = largest((Type){size, true, false});
    switch (style) {
    case SMALL_POSITIVE:
        return between(state, 1, 20);
    case SMALL:
        return between(state, -20, 20);
    case LARGE_POSITIVE:
        return size > 2 ? between(state, 1, 30000) : most - below(state, most / 4);
    case ANY:
        return (int64_t)*state;
    default:
        return ONE_OF(state, 0, 1, 2, -1, most, most - 1, ~most, between(state, -20, 20));
    }
}

static double real_element(uint64_t *state, Style style) {
    static const double special[] = {NAN, INFINITY, -INFINITY, -0.0, 1e30, -1e30, 1e-30, 1e-40};
    if (style == SPECIAL && percent(state, 10))
        return special[below(state, sizeof special / sizeof *special)];
    double fraction = (double)between(state, 1, 3000) / 1000;
    double sign = style == SMALL_POSITIVE || style == LARGE_POSITIVE || *state & 1 ? 1 : -1;
    return sign * fraction * (style == LARGE_POSITIVE || style == ANY ? 70 : 1);
}

static int64_t integer_in_pattern(uint64_t *state, const Object *object, long position, int size) {
    int64_t most = largest((Type){size, true, false});
    uint64_t theme = object->theme;
    switch (object->style) {
    case STEADY:
        return ONE_OF(&theme, 0, 1, between(&theme, 1, 9), between(&theme, 10, 120), 101);
    case EXTREME:
        return ONE_OF(&theme, ~most, ~most, most, -1);
    case TIES:
        return between(state, -1, 2);
    default:
        return (theme & 1 ? position : 100 - position) / 3;
    }
}

static double real_in_pattern(uint64_t *state, const Object *object, long position) {
    static const double ties[] = {0.0, -0.0, 0.0, -0.0, NAN, 1, -1};
    static const double extremes[] = {INFINITY, -INFINITY, NAN, 3e38};
    if (object->style == EXTREME)
        return extremes[(percent(state, 70) ? object->theme : *state) % 4];
    if (object->style != TIES)
        return (double)integer_in_pattern(state, object, position, sizeof(int)) / 4;
    /* With one sign left out, the greatest or the least value is a zero. */
    double tie = ties[below(state, object->theme & 2 ? 7 : 6)];
    return object->theme & 1 ? tie : -tie;
}

void choose_element(const Object *object, long position, int size, bool is_float, void *element) {
    uint64_t state = mix(object->seed, position);
    bool is_sentinel = position >= object->wall || position <= -object->wall ||
                       (object->rarity && !below(&state, object->rarity));
    int64_t integer = -below(&state, 2);
    double real = (double)integer;
    bool is_upset = object->upsets && !below(&state, object->upsets);
    bool has_pattern = object->style >= STEADY && !is_upset;
    Style style = object->style < STEADY ? object->style : state & 1 ? SMALL : SPECIAL;
    if (object->role == RISING)
        real = (double)(integer = position * 5 + below(&state, 6));
    else if (object->role == LENGTH || object->role == SPAN)
        real = (double)(integer = between(&state, 0, object->seed % 4 ? 100 : 600));
    else if (object->role != VALUE && object->role != SENTINEL)
        real = (double)(integer = below(&state, 2 + object->seed % 23));
    else if (!is_sentinel && is_float)
        real =
            has_pattern ? real_in_pattern(&state, object, position) : real_element(&state, style);
    else if (!is_sentinel)
        integer = has_pattern ? integer_in_pattern(&state, object, position, size)
                              : integer_element(&state, style, size);

    if (!is_float)
        memcpy(element, &integer, size);
    else if (size == sizeof(float))
        memcpy(element, &(float){(float)real}, size);
    else
        memcpy(element, &real, size);
}

void print_arguments(const Call *call) {
    const Parameter *parameters = call->program->parameters;
    for (int i = 0; i < call->program->parameter_count; i++) {
        const Parameter *parameter = &parameters[i];
        Value value = call->arguments[i];
        int host = call->object_of[i];
        printf("%s%s", i ? ", " : "", parameter->name);
        if (host == i && call->objects[i].is_used)
            printf(" = bytes %ld to %ld", call->objects[i].low, call->objects[i].high);
        else if (host == i || (parameter->role == STRUCT && !call->uses_struct))
            printf(" unused");
        else if (host >= 0)
            printf(" = %s %+ld bytes", parameters[host].name, call->offset[i]);
        else if (parameter->traits & POINTER)
            printf(" = %s", value.pointer ? "&errno" : "NULL");
        else if (parameter->type.is_float)
            printf(" = %g", value.real);
        else if (parameter->role != STRUCT)
            printf(parameter->type.is_signed ? " = %ld" : " = %lu", value.integer);
    }
}
