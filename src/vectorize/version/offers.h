/* The kinds of offers on a linear plan. */
#pragma once

#include "plan/plan.h"

void offer_full_masks(Plan *plan);
void offer_interiors(Plan *plan);
void offer_shared_indices(Plan *plan);
