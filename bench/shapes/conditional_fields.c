/* Arrays of small structs: one field is always read, and the others only under conditions. */
#include "kernels.h"

/* Particle physics: calibrate the hits of a calorimeter. */
void hit_energies(int n, const struct hit *restrict hits, float gate, float *restrict energy) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float e = 0;
        if (!(hits[i].status & HIT_NOISY) && hits[i].time < gate) {
            e = (hits[i].adc - hits[i].pedestal) * hits[i].gain;
            if (hits[i].status & HIT_LOW_GAIN)
                e *= 16;
        }
        energy[i] = e;
    }
}

/* Retail: what each line of an invoice comes to. */
void invoice_amounts(int n, const struct line *restrict lines, double tax,
                     double *restrict amount) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        double total = lines[i].price;
        if (total > 0) {
            if (lines[i].by_weight)
                total *= lines[i].kilograms;
            else
                total *= lines[i].quantity;
            if (total > 100)
                total -= total * lines[i].discount_percent * 0.01;
            if (lines[i].taxed)
                total += total * tax;
        }
        amount[i] = total;
    }
}

/* Games: the damage that a blast does to each unit. */
void blast_damage(int n, const struct unit *restrict units, int x, int y, int radius,
                  int *restrict damage) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int dealt = 0;
        if (units[i].state != UNIT_DEAD) {
            int dx = units[i].x - x, dy = units[i].y - y;
            int depth = radius * radius - dx * dx - dy * dy;
            if (depth > 0) {
                dealt = depth >> 8;
                if (units[i].state == UNIT_BRACED)
                    dealt = dealt * (256 - units[i].armour) >> 8;
                if (dealt > units[i].health)
                    dealt = units[i].health;
            }
        }
        damage[i] = dealt;
    }
}
