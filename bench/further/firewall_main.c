#include "../harness.h"

struct rule {
    uint32_t source, source_mask, target, target_mask;
    uint16_t first_port, last_port;
    uint8_t protocol; /* Zero matches any. */
    uint8_t action;
};

void kernel(int n, int count, int fallback, const struct rule *rules, const uint32_t *source,
            const uint32_t *target, const uint16_t *port, const uint8_t *protocol,
            uint8_t *verdict);

enum { N = 20011, RULES = 96, TCP = 6, UDP = 17 };
static struct rule rules[RULES];
static uint32_t *source, *target;
static uint16_t *port;
static uint8_t *protocol, *verdict;

static void call(void) {
    kernel(N, RULES, 0, rules, source, target, port, protocol, verdict);
}

static int random_protocol(void) {
    return random_in(0, 1) < 0.75 ? TCP : UDP;
}

int main(int argc, char **argv) {
    for (int k = 0; k < RULES; k++) {
        struct rule *r = &rules[k];
        r->source_mask = random_in(0, 1) < 0.4 ? 0 : ~0u << (int)random_in(8, 24);
        r->source = random_u32() & r->source_mask;
        r->target_mask = ~0u << (int)random_in(0, 12);
        r->target = (10u << 24 | random_u32() >> 16) & r->target_mask;
        r->first_port = random_in(20, 9000);
        r->last_port = r->first_port + (random_in(0, 1) < 0.7 ? 0 : random_in(1, 1000));
        r->protocol = random_in(0, 1) < 0.2 ? 0 : random_protocol();
        r->action = random_in(1, 5);
    }
    source = allocate(N, sizeof *source);
    target = allocate(N, sizeof *target);
    port = allocate(N, sizeof *port);
    protocol = allocate(N, sizeof *protocol);
    for (int i = 0; i < N; i++) {
        /* The busiest rules come first, and a few packets are strays. */
        const struct rule *r = &rules[(int)(RULES * pow(random_in(0, 1), 2))];
        source[i] = r->source | (random_u32() & ~r->source_mask);
        target[i] = r->target | (random_u32() & ~r->target_mask);
        port[i] = random_in(r->first_port, r->last_port + 1);
        protocol[i] = r->protocol ? r->protocol : random_protocol();
        if (random_in(0, 1) < 0.03)
            port[i] = random_in(0, 65536);
    }
    verdict = allocate(N, sizeof *verdict);
    return run(argc, argv, call, (struct result){'B', verdict, N});
}
