/* Everyday data for each loop, and the calls that are timed.
 *
 *     PROGRAM SECONDS RESULT_FILE CASE
 *
 * The runner reads the table at the end, and links one loop at a time. prepare_NAME fills `in` and
 * describes the output. Data that steer branches are too long for a predictor to learn. */
#include "../cases.h"
#include "kernels.h"

enum { BLOCK = 4096, MEDIUM = 16384, LARGE = 65536, WIDTH = 512, HEIGHT = 384 };
enum { PIXELS = WIDTH * HEIGHT, DESKS = 40, CURRENCIES = 12, PHASE_BINS = 128, QUEUE = 600 };
enum { DIMENSIONS = 384, ITEMS = 1000, PING = 400, LAGS = 2000, SPECIES = 13, CELLS = 1000 };
enum { LEVELS = 137, SOUNDINGS = 700, DELAY = 11025, HOURS = 24, SERVERS = 20 };

/* Short ones are the commonest. */
static int random_length(int least, double mean) {
    return least + (int)((least - mean) * log(1 - random_in(0, 1)));
}

/* A field from -1 to 1 with hills some dozens of pixels wide. */
static double landscape(int pixel) {
    double x = pixel % WIDTH, y = floor((double)pixel / WIDTH);
    return 0.5 * sin(x / 41 + 2 * sin(y / 29)) + 0.3 * sin(x / 13 - y / 17) +
           0.2 * sin(x / 5 + y / 3);
}

static int16_t *random_samples(int count, int amplitude) {
    int16_t *samples = allocate(count, sizeof *samples);
    for (int i = 0; i < count; i++)
        samples[i] = (int16_t)(amplitude * (0.7 * sin(i * 0.11) + random_in(-0.3, 0.3)));
    return samples;
}

#define OUT(type) ((type *)out)
#define IN(type, k) ((type *)in[k])

static struct result prepare_select_orders(void) {
    in[0] = random_ints(LARGE, 18000, 19096);
    in[1] = random_floats(LARGE, 1, 500);
    return exact('i', LARGE + 1);
}

static struct result prepare_unpack_ocean(void) {
    uint8_t *is_sea = in[0] = allocate(PIXELS, 1);
    for (int i = 0; i < PIXELS; i++)
        is_sea[i] = landscape(i) + random_in(-0.1, 0.1) < 0.25;
    in[1] = random_floats(PIXELS, 271, 303);
    return exact('f', PIXELS);
}

void raise_alarm(int sensor, float bar) {
    OUT(float)[LARGE] += bar + (float)sensor;
}

static struct result prepare_convert_pressures(void) {
    uint16_t *raw = in[0] = allocate(LARGE, sizeof *raw);
    for (int i = 0; i < LARGE; i++)
        raw[i] = chance(0.001) ? random_int(52000, 65536) : random_int(20000, 40000);
    return output('f', LARGE + 1, 1e-5, 0);
}

static struct result prepare_luma_histogram(void) {
    uint8_t *rgb = in[0] = allocate(PIXELS, 3);
    for (int i = 0; i < 3 * PIXELS; i++)
        rgb[i] = (uint8_t)(130 - 10 * (i % 3) + 100 * landscape(i / 3) + random_in(-6, 6));
    return exact('i', 256);
}

static struct result prepare_desk_exposures(void) {
    struct trade *trades = in[0] = allocate(MEDIUM, sizeof *trades);
    for (int i = 0; i < MEDIUM; i++)
        trades[i] = (struct trade){100 * random_int(-50, 50), random_in(5, 400),
                                   random_length(0, 10) % DESKS, random_length(0, 2) % CURRENCIES};
    in[1] = random_doubles(CURRENCIES, 0.01, 1.4);
    return in_place(output('d', DESKS, 1e-12, 0), NULL);
}

/* The sums, and then the hits. The phases are exact, so that no sample changes its bin. */
static struct result prepare_fold_pulsar(void) {
    in[0] = random_floats(LARGE, 0, 2);
    return in_place(exact('i', 2 * PHASE_BINS), NULL);
}

static struct result prepare_skip_called_bases(void) {
    char *sequence = in[0] = allocate(4 * LARGE + 1, 1);
    for (int i = 0; i < 4 * LARGE; i++)
        sequence[i] = chance(0.0005) ? 'N' : "ACGTacgt"[random_int(0, 4) + 4 * (i / 700 % 2)];
    sequence[4 * LARGE] = 0;
    return exact('i', BLOCK);
}

/* Mostly short values, with a user agent or a cookie now and then. */
static struct result prepare_end_of_header_value(void) {
    char *text = in[0] = allocate(4 * LARGE, 1);
    for (int i = 0, left = 20; i < 4 * LARGE; i++) {
        text[i] = left ? (char)random_int(32, 127) : '\r';
        left = left ? left - 1 : chance(0.2) ? random_length(80, 200) : random_length(4, 25);
    }
    return exact('i', MEDIUM);
}

static struct result prepare_queue_position(void) {
    uint64_t *ids = in[0] = allocate(QUEUE, 8), *wanted = in[1] = allocate(ITEMS, 8);
    for (int i = 0; i < QUEUE; i++)
        ids[i] = (i ? ids[i - 1] : 7000000000) + random_int(2, 900);
    for (int i = 0; i < ITEMS; i++)
        wanted[i] = ids[random_int(0, QUEUE)] + chance(0.1);
    return exact('i', ITEMS);
}

static struct result prepare_unmask_frames(void) {
    in[0] = random_bytes(1400, 256);
    return exact('B', 1400);
}

static struct result prepare_brighten_image(void) {
    struct result result = in_place(exact('B', PIXELS), random_bytes(PIXELS, 256));
    static struct image page = {WIDTH, HEIGHT};
    page.pixels = out;
    in[0] = &page;
    return result;
}

static struct result prepare_decode_qualities(void) {
    char *text = in[0] = allocate(12000, 1);
    for (int i = 0; i < 12000; i++)
        text[i] = (char)(33 + random_int(2, 45) + random_int(0, 45));
    return exact('B', 12000);
}

static struct result prepare_spectrum_decibels(void) {
    in[0] = random_floats(BLOCK + 1, -3, 3);
    in[1] = random_floats(BLOCK + 1, -3, 3);
    return output('f', BLOCK + 1, 1e-5, 1e-4);
}

static struct result prepare_present_value(void) {
    in[0] = random_doubles(MEDIUM, 100, 50000);
    in[1] = random_doubles(MEDIUM, 0.1, 30);
    in[2] = random_doubles(MEDIUM, 0.01, 0.06);
    return output('d', 1, 1e-11, 0);
}

static struct result prepare_wave_speeds(void) {
    in[0] = random_floats(MEDIUM, -3, 3);
    in[1] = random_floats(MEDIUM, 0, 8);
    return output('f', MEDIUM, 1e-6, 0);
}

static struct result prepare_mix_down(void) {
    in[0] = random_floats(2 * BLOCK, -1, 1);
    float *oscillator = in[1] = allocate(2 * BLOCK, sizeof *oscillator);
    for (int i = 0; i < BLOCK; i++) {
        oscillator[2 * i] = cosf(0.37f * i);
        oscillator[2 * i + 1] = sinf(0.37f * i);
    }
    return output('f', 2 * BLOCK, 0, 1e-6);
}

static struct result prepare_apply_potential(void) {
    double *propagator = in[0] = allocate(2 * BLOCK, sizeof *propagator);
    for (int i = 0; i < BLOCK; i++) {
        double x = (i - BLOCK / 2.0) / 500;
        propagator[2 * i] = cos(0.01 * x * x);
        propagator[2 * i + 1] = -sin(0.01 * x * x);
    }
    return in_place(output('d', 2 * BLOCK, 0, 1e-13), random_doubles(2 * BLOCK, -1, 1));
}

static struct result prepare_advance_longitudes(void) {
    in[0] = random_doubles(MEDIUM, -180, 180);
    in[1] = random_doubles(MEDIUM, -0.4, 0.4);
    return output('d', MEDIUM, 0, 1e-12);
}

static struct result prepare_decode_postings(void) {
    uint32_t *gaps = in[0] = allocate(BLOCK, sizeof *gaps);
    for (int i = 0; i < BLOCK; i++)
        gaps[i] = random_length(1, 60);
    return exact('i', BLOCK);
}

static struct result prepare_count_octets(void) {
    uint16_t *lengths = in[0] = allocate(LARGE, sizeof *lengths);
    for (int i = 0; i < LARGE; i++)
        lengths[i] = chance(0.5) ? 64 : chance(0.6) ? 1500 : random_int(65, 1500);
    return exact('i', 1);
}

static struct result prepare_cloudy_pixels(void) {
    uint8_t *classes = in[0] = allocate(PIXELS, 1);
    for (int i = 0; i < PIXELS; i++)
        classes[i] = (uint8_t)(6.5 + 4 * landscape(i) + random_in(-0.5, 0.5));
    return exact('i', 1);
}

static struct result prepare_score_embeddings(void) {
    in[0] = random_bytes(DIMENSIONS, 256);
    in[1] = random_bytes(ITEMS * DIMENSIONS, 256);
    return exact('i', ITEMS);
}

static struct result prepare_correlate_ping(void) {
    in[0] = random_samples(LAGS + PING, 9000);
    in[1] = random_samples(PING, 30000);
    return exact('i', LAGS);
}

static struct result prepare_apply_envelope(void) {
    in[0] = random_samples(BLOCK, 32000);
    int16_t *gain = in[1] = allocate(BLOCK, sizeof *gain);
    for (int i = 0; i < BLOCK; i++)
        gain[i] = (int16_t)(20000 + 12000 * sin(i / 300.0));
    return exact('B', 2 * BLOCK);
}

static struct result prepare_advance_species(void) {
    in[0] = random_doubles(CELLS * SPECIES, 0, 50);
    in[1] = random_doubles(CELLS * SPECIES, 0, 4000);
    return in_place(output('d', CELLS * SPECIES, 1e-12, 0),
                    random_doubles(CELLS * SPECIES, 0, 0.15));
}

static struct result prepare_fill_spans(void) {
    struct span *spans = in[0] = allocate(MEDIUM, sizeof *spans);
    for (int s = 0, start = 0; s < MEDIUM; s++) {
        start = s % 8 ? start + 256 + random_int(-2, 2) : random_int(0, LARGE - 9 * 256);
        spans[s] = (struct span){start, 1 + random_length(0, 11) % 48, (float)random_in(1, 100),
                                 (float)random_in(-0.01, 0.01)};
    }
    return in_place(output('f', LARGE, 1e-6, 0), NULL);
}

static struct result prepare_basket_total(void) {
    int *first = in[2] = allocate(BLOCK + 1, sizeof *first);
    first[0] = 0;
    for (int b = 0; b < BLOCK; b++)
        first[b + 1] = first[b] + random_length(1, 13);
    in[0] = random_ints(first[BLOCK], 49, 2500);
    in[1] = random_ints(first[BLOCK], 1, 5);
    return exact('i', BLOCK);
}

/* The depths, and then the colours. */
static struct result prepare_depth_test(void) {
    uint16_t *depth = in[0] = allocate(LARGE, 2), *start = allocate(2 * LARGE, 2);
    for (int i = 0; i < LARGE; i++) {
        depth[i] = (uint16_t)(30000 + 20000 * landscape(i));
        start[i] = (uint16_t)(30000 + 20000 * landscape(i + LARGE + 100));
    }
    in[1] = random_bytes(2 * LARGE, 256);
    return in_place(exact('B', 4 * LARGE), start);
}

static struct result prepare_mask_poor_bases(void) {
    uint8_t *quality = in[0] = allocate(2 * LARGE, 1), *bases = allocate(2 * LARGE, 1);
    for (int i = 0; i < 2 * LARGE; i++) {
        bases[i] = "ACGT"[random_int(0, 4)];
        quality[i] = chance(0.02 + 0.001 * (i % 150)) ? random_int(2, 20) : random_int(20, 42);
    }
    return in_place(exact('B', 2 * LARGE), bases);
}

static struct result prepare_label_tissue(void) {
    int16_t *hounsfield = in[0] = allocate(PIXELS, sizeof *hounsfield);
    for (int i = 0; i < PIXELS; i++)
        hounsfield[i] = (int16_t)(250 * landscape(i) + random_in(-20, 20));
    return in_place(exact('B', PIXELS), NULL);
}

static struct result prepare_stable_time_step(void) {
    in[0] = random_doubles(200 * 120, -150, 150);
    in[1] = random_doubles(200 * 120, 300, 380);
    return output('d', 1, 1e-14, 0);
}

static struct result prepare_cold_points(void) {
    float *temperature = in[0] = allocate(SOUNDINGS * LEVELS, sizeof *temperature);
    for (int column = 0; column < SOUNDINGS; column++)
        for (int level = 0, coldest = random_int(55, 85); level < LEVELS; level++)
            *temperature++ = (float)(205 + 0.9 * abs(level - coldest) + random_in(-1, 1));
    return exact('i', SOUNDINGS);
}

static struct result prepare_save_tracers(void) {
    struct tracer *tracers = in[0] = allocate(BLOCK, sizeof *tracers);
    for (int i = 0; i < BLOCK; i++)
        tracers[i] = (struct tracer){random_in(0, 360), random_in(-80, 80), random_in(-4000, 0),
                                     (float)random_in(0, 900), random_int(0, LARGE)};
    return exact('B', BLOCK * sizeof *tracers);
}

static struct result prepare_mark_to_market(void) {
    in[0] = random_floats(MEDIUM, -3000, 7000);
    float *quotes = in[1] = random_floats(2 * MEDIUM, 5, 400);
    for (int i = 0; i < MEDIUM; i++)
        quotes[2 * i + 1] = quotes[2 * i] * 1.001f;
    return exact('f', MEDIUM);
}

/* The sound, and then the delay line. */
static struct result prepare_add_echo(void) {
    in[0] = random_floats(LARGE, -0.5, 0.5);
    return in_place(output('f', LARGE + DELAY, 0, 1e-6), NULL);
}

static struct result prepare_friction_factors(void) {
    float *reynolds = in[0] = random_floats(LARGE, 2.7, 6);
    for (int i = 0; i < LARGE; i++)
        reynolds[i] = powf(10, reynolds[i]);
    in[1] = random_floats(LARGE, 0.0001, 0.03);
    return output('f', LARGE, 1e-5, 0);
}

static struct result prepare_last_audible(void) {
    float *samples = in[0] = random_floats(LARGE, -0.003, 0.003);
    for (int i = 0; i < 0.8 * LARGE; i++)
        samples[i] += (float)(fmax(sin(i / 900.0), 0) * (0.2 * sin(i * 0.09) + random_in(0, 0.05)));
    return exact('i', 1);
}

static struct result prepare_cheapest_hours(void) {
    float *price = in[0] = random_floats(3650 * HOURS, 0, 25);
    for (int i = 0; i < 3650 * HOURS; i++)
        price[i] += (float)(60 - 20 * cos((i % HOURS - 3) * M_PI / 6));
    return exact('i', 3650);
}

static struct result prepare_least_loaded(void) {
    in[0] = random_ints(BLOCK * SERVERS, 20, 400);
    return exact('i', BLOCK);
}

/* A loop, how often one timed call runs the statement, which may read `k`, and the statement. */
// clang-format off
#define CASES \
    CASE(select_orders, 1, \
         OUT(int)[LARGE] = select_orders(LARGE, in[0], in[1], 18365, 18730, 200, out)) \
    CASE(unpack_ocean, 1, unpack_ocean(PIXELS, in[0], in[1], -999, out)) \
    CASE(convert_pressures, 4, OUT(float)[LARGE] = 0; \
         convert_pressures(LARGE, in[0], 0.00025f, 1, 13.5f, out)) \
    CASE(luma_histogram, 1, luma_histogram(in[0], PIXELS, out)) \
    CASE(desk_exposures, 16, desk_exposures(in[0], MEDIUM, in[1], out)) \
    CASE(fold_pulsar, 2, fold_pulsar(in[0], LARGE, 0x1p-13, 29.625, -0x1p-16, PHASE_BINS, out, \
                                     OUT(int) + PHASE_BINS)) \
    CASE(skip_called_bases, 1, measure_contigs(in[0], out)) \
    CASE(end_of_header_value, 1, measure_values(in[0], IN(char, 0) + 4 * LARGE, out)) \
    CASE(queue_position, ITEMS, OUT(int)[k] = queue_position(in[0], QUEUE, IN(uint64_t, 1)[k])) \
    CASE(unmask_frames, 1, unmask_frames(in[0], 1400, 201, out)) \
    CASE(brighten_image, 4, brighten_image(in[0], 9)) \
    CASE(decode_qualities, 1, decode_qualities(in[0], 12000, 30, out)) \
    CASE(spectrum_decibels, 8, spectrum_decibels(in[0], in[1], BLOCK + 1, out)) \
    CASE(present_value, 2, *OUT(double) = present_value(MEDIUM, in[0], in[1], in[2])) \
    CASE(wave_speeds, 8, wave_speeds(MEDIUM, in[0], in[1], out)) \
    CASE(mix_down, 32, mix_down(in[0], in[1], out, BLOCK)) \
    CASE(apply_potential, 48, apply_potential(out, in[0], BLOCK)) \
    CASE(advance_longitudes, 12, advance_longitudes(MEDIUM, in[0], in[1], 6, out)) \
    CASE(decode_postings, 64, decode_postings(in[0], BLOCK, 1000, out)) \
    CASE(count_octets, 4, *OUT(uint32_t) = count_octets(123456789, in[0], LARGE)) \
    CASE(cloudy_pixels, 4, *OUT(int) = cloudy_pixels(in[0], PIXELS)) \
    CASE(score_embeddings, 8, score_embeddings(in[0], in[1], ITEMS, DIMENSIONS, out)) \
    CASE(correlate_ping, 2, correlate_ping(in[0], LAGS, in[1], PING, out)) \
    CASE(apply_envelope, 256, apply_envelope(in[0], in[1], out, BLOCK)) \
    CASE(advance_species, 20 * CELLS, int at = k % CELLS * SPECIES; \
         advance_species(SPECIES, 1e-5, IN(double, 0) + at, IN(double, 1) + at, OUT(double) + at)) \
    CASE(fill_spans, 2, fill_spans(in[0], MEDIUM, out)) \
    CASE(basket_total, 4 * BLOCK, const int *first = IN(int, 2) + k % BLOCK; \
         OUT(int)[k % BLOCK] = basket_total(IN(int, 0) + *first, IN(int, 1) + *first, \
                                            first[1] - *first)) \
    CASE(depth_test, LARGE / WIDTH, int at = k * WIDTH; \
         depth_test(WIDTH, IN(uint16_t, 0) + at, IN(uint16_t, 1) + at, OUT(uint16_t) + at, \
                    OUT(uint16_t) + LARGE + at)) \
    CASE(mask_poor_bases, 2 * LARGE / 150, \
         mask_poor_bases(OUT(char) + 150 * k, IN(uint8_t, 0) + 150 * k, 150, 20)) \
    CASE(label_tissue, 3, label_tissue(in[0], PIXELS, 100 * k - 130, 100 * k - 40, k + 1, out)) \
    CASE(stable_time_step, 8, stable_time_step(200, 120, in[0], in[1], 0.01, out)) \
    CASE(cold_points, 2, cold_points(LEVELS, SOUNDINGS, in[0], out)) \
    CASE(save_tracers, 32, save_tracers(101, BLOCK, in[0], out)) \
    CASE(mark_to_market, 16, mark_to_market(MEDIUM, in[0], in[1], out)) \
    CASE(add_echo, 4, echo_in_blocks(in[0], out)) \
    CASE(friction_factors, 4, friction_factors(LARGE, in[0], in[1], out)) \
    CASE(last_audible, 16, *OUT(int) = last_audible(in[0], LARGE, 0.01f)) \
    CASE(cheapest_hours, 2, cheapest_hours(3650, HOURS, in[0], out)) \
    CASE(least_loaded, BLOCK, OUT(int)[k] = least_loaded(IN(uint32_t, 0) + k * SERVERS, SERVERS))
// clang-format on

#define CASE(name, ...) extern __typeof__(name) name __attribute__((weak));
CASES
#undef CASE

static void measure_contigs(const char *sequence, int *length) {
    for (const char *end; *(end = skip_called_bases(sequence)); sequence = end + 1)
        *length++ = (int)(end - sequence);
}

static void measure_values(const char *p, const char *end, int *length) {
    for (const char *stop; (stop = end_of_header_value(p, end)) != end; p = stop + 1)
        *length++ = (int)(stop - p);
}

static void echo_in_blocks(const float *dry, float *wet) {
    for (int i = 0, at = 0; i < LARGE; i += 512)
        at = add_echo(dry + i, wet + i, 512, wet + LARGE, DELAY, at, 0.4f);
}

#define CASE(name, repeats, ...)                                                                   \
    static void call_##name(void) {                                                                \
        for (int k = 0; k < (repeats); k++) {                                                      \
            __VA_ARGS__;                                                                           \
        }                                                                                          \
    }
CASES
#undef CASE

#define CASE(name, ...) {#name, call_##name, prepare_##name},
static const struct timed_case cases[] = {CASES};

int main(int argc, char **argv) {
    return run_case(argc, argv, cases, sizeof cases / sizeof *cases);
}
