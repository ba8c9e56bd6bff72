/* Loads whose values can all be read ahead of the nest: that of the row in a[k][j], or of the index
 * in x[corner[8 * c + k]].
 *
 * A check on a table is either repeated for each entry, or made once, on the least and the greatest
 * entry, which a scan has found. */
#pragma once

#include "depend/loops.h"

typedef struct {
    Scev *step, *back_edges;
} Axis;

typedef struct Table {
    LLVMValueRef load;
    Scev *start;
    Axis along,
        across; /* of the inner and the outer loop that it moves with; the latter may be null */
    LLVMValueRef is_reached; /* otherwise it never runs, and all of the above means nothing */
    ScevVec indexed;         /* the arrays that its entries point into */

    /* Fields of one record that point into the same arrays share their least and greatest. */
    const struct Table *leader; /* the first of them in memory, which may be this one */
    int64_t offset;             /* from that, in bytes */
    unsigned dense_fields;      /* of a leader: how many there are, if they leave no gap; or 0 */
} Table;
typedef VEC(Table) TableVec;

/* Fills in `start` and the axes from the load's address. False unless all can be had before `root`.
 */
bool find_axes(Evolution *evolution, IrLoop *root, Table *table);

/* Fills in the rest, once the list is complete. */
void group_tables(Evolution *evolution, TableVec tables);
