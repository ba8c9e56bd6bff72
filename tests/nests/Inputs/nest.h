/* What generated nests share with the harness. It includes nothing, to keep compiles short. */
#ifndef NEST_H
#define NEST_H

typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long i64;
typedef unsigned long u64;
typedef float f32;
typedef double f64;

/* It has no padding, so every byte can be compared. */
typedef struct {
    f32 x;
    i32 k;
    f64 d;
    i16 h;
    u16 g;
    u32 w;
} mixed;

/* As a vector of bytes keeps them. */
typedef struct {
    i64 size;
    u8 *data, *end;
} buffer;

/* A file of nests is compiled twice, as the reference and as the subject, into one program. */
#ifdef REFERENCE
#define NAME(name) reference_##name
#else
#define NAME(name) subject_##name
#endif

/* Functions whose bodies the compiler cannot see. */
__attribute__((const)) i32 scramble(i32 x);
__attribute__((const)) f32 soften(f32 x);
__attribute__((const)) u32 quotient(u32 x, u32 divisor);
__attribute__((pure)) i32 peek(const i32 *p);
void tally(i64 x);                 /* Order does not matter; the number of calls does. */
i32 journal(i64 iteration, i64 x); /* Order matters within an iteration. */
void observe(i64 x);               /* Order matters. */
void observe_real(f64 x);
void bump(i32 *p, i32 x);
extern i32 shared_level;
void change_level(void);
__attribute__((noreturn)) void bail_out(i64 x); /* Ends the nest, by longjmp. */

/* The inputs of one run of a nest. */
typedef struct {
    i32 n;     /* Trip count of the outer loop. */
    i32 m;     /* 0 to 6. */
    i32 cut;   /* 0 to n. */
    i32 u;     /* -100 to 100. */
    i32 pitch; /* Usually a row's length, but at times so small that rows overlap. */
    i32 step;  /* 0 to 3. */
    i32 shut;  /* If set, every gate is zero, and what gates guard is a trap. */
    f32 real;
} Trial;

typedef enum { I8, U8, I16, U16, I32, U32, I64, U64, F32, F64, MIXED } Element;

extern const int element_bytes[];

/* A random number. Both builds of a nest are given the same ones. */
i64 between(i64 low, i64 high);
/* Names the inputs in any failure of this run, in place of the trial's fields. */
__attribute__((format(printf, 1, 2))) void describe_inputs(const char *format, ...);
/* For a fault of the generator. */
__attribute__((noreturn)) void give_up(const char *why);

/* Each array touches an unmapped page, at its start or at its end. */
void *any_values(Element element, i64 count);
void *aligned_values(Element element, i64 count);
void *values_between(Element element, i64 count, i64 low, i64 high);
void *permutation(Element element, i64 count);
void *gates(Element element, i64 count);
/* Often nearly all one value, such as a limit of the type; or ties, with both zeros; or a slope. */
void *skewed_values(Element element, i64 count);
i64 open_gates(const u8 *gates, i64 count);
i64 past_last_gate(const u8 *gates, i64 count);
buffer *new_buffer(i64 size);
/* A buffer that may lie in its own bytes, for a loop that stores `source[i] ^ key` to each in turn.
 * The source is changed so that those stores lower the size, and then move `data` past the rest. */
buffer *buffer_in_the_way(u8 *source, i64 size, i32 key);
/* Two arrays that may share any number of elements. Returns the first. */
void *overlapping(Element element, i64 count, i64 other_count, void *other);

typedef void Function(void);
typedef struct {
    i64 number;
    void (*call)(Function *nest, const Trial *trial);
    Function *reference, *subject;
} Nest;

extern const Nest nests[];
extern const int nest_count;

static inline i32 clamp(i32 x, i32 last) {
    return x < 0 ? 0 : x > last ? last : x;
}

static inline i64 larger(i64 a, i64 b) {
    return a > b ? a : b;
}

#endif
