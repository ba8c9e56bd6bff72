// ISPC twin of xtea.c. The key schedule is uniform, and whole gangs move blocks with shuffles.
static inline void encipher(uniform int rounds, const uniform uint32 key[], uint32 &left,
                            uint32 &right) {
  uniform uint32 sum = 0;
  for (uniform int round = 0; round < rounds; round++) {
    left += ((right << 4 ^ right >> 5) + right) ^ (sum + key[sum & 3]);
    sum += 0x9e3779b9;
    right += ((left << 4 ^ left >> 5) + left) ^ (sum + key[sum >> 11 & 3]);
  }
}

export void kernel(uniform int blocks, uniform int rounds, const uniform uint32 key[],
                   uniform int32 plain[], uniform int32 cipher[]) {
  uniform int whole = blocks - blocks % programCount;
  for (uniform int i = 0; i < whole; i += programCount) {
    int32 first, second;
    aos_to_soa2(&plain[2 * i], &first, &second);
    uint32 left = first, right = second;
    encipher(rounds, key, left, right);
    soa_to_aos2((int32)left, (int32)right, &cipher[2 * i]);
  }
  foreach (i = whole ... blocks) {
    uint32 left = plain[2 * i], right = plain[2 * i + 1];
    encipher(rounds, key, left, right);
    cipher[2 * i] = left;
    cipher[2 * i + 1] = right;
  }
}
