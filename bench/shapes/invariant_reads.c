/* Inner loops that read, under a condition, something that only the outer iteration chooses. */
#include "kernels.h"

#include <math.h>

/* Reinsurance: what each policy pays over a catalogue of events. */
void policy_payouts(int n, const struct policy *restrict policies, int events,
                    const double *restrict severity, double *restrict payout) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        double paid = 0;
        for (int k = 0; k < events; k++) {
            double loss = severity[k] * policies[i].value - policies[i].deductible;
            if (loss > 0)
                paid += (loss < policies[i].limit ? loss : policies[i].limit) * policies[i].share;
        }
        payout[i] = paid;
    }
}

/* Buildings: the heat that each house needs over a run of hours. */
void heating_demand(int n, const float *restrict setpoint, const int *restrict construction,
                    const float *restrict leakage, int hours, const float *restrict outside,
                    float *restrict demand) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float heat = 0;
        for (int h = 0; h < hours; h++) {
            if (outside[h] < setpoint[i])
                heat += leakage[construction[i]] * (setpoint[i] - outside[h]);
        }
        demand[i] = heat;
    }
}

/* Drug design: the energy of each atom of a ligand among the charges of a pocket. */
void docking_energies(int n, const struct atom *restrict ligand, int m,
                      const struct atom *restrict pocket, float cutoff, float *restrict energy) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int k = 0; k < m; k++) {
            float dx = ligand[i].x - pocket[k].x;
            float dy = ligand[i].y - pocket[k].y;
            float dz = ligand[i].z - pocket[k].z;
            float r2 = dx * dx + dy * dy + dz * dz;
            if (r2 < cutoff * cutoff)
                sum += ligand[i].charge * pocket[k].charge / sqrtf(r2 + 0.25f);
        }
        energy[i] = sum;
    }
}
