#include "../kernels/ballistics.c"
