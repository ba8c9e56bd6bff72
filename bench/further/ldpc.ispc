// ISPC twin of ldpc.c. Lanes stay 16 bits wide, all counters and subscripts are uniform, and the
// decoder runs unmasked. The two minima are kept with min and max, signs are applied with an
// integer mask, and the replies are scaled once for each check.
#define MAX_BITS 256
#define MAX_EDGES 1024
#define MAX_MESSAGE 127

export void kernel(uniform int frames, uniform int bits, uniform int checks, uniform int iterations,
                   const uniform int first[], const uniform int edge_bit[],
                   const uniform int8 received[], uniform uint8 decoded[]) {
  foreach (f = 0 ... frames) {
    int16 belief[MAX_BITS], message[MAX_EDGES];
    for (uniform int b = 0; b < bits; b++) {
      int16 level = received[b * frames + f];
      unmasked { belief[b] = level; }
    }
    unmasked {
      for (uniform int e = 0; e < first[checks]; e++)
        message[e] = 0;
      for (uniform int iteration = 0; iteration < iterations; iteration++) {
        for (uniform int c = 0; c < checks; c++) {
          uniform int begin = first[c], end = first[c + 1];
          int16 least = MAX_MESSAGE, second = MAX_MESSAGE, signs = 0;
          for (uniform int e = begin; e < end; e++) {
            int16 vote = belief[edge_bit[e]] - message[e];
            int16 size = abs(vote);
            second = min(second, max(least, size));
            least = min(least, size);
            signs ^= vote;
          }
          int16 to_others = least - (least >> 2), to_least = second - (second >> 2);
          for (uniform int e = begin; e < end; e++) {
            uniform int bit = edge_bit[e];
            int16 vote = belief[bit] - message[e];
            int16 flip = (signs ^ vote) >> 15;
            int16 size = select(abs(vote) == least, to_least, to_others);
            int16 reply = (size ^ flip) - flip;
            message[e] = reply;
            belief[bit] = vote + reply;
          }
        }
      }
    }
    for (uniform int b = 0; b < bits; b++)
      decoded[b * frames + f] = (uint8)((uint16)belief[b] >> 15);
  }
}
