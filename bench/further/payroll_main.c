#include "../harness.h"

enum contract { SALARIED, HOURLY, COMMISSION, ON_LEAVE };

struct employee {
    int32_t rate, sales;
    uint16_t hours;
    uint8_t contract, dependants;
};

struct bracket {
    int32_t from, to, percent;
};

struct payslip {
    int32_t gross, tax;
};

int64_t kernel(int n, int count, int allowance, const struct bracket *brackets,
               const struct employee *staff, struct payslip *slips);

enum { N = 80021, BRACKETS = 6, ALLOWANCE = 8000 };
static const struct bracket brackets[BRACKETS] = {{20000, 45000, 10},   {45000, 100000, 14},
                                                  {100000, 190000, 22}, {190000, 330000, 28},
                                                  {330000, 600000, 35}, {600000, INT32_MAX, 42}};
static struct employee *staff;
static struct payslip *slips; /* The total takes the place of one more. */

static void call(void) {
    int64_t withheld = kernel(N, BRACKETS, ALLOWANCE, brackets, staff, slips);
    memcpy(&slips[N], &withheld, sizeof withheld);
}

int main(int argc, char **argv) {
    staff = allocate(N, sizeof *staff);
    for (int i = 0; i < N; i++) {
        double draw = random_in(0, 1), seniority = exp(2.2 * pow(random_in(0, 1), 3));
        struct employee e = {.contract = ON_LEAVE, .dependants = random_u32() % 4};
        if (draw < 0.45) {
            e.contract = SALARIED;
            e.rate = (int32_t)(4000000 * seniority);
        } else if (draw < 0.85) {
            e.contract = HOURLY;
            e.rate = (int32_t)random_in(1400, 4500);
            e.hours = (uint16_t)random_in(12, 56);
        } else if (draw < 0.97) {
            e.contract = COMMISSION;
            e.rate = 50000;
            e.sales = (int32_t)(600000 * seniority);
        }
        staff[i] = e;
    }
    slips = allocate(N + 1, sizeof *slips);
    return run(argc, argv, call, (struct result){'i', slips, 2 * (N + 1)});
}
