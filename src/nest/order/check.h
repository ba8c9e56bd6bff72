/* The one test of legality. Transformations only propose: a schedule is emitted if it passes this,
 * however it was arrived at. */
#pragma once

#include "nest/order/dependences.h"

/* Whether the pieces of a span keep their dependences, given that their first `depth` levels do. */
bool keeps_dependences(Graph *graph, Schedule schedule, Span span, unsigned depth);

/* That for the whole schedule, and that it runs each instance of each statement just once. */
bool is_legal(Model *model, Schedule schedule);
