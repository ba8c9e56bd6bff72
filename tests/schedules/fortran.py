"""Compile random Fortran nests and runs of array statements, and compare them with flang -O0.

A number always gives the same subroutine. One that fails is printed.
"""

import argparse
import random
import shlex
import sys
import tempfile
from collections import Counter
from pathlib import Path

from run import HERE, TRANSFORMATIONS, Checker, check

# How the arrays arrive. Each has a border of two, so any subscript may be off by that much.
DECLARATIONS = {
    "explicit": "real(8) :: a(-1:n + 2, -1:n + 2), b(-1:n + 2, -1:n + 2), c(-1:n + 2, -1:n + 2)",
    "assumed": "real(8) :: a(-1:, -1:), b(-1:, -1:), c(-1:, -1:)",
    "pointers": "real(8), pointer :: a(:, :), b(:, :), c(:, :)",
}


class Subroutine:
    """Its counters run from 1 to n or to m, which is at most n."""

    def __init__(self, number):
        self.number, self.random = number, random.Random(f"fortran {number}")
        self.passing = self.pick("explicit", "explicit", "assumed", "assumed", "pointers")
        self.spread = self.pick(0, 0.1, 0.5)
        self.arrays = ["a", "b", "c"]

    def pick(self, *choices):
        return self.random.choice(choices)

    def chance(self, probability):
        return self.random.random() < probability

    def offset(self):
        return self.pick(" - 2", " - 1", " - 1", " + 1", " + 1") if self.chance(self.spread) else ""

    def element(self, array, row, column):
        return f"{array}({row}{self.offset()}, {column}{self.offset()})"

    def section(self, array):
        down, across = self.offset(), self.offset()
        rows = f"n{down}:1{down}:-1" if self.chance(0.04) else f"1{down}:n{down}"
        return f"{array}({rows}, 1{across}:m{across})"

    def value(self, term):
        text = term()
        for _ in range(self.pick(0, 1, 1, 2, 3)):
            text = self.pick("{} + {}", "{} - {}", "({}) * {}").format(text, term())
        return f"0.3d0 * ({text})"

    def array_statement(self):
        def term():
            return self.section(self.pick(*self.arrays))

        value, mask = self.value(term), f"where ({term()} > 0) " * self.chance(0.1)
        if "t" not in self.arrays and self.chance(0.3):
            self.arrays.append("t")
            return f"t = {self.pick('a', 'b * c', 'a - b')}\n"
        return f"{mask}{term()} = {value}\n"

    def array_statements(self):
        return "".join(self.array_statement() for _ in range(self.pick(2, 3, 4)))

    def whole_assignments(self):
        """The allocatable may have the shape or not, and be read in or out of step."""
        def term():
            return self.pick("u", "u", "u(n:1:-1, :)", "u(:, m:1:-1)", "(u + u(1, 1))",
                             *(self.section(array) for array in "abc"))

        body = f"u = {self.section('a')}\n"
        body += "".join(f"u = {self.value(term)}\n" for _ in range(self.pick(1, 2, 3)))
        body += f"{self.section(self.pick(*'abc'))} = u\n"
        return body + self.pick("", "", "u = transpose(u)\n", "deallocate (u)\n")

    def intrinsic(self):
        a, b, c = self.random.sample("abc", 3) if self.chance(0.8) else "aba"
        return self.pick(
            f"{c}(1:n, 1:n) = matmul({a}(1:n, 1:m), {b}(1:m, 1:n))\n",
            f"{c}(1:m, 1:m) = {c}(1:m, 1:m) + matmul({a}(1:m, 1:n), {b}(1:n, 1:m))\n",
            f"{c}(1:m, 1:n) = transpose({a}(1:n, 1:m))\n",
        )

    def loops(self, counters, body):
        for name in counters:
            start, end = self.pick("1", "1", "1", "2"), self.pick("n", "n", "m")
            if name != counters[-1] and self.chance(0.15):
                start, end = self.pick((counters[-1], end), (start, counters[-1]))
            steps = f"{end}, {start}, -1" if self.chance(0.08) else f"{start}, {end}"
            body = f"do {name} = {steps}\n{body}end do\n"
        return body

    def product(self):
        a, b, c = self.random.sample("abc", 3) if self.chance(0.7) else self.pick("aaa", "abb")
        target = self.element(c, "i", "j")
        left, right = self.element(a, *self.pick("ik", "ki")), self.element(b, "k", "j")
        body = f"{target} = {target} + 0.1d0 * {left} * {right}\n"
        return self.loops(self.random.sample("ijk", 3), body)

    def elimination(self):
        """Sections whose ends move with the loops around them."""
        a, b, c = self.pick("aaa", "aaa", "aab", "abb", "abc")
        rows = self.pick("k + 1{0}:n{0}", "k + 1{0}:n{0}", "j{0}:n{0}", "1{0}:j{0}", "1{0}:k{0}")
        columns = self.pick("k + 1, n", "k + 1, n", "1, m", "k, m")
        target, scaled = f"{a}({rows.format('')}, j)", f"{a}(k + 1:n, k)"
        update = (f"{target} = {target} - 0.1d0 * {b}({rows.format(self.offset())}, k) * "
                  f"{self.element(c, *self.pick('kj', 'jk'))}\n")
        if self.chance(0.2):
            corner = f"{a}(k + 1:n, k + 1:m)"
            return f"do k = 1, m\n{corner} = 0.9d0 * {corner} + {b}(k, k)\nend do\n"
        scaling = f"{scaled} = 0.9d0 * {scaled}\n" * self.chance(0.6)
        return f"do k = 1, n - 1\n{scaling}do j = {columns}\n{update}end do\nend do\n"

    def sweep(self):
        def term(arrays=self.arrays):
            return self.element(self.pick(*arrays), *self.pick("ij", "ij", "ij", "ij", "ji"))

        body = "".join(f"{term()} = {self.value(term)}\n" for _ in range(self.pick(1, 1, 2)))
        return self.loops(self.pick("ij", "ij", "ji"), body)

    def concurrent(self):
        if self.passing == "pointers":
            return self.sweep()
        target, *sources = self.random.sample("abc", 3)
        value = self.value(lambda: self.element(self.pick(*sources), "i", "j"))
        ranges = ", ".join(self.random.sample(["i = 1:n", "j = 1:m"], 2))
        return f"do concurrent ({ranges})\n{target}(i, j) = {value}\nend do\n"

    def text(self):
        kinds = (self.array_statements, self.array_statements, self.intrinsic, self.product,
                 self.sweep, self.sweep, self.concurrent, self.whole_assignments,
                 self.elimination)
        body = "".join(self.pick(*kinds)() for _ in range(self.pick(1, 1, 2)))
        if self.chance(0.2):
            body = f"do step = 1, 5\n{body}end do\n"
        bounds = "(-1:n + 2, -1:n + 2)"
        temporary = self.pick(f"real(8) :: t{bounds}\n",
                              f"real(8), allocatable :: t(:, :)\nallocate (t{bounds})\n")
        return (f"subroutine nest{self.number}(n, m, a, b, c)\ninteger :: n, m, i, j, k, step\n"
                "real(8), allocatable :: u(:, :)\n"
                f"{DECLARATIONS[self.passing]}\n{temporary * ('t' in self.arrays)}{body}"
                "end subroutine\n")


def build_and_run(command, subroutines, folder):
    """The line that each subroutine prints, and what the compiler said."""
    calls = "".join(f"call try_{s.passing}(nest{s.number})\n" for s, _ in subroutines)
    source = folder / "nests.f90"
    source.write_text(f"module nests\ncontains\n{''.join(text for _, text in subroutines)}end\n"
                      f"use trials\nuse nests\n{calls}end\n")
    built = check.execute([*command, "-ffp-contract=off", source, "trials.o"], cwd=folder)
    if built.returncode:
        raise check.SetupError(f"{command[0]}: {check.crash_summary(built.stderr)}")
    return check.execute(["./a.out"], 60, cwd=folder).stdout.splitlines(), built.stderr


def check_batch(options, numbers, folder, applied):
    subroutines = [(s, s.text()) for s in map(Subroutine, numbers)]
    expected, _ = build_and_run(["flang-22", "-O0"], subroutines, folder)
    if len(expected) != len(numbers):
        raise check.SetupError(f"the reference stopped in subroutine {numbers[len(expected)]}")
    command = [options.weftfc.absolute(), *shlex.split(options.flags), *Checker.remark_flags]
    got, report = build_and_run(command, subroutines, folder)
    for verdict in Checker.verdicts_of([f"_QMnestsPnest{n}" for n in numbers], report):
        applied.update(verdict.splitlines())
    # The first subroutine that prints nothing has stopped the program.
    wrong = [text for (_, text), a, b in zip(subroutines, expected, [*got, ""]) if a != b]
    print(*(f"wrong:\n{text}" for text in wrong), sep="", end="", flush=True)
    return len(wrong)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--first", type=int, default=0, help="the number of the first subroutine")
    add("--count", type=int, default=100, help="how many (default 100)")
    add("--flags", default="-O2", help="the subject's flags (default -O2)")
    add("--weftfc", type=Path, default=HERE.parents[1] / "build/bin/weftfc")
    options = parser.parse_args()
    numbers = range(options.first, options.first + options.count)
    applied, failures = Counter(dict.fromkeys(TRANSFORMATIONS.values(), 0)), 0
    try:
        with tempfile.TemporaryDirectory(prefix="weft-fortran-") as folder:
            check.require(["flang-22", "-O1", "-c", HERE / "Inputs/trials.f90", "-J", folder,
                           "-o", f"{folder}/trials.o"])
            for start in range(0, len(numbers), 50):
                failures += check_batch(options, numbers[start:start + 50], Path(folder), applied)
    except (check.SetupError, OSError) as error:
        print(f"fortran.py: {error}", file=sys.stderr)
        return 2
    for name, count in applied.items():
        print(f"{count:7}  {name}")
    print(f"{len(numbers)} subroutines, {failures} failed")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
