/* One function for each way in which the vector function ABIs pass a value. */
#pragma omp declare simd
float plain(float v);
#pragma omp declare simd
int integer(int v);
#pragma omp declare simd
float mixed(float v, double wide, signed char narrow);
#pragma omp declare simd
double halves(int whole, float v);
#pragma omp declare simd
short shorts(short v, int wide);
#pragma omp declare simd simdlen(8) notinbranch
double long_result(double v);
#pragma omp declare simd uniform(table, gain) linear(at : 2) notinbranch
float looked_up(const float *table, int at, float gain);
#pragma omp declare simd linear(to) inbranch
void stored(int *to, int v);
#pragma omp declare simd uniform(step) linear(from : step) notinbranch
int stepped(const int *from, int step);
#pragma omp declare simd notinbranch
int gathered(const int *from);
#pragma omp declare simd
int iterated(int v);

/* These cannot be inlined into their variants. */
#pragma omp declare simd
int recursive(int v);
#pragma omp declare simd
int replaceable(int v);
