/* Risk: the gross exposure of each trading desk, in dollars. */
#include "kernels.h"

#include <math.h>

void desk_exposures(const struct trade *trades, int n, const double *to_dollars, double *exposure) {
    for (int i = 0; i < n; i++) {
        const struct trade *t = &trades[i];
        exposure[t->desk] += fabs(t->quantity) * t->price * to_dollars[t->currency];
    }
}
