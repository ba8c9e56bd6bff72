/* How many turns each particle survives in a storage ring before it hits a collimator.
 * Kind: doubles; a uniform switch on shared structs, and a return from two loops deep. */

enum kind { DRIFT, QUADRUPOLE, SEXTUPOLE, COLLIMATOR };

struct element {
    int kind;
    double size; /* A drift's length, a magnet's strength or a collimator's radius. */
};

struct particle {
    double x, px, y, py, delta;
};

static inline int track(struct particle p, const struct element *ring, int elements, int turns) {
    double stretch = 1.0 / (1.0 + p.delta);
    for (int turn = 0; turn < turns; turn++) {
        for (int e = 0; e < elements; e++) {
            double size = ring[e].size;
            switch (ring[e].kind) {
            case DRIFT:
                p.x += size * stretch * p.px;
                p.y += size * stretch * p.py;
                break;
            case QUADRUPOLE:
                p.px -= size * p.x;
                p.py += size * p.y;
                break;
            case SEXTUPOLE:
                p.px -= 0.5 * size * (p.x * p.x - p.y * p.y);
                p.py += size * p.x * p.y;
                break;
            case COLLIMATOR:
                if (p.x * p.x + p.y * p.y > size * size)
                    return turn;
                break;
            }
        }
    }
    return turns;
}

void kernel(int n, int elements, int turns, const struct element *restrict ring,
            const struct particle *restrict beam, int *restrict survived) {
#pragma omp simd
    for (int i = 0; i < n; i++)
        survived[i] = track(beam[i], ring, elements, turns);
}
