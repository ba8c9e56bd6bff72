/* Everyday inner loops: three of each kind, from unrelated fields, and a file for each.
 *
 * They have no directive, and were written with no knowledge of how Weft works. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct trade {
    double quantity, price;
    int desk, currency;
};
struct image {
    int width, height;
    unsigned char *pixels;
};
struct span {
    int start, length;
    float depth, slope;
};
struct tracer {
    double x, y, z;
    float age;
    int cell;
};

/* Filters. */
size_t select_orders(size_t rows, const int32_t *date, const float *amount, int32_t from,
                     int32_t until, float least, uint32_t *selection);
void unpack_ocean(int points, const unsigned char *is_sea, const float *packed, float missing,
                  float *field);
void convert_pressures(int n, const uint16_t *raw, float scale, float offset, float limit,
                       float *bar);
void raise_alarm(int sensor, float bar);

/* Colliding updates. */
void luma_histogram(const uint8_t *rgb, size_t pixels, uint32_t histogram[256]);
void desk_exposures(const struct trade *trades, int n, const double *to_dollars, double *exposure);
void fold_pulsar(const float *power, int n, double interval, double frequency, double spin_down,
                 int bins, float *profile, int *hits);

/* Searches. */
const char *skip_called_bases(const char *sequence);
const char *end_of_header_value(const char *p, const char *end);
long queue_position(const uint64_t *order_ids, size_t n, uint64_t id);

/* Bounds and pointers that are loaded again. */
void unmask_frames(const uint8_t *payload, size_t size, int frames, uint8_t *out);
void brighten_image(struct image *image, int amount);
void decode_qualities(const char *text, size_t size, int reads, uint8_t *out);

/* Math calls. */
void spectrum_decibels(const float *re, const float *im, int bins, float *decibels);
double present_value(int n, const double *cash, const double *years, const double *rate);
void wave_speeds(int n, const float *velocity, const float *depth, float *speed);

/* Rare slow paths. */
#ifndef __cplusplus
void mix_down(const float _Complex *in, const float _Complex *oscillator, float _Complex *out,
              size_t n);
#endif
void apply_potential(double *psi, const double *propagator, size_t n);
void advance_longitudes(int n, const double *longitude, const double *rate, double hours,
                        double *next);

/* Carried values. */
void decode_postings(const uint32_t *gaps, size_t n, uint32_t base, uint32_t *documents);
uint32_t count_octets(uint32_t counter, const uint16_t *lengths, size_t packets);
size_t cloudy_pixels(const uint8_t *classes, size_t n);

/* Dot products and fixed point. */
void score_embeddings(const int8_t *query, const int8_t *items, int count, int dimensions,
                      int32_t *scores);
void correlate_ping(const int16_t *echo, int lags, const int16_t *ping, int length, int32_t *out);
void apply_envelope(const int16_t *in, const int16_t *gain, int16_t *out, int n);

/* Short trip counts. */
void advance_species(int species, double dt, const double *production, const double *loss,
                     double *fraction);
void fill_spans(const struct span *spans, int count, float *depth);
int basket_total(const int *cents, const int *quantity, int items);

/* Conditional stores of bytes and shorts. */
void depth_test(int n, const uint16_t *depth, const uint16_t *colour, uint16_t *z_buffer,
                uint16_t *frame);
void mask_poor_bases(char *bases, const uint8_t *quality, size_t n, int threshold);
void label_tissue(const int16_t *hounsfield, size_t voxels, int low, int high, uint8_t tissue,
                  uint8_t *labels);

/* Fortran's intrinsics and sections. */
void stable_time_step(int nx, int ny, const double *u, const double *sound, double dx, double *dt);
void cold_points(int levels, int columns, const float *temperature, int *level);
void save_tracers(int first, int last, const struct tracer *tracers, struct tracer *saved);

/* Chosen and wrapping indices, and goto. */
void mark_to_market(int n, const float *position, const float *quotes, float *value);
int add_echo(const float *in, float *out, int n, float *line, int length, int at, float feedback);
void friction_factors(int n, const float *reynolds, const float *roughness, float *factor);

/* Last matches, and positions of minima. */
int last_audible(const float *samples, int n, float threshold);
void cheapest_hours(int days, int hours, const float *price, int *hour);
int least_loaded(const uint32_t *connections, int servers);

#ifdef __cplusplus
}
#endif
