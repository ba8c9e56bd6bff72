/* Written by tools/math_coefficients.py. Polynomials start at their constant term. */
#pragma once

#include "vectorize/math/expansion.h"

/* exp(r) = 1 + r P(r), with a relative error of 9.2e-8 */
static const Terms EXP_FLOAT = {
    5, {0x1.fffff6p-1, 0x1.fffdc4p-2, 0x1.555a6cp-3, 0x1.573aaep-5, 0x1.0fa7f4p-7}};

/* exp(r) = 1 + r P(r), with a relative error of 3.4e-18 */
static const Terms EXP_DOUBLE = {
    11,
    {0x1p+0, 0x1.000000000000bp-1, 0x1.55555555554b3p-3, 0x1.555555555014dp-5, 0x1.111111112f99cp-7,
     0x1.6c16c1856aaa1p-10, 0x1.a01a01117ffb5p-13, 0x1.a019972fde52bp-16, 0x1.71df492456d32p-19,
     0x1.28afc14327868p-22, 0x1.ad595a046e0a3p-26}};

/* exp(r) = 1 + r P(r), with a relative error of 2.0e-9 */
static const Terms PRECISE_EXP_FLOAT = {
    6, {0x1p+0, 0x1.fffffcp-2, 0x1.555418p-3, 0x1.555824p-5, 0x1.1267cp-7, 0x1.6ae6f6p-10}};

/* exp(r) - 1 = r + r^2 P(r), with a relative error of 1.3e-8 */
static const Terms EXPM1_FLOAT = {
    5, {0x1.fffffep-2, 0x1.5554bp-3, 0x1.555674p-5, 0x1.12279cp-7, 0x1.6bebfep-10}};

/* exp(r) - 1 = r + r^2 P(r), with a relative error of 1.8e-17 */
static const Terms EXPM1_DOUBLE = {
    10,
    {0x1.0000000000005p-1, 0x1.5555555555539p-3, 0x1.555555555229dp-5, 0x1.1111111118fe5p-7,
     0x1.6c16c17ee3353p-10, 0x1.a01a0175073c4p-13, 0x1.a019a7570f087p-16, 0x1.71de881274376p-19,
     0x1.28a1f960c7919p-22, 0x1.ae6bb891c997ep-26}};

/* log((2 + s) / (2 - s)) = s + s^3 P(s^2), with a relative error of 8.0e-10 */
static const Terms LOG_FLOAT = {3, {0x1.55557ap-4, 0x1.995ec6p-7, 0x1.31e1fcp-9}};

/* log((2 + s) / (2 - s)) = s + s^3 P(s^2), with a relative error of 1.2e-18 */
static const Terms LOG_DOUBLE = {7,
                                 {0x1.5555555555592p-4, 0x1.999999997fe1fp-7, 0x1.24924941ecd0fp-9,
                                  0x1.c71c520bd284ap-12, 0x1.74663e9bba3f6p-14,
                                  0x1.39a1bd723c492p-16, 0x1.2f0577da7c83bp-18}};

/* log((2 + s) / (2 - s)) = s + s^3 P(s^2), with a relative error of 4.8e-12 */
static const Terms PRECISE_LOG_FLOAT = {
    4, {0x1.555554p-4, 0x1.999a7ap-7, 0x1.2438e2p-9, 0x1.e2f52cp-12}};

/* sin(r) = r (1 + r^2 P(r^2)), with a relative error of 4.1e-9 */
static const Terms SIN_FLOAT = {3, {-0x1.555544p-3, 0x1.1106e6p-7, -0x1.992662p-13}};

/* sin(r) = r (1 + r^2 P(r^2)), with a relative error of 4.1e-18 */
static const Terms SIN_DOUBLE = {6,
                                 {-0x1.5555555555547p-3, 0x1.111111110f599p-7,
                                  -0x1.a01a019bb4d78p-13, 0x1.71de3526b5fd4p-19,
                                  -0x1.ae5e265d9a8d2p-26, 0x1.5d805d2cde7f3p-33}};

/* sin(r) = r (1 + r^2 P(r^2)), with a relative error of 6.6e-9 */
static const Terms WIDE_SIN_FLOAT = {
    4, {-0x1.55554cp-3, 0x1.110ebap-7, -0x1.9f69b4p-13, 0x1.5d60a4p-19}};

/* sin(r) = r (1 + r^2 P(r^2)), with a relative error of 3.3e-19 */
static const Terms WIDE_SIN_DOUBLE = {
    8,
    {-0x1.5555555555555p-3, 0x1.11111111110bdp-7, -0x1.a01a01a013e9dp-13, 0x1.71de3a5241185p-19,
     -0x1.ae6454aa70f77p-26, 0x1.6123c2c49b12ap-33, -0x1.ae40e7061ec61p-41, 0x1.87ed439eab20dp-49}};

/* cos(r) = 1 + r^2 P(r^2), with a relative error of 4.1e-8 */
static const Terms COS_FLOAT = {3, {-0x1.ffffaep-2, 0x1.553db4p-5, -0x1.642b4ap-10}};

/* cos(r) = 1 + r^2 P(r^2), with a relative error of 6.9e-17 */
static const Terms COS_DOUBLE = {6,
                                 {-0x1.fffffffffff8bp-2, 0x1.555555554e7b6p-5,
                                  -0x1.6c16c16379ad7p-10, 0x1.a019f79d8b015p-16,
                                  -0x1.27df13b6ca596p-22, 0x1.1b7cdc310691ep-29}};

/* asin(r) = r + r^3 P(r^2), with a relative error of 4.8e-9 */
static const Terms ASIN_FLOAT = {
    5, {0x1.5555c8p-3, 0x1.3301e4p-4, 0x1.747e4ap-5, 0x1.8c2842p-6, 0x1.596d24p-5}};

/* asin(r) = r + r^3 P(r^2), with a relative error of 1.5e-17 */
static const Terms ASIN_DOUBLE = {
    12,
    {0x1.555555555539p-3, 0x1.333333336e7c8p-4, 0x1.6db6db427ca9fp-5, 0x1.f1c72c38537dp-6,
     0x1.6e89f44e0b90fp-6, 0x1.1c6be0e88f55dp-6, 0x1.c6fdcf11be988p-7, 0x1.8ec2ab7755779p-7,
     0x1.abd1e943c72b3p-8, 0x1.3ff3086d71c6fp-6, -0x1.09d0c1743945ap-6, 0x1.056ca5c8d597p-5}};

/* atan(r) = r + r^3 P(r^2), with a relative error of 1.7e-8 */
static const Terms ATAN_FLOAT = {8,
                                 {-0x1.5554dcp-2, 0x1.9978f4p-3, -0x1.230adcp-3, 0x1.b4e12ap-4,
                                  -0x1.3556b6p-4, 0x1.61fddap-5, -0x1.0c2c16p-6, 0x1.7ed236p-9}};

/* Constants as sums of pieces, the greatest first. */
static const Terms LN2_FLOAT = {2, {0x1.62e4p-1, 0x1.7f7d1cp-20}};
static const Terms LN2_DOUBLE = {2, {0x1.62e42fefa38p-1, 0x1.ef35793c7673p-45}};
static const Terms LOG10_2_FLOAT = {2, {0x1.344p-2, 0x1.3509f6p-18}};
static const Terms LOG10_2_DOUBLE = {2, {0x1.34413509f78p-2, 0x1.fef311f12b358p-46}};
static const Terms HALF_PI_FLOAT = {
    5, {0x1.92p+0, 0x1.fb4p-12, 0x1.444p-24, 0x1.68cp-39, 0x1.1a6262p-54}};
static const Terms HALF_PI_DOUBLE = {
    4, {0x1.921fb544p+0, 0x1.0b4611a6p-34, 0x1.3198a2ep-69, 0x1.b839a252049c1p-104}};
static const Terms FUSED_HALF_PI_FLOAT = {3, {0x1.921fb4p+0, 0x1.4442dp-24, 0x1.846988p-48}};
static const Terms FUSED_HALF_PI_DOUBLE = {
    3, {0x1.921fb54442d18p+0, 0x1.1a62633145c06p-54, 0x1.c1cd129024e08p-107}};
