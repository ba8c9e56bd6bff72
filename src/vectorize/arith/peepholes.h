/* The rewrites that the table in peepholes.c names. */
#pragma once

#include "plan/builder.h"

/* Gets a cursor ahead of `inst`, and the users of each instruction as the pass found them. Returns
 * what takes its place, `inst` itself if the change is made already, or null for no change. */
typedef Inst *Rewrite(Builder *b, Inst *inst, const InstVec *users);

Rewrite convert_by_planting, count_by_exponent; /* float_tricks.c */
Rewrite fuse_into_both_sums;                    /* multiply_add.c */
Rewrite compare_in_word, compare_as_used;       /* compare_widths.c */
Rewrite round_by_adding;                        /* rounding.c */
Rewrite narrow_periodic_index;                  /* short_periods.c */
Rewrite keep_runner_up;                         /* runner_up.c */
