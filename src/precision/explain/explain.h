/* What the user is told. */
#pragma once

#include "precision/program/program.h"

void report_tuning(Program *program);
void print_stage(const Program *program, const char *stage);
