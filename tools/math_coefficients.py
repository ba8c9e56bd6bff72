#!/usr/bin/env python3
"""Print src/vectorize/math/coefficients.h: the polynomials of the inlined math functions.

Each is found by Remez's exchange, and has the least greatest error relative to the function that
it is a part of. Run `./dev format` on the output.
"""
from dataclasses import dataclass
from decimal import Decimal, getcontext
from itertools import groupby
from math import comb, cos, factorial, pi
from struct import pack, unpack
from typing import Callable

getcontext().prec = 60
Function = Callable[[Decimal], Decimal]
GRID_POINTS = 1000
SERIES_TERMS = 30
EXCHANGES = 8


def evaluate(coefficients: list[Decimal], x: Decimal) -> Decimal:
    total = Decimal(0)
    for coefficient in reversed(coefficients):
        total = total * x + coefficient
    return total


def series(term: Callable[[int], Decimal]) -> Function:
    coefficients = [term(k) for k in range(SERIES_TERMS)]
    return lambda x: evaluate(coefficients, x)


@dataclass
class Problem:
    """The function is `head(x) + factor(x) * tail(x)`, and the polynomial stands for the tail."""
    name: str
    formula: str
    head: Function
    factor: Function
    tail: Function
    interval: tuple[float, float]
    terms: dict[str, int]

    def weight(self, x: Decimal) -> Decimal:
        return abs(self.factor(x) / (self.head(x) + self.factor(x) * self.tail(x)))


def solve(rows: list[list[Decimal]]) -> list[Decimal]:
    """Gauss-Jordan elimination. Each row ends in its right-hand side."""
    for i in range(len(rows)):
        rows[i:] = sorted(rows[i:], key=lambda row: -abs(row[i]))
        pivot = [value / rows[i][i] for value in rows[i]]
        rows = [[value - row[i] * unit for value, unit in zip(row, pivot)] for row in rows]
        rows[i] = pivot
    return [row[-1] for row in rows]


def alternating_peaks(errors: list[Decimal], count: int) -> list[int]:
    runs = groupby(range(len(errors)), key=lambda i: errors[i] > 0)
    peaks = [max(run, key=lambda i: abs(errors[i])) for _, run in runs]
    while len(peaks) > count:
        peaks.pop(0 if abs(errors[peaks[0]]) < abs(errors[peaks[-1]]) else -1)
    return peaks


def fit(problem: Problem, terms: int) -> tuple[list[Decimal], Decimal]:
    """The coefficients, lowest first, and their greatest relative error."""
    low, high = problem.interval
    grid = [Decimal(low + (high - low) * (1 - cos(pi * (i + 0.5) / GRID_POINTS)) / 2)
            for i in range(GRID_POINTS)]
    wanted = [problem.tail(x) for x in grid]
    weights = [problem.weight(x) for x in grid]
    # Lopsided, because the weight vanishes in the middle of a symmetric interval.
    peaks = [int((GRID_POINTS - 1) * (k + 0.7) / (terms + 0.7)) for k in range(terms + 1)]
    for _ in range(EXCHANGES):
        coefficients = solve([[*(grid[i] ** power for power in range(terms)),
                               (-1) ** k / weights[i], wanted[i]]
                              for k, i in enumerate(peaks)])[:terms]
        errors = [weight * (evaluate(coefficients, x) - value)
                  for x, value, weight in zip(grid, wanted, weights)]
        peaks = alternating_peaks(errors, terms + 1)
    return coefficients, max(abs(error) for error in errors)


def literal(value: Decimal, type_name: str) -> str:
    rounded: float = unpack("f", pack("f", value))[0] if type_name == "FLOAT" else float(value)
    digits, exponent = rounded.hex().split("p")
    return f"{digits.rstrip('0').rstrip('.')}p{exponent}"


def one(_: Decimal) -> Decimal:
    return Decimal(1)


def identity(x: Decimal) -> Decimal:
    return x


# The intervals are a little wider than in theory, since arguments are reduced with rounding.
HALF_LN2 = (-0.3467, 0.3467)
QUARTER_PI_SQUARED = (0, 0.792 ** 2)
HALF_PI_SQUARED = (0, 1.585 ** 2)
LOG_RATIO_SQUARED = (0, 0.3432 ** 2)
EXP_TAIL = series(lambda k: 1 / Decimal(factorial(k + 1)))
EXP_FORMULA = "exp(r) = 1 + r P(r)"
LOG_TAIL = series(lambda k: 1 / Decimal((2 * k + 3) * 4 ** (k + 1)))
LOG_FORMULA = "log((2 + s) / (2 - s)) = s + s^3 P(s^2)"
SIN_TAIL = series(lambda k: Decimal((-1) ** (k + 1)) / factorial(2 * k + 3))
SIN_FORMULA = "sin(r) = r (1 + r^2 P(r^2))"


def overshooting_sin_tail(excess: float) -> Function:
    """Raises the term in r^5 a little, so that the peak at pi / 2 does not round below 1."""
    return lambda square: SIN_TAIL(square) + square * Decimal(excess)


def atan_tail(square: Decimal) -> Decimal:
    """By Euler's series, since Taylor's hardly converges at 1."""
    term = total = 1 / (1 + square)
    for k in range(1, 100):
        term *= square / (1 + square) * 2 * k / (2 * k + 1)
        total += term
    return (total - 1) / square


PROBLEMS = [
    Problem("EXP", EXP_FORMULA, one, identity, EXP_TAIL, HALF_LN2, {"FLOAT": 5, "DOUBLE": 11}),
    Problem("PRECISE_EXP", EXP_FORMULA, one, identity, EXP_TAIL, HALF_LN2, {"FLOAT": 6}),
    Problem("EXPM1", "exp(r) - 1 = r + r^2 P(r)", one, identity,
            series(lambda k: 1 / Decimal(factorial(k + 2))), HALF_LN2, {"FLOAT": 5, "DOUBLE": 10}),
    Problem("LOG", LOG_FORMULA, one, identity, LOG_TAIL, LOG_RATIO_SQUARED,
            {"FLOAT": 3, "DOUBLE": 7}),
    Problem("PRECISE_LOG", LOG_FORMULA, one, identity, LOG_TAIL, LOG_RATIO_SQUARED, {"FLOAT": 4}),
    Problem("SIN", SIN_FORMULA, one, identity, SIN_TAIL, QUARTER_PI_SQUARED,
            {"FLOAT": 3, "DOUBLE": 6}),
    Problem("WIDE_SIN", SIN_FORMULA, one, identity, overshooting_sin_tail(3 * 2 ** -30),
            HALF_PI_SQUARED, {"FLOAT": 4}),
    Problem("WIDE_SIN", SIN_FORMULA, one, identity, overshooting_sin_tail(7 * 2 ** -59),
            HALF_PI_SQUARED, {"DOUBLE": 8}),
    Problem("COS", "cos(r) = 1 + r^2 P(r^2)", one, identity,
            series(lambda k: Decimal((-1) ** (k + 1)) / factorial(2 * k + 2)), QUARTER_PI_SQUARED,
            {"FLOAT": 3, "DOUBLE": 6}),
    Problem("ASIN", "asin(r) = r + r^3 P(r^2)", one, identity,
            series(lambda k: comb(2 * k + 2, k + 1) / Decimal(4 ** (k + 1) * (2 * k + 3))),
            (0, 0.25), {"FLOAT": 5, "DOUBLE": 12}),
    Problem("ATAN", "atan(r) = r + r^3 P(r^2)", one, identity, atan_tail, (0, 1), {"FLOAT": 8}),
]


def half_pi() -> Decimal:
    """By Machin's formula."""
    def arctan_of_inverse(n: int) -> Decimal:
        return sum((Decimal((-1) ** k) / ((2 * k + 1) * n ** (2 * k + 1)) for k in range(50)),
                   Decimal(0))
    return 8 * arctan_of_inverse(5) - 2 * arctan_of_inverse(239)


def split(value: Decimal, widths: list[int]) -> list[Decimal]:
    """Positive pieces with so many significant bits each, whose sum is nearly `value`."""
    pieces = []
    for width in widths:
        scale = 1
        while value * scale < 2 ** (width - 1):
            scale *= 2
        pieces.append(Decimal(int(value * scale)) / scale)
        value -= pieces[-1]
    return pieces


# A short piece times a small integer is exact. With a fused multiply-add, none need be short.
SPLITS = [
    ("LN2", Decimal(2).ln(), {"FLOAT": [16, 24], "DOUBLE": [42, 53]}),
    ("LOG10_2", Decimal(2).log10(), {"FLOAT": [16, 24], "DOUBLE": [42, 53]}),
    ("HALF_PI", half_pi(), {"FLOAT": [11, 11, 11, 11, 24], "DOUBLE": [33, 33, 33, 53]}),
    ("FUSED_HALF_PI", half_pi(), {"FLOAT": [24, 24, 24], "DOUBLE": [53, 53, 53]}),
]


def print_table(name: str, type_name: str, values: list[Decimal]) -> None:
    items = ", ".join(literal(value, type_name) for value in values)
    print(f"static const Terms {name}_{type_name} = {{{len(values)}, {{{items}}}}};")


def main() -> None:
    print("/* Written by tools/math_coefficients.py. Polynomials start at their constant term. */")
    print('#pragma once\n\n#include "vectorize/math/expansion.h"')
    for problem in PROBLEMS:
        for type_name, terms in problem.terms.items():
            coefficients, error = fit(problem, terms)
            print(f"\n/* {problem.formula}, with a relative error of {error:.1e} */")
            print_table(problem.name, type_name, coefficients)
    print("\n/* Constants as sums of pieces, the greatest first. */")
    for name, value, widths in SPLITS:
        for type_name in widths:
            print_table(name, type_name, split(value, widths[type_name]))


if __name__ == "__main__":
    main()
