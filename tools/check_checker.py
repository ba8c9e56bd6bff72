"""Try -fweft-check-directives on random nests, each legal and again with one violation planted.

The truth comes from listing every access of a nest, and comparing each pair with the order in which
lanes would run. With --speed, it times checked loops instead.
"""

import argparse
import random
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from operator import attrgetter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TRIPS, SIZE, NESTS_IN_FILE = 20, 400, 250
SIZES = {"char": 1, "short": 2, "int": 4, "double": 8}
SHUFFLED = random.Random(0).sample(range(TRIPS), TRIPS)
Stamp = tuple[int, ...]


@dataclass(frozen=True)
class Element:
    array: int
    is_shuffled: bool
    stride: int
    rows: tuple[int, ...]  # the stride of each inner loop
    offset: int

    def text(self) -> str:
        """The compiler must not know the offset: under `ivdep`, what it proves is allowed."""
        rows = "".join(f" + {row} * j{depth}" for depth, row in enumerate(self.rows))
        counter = "shuffled[i]" if self.is_shuffled else "i"
        return f"p{self.array}[({self.stride} * {counter}{rows} + {self.offset}) ^ zero]"

    def at(self, i: int, trips: Stamp) -> tuple[int, int]:
        rows = sum(row * trip for row, trip in zip(self.rows, trips))
        counter = SHUFFLED[i] if self.is_shuffled else i
        return self.array, self.stride * counter + rows + self.offset


@dataclass(frozen=True)
class Statement:
    loops: Stamp  # which inner loop it is in, at each depth
    target: Element
    source: Element
    skipped: int  # it is left out where i % 4 is this
    calls: bool


@dataclass(frozen=True)
class Nest:
    directive: str
    window: int
    types: tuple[str, ...]
    body: tuple[Statement, ...] = ()


def trips_of(loops: Stamp, i: int) -> Iterator[Stamp]:
    """Loop 1 has a count that differs between lanes."""
    if not loops:
        yield ()
        return
    for trip in range(1 + i % 3 if loops[0] == 1 else 2):
        yield from ((trip, *rest) for rest in trips_of(loops[1:], i))


def is_legal(nest: Nest) -> bool:
    touches: dict[tuple[int, int], list[tuple[int, Stamp, bool]]] = {}
    for i in range(TRIPS):
        for place, each in enumerate(nest.body):
            for trips in trips_of(each.loops, i) if i % 4 != each.skipped else ():
                stamp = (*(part for pair in zip(each.loops, trips) for part in pair), -1, place)
                touches.setdefault(each.source.at(i, trips), []).append((i, (*stamp, 0), False))
                touches.setdefault(each.target.at(i, trips), []).append((i, (*stamp, 1), True))
    return not any(0 < j - i < nest.window and (writes or also_writes) and later <= earlier
                   for same in touches.values()
                   for (i, earlier, writes), (j, later, also_writes) in combinations(same, 2))


def with_statement(nest: Nest, dice: random.Random) -> Nest:
    loops = tuple(dice.randrange(2) for _ in range(dice.choice([0, 0, 0, 1, 1, 2])))
    target, source = (Element(dice.randrange(len(nest.types)), dice.random() < 0.15,
                              dice.choice([1, 1, 1, 1, 2, -1, 0]),
                              tuple(dice.choice([0, 1, 30, 30, -30]) for _ in loops),
                              SIZE // 2 + dice.randint(-4, 4)) for _ in range(2))
    added = Statement(loops, target, source, dice.randrange(12), dice.random() < 0.2)
    body = sorted([*nest.body, added], key=attrgetter("loops"))
    return replace(nest, body=tuple(body))


def legal_and_planted(seed: int) -> tuple[Nest, Nest]:
    dice = random.Random(seed)
    safelen = dice.choice([2, 3, 4, 8])
    directive, window = dice.choice([
        ("omp simd", TRIPS), (f"omp simd safelen({safelen})", safelen), ("ivdep", TRIPS),
        ("clang loop vectorize(assume_safety)", TRIPS)])
    nest = Nest(directive, window, tuple(dice.choices(list(SIZES), k=dice.randint(1, 4))))
    length = dice.randint(1, 5)
    for attempt in range(sys.maxsize):
        if nest.body and (len(nest.body) == length or attempt > 30):
            break
        longer = with_statement(nest, dice)
        nest = longer if is_legal(longer) else nest
    while is_legal(planted := with_statement(nest, dice)):
        continue
    return nest, planted


def function_text(name: str, nest: Nest) -> str:
    lines = [f"static void {name}(int zero) {{"]
    lines += [f"{kind} *p{n} = memory[{n}];" for n, kind in enumerate(nest.types)]
    lines += [f"#pragma {nest.directive}", f"for (int i = 0; i < {TRIPS} + zero; i++) {{"]
    within: Stamp = ()
    for each in nest.body:
        while each.loops[:len(within)] != within:
            lines.append("}")
            within = within[:-1]
        for depth in range(len(within), len(each.loops)):
            count = "1 + i % 3" if each.loops[depth] == 1 else "2"
            lines.append(f"for (int j{depth} = 0; j{depth} < {count}; j{depth}++) {{")
        within = each.loops
        target, value = each.target.text(), f"{each.source.text()} / 2 + 1"
        work = (f"set_{nest.types[each.target.array]}(&{target}, {value})" if each.calls
                else f"{target} = {value}")
        lines.append(f"{f'if (i % 4 != {each.skipped}) ' if each.skipped < 4 else ''}{work};")
    return "\n".join([*lines, "}" * (len(within) + 2), ""])


def program_text(nests: list[Nest]) -> str:
    """It prints the exit status of a child process for each nest."""
    return "\n".join([
        "#include <stdio.h>\n#include <stdlib.h>\n#include <sys/wait.h>\n#include <unistd.h>",
        f"void *memory[4];\nint shuffled[] = {{{', '.join(map(str, SHUFFLED))}}};",
        *(f"static void set_{kind}({kind} *place, {kind} value) {{ *place = value; }}"
          for kind in SIZES),
        *(function_text(f"nest{n}", nest) for n, nest in enumerate(nests)),
        f"void (*nests[])(int) = {{{', '.join(f'nest{n}' for n in range(len(nests)))}}};",
        "int main(int count, char **words) {",
        f"for (int n = 0; n < 4; n++) memory[n] = calloc({SIZE}, 8);",
        f"for (int n = 0, status; n < {len(nests)}; n++) {{",
        "if (fork() == 0) nests[n](count - 1), _exit(0);",
        'wait(&status); dprintf(1, "%d\\n", WIFEXITED(status) ? WEXITSTATUS(status) : -1);\n}}\n'])


def build(compiler: str, text: str, flags: list[str], folder: Path) -> Path:
    (folder / "nests.c").write_text(text)
    subprocess.run([compiler, "-w", "-fopenmp-simd", *flags, "nests.c", "-o", "nests"], cwd=folder,
                   check=True)
    return folder / "nests"


def try_nests(compiler: str, seeds: range, folder: Path) -> bool:
    alarms, missed = [], []
    for start in range(0, len(seeds), NESTS_IN_FILE):
        batch = seeds[start:start + NESTS_IN_FILE]
        text = program_text([nest for seed in batch for nest in legal_and_planted(seed)])
        program = build(compiler, text, ["-O1", "-fweft-check-directives"], folder)
        statuses = subprocess.check_output(program, stderr=subprocess.DEVNULL, text=True).split()
        assert len(statuses) == 2 * len(batch)
        alarms += [seed for seed, status in zip(batch, statuses[::2]) if status != "0"]
        missed += [seed for seed, status in zip(batch, statuses[1::2]) if status != "1"]
    print(f"{len(alarms)} false alarms in {len(seeds)} legal nests", *alarms)
    print(f"{len(missed)} of {len(seeds)} planted violations missed", *missed)
    return not alarms and len(missed) <= len(seeds) / 100


# A loop's trips, and its body. The compiler cannot tell the arrays apart.
TIMED = {
    "saxpy": (65536, "y[i] += 2 * x[i];"),
    "saxpy, 16 trips": (16, "y[i] += 2 * x[i];"),
    "stencil": (65536, "y[i] = x[i] + x[i + 1] + x[i + 2];"),
    "scatter": (65536, "y[place[i]] += x[i];"),
    "inner loop": (65536, "float v = x[i]; for (int k = 0; k < 16; k++) v = v * v + x[k]; "
                   "y[i] = v;"),
    "two statements": (65536, "y[i] = x[i] + 1; z[i] = x[i + 1] * z[i];"),
    "sums in memory": (65536, "for (int k = 0; k < 4; k++) y[i] += x[i + k];"),
    "bytes and floats": (65536, "y[i] = x[i] + 1; ((char *)z)[i] = x[i] > 0;"),
}
# Checked, vector and scalar code, and how often each is run.
BUILDS = [(50, "-fweft-check-directives"), (4000, ""),
          (1000, "-fno-openmp-simd -fno-vectorize -fno-slp-vectorize")]


def time_loops(compiler: str, folder: Path) -> None:
    print("| Loop | Against scalar code | Against vector code |\n|---|--:|--:|")
    for name, (trips, body) in TIMED.items():
        text = ("enum { N = 1 << 16 }; float x[N + 4], y[N], z[N]; int place[N];\n"
                "__attribute__((weak)) void run(int n, float *x, float *y, float *z) {\n"
                f"#pragma omp simd\nfor (int i = 0; i < n; i++) {{ {body} }}\n}}\n"
                "int main(void) {\nfor (int i = 0; i < N; i++) place[i] = i * 4099 % N;\n"
                f"for (int i = 0; i < RUNS * (N / {trips}); i++) run({trips}, x, y, z);\n}}\n")
        times = []
        for runs, flags in BUILDS:
            words = f"-O2 -march=native -DRUNS={runs} {flags}".split()
            program = build(compiler, text, words, folder)
            times.append(min(cpu_seconds(program) for _ in range(3)) / runs)
        print(f"| {name} | {times[0] / times[2]:.0f} | {times[0] / times[1]:.0f} |")


def cpu_seconds(program: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(program, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compiler", default=str(ROOT / "build/bin/weftcc"))
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=5000)
    parser.add_argument("--speed", action="store_true")
    chosen = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if chosen.speed:
            time_loops(chosen.compiler, Path(folder))
            return 0
        seeds = range(chosen.first, chosen.first + chosen.count)
        return int(not try_nests(chosen.compiler, seeds, Path(folder)))


if __name__ == "__main__":
    sys.exit(main())
