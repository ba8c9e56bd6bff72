/* Which pairs of references a directive vouches for. */
#pragma once

#include "vectorize/dependence.h"

typedef struct {
    const Request *request;
    Map source_order;
} Trust;

Trust read_trust(Plan *plan, const Request *request);

/* Whether the directive speaks of the pair at all. */
bool is_promised(const Trust *trust, const Reference *first, const Reference *second);

/* Its promise holds only if `first`, which the plan runs first, came first in the source too. */
bool is_in_source_order(const Trust *trust, const Reference *first, const Reference *second);

bool has_chosen_pointer(const Reference *reference);
