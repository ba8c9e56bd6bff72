#include "../kernels/julia.c" // NOLINT(bugprone-suspicious-include)
