"""Compile random Fortran loops with weftfc, and compare what they print with flang -O0's.

The loops are about storage: each kind of variable and temporary that flang gives one place for the
whole loop, though every iteration needs its own. Each program also has some uses of `maxval` and
its kin (random_intrinsics.py). A failure leaves its program in the folder.
"""

import argparse
import random
import re
import subprocess
import sys
from pathlib import Path

import random_intrinsics

HERE = Path(__file__).resolve().parent

# Each sets a variable in full, after which its readers may use it. E is any expression, P any
# subscript from 1 to 4, and J the counter of an inner loop.
STORAGE = {
    "t": (["t = {E}", "t = 1; call bump(t, {E})"], ["t", "mix(t, 2)", "near(t)"]),
    "w": (
        ["w = {E}", "call fill(w, {E})", "w = spread_out({E})", "w = [1, {E}, i, {E}]"],
        ["w({P})", "sum(w)", "maxval(w(2:))", "total(w(1::2))", "dot_product(w, table(:4, i))"],
    ),
    "grid": (["grid = {E}; grid({P}, 2) = i"], ["grid({P}, 2)", "sum(grid(:, 2))"]),
    "auto": (["auto = {E}; auto({P}) = i", "call fill(auto, {E})"], ["auto({P})"]),
    "heap": (["heap(:) = {E}; heap({P}) = i"], ["heap({P})", "total(heap)"]),
    "p": (["p = pair({E}, i)", "p = swapped(pair({E}, i))"], ["p%x", "mix(p%y, p%x)"]),
    "r": (["r%count = {E}; r%items = i; r%items({P}) = 2"], ["r%items({P}) + r%count"]),
    "z": (["z = cmplx({E}, i)"], ["int(aimag(z * 2))", "int(z%re)"]),
    "word": (["word = achar(65 + mod({E}, 9)) // 'bcd'"], ["iachar(word(1:1))"]),
    "cell": (["cell => table({P}, i)"], ["cell"]),
}
SCALARS = ["t", "p", "z"]  # IVDEP makes nothing private, and would be false of a shared array.
EFFECTS = [
    "a(i) = {E}",
    "a(i) = mod(a(i) + {E}, 1000)",
    "call bump(a(i), {E})",
    "table({P}, i) = {E}",
    "table(:2, i) = table(3:4, i) + {E}",
    "table(2:4, i) = table(1:3, i)",
]
DIRECTIVES = ["simd", "simd", "simd safelen(4)", "simd simdlen(4)", "parallel do simd", "", "ivdep"]
REDUCTIONS = {
    "reduction(+:s)": ["s = s + {E}", "call add(s, {E})"],
    "reduction(max:top)": ["top = max(top, {E})"],
    "reduction(+:bins)": ["bins(pick(i)) = bins(pick(i)) + {E}"],
}

FRAME = """subroutine loop{number}(a, b, pick, table, n, four, given_counter)
  use support
  implicit none
  integer :: n, four, given_counter, a(n + 4), b(n), pick(n), i, j, t, s, top, last
  integer :: w(4), grid(4, 3), auto(four), bins(4)
  integer, target :: table(4, n)
  integer, allocatable :: heap(:)
  integer, pointer :: cell
  type(pair) :: p
  type(record) :: r
  complex :: z
  character(4) :: word
  allocate (heap(four))
  s = 1; top = 0; bins = 2; last = 0
  {directive}
  do i = 1, n
{body}
  end do
  print *, {number}, sum(a * [(i, i = 1, n + 4)]), sum(table), s, top, bins, last
contains
  pure integer function near(x)
    integer, intent(in) :: x
    near = merge(x / 2, x + 1, x > 9)
  end function
  pure subroutine add(x, y)
    integer, intent(inout) :: x
    integer, intent(in) :: y
    x = x + y
  end subroutine
end
"""
MAIN = """module loops
contains
{loops}
end module

program main
  use loops
  use support, only: digest, lengths, styles
  integer, parameter :: n = 75
  integer :: a(n + 4), b(n), pick(n), table(4, n), counter, i, number
  b = [(mod(i * 37, 53), i = 1, n)]
  pick = [(mod(i * i / 3, 4) + 1, i = 1, n)]
{calls}
end
"""
CALL = """  a = 5; table = reshape([b, b, b, b], [4, n])
  call loop{number}(a, b, pick, table, n, 4, counter)"""


class Loop:
    def __init__(self, chance):
        self.chance = chance
        self.kind = chance.choice(DIRECTIVES)
        self.private, self.clauses = set(), set()
        self.counter = chance.choice(["j", "j", "shared_counter", "given_counter"])

    def fill(self, template, readers, depth=0):
        def part(match):
            if match[1] == "P":
                return self.chance.choice(["pick(i)", "5 - pick(i)", "2", "mod(i, 4) + 1"])
            return self.expression(readers, depth + 1)

        return re.sub(r"{([EP])}", part, template)

    def expression(self, readers, depth):
        forms = ["i", "b(i)", "mix(i, 1)", "table({P}, i)", *readers * 3]
        if depth < 3:
            forms += ["mod({E} + {E}, 97)", "mix({E}, {E})", "near({E})"] * 2
        return f"({self.fill(self.chance.choice(forms), readers, depth)})"

    def statements(self, readers, depth, is_in_loop=False):
        lines = []
        for _ in range(self.chance.randint(1, 4 - depth)):
            lines += self.statement(readers, depth, is_in_loop)
        return [*lines, self.fill(self.chance.choice(EFFECTS[:2]), readers)]

    def statement(self, readers, depth, is_in_loop):
        """Adds to `readers` what the statement sets."""
        choice = self.chance.choice(["set"] * 3 + ["effect", "reduce"] + ["nest"] * 2 * (depth < 2))
        if choice == "set":
            name = self.chance.choice(SCALARS if self.kind == "ivdep" else sorted(STORAGE))
            setters, new_readers = STORAGE[name]
            others = [reader for reader in readers if reader not in new_readers]
            self.private.add(name)
            readers += new_readers
            return [self.fill(self.chance.choice(setters), others)]
        if choice == "reduce" and "simd" in self.kind:
            clause = self.chance.choice(sorted(REDUCTIONS))
            self.clauses.add(clause)
            return [self.fill(self.chance.choice(REDUCTIONS[clause]), readers)]
        if choice == "nest":
            return self.nest(readers, depth + 1, is_in_loop)
        return [self.fill(self.chance.choice(EFFECTS), readers)]

    def nest(self, readers, depth, is_in_loop):
        choice = self.chance.choice(["if", "block"] + ["do"] * 2 * (not is_in_loop))
        if choice == "if":
            test = self.fill("if (mod({E}, 3) == 0) then", readers)
            arms = [self.statements([*readers], depth, is_in_loop) for _ in range(2)]
            return [test, *arms[0], "else", *arms[1], "end if"]
        if choice == "block":
            own = f"own{depth}"
            start = [f"integer :: {own}(4)", self.fill(f"{own} = {{E}}; {own}({{P}}) = i", readers)]
            inside = [*readers, f"{own}({{P}})", f"total({own})"]
            return ["block", *start, *self.statements(inside, depth, is_in_loop), "end block"]
        inside = [*readers, self.counter, f"mix({self.counter}, 3)"]
        leave = self.fill("if (mod({E}, 7) == 0) exit", inside)
        body = self.statements(inside, depth, True)
        return [f"do {self.counter} = pick(i), 5", *body, leave, "end do"]

    def text(self, number):
        lines = self.statements([], 0)
        if "safelen" in self.kind:
            lines.append("a(i + four) = mod(a(i), 50)")
        if "simd" in self.kind and self.chance.random() < 0.3:
            self.clauses.add("lastprivate(last)")
            lines.append("last = a(i)")
        if self.private:
            self.clauses.add(f"private({', '.join(sorted(self.private))})")
        directive = {"": "", "ivdep": "!dir$ ivdep"}.get(self.kind)
        if directive is None:
            directive = " ".join(["!$omp", self.kind, *sorted(self.clauses)])
        return FRAME.format(number=number, directive=directive, body="\n".join(lines))


def output_of(compiler, flags, source):
    """What the program prints, and the compiler's messages."""
    command = [compiler, "-w", *flags, source, "random_support.o", "-o", "program"]
    build = subprocess.run(command, stderr=subprocess.PIPE, text=True)
    if build.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{build.stderr[:2000]}")
    run = subprocess.run(["./program"], stdout=subprocess.PIPE, text=True, timeout=60)
    return run.stdout.splitlines() + [f"status {run.returncode}"], build.stderr


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weftfc")
    parser.add_argument("seeds", type=int, nargs="+")
    parser.add_argument("--loops", type=int, default=12, help="in each program")
    parser.add_argument("--intrinsics", type=int, default=4, help="subroutines of them in each")
    options = parser.parse_args()
    subprocess.check_call(["flang-22", "-c", HERE / "random_support.f90"])
    vectorized, status = 0, 0
    for seed in options.seeds:
        chance = random.Random(seed)
        numbers = range(options.loops)
        calls = "\n".join(CALL.format(number=number) for number in numbers)
        source = Path(f"seed{seed}.f90")
        loops = "\n".join(Loop(chance).text(number) for number in numbers)
        for number in range(options.intrinsics):
            calls += "\n" + random_intrinsics.CALL.format(number=number)
            loops += random_intrinsics.text(chance, number)
        source.write_text(MAIN.format(loops=loops, calls=calls))
        flags = [chance.choice(["-O2", "-O3"]), chance.choice(["-fopenmp-simd", "-fopenmp"])]
        flags += [chance.choice(["-fweft-lanes=0", "-fweft-lanes=8"]), "-march=x86-64-v3"]
        expected, _ = output_of("flang-22", [], source.name)
        got, remarks = output_of(options.weftfc, [*flags, "-Rpass=weft-vectorize"], source.name)
        vectorized += remarks.count("remark: vectorized")
        if got == expected:
            source.unlink()
            continue
        status = 1
        wrong = [line.split()[:2] for line in got if line not in expected]
        print(f"{source} with {' '.join(flags)}: wrong in {wrong}", flush=True)
    print(f"{vectorized} loops were vectorized")
    return status or vectorized == 0


if __name__ == "__main__":
    sys.exit(main())
