/* Runs the function of docs/tutorial.md. Prints its results, and its time to standard error. */
#include <stdio.h>
#include <time.h>

enum { LOANS = 200000 };

static float debt[LOANS], rate[LOANS];
static int account[LOANS], months[LOANS];

void payoff(int n, const float *debt, const float *rate, const int *account, int *months);

int main(void) {
    for (int i = 0; i < LOANS; i++) {
        debt[i] = 5000 + i % 9000;
        rate[i] = 0.002f + i % 37 * 0.0001f;
        account[i] = i * 7 % LOANS;
    }
    clock_t start = clock();
    payoff(LOANS, debt, rate, account, months);
    fprintf(stderr, "%.1f ms\n", 1e3 * (double)(clock() - start) / CLOCKS_PER_SEC);
    for (int i = 0; i < LOANS; i++)
        printf("%d\n", months[i]);
    return 0;
}
