// ISPC twin of forest.c. The root's test is uniform but for one contiguous load, and a lane that
// has reached its leaf stays there, so the gathers run unmasked.
struct Node {
  int feature;
  float value;
  int left;
};

export void kernel(uniform int n, uniform int trees, const uniform int root[],
                   const uniform Node nodes[], const uniform float features[],
                   uniform float prediction[]) {
  foreach (i = 0 ... n) {
    float sum = 0.0f;
    for (uniform int t = 0; t < trees; t++) {
      const uniform Node top = nodes[root[t]];
      float value = top.value;
      if (top.feature >= 0) {
        int at = top.left - sign_extend(features[top.feature * n + i] > top.value);
        while (true) {
          int feature = nodes[at].feature;
          value = nodes[at].value;
          if (all(feature < 0))
            break;
          int next = nodes[at].left - sign_extend(features[max(feature, 0) * n + i] > value);
          at = select(feature < 0, at, next);
        }
      }
      sum += value;
    }
    prediction[i] = sum / trees;
  }
}
