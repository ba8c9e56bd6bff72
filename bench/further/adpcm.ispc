// ISPC twin of adpcm.c. Integer masks replace the branches and the table of adaptations. Step sizes
// are loaded lane by lane, which beats a gather. The last gang overlaps the one before, so there
// must be a gang's worth of channels.
#define STEPS 89

export void kernel(uniform int channels, uniform int frames, const uniform int step_size[],
                   const uniform int16 pcm[], uniform uint8 codes[]) {
  for (uniform int start = 0; start < channels; start += programCount) {
    int c = min(start, channels - programCount) + programIndex;
    int predicted = 0, index = 0;
    for (uniform int t = 0; t < frames; t++) {
      int error = (int)pcm[t * channels + c] - predicted;
      int negative = error >> 31, code = 0;
      error = abs(error);
      int step;
#pragma unroll
      for (uniform int lane = 0; lane < programCount; lane++)
        step = insert(step, lane, step_size[(uniform uint32)extract(index, lane)]);
      int change = step >> 3;
#pragma unroll
      for (uniform int bit = 4; bit != 0; bit >>= 1) {
        int below = (error - step) >> 31;
        code |= bit & ~below;
        error -= step & ~below;
        change += step & ~below;
        step >>= 1;
      }
      predicted = clamp(predicted + ((change ^ negative) - negative), -32768, 32767);
      index = clamp(index + ((2 * code - 6) | (code - 4) >> 31), 0, STEPS - 1);
      codes[t * channels + c] = (uint8)(code | negative & 8);
    }
  }
}
