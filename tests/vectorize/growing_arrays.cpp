// The iterations between two growths of an array run in vectors, and the source's code does the rest.
// DEFINE: %{check} = %python %root/tests/directive/Inputs/check_loops.py %weftcxx %s %t -O2 \
// DEFINE:     -fverify-intermediate-code
// RUN: %{check} -fweft-lanes=4
#include <cstdio>
#include <cstdlib>
#include <vector>

#define NOINLINE __attribute__((noinline))
using Numbers = std::vector<unsigned>;

NOINLINE void squares(const Numbers &in, Numbers &out) {
    for (unsigned x : in) // expect: vectorized
        out.push_back(x * x + 1);
}

// A growth moves what the loop reads.
NOINLINE void extend(Numbers &both, size_t n) {
    for (size_t i = 0; i < n; i++) // expect: vectorized
        both.push_back(both[i] * 3);
}

NOINLINE unsigned two_at_once(const unsigned *in, int n) {
    Numbers a(3), b;
    for (int i = 0; i < n; i++) { // expect: vectorized
        a.push_back(in[i] + 1);
        b.push_back(in[i] * 5);
    }
    return a.back() + b[n / 2] + b.size();
}

struct Buffer {
    unsigned *items;
    long count, limit, digest, flushes;
};

// It may leave the count past the limit, and gives up in the end.
NOINLINE void flush(Buffer *buffer) {
    for (long i = 0; i < buffer->count; i++)
        buffer->digest = (buffer->digest * 31 + buffer->items[i]) % 1000003;
    buffer->count = buffer->digest % 5;
    buffer->limit = buffer->digest % 41;
    if (++buffer->flushes == 12)
        throw 1;
}

NOINLINE void write_all(Buffer *buffer, const unsigned *in, int n) {
    for (int i = 0; i < n; i++) { // expect: vectorized
        if (buffer->count >= buffer->limit)
            flush(buffer);
        buffer->items[buffer->count++] = in[i] ^ i;
    }
}

static void show(const Numbers &numbers) {
    unsigned digest = 0;
    for (unsigned x : numbers)
        digest = 31 * digest + x;
    printf("%zu %zu %u\n", numbers.size(), numbers.capacity(), digest);
}

int main() {
    for (int n = 1; n < 400; n += 1 + n / 4) {
        Numbers in, out(n % 7, 2), items(64);
        for (int i = 0; i < n; i++)
            in.push_back(rand());
        squares(in, out);
        show(out);
        out.resize(1 + n % 5);
        extend(out, n);
        show(out);
        printf("%u\n", two_at_once(in.data(), n));
        Buffer buffer = {items.data(), 0, 20, n, 0};
        try {
            write_all(&buffer, in.data(), n);
        } catch (int) {
            puts("gave up");
        }
        printf("%ld %ld\n", buffer.count, buffer.digest);
        show(items);
    }
}
