#pragma once

#include "vectorize/legality/descriptors.h"

/* Adds guesses for a Fortran loop whose stores move by steps that are known only at run time. */
void guess_steps(Arena *arena, Analyses *analyses, Evolution *evolution, IrLoop *loop,
                 StrideVec *strides);
