/* Follow the reference's accesses. Nobody knows how large a mutant's arrays must be, so each starts
 * out endless, an element gets its value when it is first touched, and the object is afterwards
 * cut to just what was used. This also rejects what the sanitizers do not see: reading a local
 * array before it is set, or memory as a type that it does not have. */
#include "harness.h"

#include <errno.h>
#include <string.h>

enum { MOST_ITERATIONS = 30000, MOST_LOCALS = 16, LARGEST_LOCAL = 1 << 15 };

typedef struct {
    const unsigned char *start;
    size_t size;
    bool is_set[LARGEST_LOCAL];
} Local;

/* The margins keep a pointer that has strayed from one object out of the next. */
static _Alignas(8) unsigned char after[MOST_PARAMETERS][4 * REACH];
static unsigned char before[MOST_PARAMETERS][2 * REACH], types[MOST_PARAMETERS][2 * REACH];
static Local locals[MOST_LOCALS];
static int local_count, iterations;
static Call *call;

Image trace_image(int object) {
    return (Image){before[object] + REACH, after[object] + 2L * REACH, types[object] + REACH};
}

void trace_start(Call *new_call, Value *arguments) {
    call = new_call;
    local_count = iterations = 0;
    for (int i = 0; i < call->program->parameter_count; i++) {
        arguments[i] = call->arguments[i];
        if (call->object_of[i] >= 0)
            arguments[i].pointer = trace_image(call->object_of[i]).after + call->offset[i];
    }
}

void trace_iteration(void) {
    if (++iterations > MOST_ITERATIONS + call->longest_span)
        reject();
}

const void *trace_struct(const void *pointer) {
    call->uses_struct = true;
    return pointer;
}

static Local *local_at(const unsigned char *address) {
    for (Local *local = locals; local < locals + local_count; local++)
        if (local->start == address)
            return local;
    return NULL;
}

void trace_local(const void *array, size_t size, bool is_filled) {
    Local *local = local_at(array);
    if (size > LARGEST_LOCAL || (!local && local_count == MOST_LOCALS))
        reject();
    if (!local)
        local = &locals[local_count++];
    local->start = array;
    local->size = size;
    memset(local->is_set, is_filled, size);
}

static void access_local(Local *local, size_t offset, Access access) {
    if (!local || offset >= local->size || (access & READ && !local->is_set[offset]))
        reject();
    local->is_set[offset] = true;
}

static void cover(Object *object, long low, long high) {
    if (low <= -REACH || high >= REACH)
        reject();
    object->low = low < object->low ? low : object->low;
    object->high = high > object->high ? high : object->high;
}

/* Bytes may be read as any integer, and the reverse. Not so floats, as NaNs' bits may differ. */
static bool may_read_as(int type, int stored) {
    return type == stored || ((type == 1 || stored == 1) && !((type | stored) & FLOAT_TYPE));
}

static void access_element(int number, long offset, int size, bool is_float, Access access) {
    Object *object = &call->objects[number];
    Image image = trace_image(number);
    int type = size + is_float * FLOAT_TYPE;
    unsigned char fresh[8];
    bool has_fresh = false;
    object->is_written |= access != READ;
    for (long at = offset; at < offset + size; at++) {
        if (!image.types[at]) {
            if (!has_fresh)
                choose_element(object, offset / size, size, is_float, fresh);
            has_fresh = true;
            image.before[at] = image.after[at] = fresh[at - offset];
        } else if (access & READ && !may_read_as(type, image.types[at])) {
            reject();
        }
        if (access != READ || image.types[at] <= 1)
            image.types[at] = type;
    }
}

void *trace_access(const void *base, long index, bool is_size, int size, bool is_float,
                   Access access) {
    if (index > REACH || index < (is_size ? 0 : -REACH) || !base)
        reject();
    unsigned char *address = (unsigned char *)base + index * size;
    size_t number = ((uintptr_t)base - (uintptr_t)after) / sizeof *after;
    if (number >= MOST_PARAMETERS) {
        if (address != (unsigned char *)&errno)
            access_local(local_at(base), index * size, access);
        return address;
    }
    Object *object = &call->objects[number];
    long offset = address - trace_image((int)number).after;
    object->is_used = true;
    cover(object, offset, access == POINT ? offset : offset + size);
    if (access != POINT)
        access_element((int)number, offset, size, is_float, access);
    return address;
}

/* Give each object its final size, and fill its gaps with signalling NaNs, or large integers. */
void trace_finish(void) {
    static const unsigned char filler[] = {0xa5, 0xa5, 0xa5, 0x7f, 0xa5, 0xa5, 0xf5, 0x7f};
    const Program *program = call->program;
    for (int i = 0; i < program->parameter_count; i++) {
        if (call->object_of[i] < 0)
            continue;
        Object *object = &call->objects[call->object_of[i]];
        cover(object, call->offset[i], call->offset[i]);
        if (program->parameters[i].type.size > object->alignment)
            object->alignment = program->parameters[i].type.size;
    }
    for (int i = 0; i < program->parameter_count; i++) {
        if (call->object_of[i] != i)
            continue;
        Object *object = &call->objects[i];
        Image image = trace_image(i);
        object->low &= -object->alignment;
        object->high = (object->high + object->alignment - 1) & -object->alignment;
        for (long at = object->low; at < object->high; at++)
            if (!image.types[at])
                image.before[at] = image.after[at] = filler[at & 7];
    }
}

void trace_clear(void) {
    for (int i = 0; i < call->program->parameter_count; i++) {
        const Object *object = &call->objects[i];
        memset(trace_image(i).types + object->low, 0, object->high - object->low);
    }
}
