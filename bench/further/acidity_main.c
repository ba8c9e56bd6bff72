#include "../harness.h"

struct acid {
    int protons;
    double constant[3]; /* Of each dissociation in turn. */
};

void kernel(int n, int count, const struct acid *acids, const double *total,
            const double *alkalinity, double *ph);

enum { N = 3001, ACIDS = 4 };
/* Carbonic, boric, phosphoric and acetic. */
static const struct acid acids[ACIDS] = {
    {2, {4.5e-7, 4.7e-11}}, {1, {5.8e-10}}, {3, {7.1e-3, 6.3e-8, 4.5e-13}}, {1, {1.8e-5}}};
static double *total, *alkalinity, *ph;

static void call(void) {
    kernel(N, ACIDS, acids, total, alkalinity, ph);
}

int main(int argc, char **argv) {
    total = random_doubles(ACIDS * N, 1e-5, 4e-4);
    for (int i = 0; i < N; i++)
        total[i] = random_in(1e-3, 3e-3);
    alkalinity = random_doubles(N, 5e-4, 4e-3);
    ph = allocate(N, sizeof *ph);
    return run(argc, argv, call, (struct result){'d', ph, N, .rel = 1e-9});
}
