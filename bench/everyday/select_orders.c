/* Databases: the rows of a batch that pass a WHERE clause, as a selection vector. */
#include "kernels.h"

size_t select_orders(size_t rows, const int32_t *date, const float *amount, int32_t from,
                     int32_t until, float least, uint32_t *selection) {
    size_t selected = 0;
    for (size_t row = 0; row < rows; row++)
        if (date[row] >= from && date[row] < until && amount[row] > least)
            selection[selected++] = (uint32_t)row;
    return selected;
}
