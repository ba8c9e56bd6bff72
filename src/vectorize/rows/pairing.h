/* A sum that must be added in order waits for each of its steps. Two rows of a matrix have sums of
 * their own, so one scalar loop can advance both in the time of one:
 *
 *     for each row:
 *         if (this row and the next are long)
 *             for (k...) s += a[k] * x[c[k]], t += a[k'] * x[c[k']]     until either nearly ends
 *         the original inner loop, from where this row has got to
 *         y[row] = s
 *
 * The next row so gets a *head start*, before this one has stored its result. It ends early at a
 * load of what is still to be stored. If the first row is short, a plain copy of the nest runs. */
#pragma once

#include "depend/loops.h"
#include "plan/plan.h"

/* Shorter rows overlap in the processor by themselves. */
enum { FEWEST_JOINT_TRIPS = 96 };

typedef struct {
    Plan *plan; /* of the inner loop; it need have no blocks */
    IrLoop *rows;
    ValueVec phis;                 /* of the inner loop */
    ValueVec stores;               /* all of which follow that */
    VEC(LLVMBasicBlockRef) way_in; /* from the header of the rows to the block ahead of it */
} Pairing;

/* Null unless the plan's loop is such a sum, and its rows can be paired. Changes nothing. */
Pairing *find_pairing(Plan *plan);

/* Whether a value that is at hand ahead of the inner loop can be computed there for the next row.
 */
bool is_known_for_next_row(const Pairing *pairing, LLVMValueRef value);

/* Whether it can be computed for the first row, ahead of the nest. */
bool is_known_for_first_row(const Pairing *pairing, LLVMValueRef value);
