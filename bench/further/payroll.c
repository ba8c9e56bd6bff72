/* A week's payslips in cents, with a progressive income tax, and the tax withheld in all.
 * Kind: structs of mixed widths in and out; a divergent switch; a short loop with a break; a sum.
 */
#include <stdint.h>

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

int64_t kernel(int n, int count, int allowance, const struct bracket *restrict brackets,
               const struct employee *restrict staff, struct payslip *restrict slips) {
    int64_t withheld = 0;
#pragma omp simd reduction(+ : withheld)
    for (int i = 0; i < n; i++) {
        const struct employee *e = &staff[i];
        int32_t gross;
        switch (e->contract) {
        case SALARIED:
            gross = e->rate / 52;
            break;
        case HOURLY:
            gross = e->rate * e->hours;
            if (e->hours > 40)
                gross += e->rate * (e->hours - 40) / 2;
            break;
        case COMMISSION:
            gross = e->rate + e->sales * 7 / 100;
            break;
        default:
            gross = 0;
        }
        int32_t taxable = gross - allowance * e->dependants, tax = 0;
        for (int k = 0; k < count; k++) {
            if (taxable <= brackets[k].from)
                break;
            int32_t top = taxable < brackets[k].to ? taxable : brackets[k].to;
            tax += (top - brackets[k].from) * brackets[k].percent / 100;
        }
        slips[i] = (struct payslip){gross, tax};
        withheld += tax;
    }
    return withheld;
}
