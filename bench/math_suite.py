#!/usr/bin/env python3
"""Write a kernel for each math function that Weft inlines, for `./dev bench --suite FOLDER`."""

import argparse
from pathlib import Path

HARNESS = Path(__file__).resolve().parent / "harness.h"

# Each function, the range of x, and what stands for it in ISPC where that lacks it.
FUNCTIONS = [
    ("exp", "-20, 5", None),
    ("exp2", "-20, 5", "exp(x * 0.69314718055994531d)"),
    ("cbrt", "0.01, 100", "exp(log(x) / 3)"),
    ("log", "0.01, 100", None),
    ("log2", "0.01, 100", "log(x) * 1.4426950408889634d"),
    ("log10", "0.01, 100", "log(x) * 0.43429448190325183d"),
    ("sin", "-10, 10", None),
    ("cos", "-10, 10", None),
    ("tanh", "-3, 3", "1 - 2 / (exp(2 * x) + 1)"),
    ("pow", "0.01, 4", None),
    ("asin", "-1, 1", None),
    ("acos", "-1, 1", None),
    ("atan", "-5, 5", None),
    ("atan2", "-5, 5", None),
    ("hypot", "-5, 5", "sqrt(x * x + y * y)"),
]

LOOP = """#include <math.h>
void kernel(int n, const {type} *xs, const {type} *ys, {type} *out) {{
#pragma omp simd
    for (int i = 0; i < n; i++) {{
        {type} x = xs[i], y = ys[i];
        out[i] = {call};
    }}
}}
"""
TWIN = """export void kernel(uniform int n, const uniform {type} xs[], const uniform {type} ys[],
                   uniform {type} out[]) {{
    foreach (i = 0 ... n) {{
        {type} x = xs[i], y = ys[i];
        out[i] = {twin};
    }}
}}
"""
MAIN = """#include "{harness}"
void kernel(int n, const {type} *xs, const {type} *ys, {type} *out);
enum {{ N = 1200 }};
static {type} *xs, *ys, *out;
static void call(void) {{
    kernel(N, xs, ys, out);
}}
int main(int argc, char **argv) {{
    xs = random_{type}s(N, {range}), ys = random_{type}s(N, -3, 3), out = allocate(N, sizeof *out);
    return run(argc, argv, call, (struct result){{*"{type}", out, N, 1e-4, 1e-4}});
}}
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    for stem, x_range, formula in FUNCTIONS:
        arguments = "(x, y)" if stem in ("pow", "atan2", "hypot") else "(x)"
        for type_name, name, suffix in ("float", f"{stem}f", "f"), ("double", stem, "d"):
            twin = (formula or stem + arguments).replace("d", suffix)
            fields = {"type": type_name, "call": name + arguments, "twin": twin, "range": x_range,
                      "harness": HARNESS}
            for ending, text in (".c", LOOP), (".ispc", TWIN), ("_main.c", MAIN):
                (folder / f"{name}{ending}").write_text(text.format(**fields), encoding="utf-8")


if __name__ == "__main__":
    main()
