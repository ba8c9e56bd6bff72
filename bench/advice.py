"""Take each piece of planned advice, build again, and see whether the loop is vectorized.

With no files, it takes the benchmark's kernels, less their directives. A file must be a program
that fails if its results are wrong; a `flags:` comment may give flags. With --run, each changed
program also runs under -fweft-check-directives, and is compared and timed against the unchanged.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from measure import Failure, compare
from suites import HERE, suite_kernels

DRIVERS = {".c": "weftcc", ".cpp": "weftc++", ".f90": "weftfc"}
FLAGS = ["-O3", "-march=x86-64-v3", "-fopenmp-simd", "-w"]
ADVICE, VECTORIZED, ROUNDS = {16020, 16027}, {15300}, 3


@dataclass(frozen=True)
class Program:
    source: Path
    text: str
    flags: tuple[str, ...]
    others: tuple[Path, ...] = ()  # a kernel's callees and its main


def blocks_in(holder: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for block in holder["loops"]:
        yield block
        yield from blocks_in(block)


def compile_with(program: Program, folder: Path, drivers: Path, *words: str | Path) -> bool:
    (folder / program.source.name).write_text(program.text)
    command = [str(drivers / DRIVERS[program.source.suffix]), *FLAGS, *program.flags,
               f"-I{program.source.parent}", program.source.name, *map(str, words)]
    return subprocess.run(command, cwd=folder, capture_output=True, check=False).returncode == 0


def remarks(program: Program, folder: Path, drivers: Path,
            numbers: set[int]) -> Iterator[tuple[int, int, list[str]]]:
    """The place of each loop with such a remark, and the remark's arguments."""
    if not compile_with(program, folder, drivers, "-c", "-o", "a.o", "-qopt-report-format=json"):
        return
    for function in json.loads((folder / "a.optrpt.json").read_text())["units"][0]["functions"]:
        for block in blocks_in(function):
            yield from ((block["line"], block["column"], remark["arguments"])
                        for remark in block["remarks"]
                        if remark["number"] in numbers and block["file"] == program.source.name)


def end_of_loop(text: str) -> int:
    depth = 0
    for place, mark in enumerate(text, 1):
        depth += (mark in "({") - (mark in ")}")
        if depth == 0 and mark in ";}" and not text[place:].lstrip().startswith("else"):
            return place
    return len(text)


def with_locals(text: str, expressions: list[str]) -> str:
    """The text starts with the loop, which stays on its line."""
    end = end_of_loop(text)
    loop, before, after = text[:end], "", ""
    for number, expression in enumerate(sorted(expressions, key=len, reverse=True)):
        local = f"local{number}"
        loop = re.sub(rf"(?<![\w.>]){re.escape(expression)}(?!\w)", local, loop)
        before += f"__typeof__({expression}) {local} = {expression}; "
        if re.search(rf"{local} *(?:[-+*|&^]?=(?!=)|\+\+|--)", loop):
            after += f"{expression} = {local}; "
    return f"{{ {before}{loop} {after}}}{text[end:]}"


def take(program: Program, line: int, column: int, remedy: str) -> tuple[Program, int]:
    """The changed program, and where the loop is in it."""
    lines, flags = program.text.splitlines(keepends=True), program.flags
    if remedy.startswith("-"):
        flags += tuple(remedy.split())
    elif remedy.startswith("a local"):
        start = len("".join(lines[:line - 1])) + column - 1
        lines = [program.text[:start],
                 with_locals(program.text[start:], re.findall(r"`(.*?)`", remedy))]
    elif "restrict` on" in remedy:
        head = "".join(lines[:line])
        for name in re.findall(r"`(\w+)`", remedy)[1:]:
            last_declaration = rf"(?s)(.*[\w>] ?\*+ ?(?:[A-Z]+ )?)({name} *[,)])"
            head = re.sub(last_declaration, r"\1__restrict \2", head, count=1)
        lines[:line] = [head]
    else:
        whole = lines[line - 1]
        lines[line - 1] = f"{whole[:column - 1]}\n{remedy.strip('`')}\n{whole[column - 1:]}"
        line += 2
    return Program(program.source, "".join(lines), flags, program.others), line


def run(program: Program, name: str, folder: Path) -> tuple[bool, float | None]:
    """Whether it succeeded, and the time that it printed."""
    seconds_and_file = ["0" if name == "checked" else "0.03", f"{name}.out"]
    done = subprocess.run([f"./{name}", *(seconds_and_file if program.others else [])], cwd=folder,
                          capture_output=True, text=True, check=False)
    seconds = re.search(r"^(?:seconds )?([\d.e-]+)$", done.stdout, re.MULTILINE)
    return done.returncode == 0, float(seconds[1]) if seconds else None


def try_running(old: Program, new: Program, folder: Path, drivers: Path) -> list[str]:
    if "-c" in new.flags:
        return []
    for name, program in {"old": old, "new": new, "checked": new}.items():
        flags = ["-fweft-check-directives"] if name == "checked" else []
        if not compile_with(program, folder, drivers, *program.others, *flags, "-lm", "-o", name):
            return ["does not link"]
    if not run(new, "checked", folder)[0]:
        return ["stopped by the checker"]
    runs = [(run(old, "old", folder), run(new, "new", folder)) for _ in range(ROUNDS)]
    try:
        if new.others:
            compare((folder / "old.out").read_bytes(), (folder / "new.out").read_bytes())
    except Failure:
        return ["WRONG"]
    if not all(after[0] for _, after in runs):
        return ["WRONG"]
    before, after = (min(each[1] or 0 for each in column) for column in zip(*runs))
    if not after:
        return ["right"]
    gain = before / after
    return ["right", "timed", "faster" if gain > 1.05 else "NO FASTER", f"{gain:.2f}"]


def benchmark_programs(suites: list[str]) -> Iterator[Program]:
    for kernel in (kernel for suite in suites for kernel in suite_kernels(suite)):
        source, *callees = kernel.sources
        text = re.sub(r"^#pragma omp simd.*", "", source.read_text(), flags=re.MULTILINE)
        yield Program(source, text, (), (*callees, kernel.main))


def file_program(source: Path) -> Program:
    flags = re.search(r"^(?://|!) flags:(.*)", source.read_text(), re.MULTILINE)
    return Program(source.resolve(), source.read_text(), tuple(flags[1].split() if flags else ()))


def check(program: Program, folder: Path, drivers: Path, runs: bool) -> Iterator[list[str]]:
    advice = {(line, column, arguments[0]): arguments[-1]
              for line, column, arguments in remarks(program, folder, drivers, ADVICE)}
    for (line, column, remedy), estimate in advice.items():
        changed, moved = take(program, line, column, remedy)
        # An OpenMP loop is located at its directive.
        lines = {moved, moved - 1} if "omp" in remedy else {moved}
        works = any(each[0] in lines for each in remarks(changed, folder, drivers, VECTORIZED))
        results = ["advice", "vectorized" if works else "NOT VECTORIZED"]
        results += try_running(program, changed, folder, drivers) if runs else []
        print(f"{program.source.name}:{line}: {remedy}, estimated {estimate}:",
              ", ".join(results[1:]), flush=True)
        yield results


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--suites", nargs="+", default=["kernels", "further", "reworked", "even"])
    parser.add_argument("--run", action="store_true")
    parser.add_argument("--drivers", type=Path, default=HERE.parent / "build/bin")
    chosen = parser.parse_args()
    counts: Counter[str] = Counter()
    for program in [*map(file_program, chosen.files)] or benchmark_programs(chosen.suites):
        with tempfile.TemporaryDirectory() as folder:
            for results in check(program, Path(folder), chosen.drivers.resolve(), chosen.run):
                counts.update(results)
    print(f"{counts['vectorized']} of {counts['advice']} get their loop vectorized")
    if chosen.run:
        print(f"{counts['stopped by the checker']} stopped by the checker,",
              f"{counts['right']} right, {counts['WRONG']} wrong;",
              f"{counts['faster']} of {counts['timed']} faster by over 5%")
    return int(counts["WRONG"] > 0 or not counts["vectorized"] >= 0.95 * counts["advice"] > 0)


if __name__ == "__main__":
    sys.exit(main())
