/* Sets of elements of one array, as boxes: a range of subscripts in each dimension, whose ends are
 * polynomials. The last dimension counts bytes.
 *
 * A box is empty wherever a range ends below its start. What is written must not be overstated, nor
 * what is read understated, so each operation says which way it errs. Guesses about typical sizes
 * only steer them; what they rely on goes into `assumed`, as not negative. */
#pragma once

#include "depend/subscripts.h"

enum { MAX_DIMENSIONS = 4 };

typedef struct {
    Polynomial low[MAX_DIMENSIONS], high[MAX_DIMENSIONS]; /* both are included */
} Box;
typedef VEC(const Box *) BoxVec;

typedef struct {
    Nest *nest;
    unsigned dimensions;
    PolynomialVec assumed;
    bool assumes_ties; /* such as m <= n, of two sizes that nothing is known about */
    unsigned budget;   /* of comparisons between boxes; without one, nothing is subtracted */
} BoxSpace;

/* At most their union. `boxes` is left as it is. */
BoxVec with_box(BoxSpace *space, BoxVec boxes, const Box *box);

/* At least what is in `boxes` and not in `removed`, wherever in `loop` they are. */
BoxVec without_boxes(BoxSpace *space, BoxVec boxes, BoxVec removed, IrLoop *loop);

/* At least all that a box holds in any trip of a loop. Null if that is not known. */
const Box *hull_of_trips(BoxSpace *space, const Box *box, IrLoop *loop);

/* At most what it holds in the trips before the current one, or in all of them; or null. The second
 * is for a loop whose count is exact. */
const Box *union_of_earlier_trips(BoxSpace *space, const Box *box, IrLoop *loop);
const Box *union_of_all_trips(BoxSpace *space, const Box *box, IrLoop *loop);
