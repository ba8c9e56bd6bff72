/* A stretch: a few iterations in a copy of the original loop, after which the rounds start anew. */
#pragma once

#include "vectorize/ordered/splitter.h"

/* Before anything else is built. This gives the original loop a new preheader. */
void copy_for_stretches(Splitter *b);

/* After the rounds: gives the copy its count, and its way back to them. */
void emit_stretch(Splitter *b);
