/* Retail: what one basket costs. */
#include "kernels.h"

int basket_total(const int *cents, const int *quantity, int items) {
    int total = 0;
    for (int i = 0; i < items; i++)
        total += cents[i] * quantity[i];
    return total;
}
