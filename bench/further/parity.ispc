// ISPC twin of parity.c. The counters are uniform and all values stay in 16 bits. Min and max stand
// for the branches, the parity is kept in a sign bit, and the sign is applied through a mask.
export void kernel(uniform int checks, uniform int degree, const uniform int16 incoming[],
                   uniform int16 outgoing[]) {
  foreach (c = 0 ... checks) {
    int16 least = 32767, second = 32767, parity = 0;
    for (uniform int e = 0; e < degree; e++) {
      int16 message = incoming[e * checks + c];
      int16 size = abs(message);
      parity ^= message;
      second = min(second, max(least, size));
      least = min(least, size);
    }
    int16 scaled_least = least - (least >> 2), scaled_second = second - (second >> 2);
    for (uniform int e = 0; e < degree; e++) {
      int16 message = incoming[e * checks + c];
      int16 size = select(abs(message) == least, scaled_second, scaled_least);
      int16 negative = (int16)(parity ^ message) >> 15;
      outgoing[e * checks + c] = (size ^ negative) - negative;
    }
  }
}
