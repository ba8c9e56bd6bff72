/* Rewrites of an innermost loop that bring out its trips, what it carries, or how narrow its
 * numbers are. Each is a trial (choose/trials.h), and returns the header of the loop that is then
 * to be vectorized. */
#pragma once

#include "depend/loops.h"

/* for (size_t i = 0; i < n; i += 3): a version for when `i` cannot wrap. It takes nests too. */
bool may_step_over_limit(Arena *arena, Analyses *analyses, IrLoop *loop);
LLVMBasicBlockRef count_trips(Arena *arena, Analyses *analyses, IrLoop *loop, bool has_rival);

/* a[i] += a[i - 1]: the last element travels in a register. */
bool reads_last_store(Arena *arena, Analyses *analyses, IrLoop *loop);
LLVMBasicBlockRef forward_last_stores(Arena *arena, Analyses *analyses, IrLoop *loop,
                                      bool has_rival);

/* if (a[i] > a[best]) best = i: so does a[best]. */
bool has_derived_key(Arena *arena, Analyses *analyses, IrLoop *loop);
LLVMBasicBlockRef carry_derived_keys(Arena *arena, Analyses *analyses, IrLoop *loop,
                                     bool has_rival);

/* if (best < 0 || x < least) best = i: a copy runs until the first test has failed for good. */
bool has_settling_test(Arena *arena, Analyses *analyses, IrLoop *loop);
LLVMBasicBlockRef warm_up(Arena *arena, Analyses *analyses, IrLoop *loop, bool has_rival);

/* if (x < low) low = x; else if (x > high) high = x: with low <= high, the `else` is idle. */
bool has_exclusive_extremes(Arena *arena, Analyses *analyses, IrLoop *loop);
LLVMBasicBlockRef separate_extremes(Arena *arena, Analyses *analyses, IrLoop *loop, bool has_rival);

/* if (x > s->peak) s->peak = x: the store waits until the loop ends. */
bool has_stores_to_one_place(Arena *arena, Analyses *analyses, IrLoop *loop);
LLVMBasicBlockRef store_afterwards(Arena *arena, Analyses *analyses, IrLoop *loop, bool has_rival);

/* sample * gain, (byte - zero_point) * weight: a version for when such an `int` fits a short. */
bool has_wide_parameters(Arena *arena, Analyses *analyses, IrLoop *loop);
LLVMBasicBlockRef narrow_parameters(Arena *arena, Analyses *analyses, IrLoop *loop, bool has_rival);
