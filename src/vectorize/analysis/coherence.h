/* Masks that scalar code can see to be full. A strided value meets or passes a uniform one in one
 * vector at most, so `j != i` and the tests of a border hold for nearly all vectors, or for none.
 */
#pragma once

#include "plan/builder.h"

/* Whether `mask` is made of such compares and of uniform conditions. */
bool is_coherent(const Inst *mask);

/* For a coherent mask: a scalar test that holds only if all lanes are on, and nearly always then.
 */
Inst *build_is_full(Builder *b, Inst *mask);
