/* Commands that take more than one run of the compiler, or run another tool. */
#pragma once

#include "driver/core/driver.h"

/* Does not return if the driver was called for the sake of one of clang's tools. */
void serve_other_tools(Arena *arena, StringVec arguments);

/* Prepares a command that tunes precision. If that takes several steps, runs them and returns true.
 */
bool run_precision_job(Invocation *invocation, const char *clang, int *status);

/* Prepares a command that compiles Fortran with OpenMP. If it has to run flang itself, or that
 * fails, returns true. */
bool run_fortran_simd_job(Invocation *invocation, const char *flang, int *status);
