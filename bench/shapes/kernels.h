/* Common shapes of loop, a file for each, with three kernels from unrelated fields. */
#pragma once

#include <stdint.h>

enum { HIT_NOISY = 1, HIT_LOW_GAIN = 2 };
enum { UNIT_DEAD, UNIT_MOVING, UNIT_BRACED };
enum { MAX_DEGREE = 15 };

struct hit {
    uint16_t status, adc;
    float pedestal, gain, time;
};
struct line {
    double price;
    float kilograms;
    int quantity;
    short discount_percent;
    uint8_t by_weight, taxed;
};
struct unit {
    uint8_t state, armour;
    int16_t health, x, y;
};
struct policy {
    double value, deductible, limit, share;
};
struct atom {
    float x, y, z, charge;
};
struct trie_node {
    int child[2], hop;
};
struct split {
    float a, b, c;
    int front, back;
};
struct entry {
    uint32_t key;
    int row, next;
};
struct vec3 {
    float x, y, z;
};
struct rgba {
    uint8_t r, g, b, a;
};
struct iq {
    double re, im;
};
struct wall {
    float x0, y0, x1, y1;
};
struct compound {
    double mass, time;
};
struct tariff {
    int max_grams, max_km, base, per_half_kilo, per_100_km;
};

static inline uint32_t hash_key(uint32_t key, int bits) {
    return key * 2654435761u >> (32 - bits);
}

void laser_ranges(int beams, const float *dx, const float *dy, int m, const struct wall *walls,
                  float reach, float *range);
void identify_peaks(int n, const double *mass, const double *time, int m,
                    const struct compound *library, int *match);
void cheapest_postage(int n, const int *grams, const int *km, int m, const struct tariff *tariffs,
                      int *cents);

void rates_of_return(int n, int years, const double *cash, double *rate);
void vapour_fractions(int n, int components, const float *feed, const float *ratio, float *vapour);
void stack_exposures(int pixels, int frames, const float *counts, float noise, float *stacked);

void hit_energies(int n, const struct hit *hits, float gate, float *energy);
void invoice_amounts(int n, const struct line *lines, double tax, double *amount);
void blast_damage(int n, const struct unit *units, int x, int y, int radius, int *damage);

void calibrate_axes(int n, const struct vec3 *raw, struct vec3 bias, struct vec3 scale,
                    struct vec3 *out);
void tint_pixels(int n, const struct rgba *in, struct rgba *out);
void balance_iq(int n, struct iq *samples, double gain_re, double gain_im, double offset_re,
                double offset_im);

void wavetable(int n, const float *phase, int size, const float *table, float *out);
void warp_frame(int width, int height, const uint8_t *frame, const float *map_x, const float *map_y,
                uint8_t *out);
void turbine_power(int n, const double *wind, int points, const double *curve, double first,
                   double step, double *power);

void policy_payouts(int n, const struct policy *policies, int events, const double *severity,
                    double *payout);
void heating_demand(int n, const float *setpoint, const int *construction, const float *leakage,
                    int hours, const float *outside, float *demand);
void docking_energies(int n, const struct atom *ligand, int m, const struct atom *pocket,
                      float cutoff, float *energy);

void add_reverb(int n, const float *signal, int taps, const float *response, float *out);
void seed_doses(int n, const double *x, const double *y, int seeds, const double *seed_x,
                const double *seed_y, const double *strength, double *dose);
void parts_needed(int parts, int products, const int *ordered, const int *uses, int *needed);

void exam_ranks(int n, const int16_t *score, int m, const int16_t *reference, int *half_places);
void residue_scores(int n, const uint8_t *residue, int depth, const uint8_t *column,
                    const int *weight, int *score);
void port_classes(int n, const uint16_t *port, int ranges, const uint16_t *first,
                  const uint16_t *last, uint32_t *classes);

void next_hops(int n, const uint32_t *address, const struct trie_node *trie, int *hop);
void locate_points(int n, const float *x, const float *y, const struct split *tree, int *district);
void probe_chains(int n, const uint32_t *keys, int bits, const int *heads,
                  const struct entry *entries, int *row);

void trim_reads(int n, int length, const uint8_t *quality, int threshold, int *keep);
void crest_factors(int n, int m, const float *samples, float *crest);
void drawdowns(int funds, int days, const double *price, double *worst);

void loan_balances(int n, int months, const double *principal, const double *margin,
                   const double *payment, const double *base_rate, double *balance);
void downward_flux(int columns, int levels, const float *transmission, const float *emission,
                   float *flux);
void bezier_points(int n, const float *t, int degree, const float *control, float *out);

void downwash(int n, const float *y, const float *circulation, float *w);
void trend_signs(int n, const float *flow, int *signs);
void life_annuities(int n, const int *age, const double *pension, int oldest,
                    const double *mortality, double discount, double *value);
