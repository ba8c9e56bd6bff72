/* Compaction: keep lanes busy in an inner loop whose trip count differs widely between iterations.
 *
 * If that loop changes no memory, its results can be worked out ahead of time, for a whole chunk of
 * iterations and in any order. So one plan becomes three:
 *
 *     start    runs as far as the loop, and then the loop for one round; it stores the results,
 *              and puts the state of the unfinished lanes in a queue
 *     resume   runs another round, on full vectors from the queue, until that stays empty
 *     finish   is the original plan, with loads of the results in place of the loop
 *
 * A round has no set length. The first vector in which too many lanes idle for too long stops, and
 * the later ones stop at the same trip. So counters stay scalar, and where lanes finish together
 * nothing is ever queued. After a chunk that gained too little, the plain plan runs the next few.
 */
#pragma once

#include "vectorize/pass/pass.h"

/* The inner loop that is most worth compacting, or null. The plan needs its shapes. */
Region *find_loop_to_compact(Plan *plan);

/* Leads all exits of a loop through one new block, which is returned. Its phis are all that the
 * rest of the plan needs of the loop: the values that leave it, and which way they go. */
Block *gather_results(Plan *plan, Region *region);

/* Whether an instruction writes, or has to keep its turn among the iterations. */
bool ties_iterations(const Inst *inst);
