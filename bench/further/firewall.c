/* What a firewall does with each packet: the action of the first rule that matches its header.
 * Kind: an integer search of a shared list of structs, with an early exit that differs by lane. */
#include <stdint.h>

struct rule {
    uint32_t source, source_mask, target, target_mask;
    uint16_t first_port, last_port;
    uint8_t protocol; /* Zero matches any. */
    uint8_t action;
};

void kernel(int n, int count, int fallback, const struct rule *restrict rules,
            const uint32_t *restrict source, const uint32_t *restrict target,
            const uint16_t *restrict port, const uint8_t *restrict protocol,
            uint8_t *restrict verdict) {
#pragma omp simd
    for (int i = 0; i < n; i++) {
        int action = fallback;
        for (int k = 0; k < count; k++) {
            const struct rule *r = &rules[k];
            if (r->protocol != 0 && r->protocol != protocol[i])
                continue;
            if ((source[i] & r->source_mask) == r->source &&
                (target[i] & r->target_mask) == r->target && port[i] >= r->first_port &&
                port[i] <= r->last_port) {
                action = r->action;
                break;
            }
        }
        verdict[i] = action;
    }
}
