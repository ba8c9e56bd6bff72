/* Runs the function of docs/tutorial.md, and prints its results. */
#include "loans.h"

#include <stdio.h>

enum { LOANS = 200000, PLANS = 37, SCENARIOS = 20, YEARS = MAX_MONTHS / 12 + 1 };

static float debt[LOANS], rate[PLANS], term[LOANS];
static int account[LOANS], plan[LOANS], paid_off[YEARS];

int main(void) {
    for (int i = 0; i < LOANS; i++) {
        debt[i] = 5000 + i % 9000;
        account[i] = i * 7 % LOANS;
        plan[i] = i % PLANS;
    }
    for (int scenario = 0; scenario < SCENARIOS; scenario++) {
        for (int i = 0; i < PLANS; i++)
            rate[i] = 0.002f + (i + scenario) * 0.00005f;
        payoff((Book){LOANS, debt, account, plan, rate, term, paid_off});
    }
    for (int year = 0; year < YEARS; year++)
        printf("%d loans end in year %d\n", paid_off[year], year);
    return 0;
}
