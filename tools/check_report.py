"""Check optimization reports against the code that they describe.

    python3 tools/check_report.py [--weftcc PATH] [--flags='-O3 ...'] [--package NAME]... [FILE]...

For each source file, with folding and hiding switched off:
  - the blocks of living loops form the same tree as the loops of the final IR;
  - every source loop of an emitted function, as stock clang -O0 finds it, has a verdict;
  - every loop that is said to be vectorized holds vector code;
  - the object is the same with the report and without.
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from debian_source import source_folder

ROOT = Path(__file__).resolve().parent.parent
VECTOR_CLAIMS = {15300, 15301, 15440}
PACKAGE_FLAGS = {"zlib": ["-DHAVE_UNISTD_H"], "lua5.4": ["-DLUA_USE_LINUX"]}

Json = dict[str, Any]
Place = tuple[int, int]


@dataclass
class IrLoop:
    stated_places: set[Place]  # from the loop IDs on its latches
    reported_place: Place | None  # from its report in the IR
    mark: str | None
    has_vectors: bool
    children: list["IrLoop"] = field(default_factory=list)


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        raise SystemExit(f"{shlex.join(map(str, command))} failed:\n{done.stderr}")
    return done


class Module:
    """LLVM IR, with the loops that LLVM's own analysis finds in it."""

    def __init__(self, path: Path) -> None:
        done = run("opt-22", "-S", "-passes=instnamer,print<loops>", path)
        self.nodes = dict(re.findall(r"^(!\d+) = (.*)$", done.stdout, re.M))
        bodies = re.findall(r"^define [^@]*@(\S+?)\(.*?\{$(.*?)^\}", done.stdout, re.M | re.S)
        self.bodies = {name.strip('"'): body for name, body in bodies}
        listing = re.split(r"^Loop info for function '(.*)':$", done.stderr, flags=re.M)
        self.listings = dict(zip(listing[1::2], listing[2::2]))

    def place_in(self, node: str) -> Place | None:
        """The first location among a tuple's operands, or in a report's location field."""
        for operand in re.findall(r"!\d+", self.nodes[node]):
            text = self.nodes[operand]
            if match := re.search(r'debug_location", !\d+, i32 (\d+), i32 (\d+)', text):
                return int(match[1]), int(match[2])
            if "intel.optreport.debug_location" in text:
                return self.place_in(operand)
            if match := re.search(r"DILocation\(line: (\d+)(?:, column: (\d+))?", text):
                return int(match[1]), int(match[2] or 0)
        return None

    def stated_places(self, code: str) -> set[Place]:
        places = map(self.place_in, re.findall(r"!llvm\.loop (!\d+)", code))
        return {place for place in places if place}

    def report_in_id(self, code: str) -> str | None:
        for loop_id in re.findall(r"!llvm\.loop (!\d+)", code):
            for operand in re.findall(r"!\d+", self.nodes[loop_id]):
                if match := re.search(r'rootnode", (!\d+)', self.nodes[operand]):
                    return match[1]
        return None

    def loops(self, function: str) -> list[IrLoop]:
        pieces = re.split(r'^("[^"]*"|[^\s:]+):', self.bodies[function], flags=re.M)
        code = dict(zip(pieces[1::2], pieces[2::2]))
        open_lists: list[list[IrLoop]] = [[]]
        for depth, names in re.findall(r"depth (\d+) containing: (.*)", self.listings[function]):
            blocks = [(name[1:].split("<")[0], name) for name in names.split(",")]
            latches = "".join(code[block] for block, roles in blocks if "<latch>" in roles)
            marks = re.findall(r"!intel\.optreport (!\d+)", code[blocks[0][0]])
            mark = marks[-1] if marks else self.report_in_id(latches)
            has_vectors = any(re.search(r"<(vscale x )?\d+ x ", code[name]) for name, _ in blocks)
            place = self.place_in(mark) if mark else None
            loop = IrLoop(self.stated_places(latches), place, mark, has_vectors)
            del open_lists[int(depth):]
            open_lists[-1].append(loop)
            open_lists.append(loop.children)
        return open_lists[0]

    def claims_vectors(self, mark: str) -> bool:
        for operand in re.findall(r"!\d+", self.nodes[mark]):
            if "intel.optreport.remarks" in self.nodes[operand]:
                remarks = (self.nodes[node] for node in re.findall(r"!\d+", self.nodes[operand]))
                return any(f"i32 {n}," in remark for remark in remarks for n in VECTOR_CLAIMS)
        return False


def walk_blocks(blocks: list[Json]) -> Iterator[Json]:
    for block in blocks:
        yield block
        yield from walk_blocks(block["loops"])


def walk_loops(loops: list[IrLoop]) -> Iterator[IrLoop]:
    for loop in loops:
        yield loop
        yield from walk_loops(loop.children)


def shape_of_blocks(blocks: list[Json]) -> list[Any]:
    return sorted(
        ((block["line"], block["column"]),
         any(remark["number"] in VECTOR_CLAIMS for remark in block["remarks"]),
         shape_of_blocks(block["loops"]))
        for block in blocks if not block["gone"] and not block["title"])


def shape_of_loops(module: Module, loops: list[IrLoop]) -> list[Any]:
    return sorted(
        (loop.reported_place or (0, 0), bool(loop.mark and module.claims_vectors(loop.mark)),
         shape_of_loops(module, loop.children))
        for loop in loops)


def check_function(function: Json, final: Module, plain: Module, tally: Counter[str]) -> list[str]:
    name, problems = function["symbol"], []
    loops = final.loops(name)
    if shape_of_blocks(function["loops"]) != shape_of_loops(final, loops):
        problems.append("its blocks and its loops differ")
    marks = Counter(loop.mark for loop in walk_loops(loops))
    for loop in walk_loops(loops):
        tally["final loops"] += 1
        if not loop.mark or marks[loop.mark] > 1:
            problems.append(f"the loop at {loop.reported_place} has no report of its own")
        elif final.claims_vectors(loop.mark):
            tally["vector claims"] += 1
            if not loop.has_vectors:
                problems.append(f"the loop at {loop.reported_place} holds no vector code")
        if loop.stated_places and loop.reported_place not in loop.stated_places:
            # A latch that two loops share has the ID of only one.
            others = {other.reported_place for other in walk_loops(loops) if other is not loop}
            if not loop.stated_places & others:
                problems.append(f"{loop.stated_places} is taken for {loop.reported_place}")

    blocks = list(walk_blocks(function["loops"]))
    judged = {(block["line"], block["column"]) for block in blocks
              if block["remarks"] or block["origins"]}
    for place in plain.stated_places(plain.bodies.get(name, "")):
        tally["source loops"] += 1
        if place not in judged:
            problems.append(f"the source loop at {place} has no verdict")
    return [f"{name}: {problem}" for problem in problems]


def write_packaging_headers(folder: Path) -> None:
    """Debian's lua5.4 includes a header that its packaging writes."""
    (folder / "lua5.4-deb-multiarch.h").write_text('#define DEB_HOST_MULTIARCH ""\n')


def check_file(weftcc: str, source: Path, flags: list[str], tally: Counter[str]) -> list[str]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_packaging_headers(folder)
        compiler: list[str | Path] = [weftcc, "-w", "-I", folder, *flags, source]
        report = ["-qopt-report=3", "-qopt-report-format=json", "-qopt-report-show=all"]
        run(*compiler, "-c", "-o", folder / "off.o")
        run(*compiler, "-c", "-o", folder / "on.o", *report)
        run(*compiler, "-c", "-emit-llvm", "-o", folder / "final.bc", *report)
        run("clang-22", *compiler[1:], "-O0", "-Xclang", "-disable-O0-optnone", "-Rpass=none",
            "-c", "-emit-llvm", "-o", folder / "plain.bc")
        final, plain = Module(folder / "final.bc"), Module(folder / "plain.bc")
        unit = json.loads((folder / "final.optrpt.json").read_text())["units"][0]
        problems = []
        if (folder / "off.o").read_bytes() != (folder / "on.o").read_bytes():
            problems.append("the report changes the object")

    reported = {function["symbol"]: function for function in unit["functions"]}
    for name in final.bodies:
        if name in reported:
            problems += check_function(reported[name], final, plain, tally)
        else:
            problems.append(f"{name} has no section")
    tally["files"] += 1
    return [f"{source}: {problem}" for problem in problems]


def package_sources(package: str) -> list[Path]:
    folder = source_folder(package)
    return sorted(folder.glob("*.c")) or sorted(folder.glob("src/*.c"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--weftcc", default=str(ROOT / "build/bin/weftcc"))
    parser.add_argument("--flags", default="-O3")
    parser.add_argument("--package", action="append", default=[], choices=PACKAGE_FLAGS)
    parser.add_argument("files", nargs="*", type=Path)
    arguments = parser.parse_args()
    jobs: list[tuple[Path, list[str]]] = [(source, []) for source in arguments.files]
    for package in arguments.package:
        jobs += [(source, PACKAGE_FLAGS[package]) for source in package_sources(package)]

    tally: Counter[str] = Counter()
    for source, flags in jobs:
        flags = shlex.split(arguments.flags) + flags
        for problem in check_file(arguments.weftcc, source, flags, tally):
            tally["problems"] += 1
            print(problem, flush=True)
    kinds = ["files", "source loops", "final loops", "vector claims", "problems"]
    print(", ".join(f"{tally[kind]} {kind}" for kind in kinds))
    return int(tally["problems"] > 0 or tally["final loops"] == 0)


if __name__ == "__main__":
    sys.exit(main())
