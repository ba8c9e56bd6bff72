/* What a file of mutants shares with the harness. */
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Stands for a call that the compiler cannot see into. */
void checkpoint(void);
/* The same, but the third call does not return: the only way out of an endless loop. */
void next_round(void);

/* Calls whose order and arguments are compared. */
void note_integer(int64_t x);
void note_real(double x);
_Noreturn void fail_with_integer(int64_t x);
_Noreturn void fail_with_real(double x);
#define BY_TYPE(f, x) _Generic((x), float: f##_real, double: f##_real, default: f##_integer)
#define note(x) BY_TYPE(note, x)(x)
#define fail_with(x) BY_TYPE(fail_with, x)(x)

/* Calls that change what a loop reads: an element, or a global variable. */
void poke_element(void *element, int size, bool is_float);
#define poke(x) poke_element(&(x), sizeof(x), IS_FLOAT(__typeof__(x)))
extern int shared_level;
void change_level(void);
#define level_now() shared_level

/* Global arrays, one of each type. What a call leaves in them is compared. */
enum { SHARED_LENGTH = 24 };
#define EACH_INTEGER_TYPE(X)                                                                       \
    X(int8_t) X(uint8_t) X(int16_t) X(uint16_t) X(int) X(unsigned) X(long) X(size_t)
#define EACH_TYPE(X) EACH_INTEGER_TYPE(X) X(float) X(double)
#define DECLARE_SHARED(T) extern T shared_##T[SHARED_LENGTH];
EACH_TYPE(DECLARE_SHARED)

typedef _Complex float float_pair;
typedef _Complex double double_pair;
#define pair_of_floats(re, im) __builtin_complex((float)(re), (float)(im))
#define pair_of_doubles(re, im) __builtin_complex((double)(re), (double)(im))
#define real_part(z) __real__(z)
#define imaginary_part(z) __imag__(z)

enum { MOST_PARAMETERS = 20 };

typedef struct {
    unsigned char size;
    bool is_signed, is_float;
} Type;

/* What values suit a parameter. Arrays that overlap take the last of their roles. */
typedef enum {
    VALUE,
    LENGTH,   /* Up to several vectors. */
    SPAN,     /* The length of a lone loop: at times, hundreds of vectors. */
    FEW,      /* Taps, rounds and the like. */
    LIMIT,    /* The bound of a loop that has another way out. */
    ORIGIN,   /* Where a counter starts. */
    SENTINEL, /* An array whose values may end a loop. */
    INDEX,
    RISING,
    STRUCT, /* Points to the struct that holds other parameters. */
} Role;

enum { POINTER = 1, RESTRICT = 2, WRITTEN = 4, OPTIONAL = 8, CELL = 16 };

typedef struct {
    const char *name;
    Type type;
    Role role;
    unsigned traits;
} Parameter;

typedef union {
    int64_t integer;
    double real;
    void *pointer;
} Value;

typedef void Function(void);

typedef struct {
    unsigned seed;
    Function *reference, *subject;
    void (*call)(Function *, const Value *arguments, Value *result);
    bool returns_float, has_floats;
    int parameter_count;
    const Parameter *parameters;
} Program;

extern const Program programs[];
extern const int program_count;

/* The reference build tells trace.c of all that it does with memory. */
typedef enum { POINT, READ, WRITE, UPDATE } Access;

void *trace_access(const void *base, long index, bool is_size, int size, bool is_float, Access);
void trace_local(const void *array, size_t size, bool is_filled);
const void *trace_struct(const void *pointer);
void trace_iteration(void);

#define IS_SIZE(i) _Generic((i), unsigned long: true, default: false)
#define IS_FLOAT(T) _Generic((T)0, float: true, double: true, default: false)
#define TYPE(T) {sizeof(T), (T)(-1) < 0, IS_FLOAT(T)}
#define TRACE(access, T, p, i) ((T *)trace_access(p, i, IS_SIZE(i), sizeof(T), IS_FLOAT(T), access))
