#include "../kernels/julia.c"
