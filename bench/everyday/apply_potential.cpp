/* Quantum mechanics: the potential's half of a split-operator step. */
#include "kernels.h"

#include <complex>

void apply_potential(double *psi, const double *propagator, size_t n) {
    auto *wave = reinterpret_cast<std::complex<double> *>(psi);
    auto *phase = reinterpret_cast<const std::complex<double> *>(propagator);
    for (size_t i = 0; i < n; i++)
        wave[i] *= phase[i];
}
