/* What the report says of a nest, in the source's terms. */
#pragma once

#include "nest/choose/choose.h"
#include "nest/emit/emit.h"

void explain_choice(Model *model, const Choice *choice, MadeLoopVec made);
void explain_left_nest(Analyses *analyses, IrLoop *loop, const char *reason);
