/* A value as a sum of terms: how it moves from lane to lane, or from trip to trip of a loop. */
#pragma once

#include "plan/flow.h"

static const Op NO_EXTENSION = OP_COUNT;

/* A uniform value that is not constant, and further ones. */
typedef struct Factor {
    Inst *value;
    Op extension;
    const struct Factor *next;
} Factor;

/* extension(value) * scale * factors. With no value it counts from 0: the trips of `loop`, or if
 * that is null too, the iterations that the lanes run. */
typedef struct {
    Inst *value;
    Region *loop;
    Op extension;
    int64_t scale;
    const Factor *factors;
} Term;

/* It wraps around as the value does. An address has one term that is a pointer. */
typedef struct {
    VEC(Term) terms;
    int64_t constant;
} Affine;

/* Takes apart whatever differs between lanes. An extension moves down to the terms wherever a flag
 * rules out wrapping, so the form holds for the lanes that are on. */
const Affine *affine_in_lanes(Plan *plan, Inst *value);

/* The same if no index were ever clamped or wrapped at a border. That is a guess, to be tested. */
const Affine *affine_without_borders(Plan *plan, Inst *value);

/* Whether `a - b` is a constant. */
bool find_distance(const Affine *a, const Affine *b, int64_t *distance);

/* The constant that each trip of `loop` adds to `value`, which is 0 for one from before it. */
bool find_step(Plan *plan, const Region *loop, Inst *value, int64_t *step);

/* Whether a term takes a vector to compute, and not only a first lane and a stride. */
static inline bool is_vector_term(Term term) {
    return term.value &&
           (is_varying(term.value) || (!is_uniform(term.value) && term.extension != NO_EXTENSION));
}

static inline bool is_uniform_term(Term term) {
    return term.value ? is_uniform(term.value) : term.loop != NULL;
}

/* An address, less a constant at its end. That is how the fields of a struct are told apart. */
typedef struct {
    Inst *base;
    int64_t offset;
} Place;

static inline Place place_of(const Inst *access) {
    Inst *address = operand(access, 0);
    int64_t offset;
    if (address->op == OP_PTRADD && is_constant(operand(address, 1), &offset))
        return (Place){operand(address, 0), offset};
    return (Place){address, 0};
}
