/* A film curve applied to every pixel, by a function in another file.
 * Kind: declare simd, across files. */

#pragma omp declare simd uniform(exposure) notinbranch
float film_curve(float light, float exposure);

void kernel(int n, float exposure, const float *restrict light, float *restrict tone) {
#pragma omp simd
    for (int i = 0; i < n; i++)
        tone[i] = film_curve(light[i], exposure);
}
