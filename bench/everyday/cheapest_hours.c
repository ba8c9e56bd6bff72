/* Energy: the hour of each day at which to charge. */
#include "kernels.h"

void cheapest_hours(int days, int hours, const float *price, int *hour) {
    for (int day = 0; day < days; day++) {
        const float *today = price + day * hours;
        float lowest = today[0];
        int when = 0;
        for (int h = 1; h < hours; h++)
            if (today[h] < lowest) {
                lowest = today[h];
                when = h;
            }
        hour[day] = when;
    }
}
