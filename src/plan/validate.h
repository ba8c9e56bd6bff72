#pragma once

#include "plan/plan.h"

/* Returns null, or the first of these rules that the plan breaks.
 *
 *   - The flow is up to date.
 *   - Edges are recorded at both ends, and only the exit has no successor.
 *   - A block has a boolean condition exactly if it has two successors.
 *   - Phis come first in their block, with an operand for each predecessor.
 *   - Every operand and mask is defined where it is used, and has the type that its use needs.
 *   - Variables, phis, masks, spreads, kinds of access, groups and flags occur only in the forms
 *     and from the milestones that allow them, and flags only on their own operations.
 *   - An access has the operands of its kind. A group's fields are alike, and in one block.
 *   - Once the plan is linear and has shapes, no condition varies.
 */
const char *plan_find_flaw(const Plan *plan);
