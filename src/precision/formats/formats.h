/* Give each value a format, or leave it in floating point. */
#pragma once

#include "precision/program/program.h"

void find_demands(Program *program);
bool find_drifting_state(Program *program); /* false if there is none that is new */
void allocate_formats(Program *program);
void drop_unprofitable(Program *program);
bool formats_hold(Program *program, bool gives_up_on_misfits);

/* These return false if the program is too large to analyse. */
bool settle_formats(Program *program);
bool settle_within_tolerances(Program *program);
