/* One call of a mutant: its arguments (arguments.c), and the memory that it used (trace.c). */
#include "mutant.h"

/* An array may reach this many bytes to either side of its pointer. */
enum { REACH = 1 << 19 };

typedef enum {
    SMALL_POSITIVE,
    SMALL,
    LARGE_POSITIVE,
    ANY,
    SPECIAL,
    STEADY,  /* One small value, so that a condition nearly always holds, or nearly never. */
    EXTREME, /* One limit of the type. */
    TIES,    /* A few values; among reals, both zeros and NaN. */
    SLOPE,   /* Rising or falling. */
} Style;

/* One object, which several parameters may point into. Offsets count from the first of them. */
typedef struct {
    uint64_t seed;
    Role role;
    Style style;
    uint64_t theme;  /* Chooses the value of a steady or extreme array. */
    unsigned upsets; /* One element in so many breaks such a pattern; none, if this is 0. */
    unsigned rarity; /* One element in so many is 0 or -1; none, if this is 0. */
    long wall;       /* All elements are, from this far out. */

    bool is_used, is_written;
    long low, high, alignment;
} Object;

typedef struct {
    const Program *program;
    uint64_t seed;
    Value arguments[MOST_PARAMETERS];
    int object_of[MOST_PARAMETERS]; /* Or -1, where the argument stands as it is. */
    long offset[MOST_PARAMETERS];
    Object objects[MOST_PARAMETERS];
    bool uses_struct;
    long longest_span;
} Call;

uint64_t mix(uint64_t seed, uint64_t salt);
void choose_arguments(Call *call, const Program *program, int number);
void choose_element(const Object *object, long position, int size, bool is_float, void *element);
void print_arguments(const Call *call);

/* An object's bytes before the reference ran, and after, and the type that each was left with. */
typedef struct {
    unsigned char *before, *after, *types;
} Image;

enum { FLOAT_TYPE = 0x10 }; /* Added to an element's size. An untouched byte has type 0. */

void trace_start(Call *call, Value *arguments);
void trace_finish(void);
void trace_clear(void);
Image trace_image(int object);

/* Told of each access by a subject that is built for ThreadSanitizer (threads.c). */
void look_for_race(const unsigned char *address, size_t size);

/* Leaves the reference, whose call is not valid C or does not end. */
_Noreturn void reject(void);
