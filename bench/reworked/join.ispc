// ISPC twin of join.c. Orders go in batches, one probe a pass, and those still open are packed for
// the next pass, so no lane waits for another's long probe. Slots are copied whole by scalar loads,
// which beat gathers; masks are ints, and a table of shuffles does the packing.
#define BATCH 4096

struct Slot {
  uint32 product;
  int price;
};

export uniform int64 kernel(uniform int n, uniform int bits, const uniform Slot table[],
                            const uniform uint32 product[], const uniform int quantity[]) {
  uniform int keys[BATCH + 2 * TARGET_WIDTH], counts[BATCH + 2 * TARGET_WIDTH];
  uniform uint32 places[BATCH];
  uniform int slots[2 * BATCH];
  uniform int mask = (1 << bits) - 1;
#if TARGET_WIDTH == 8
  // Entry m lists the set bits of m, four bits for each.
  uniform uint32 packing[256];
  packing[0] = 0;
  for (uniform int m = 1; m < 256; m++)
    packing[m] = packing[m & (m - 1)] << 4 | count_trailing_zeros(m);
#endif
  const uniform int64 *uniform whole = (const uniform int64 *uniform)table;
  int64 total = 0;
  for (uniform int first = 0; first < n; first += BATCH) {
    uniform int open = min(BATCH, n - first);
    foreach (i = 0 ... open) {
      keys[i] = product[first + i];
      counts[i] = quantity[first + i];
    }
    for (uniform int probe = 0; open > 0; probe++) {
      for (uniform int i = 0; i < open; i += programCount)
        places[i + programIndex] =
            ((int)((uint32)keys[i + programIndex] * 2654435761u >> (32 - bits)) + probe) & mask;
      for (uniform int i = 0; i < open; i += programCount) {
        uniform int64 *uniform to = (uniform int64 * uniform) & slots[2 * i];
        const uniform uint32 *uniform from = &places[i];
#pragma unroll
        for (uniform int k = 0; k < TARGET_WIDTH; k++)
          to[k] = whole[from[k]];
      }
      uniform int kept = 0;
      for (uniform int i = 0; i < open; i += programCount) {
        int key = keys[i + programIndex], count = counts[i + programIndex];
        int low = slots[2 * i + programIndex], high = slots[2 * i + programCount + programIndex];
        int found = shuffle(low, high, 2 * programIndex);
        int price = shuffle(low, high, 2 * programIndex + 1);
        int used = sign_extend(programIndex < open - i) & ~sign_extend(found == 0);
        int hit = sign_extend(found == key);
        total += (int64)(price & hit & used) * (int64)count;
        bool again = (used & ~hit) < 0;
#if TARGET_WIDTH == 8
        uniform int lanes = packmask(again);
        int order = packing[lanes] >> 4 * programIndex & 7;
        keys[kept + programIndex] = shuffle(key, order);
        counts[kept + programIndex] = shuffle(count, order);
        kept += popcnt(lanes);
#else
        if (again) {
          packed_store_active2(counts + kept, count);
          kept += packed_store_active2(keys + kept, key);
        }
#endif
      }
      open = kept;
    }
  }
  return reduce_add(total);
}
