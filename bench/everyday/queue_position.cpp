/* Exchanges: how many orders stand ahead of this one at its price. */
#include "kernels.h"

#include <algorithm>

long queue_position(const uint64_t *order_ids, size_t n, uint64_t id) {
    const uint64_t *end = order_ids + n, *found = std::find(order_ids, end, id);
    return found == end ? -1 : found - order_ids;
}
