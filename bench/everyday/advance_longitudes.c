/* Shipping: dead reckoning, in which a few vessels cross the date line. */
#include "kernels.h"

#include <math.h>

void advance_longitudes(int n, const double *longitude, const double *rate, double hours,
                        double *next) {
    for (int i = 0; i < n; i++) {
        double east = longitude[i] + rate[i] * hours;
        if (fabs(east) > 180)
            east = remainder(east, 360);
        next[i] = east;
    }
}
