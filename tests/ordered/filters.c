// Each output has room for exactly what the source writes, and ends at an unmapped page.
// RUN: %check_c
#include "Inputs/data.h"

#define KEEP(name, type)                                                                           \
    COUNTER name(const type *x, int n, type *kept) {                                               \
        int count = 0;                                                                             \
        for (int i = 0; i < n; i++)                                                                \
            if (x[i] >= 100)                                                                       \
                kept[count++] = x[i];                                                              \
        return count;                                                                              \
    }
// split: queue
KEEP(keep_bytes, unsigned char)
// split: queue
KEEP(keep_shorts, short)
// split: queue
KEEP(keep_floats, float)
// split: queue
KEEP(keep_longs, long)

COUNTER by_pointer(const double *x, const double *end, double *kept) {
    double *next = kept;
    // split: queue
    for (; x != end; x++)
        if (*x >= 100)
            *next++ = *x * 3;
    return (int)(next - kept);
}

COUNTER with_places(const float *x, int n, float *values, int *places, int count) {
    int sum = 0;
    // split: queue
    for (int i = 0; i < n; i++) {
        sum += (int)x[i];
        if (x[i] >= 100) {
            values[count] = x[i];
            places[count++] = i;
        }
    }
    return count + sum;
}

typedef struct {
    int key;
    float x, y;
} Record;

COUNTER keep_records(const Record *records, int n, Record *kept) {
    int count = 0;
    // split: queue
    for (int i = 0; i < n; i++)
        if (records[i].key >= 100)
            kept[count++] = records[i];
    return count;
}

typedef struct {
    int count, *items;
} List;

KERNEL append(const int *x, int n, List *list) {
    // split: queue
    for (int i = 0; i < n; i++)
        if (x[i] >= 100)
            list->items[list->count++] = i;
}

COUNTER changes(const short *x, int n, short *kept) {
    int count = 0, before = 0;
    // split: queue
    for (int i = 0; i < n; i++) {
        if (x[i] - before > 60)
            kept[count++] = (short)before;
        before = x[i];
    }
    return count + before;
}

COUNTER unpack(const unsigned char *mask, int n, const double *packed, double *all) {
    int count = 0;
    // split: queue
    for (int i = 0; i < n; i++)
        if (mask[i] >= 100)
            all[i] = packed[count++];
    return count;
}

// The bound is far past the array, which ends at the hit that fills the output.
COUNTER until_full(const int *x, long n, int *kept, int room) {
    int count = 0;
    // split: queue
    for (long i = 0; i < n; i++) {
        if (x[i] >= 100) {
            kept[count++] = x[i];
            if (count == room)
                break;
        }
    }
    return count;
}

COUNTER while_room(const int *x, int n, int *kept, int room) {
    int count = 0, i;
    // split: queue
    for (i = 0; i < n && count < room; i++)
        if (x[i] >= 100)
            kept[count++] = i;
    return i;
}

COUNTER from_the_end(const int *x, int n, int *kept, int count) {
    // split: queue
    for (int i = n - 1; i >= 0; i--)
        if (x[i] >= 100)
            kept[--count] = x[i];
    return count;
}

COUNTER distinct(int *x, int n) {
    int count = 1;
    // split: queue
    for (int i = 1; i < n; i++)
        if (x[i] / 100 != x[i - 1] / 100)
            x[count++] = x[i] + 60;
    return count;
}

COUNTER squeeze(const unsigned char *text, unsigned char *kept) {
    int count = 0;
    // split: skip
    for (; *text; text++)
        if (*text < 100)
            kept[count++] = *text;
    return count;
}

#define TRY_KEEP(name, type)                                                                       \
    {                                                                                              \
        MAKE(type, x, n, share)                                                                    \
        ROOM(type, kept, HITS(x, n));                                                              \
        SHOW(#name, kept, name(x, n, kept));                                                       \
        printf("%d\n", name(x, n, x));                                                             \
        SHOW("in place", x, n);                                                                    \
    }

int main(void) {
    EACH_CASE(n, share) {
        TRY_KEEP(keep_bytes, unsigned char)
        TRY_KEEP(keep_shorts, short)
        TRY_KEEP(keep_floats, float)
        TRY_KEEP(keep_longs, long)

        MAKE(double, doubles, n, share)
        ROOM(double, tripled, HITS(doubles, n));
        SHOW("by_pointer", tripled, by_pointer(doubles, doubles + n, tripled));

        MAKE(float, floats, n, share)
        int hits = HITS(floats, n) + 2;
        ROOM(float, values, hits);
        ROOM(int, places, hits);
        printf("%d\n", with_places(floats, n, values, places, 2));
        SHOW("values", values, hits), SHOW("places", places, hits);

        MAKE(int, ints, n, share)
        hits = HITS(ints, n);
        ROOM(Record, records, n);
        ROOM(Record, chosen, hits);
        for (int i = 0; i < n; i++)
            records[i] = (Record){ints[i], floats[i], (float)i};
        SHOW("keep_records", chosen, keep_records(records, n, chosen));
        SHOW("in place", records, keep_records(records, n, records));
        ROOM(int, items, hits);
        List list = {0, items};
        append(ints, n, &list);
        SHOW("append", items, list.count);
        printf("%d\n", while_room(ints, n, items, hits / 2));
        SHOW("while_room", items, hits);
        if (n > 0 && ints[n - 1] >= 100)
            SHOW("until_full", items, until_full(ints, 1L << 40, items, hits));

        printf("%d\n", from_the_end(ints, n, items, hits));
        SHOW("from_the_end", items, hits);
        printf("%d\n", n > 0 ? distinct(ints, n) : 0);
        printf("%d\n", from_the_end(ints, n, ints, n));
        SHOW("in place", ints, n);

        MAKE(unsigned char, text, n + 1, share)
        for (int i = 0; i <= n; i++)
            text[i] = i < n ? text[i] | 1 : 0;
        hits = n - HITS(text, n);
        ROOM(unsigned char, squeezed, hits);
        SHOW("squeeze", squeezed, squeeze(text, squeezed));
        SHOW("in place", text, squeeze(text, text));

        MAKE(short, shorts, n, share)
        ROOM(short, jumps, n);
        printf("%d\n", changes(shorts, n, jumps));
        SHOW("changes", jumps, n);

        MAKE(unsigned char, mask, n, share)
        hits = HITS(mask, n);
        MAKE(double, packed, hits, 0)
        printf("%d\n", unpack(mask, n, packed, doubles));
        SHOW("unpack", doubles, n);
    }
}
