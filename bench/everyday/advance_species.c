/* Combustion: a semi-implicit step for the dozen or so species of one cell. */
#include "kernels.h"

void advance_species(int species, double dt, const double *restrict production,
                     const double *restrict loss, double *restrict fraction) {
    for (int k = 0; k < species; k++)
        fraction[k] = (fraction[k] + dt * production[k]) / (1 + dt * loss[k]);
}
