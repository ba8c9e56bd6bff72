// ISPC twin of alignment.c. Finished lanes go on updating their rows unmasked, and each lane's
// distance is latched when its read ends.
#define MAX_PROBE 40

export void kernel(uniform int reads, uniform int probe_length, const uniform uint8 probe[],
                   const uniform int length[], const uniform uint8 bases[],
                   uniform int distance[]) {
  foreach (r = 0 ... reads) {
    int row[MAX_PROBE + 1];
    for (uniform int j = 0; j <= probe_length; j++)
      row[j] = j;
    int own_length = length[r], result = probe_length;
    uniform int longest = reduce_max(own_length);
    for (uniform int k = 0; k < longest; k++) {
      int base = bases[k * reads + r];
      int diagonal = k, left = k + 1;
      unmasked {
        for (uniform int j = 1; j <= probe_length; j++) {
          int above = row[j];
          int substitute = diagonal + sign_extend(base == (uniform int)probe[j - 1]);
          left = min(min(substitute, above), left) + 1;
          row[j] = left;
          diagonal = above;
        }
      }
      result = select(k < own_length, left, result);
    }
    distance[r] = result;
  }
}
