/* Load balancing: the server of a pool that has the fewest connections. */
#include "kernels.h"

int least_loaded(const uint32_t *connections, int servers) {
    int best = 0;
    uint32_t fewest = UINT32_MAX;
    for (int s = 0; s < servers; s++)
        if (connections[s] < fewest) {
            fewest = connections[s];
            best = s;
        }
    return best;
}
