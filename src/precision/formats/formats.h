/* Give each value a format, or leave it in floating point. */
#pragma once

#include "precision/program/program.h"

void find_demands(Program *program);
bool find_drifting_state(Program *program); /* false if there is none that is new */
void allocate_formats(Program *program);
void drop_unprofitable(Program *program);
bool formats_hold(Program *program, bool gives_up_on_misfits);

typedef enum { PROOF_HOLDS, PROOF_FAILS, PROOF_IS_TOO_LARGE } Proof;
Proof prove_on_any_data(Program *program, bool gives_up_on_misfits);
bool refuse_stalling_loops(Program *program); /* false if there is none */

/* Loads, stores and calls only follow the formats of what they stand for. */
static inline bool has_own_format(const Node *node) {
    return is_fixed(node->format) && !is_access(node) && node->op != OP_CALL && !node->is_tied;
}

/* These return false if the program is too large to analyse. */
bool settle_formats(Program *program);
bool settle_within_tolerances(Program *program);
