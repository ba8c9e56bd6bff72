/* Everyday data for each kernel, of a size that fits in the second-level cache.
 *
 *     PROGRAM SECONDS RESULT_FILE CASE
 *
 * The runner reads the table at the end. prepare_NAME fills `in` and describes the output. */
#include "../cases.h"
#include "kernels.h"

enum { SMALL = 500, MEDIUM = 2000, LARGE = 10000, WIDTH = 200, HEIGHT = 150 };
enum { CANDIDATES = 60, TABLE = 2048, CURVE = 45, LEVELS = 40, TERMS = 12, HASH_BITS = 12 };
enum { READ_LENGTH = 150, DAYS = 90, DEGREE = 7, RANGES = 24, OLDEST = 110 };

/* For results that jump where a rounded value crosses a threshold. */
static struct result with_outliers(struct result result) {
    result.outliers = CHAOTIC;
    return result;
}

static struct result prepare_hit_energies(void) {
    struct hit *hits = in[0] = allocate(LARGE, sizeof *hits);
    for (int i = 0; i < LARGE; i++) {
        hits[i].status = chance(0.1) ? HIT_NOISY : chance(0.15) ? HIT_LOW_GAIN : 0;
        hits[i].adc = random_int(60, 4096);
        hits[i].pedestal = random_in(40, 60);
        hits[i].gain = random_in(0.01, 0.02);
        hits[i].time = random_in(0, 30);
    }
    return output('f', LARGE, 1e-5, 0);
}

static struct result prepare_invoice_amounts(void) {
    struct line *lines = in[0] = allocate(LARGE, sizeof *lines);
    for (int i = 0; i < LARGE; i++) {
        lines[i].price = chance(0.05) ? -5 : random_in(0.5, 40);
        lines[i].kilograms = random_in(0.1, 3);
        lines[i].quantity = random_int(1, 8);
        lines[i].discount_percent = 5 * random_int(0, 4);
        lines[i].by_weight = chance(0.2);
        lines[i].taxed = chance(0.7);
    }
    return output('d', LARGE, 1e-12, 0);
}

static struct result prepare_blast_damage(void) {
    struct unit *units = in[0] = allocate(LARGE, sizeof *units);
    for (int i = 0; i < LARGE; i++) {
        units[i].state = chance(0.2) ? UNIT_DEAD : chance(0.3) ? UNIT_BRACED : UNIT_MOVING;
        units[i].armour = random_int(0, 200);
        units[i].health = random_int(1, 500);
        units[i].x = random_int(0, 1024);
        units[i].y = random_int(0, 1024);
    }
    return exact('i', LARGE);
}

static struct result prepare_wavetable(void) {
    float *phase = in[0] = allocate(LARGE, sizeof *phase);
    float *table = in[1] = allocate(TABLE, sizeof *table);
    for (int i = 0; i < LARGE; i++)
        phase[i] = fmod(1 + i * 440.0 / 48000 + 0.3 * sin(i * 0.02), 1);
    for (int k = 0; k < TABLE; k++)
        table[k] = sin(2 * M_PI * k / TABLE) + 0.3 * sin(6 * M_PI * k / TABLE);
    return output('f', LARGE, 1e-5, 1e-5);
}

static struct result prepare_warp_frame(void) {
    in[0] = random_bytes(WIDTH * HEIGHT, 256);
    float *map_x = in[1] = allocate(WIDTH * HEIGHT, sizeof *map_x);
    float *map_y = in[2] = allocate(WIDTH * HEIGHT, sizeof *map_y);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            map_x[y * WIDTH + x] = x + 5 * sin(0.03 * y + 0.01 * x);
            map_y[y * WIDTH + x] = y + 3 * cos(0.04 * x);
        }
    return output('B', WIDTH * HEIGHT, 0, 1);
}

static struct result prepare_turbine_power(void) {
    double *wind = in[0] = allocate(LARGE, sizeof *wind);
    double *curve = in[1] = allocate(CURVE, sizeof *curve);
    for (int i = 0; i < LARGE; i++)
        wind[i] = 9 * sqrt(-log(1 - random_in(0, 1)));
    for (int k = 0; k < CURVE; k++)
        curve[k] = fmin(3000, 0.4 * k * k * k);
    return output('d', LARGE, 1e-12, 1e-9);
}

static struct result prepare_policy_payouts(void) {
    struct policy *policies = in[0] = allocate(MEDIUM, sizeof *policies);
    double *severity = in[1] = allocate(CANDIDATES, sizeof *severity);
    for (int i = 0; i < MEDIUM; i++) {
        double value = policies[i].value = random_in(1e5, 1e6);
        policies[i].deductible = value * random_in(0.01, 0.1);
        policies[i].limit = value * random_in(0.2, 0.6);
        policies[i].share = random_in(0.1, 1);
    }
    for (int k = 0; k < CANDIDATES; k++)
        severity[k] = 0.5 * pow(random_in(0, 1), 4);
    return output('d', MEDIUM, 1e-12, 1e-6);
}

static struct result prepare_heating_demand(void) {
    in[0] = random_floats(MEDIUM, 15, 21);
    in[1] = random_ints(MEDIUM, 0, TERMS);
    in[2] = random_floats(TERMS, 0.1, 0.4);
    float *outside = in[3] = random_floats(7 * 24, 12, 16);
    for (int h = 0; h < 7 * 24; h++)
        outside[h] += 7 * sin(2 * M_PI * h / 24);
    return output('f', MEDIUM, 1e-4, 0);
}

static struct atom *random_atoms(int count) {
    struct atom *atoms = (struct atom *)random_floats(4 * count, -12, 12);
    for (int i = 0; i < count; i++)
        atoms[i].charge = random_in(-0.8, 0.8);
    return atoms;
}

static struct result prepare_docking_energies(void) {
    in[0] = random_atoms(SMALL);
    in[1] = random_atoms(300);
    return with_outliers(output('f', SMALL, 1e-4, 1e-5));
}

static struct result prepare_next_hops(void) {
    enum { ROUTES = 1000, LONGEST = 24 };
    uint32_t prefixes[ROUTES], *address = in[0] = allocate(LARGE, sizeof *address);
    struct trie_node *trie = in[1] = allocate(ROUTES * LONGEST + 1, sizeof *trie);
    const struct trie_node empty = {{-1, -1}, 0};
    trie[0] = empty;
    for (int route = 0, nodes = 1; route < ROUTES; route++) {
        uint32_t bits = prefixes[route] = random_u32();
        int node = 0;
        for (int left = random_int(12, LONGEST + 1); left > 0; left--, bits <<= 1) {
            int *child = &trie[node].child[bits >> 31];
            if (*child < 0)
                trie[ *child = nodes++] = empty;
            node = *child;
        }
        trie[node].hop = random_int(1, 17);
    }
    for (int i = 0; i < LARGE; i++) {
        address[i] = random_u32();
        if (chance(0.8))
            address[i] = prefixes[random_int(0, ROUTES)] ^ (address[i] & 0xFF);
    }
    return exact('i', LARGE);
}

/* Cuts a box across its longer side, a little askew, until the pieces are small. */
static int divide(struct split *tree, double x, double y, double width, double height) {
    static int nodes, leaves;
    if (width * height < 0.001)
        return -++leaves;
    int node = nodes++, upright = width > height;
    double share = random_in(0.25, 0.75), tilt = random_in(-0.1, 0.1);
    double dx = upright ? width * share : 0, dy = upright ? 0 : height * share;
    struct split *s = &tree[node];
    s->a = upright ? 1 : tilt;
    s->b = upright ? tilt : 1;
    s->c = s->a * (x + (upright ? dx : width / 2)) + s->b * (y + (upright ? height / 2 : dy));
    s->front = divide(tree, x + dx, y + dy, width - dx, height - dy);
    s->back = divide(tree, x, y, upright ? dx : width, upright ? height : dy);
    return node;
}

static struct result prepare_locate_points(void) {
    in[0] = random_floats(LARGE, 0, 1);
    in[1] = random_floats(LARGE, 0, 1);
    divide(in[2] = allocate(4000, sizeof(struct split)), 0, 0, 1, 1);
    return with_outliers(exact('i', LARGE));
}

static struct result prepare_probe_chains(void) {
    enum { ROWS = 6000 };
    uint32_t *keys = in[0] = allocate(LARGE, sizeof *keys);
    int *heads = in[1] = allocate(1 << HASH_BITS, sizeof *heads);
    struct entry *entries = in[2] = allocate(ROWS, sizeof *entries);
    memset(heads, -1, sizeof *heads << HASH_BITS);
    for (int row = 0; row < ROWS; row++) {
        uint32_t key = random_u32(), bucket = hash_key(key, HASH_BITS);
        entries[row] = (struct entry){key, row, heads[bucket]};
        heads[bucket] = row;
    }
    for (int i = 0; i < LARGE; i++)
        keys[i] = chance(0.7) ? entries[random_int(0, ROWS)].key : random_u32();
    return exact('i', LARGE);
}

static struct result prepare_loan_balances(void) {
    in[0] = random_doubles(SMALL, 8000, 30000);
    in[1] = random_doubles(SMALL, 0.001, 0.005);
    in[2] = random_doubles(SMALL, 300, 600);
    in[3] = random_doubles(60, 0.002, 0.004);
    return output('d', SMALL * 60, 1e-12, 1e-7);
}

static struct result prepare_downward_flux(void) {
    in[0] = random_floats(SMALL * LEVELS, 0.7, 1);
    in[1] = random_floats(SMALL * LEVELS, 120, 400);
    return output('f', SMALL * LEVELS, 1e-5, 1e-4);
}

static struct result prepare_bezier_points(void) {
    float *t = in[0] = allocate(LARGE, sizeof *t);
    for (int i = 0; i < LARGE; i++)
        t[i] = i / (LARGE - 1.0);
    in[1] = random_floats(DEGREE + 1, 10, 100);
    return output('f', LARGE, 1e-5, 0);
}

static struct result prepare_add_reverb(void) {
    in[0] = random_floats(MEDIUM + 96, -1, 1);
    in[1] = random_floats(96, -0.1, 0.1);
    return in_place(output('f', MEDIUM, 1e-5, 1e-5), random_floats(MEDIUM, -1, 1));
}

static struct result prepare_seed_doses(void) {
    in[0] = random_doubles(MEDIUM, -4, 4);
    in[1] = random_doubles(MEDIUM, -4, 4);
    in[2] = random_doubles(CANDIDATES, -2, 2);
    in[3] = random_doubles(CANDIDATES, -2, 2);
    in[4] = random_doubles(CANDIDATES, 0.4, 0.6);
    return output('d', MEDIUM, 1e-12, 0);
}

static struct result prepare_parts_needed(void) {
    in[0] = random_ints(LEVELS, 0, 200);
    in[1] = random_ints(LEVELS * MEDIUM, 0, 5);
    return exact('i', MEDIUM);
}

static struct result prepare_trim_reads(void) {
    uint8_t *quality = in[0] = random_bytes(MEDIUM * READ_LENGTH, 12);
    for (int i = 0; i < MEDIUM; i++) {
        double decline = random_in(5, 28);
        for (int k = 0; k < READ_LENGTH; k++)
            quality[i * READ_LENGTH + k] += 30 - decline * k * k / (READ_LENGTH * READ_LENGTH);
    }
    return exact('i', MEDIUM);
}

static struct result prepare_crest_factors(void) {
    float *samples = in[0] = random_floats(SMALL * 128, -0.5, 0.5);
    for (int i = 0; i < SMALL * 128; i++)
        samples[i] += sin(0.3 * i);
    return output('f', SMALL, 1e-5, 0);
}

static struct result prepare_drawdowns(void) {
    double *price = in[0] = allocate(SMALL * DAYS, sizeof *price);
    for (int i = 0; i < SMALL * DAYS; i++)
        price[i] = i % DAYS ? price[i - 1] * random_in(0.98, 1.021) : random_in(20, 200);
    return output('d', SMALL, 1e-12, 0);
}

static struct result prepare_calibrate_axes(void) {
    in[0] = random_floats(3 * LARGE, -12, 12);
    return output('f', 3 * LARGE, 1e-5, 1e-6);
}

static struct result prepare_tint_pixels(void) {
    in[0] = random_bytes(4 * WIDTH * HEIGHT, 256);
    return exact('B', 4 * WIDTH * HEIGHT);
}

static struct result prepare_balance_iq(void) {
    return in_place(output('d', 2 * LARGE, 1e-12, 1e-12), random_doubles(2 * LARGE, -1, 1));
}

static struct result prepare_rates_of_return(void) {
    double *cash = in[0] = random_doubles(TERMS * MEDIUM, 50, 250);
    for (int i = 0; i < MEDIUM; i++)
        cash[i] = -random_in(500, 1500);
    return output('d', MEDIUM, 1e-9, 1e-9);
}

static struct result prepare_vapour_fractions(void) {
    float *feed = in[0] = random_floats(TERMS * MEDIUM, 0.2, 1);
    float *ratio = in[1] = allocate(TERMS * MEDIUM, sizeof *ratio);
    for (int i = 0; i < MEDIUM; i++) {
        double warmth = random_in(-0.8, 0.8), total = 0;
        for (int k = 0; k < TERMS; k++)
            total += feed[k * MEDIUM + i];
        for (int k = 0; k < TERMS; k++) {
            feed[k * MEDIUM + i] /= total;
            ratio[k * MEDIUM + i] = exp(warmth + 2.2 - 0.4 * k);
        }
    }
    return output('f', MEDIUM, 0, 5e-5);
}

static struct result prepare_stack_exposures(void) {
    float *counts = in[0] = random_floats(TERMS * MEDIUM, 180, 220);
    for (int i = 0; i < TERMS * MEDIUM; i++)
        if (chance(0.02))
            counts[i] += random_in(200, 3000);
    return output('f', MEDIUM, 0, 0.02);
}

static struct result prepare_laser_ranges(void) {
    float *dx = in[0] = allocate(MEDIUM, sizeof *dx), *dy = in[1] = allocate(MEDIUM, sizeof *dy);
    for (int i = 0; i < MEDIUM; i++) {
        dx[i] = cos(2 * M_PI * i / MEDIUM);
        dy[i] = sin(2 * M_PI * i / MEDIUM);
    }
    struct wall *walls = in[2] = random_floats(4 * CANDIDATES, -20, 20);
    for (int k = 0; k < CANDIDATES; k++) {
        walls[k].x1 = walls[k].x0 + random_in(-5, 5);
        walls[k].y1 = walls[k].y0 + random_in(-5, 5);
    }
    return with_outliers(output('f', MEDIUM, 1e-4, 1e-4));
}

static struct result prepare_identify_peaks(void) {
    double *mass = in[0] = random_doubles(MEDIUM, 1 - 1e-5, 1 + 1e-5);
    double *time = in[1] = random_doubles(MEDIUM, -0.5, 0.5);
    struct compound *library = in[2] = allocate(CANDIDATES, sizeof *library);
    for (int k = 0; k < CANDIDATES; k++) {
        library[k].mass = random_in(100, 900);
        library[k].time = random_in(1, 30);
    }
    for (int i = 0; i < MEDIUM; i++) {
        const struct compound *source = &library[random_int(0, CANDIDATES)];
        mass[i] *= source->mass;
        time[i] += source->time;
    }
    return exact('i', MEDIUM);
}

static struct result prepare_cheapest_postage(void) {
    in[0] = random_ints(MEDIUM, 100, 20000);
    in[1] = random_ints(MEDIUM, 5, 1500);
    struct tariff *tariffs = in[2] = allocate(CANDIDATES, sizeof *tariffs);
    for (int k = 0; k < CANDIDATES; k++) {
        tariffs[k].max_grams = 1000 << random_int(0, 6);
        tariffs[k].max_km = 250 << random_int(0, 5);
        tariffs[k].base = random_int(200, 900);
        tariffs[k].per_half_kilo = random_int(10, 60);
        tariffs[k].per_100_km = random_int(5, 50);
    }
    return exact('i', MEDIUM);
}

static int16_t *random_scores(int count) {
    int16_t *scores = allocate(count, sizeof *scores);
    for (int i = 0; i < count; i++)
        scores[i] = 200 + random_int(0, 300) + random_int(0, 300);
    return scores;
}

static struct result prepare_exam_ranks(void) {
    in[0] = random_scores(MEDIUM);
    in[1] = random_scores(SMALL);
    return exact('i', MEDIUM);
}

static struct result prepare_residue_scores(void) {
    in[0] = random_bytes(LARGE, 20);
    in[1] = random_bytes(CANDIDATES, 20);
    in[2] = random_ints(CANDIDATES, 1, 1000);
    return exact('i', LARGE);
}

static struct result prepare_port_classes(void) {
    uint16_t *port = in[0] = allocate(LARGE, sizeof *port);
    uint16_t *first = in[1] = allocate(RANGES, sizeof *first);
    uint16_t *last = in[2] = allocate(RANGES, sizeof *last);
    for (int k = 0; k < RANGES; k++) {
        first[k] = random_int(1, k % 3 ? 1024 : 50000);
        last[k] = first[k] + random_int(0, k % 3 ? 4 : 10000);
    }
    for (int i = 0; i < LARGE; i++)
        port[i] = chance(0.5) ? first[random_int(0, RANGES)] : random_int(1024, 65536);
    return exact('i', LARGE);
}

static struct result prepare_downwash(void) {
    float *y = in[0] = allocate(SMALL, sizeof *y), *shed = in[1] = allocate(SMALL, sizeof *shed);
    for (int i = 0; i < SMALL; i++) {
        double angle = M_PI * (i + 0.5) / SMALL;
        y[i] = -5 * cos(angle);
        shed[i] = 30 * cos(angle) * M_PI / SMALL;
    }
    return output('f', SMALL, 1e-4, 1e-4);
}

static struct result prepare_trend_signs(void) {
    float *flow = in[0] = random_floats(MEDIUM, 20, 60);
    for (int i = 0; i < MEDIUM; i++)
        flow[i] += 15 * sin(2 * M_PI * i / 365) + 0.002 * i;
    return exact('i', MEDIUM);
}

static struct result prepare_life_annuities(void) {
    in[0] = random_ints(MEDIUM, 55, 95);
    in[1] = random_doubles(MEDIUM, 5000, 40000);
    double *mortality = in[2] = allocate(OLDEST, sizeof *mortality);
    for (int age = 0; age < OLDEST; age++)
        mortality[age] = 0.00003 * exp(0.092 * age);
    return output('d', MEDIUM, 1e-12, 0);
}

/* A kernel, how often one timed call repeats it, and its arguments. */
// clang-format off
#define CASES \
    CASE(hit_energies, 8, LARGE, in[0], 25, out) \
    CASE(invoice_amounts, 4, LARGE, in[0], 0.2, out) \
    CASE(blast_damage, 8, LARGE, in[0], 500, 400, 350, out) \
    CASE(wavetable, 6, LARGE, in[0], TABLE, in[1], out) \
    CASE(warp_frame, 2, WIDTH, HEIGHT, in[0], in[1], in[2], out) \
    CASE(turbine_power, 8, LARGE, in[0], CURVE, in[1], 3, 0.5, out) \
    CASE(policy_payouts, 1, MEDIUM, in[0], CANDIDATES, in[1], out) \
    CASE(heating_demand, 1, MEDIUM, in[0], in[1], in[2], 7 * 24, in[3], out) \
    CASE(docking_energies, 1, SMALL, in[0], 300, in[1], 9, out) \
    CASE(next_hops, 1, LARGE, in[0], in[1], out) \
    CASE(locate_points, 1, LARGE, in[0], in[1], in[2], out) \
    CASE(probe_chains, 3, LARGE, in[0], HASH_BITS, in[1], in[2], out) \
    CASE(loan_balances, 3, SMALL, 60, in[0], in[1], in[2], in[3], out) \
    CASE(downward_flux, 6, SMALL, LEVELS, in[0], in[1], out) \
    CASE(bezier_points, 1, LARGE, in[0], DEGREE, in[1], out) \
    CASE(add_reverb, 1, MEDIUM, in[0], 96, in[1], out) \
    CASE(seed_doses, 1, MEDIUM, in[0], in[1], CANDIDATES, in[2], in[3], in[4], out) \
    CASE(parts_needed, 3, MEDIUM, LEVELS, in[0], in[1], out) \
    CASE(trim_reads, 1, MEDIUM, READ_LENGTH, in[0], 20, out) \
    CASE(crest_factors, 3, SMALL, 128, in[0], out) \
    CASE(drawdowns, 2, SMALL, DAYS, in[0], out) \
    CASE(calibrate_axes, 24, LARGE, in[0], (struct vec3){0.12f, -0.07f, 0.31f}, \
         (struct vec3){1.02f, 0.99f, 1.01f}, out) \
    CASE(tint_pixels, 12, WIDTH * HEIGHT, in[0], out) \
    CASE(balance_iq, 32, LARGE, out, 1.01, 0.99, 0.003, -0.002) \
    CASE(rates_of_return, 1, MEDIUM, TERMS, in[0], out) \
    CASE(vapour_fractions, 1, MEDIUM, TERMS, in[0], in[1], out) \
    CASE(stack_exposures, 1, MEDIUM, TERMS, in[0], 15, out) \
    CASE(laser_ranges, 1, MEDIUM, in[0], in[1], CANDIDATES, in[2], 30, out) \
    CASE(identify_peaks, 1, MEDIUM, in[0], in[1], CANDIDATES, in[2], out) \
    CASE(cheapest_postage, 1, MEDIUM, in[0], in[1], CANDIDATES, in[2], out) \
    CASE(exam_ranks, 1, MEDIUM, in[0], SMALL, in[1], out) \
    CASE(residue_scores, 1, LARGE, in[0], CANDIDATES, in[1], in[2], out) \
    CASE(port_classes, 2, LARGE, in[0], RANGES, in[1], in[2], out) \
    CASE(downwash, 1, SMALL, in[0], in[1], out) \
    CASE(trend_signs, 1, MEDIUM, in[0], out) \
    CASE(life_annuities, 2, MEDIUM, in[0], in[1], OLDEST, in[2], 0.97, out)
// clang-format on

#define CASE(name, repeats, ...)                                                                   \
    static void call_##name(void) {                                                                \
        for (int repeat = 0; repeat < (repeats); repeat++)                                         \
            name(__VA_ARGS__);                                                                     \
    }
CASES
#undef CASE

#define CASE(name, ...) {#name, call_##name, prepare_##name},
static const struct timed_case cases[] = {CASES};

int main(int argc, char **argv) {
    return run_case(argc, argv, cases, sizeof cases / sizeof *cases);
}
