#pragma once

#include "plan/plan.h"

/* Replaces a group's accesses by one of an integer that spans them, if there is such a type and
 * that is better. Returns whether it did. */
bool pack_fields(Plan *plan, const AccessGroup *group);
