/* Fixed income: discount cash flows on a zero curve. Flags: -ffast-math */
#include "kernels.h"

#include <math.h>

double present_value(int n, const double *cash, const double *years, const double *rate) {
    double value = 0;
    for (int i = 0; i < n; i++)
        value += cash[i] * exp(-rate[i] * years[i]);
    return value;
}
