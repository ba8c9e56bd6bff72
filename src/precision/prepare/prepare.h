/* What range analysis is told beforehand. */
#pragma once

#include "precision/program/program.h"

void find_nan_tests(Program *program);
void choose_values(Program *program);
void find_recurrences(Program *program);
void find_sweeps(Program *program);

/* margins.c */
void find_margins(Program *program);
Bounds with_margin(Bounds range, bool keeps_sign);
bool may_leave_domain(const Program *program);
void hold_domains(Program *program);
void hold_implied_divisors(Program *program);

/* limits.c */
bool fix_limits(Program *program); /* false if nothing has a margin */
void saturate_both_ways(Node *node);
Saturation saturation_of_use(const Use *use); /* apart from its user's own */

/* totals.c */
bool release_parts(Program *program); /* false if no belief has been taken back */
void saturate_totals(Program *program);
