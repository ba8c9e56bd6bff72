/* Chooses the sizes of a trial, and makes arrays that are just large enough for them.
 *
 * A caller draws sizes, and goes through its nest's loops without computing, to note each element
 * that the nest may touch. If the sizes are invalid or take too long, it draws again. */
#ifndef SHAPES_H
#define SHAPES_H

#include "../../nests/Inputs/nest.h"

#define PAIR(type)                                                                                 \
    typedef struct {                                                                               \
        type re, im;                                                                               \
    } type##_pair
PAIR(u8);
PAIR(i16);
PAIR(i32);
PAIR(u32);
PAIR(i64);
PAIR(u64);
PAIR(f32);
PAIR(f64);

typedef enum {
    FLAT,         /* Rows may overlap. */
    FLAT_SIGNED,  /* So too, and subscripts and the pitch may be negative. */
    WHOLE_ROWS,   /* An array of arrays: each column is less than the pitch. */
    ROW_POINTERS, /* Rows may come in any order, and be repeated. */
} Layout;

typedef struct {
    Element element;
    Layout layout;
    i32 fields;      /* How many numbers an element holds. */
    i32 may_overlap; /* Whether it may share memory with another that may. */
} Form;

/* `work` is the most iterations of any trial, and `depth` that of the deepest nest. */
void begin_trial(const Trial *trial, const Form *forms, int count, i64 work, int depth);
void begin_shape(void);
i64 draw_size(void);
int may_iterate(void);
/* Subscripts come as reals, so that one that has wrapped stays huge. */
void touch(int array, f64 row, f64 column);
/* A pitch for the arrays whose bits are set in `users`. */
i64 draw_pitch(u32 users);
void set_pitch(int array, i64 pitch);
int shape_is_valid(void);
void make_arrays(void **arrays);

/* Under -fweft-force-nests, a nest counts here each time that it runs in its new order. */
__attribute__((weak)) i64 weft_nests_run;
void tell_if_reordered(i64 program);

#endif
