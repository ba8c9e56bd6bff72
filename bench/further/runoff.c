/* Daily runoff from every cell of a river basin, by a model of snow, soil and groundwater stores.
 * Kind: uniform recurrence in double, with branches, loads and stores inside it. */

void kernel(int cells, int days, const double *restrict capacity, const double *restrict recession,
            const double *restrict rain, const double *restrict temperature,
            double *restrict runoff) {
#pragma omp simd
    for (int c = 0; c < cells; c++) {
        double snow = 0.0, soil = 0.5 * capacity[c], ground = 0.0;
        for (int day = 0; day < days; day++) {
            double water = rain[day * cells + c], warmth = temperature[day * cells + c];
            if (warmth < 0.0) {
                snow += water;
            } else {
                double melt = 3.0 * warmth;
                if (melt > snow)
                    melt = snow;
                snow -= melt;
                water += melt;
                double wetness = soil / capacity[c];
                double recharge = water * wetness * wetness;
                soil += water - recharge - 0.2 * warmth * wetness;
                ground += recharge;
            }
            double flow = recession[c] * ground;
            if (ground > 20.0)
                flow += 0.3 * (ground - 20.0);
            ground -= flow;
            runoff[day * cells + c] = flow;
        }
    }
}
