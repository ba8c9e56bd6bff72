#pragma once

/* The sums are right only if the build system has found OpenMP. */
#ifdef _OPENMP
enum { LIMIT = 200 };
#else
enum { LIMIT = 0 };
#endif

#ifdef __cplusplus
extern "C" {
#endif
void orbit_c(const float *start, int *counts, int n);
void orbit_cxx(const float *start, int *counts, int n);
void orbit_fortran(const float *start, int *counts, int n);
#ifdef __cplusplus
}
#endif
