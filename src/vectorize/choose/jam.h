#pragma once

#include "vectorize/judge/verdict.h"

/* Sets the verdict's jam if one is legal and gains enough. */
void consider_jam(Verdict *verdict);
