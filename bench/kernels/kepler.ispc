// ISPC twin of kepler.c. One sincos serves both calls, and an int mask zeroes a finished lane's
// change, so that no blend is needed.
export void kernel(uniform int n, const uniform float mean_anomaly[],
                   const uniform float eccentricity[], uniform float position[]) {
  foreach (i = 0 ... n) {
    float e = eccentricity[i], mean = mean_anomaly[i];
    float anomaly = select(e < 0.8f, mean, 3.14159265f);
    float sine, cosine;
    int going = -1;
    for (uniform int step = 0; step < 20; step++) {
      sincos(anomaly, &sine, &cosine);
      float change = (anomaly - e * sine - mean) / (1.0f - e * cosine);
      anomaly -= floatbits(intbits(change) & going);
      going &= sign_extend(abs(change) >= 1e-4f);
      if (!any(going < 0))
        break;
    }
    sincos(anomaly, &sine, &cosine);
    position[i] = cosine - e;
    position[n + i] = sqrt(1.0f - e * e) * sine;
  }
}
