#include "../kernels/ballistics.c" // NOLINT(bugprone-suspicious-include)
