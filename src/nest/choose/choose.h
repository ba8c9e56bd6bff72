/* Choosing a schedule. */
#pragma once

#include "nest/order/schedule.h"

typedef struct {
    unsigned vector_bits, vector_registers;
    int64_t first_cache, second_cache; /* in bytes */
    unsigned forced_size;              /* for tests: of every tile, with no thought of profit */
} Tuning;

typedef enum {
    CHANGE_DISTRIBUTED, /* into `count` loops */
    CHANGE_INTERCHANGED,
    CHANGE_KERNEL,     /* `kernel` */
    CHANGE_TILED,      /* in plain tiles, `count` on a side */
    CHANGE_BLOCKED,    /* in blocks of `count` */
    CHANGE_FUSED,      /* with `other`, which runs `count` iterations behind */
    CHANGE_JAMMED,     /* `count` iterations */
    CHANGE_SKEWED,     /* each of those `count` iterations behind the last */
    CHANGE_REORDERED,  /* its statements */
    CHANGE_SPLIT,      /* its range */
    CHANGE_TIME_STEPS, /* `count` at once */
    CHANGE_SHRUNK,     /* the array of `access`, to `count` rows or to a register */
} ChangeKind;

/* What the report says of a transformation, and the sizes from which it pays. */
typedef struct {
    ChangeKind kind;
    SourceLoop *loop, *other;
    int64_t count;
    const Kernel *kernel;
    LLVMValueRef access;
    const Statement *statement; /* the deepest that it moves */
    Facts needs;
} Change;

typedef struct {
    Schedule schedule;
    VEC(Change) changes;
    Facts needs; /* with smaller sizes, the source's order runs */
} Choice;

/* Whether any transformation could pay, by the sites alone. */
bool has_prospect(Model *model, const Tuning *tuning);

/* Likewise, whether each loop at the top goes through an array that the one before it does. */
bool may_fuse_roots(Model *model);

/* False if the source's order is the best that was found. The schedule has yet to be checked. */
bool choose_schedule(Model *model, const Tuning *tuning, Choice *choice);

/* For one that has passed the check. This changes where values are kept, and not the order. */
void finish_schedule(Model *model, const Tuning *tuning, Choice *choice);
