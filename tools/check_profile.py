"""Check `weft profile` on Debian's programs, against the lines that `perf annotate` shows.

Each program is built with -g and recorded once. A sample's true loop is the innermost one in the
source around its line or, if that has none, around a call that it was inlined through.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from debian_source import ROOT, copy_source

BIN = ROOT / "build/bin"
FLAGS = "-O3 -march=x86-64-v3 -w"
TEXT = "cat /usr/share/common-licenses/* /usr/include/*.h | head -c"
# The compiler, its files, and a run of a second or two.
PROGRAMS = {
    "bzip2": ("weftcc", "blocksort.c huffman.c crctable.c randtable.c compress.c decompress.c "
              "bzlib.c bzip2.c",
              f"for i in 1 2 3 4 5 6; do {TEXT} 2000000 | ./app | ./app -d; done"),
    "zopfli": ("weftcc", "src/zopfli/*.c", f"{TEXT} 600000 > text && ./app -c text"),
    "libgsm": ("weftcc -Iinc -DSASR -DNeedFunctionPrototypes=1", "src/*.c",
               "head -c 12000000 /dev/urandom | ./app -c | ./app -dc"),
    "lzip": ("weftc++ -DPROGVERSION='\"1\"'", "*.cc",
             f"for i in 1 2; do {TEXT} 2000000 | ./app | ./app -d; done"),
    "minpack": ("weftfc", "driver.f dogleg.f dpmpar.f enorm.f fdjac1.f hybrd.f hybrd1.f qform.f "
                "qrfac.f r1mpyq.f r1updt.f",
                "(yes '    8   40    1\n   10   40    3' | head -1200; echo 0) | ./app"),
    "zlib": ("weftcc -DHAVE_UNISTD_H -I.",
             "adler32.c crc32.c deflate.c inf*.c trees.c zutil.c gz*.c test/minigzip.c",
             f"for i in 1 2 3 4 5 6; do {TEXT} 3000000 | ./app -9 | ./app -d; done"),
}
# Perf numbers only the hottest lines truly. Reworded so, objdump's lines pass through it as text.
OBJDUMP = r"""#!/bin/sh
objdump -l --inlines "$@" |
    sed -E 's/^inlined by (.*):([0-9]+).*/INLINED \1 LINE \2/
            s/^(\/[^ ]*):([0-9]+).*/AT \1 LINE \2/'
"""
Loop = tuple[str, int]  # the name of a file, and the loop's first line


def shell(command: str, folder: Path, given: str = "") -> str:
    return subprocess.run(command, shell=True, cwd=folder, input=given, stdout=subprocess.PIPE,
                          text=True, errors="replace", check=True).stdout


def c_extents(ir: str) -> Iterator[tuple[str, int, int]]:
    """Clang notes where each loop starts and ends."""
    nodes = dict(re.findall(r"^(!\d+) = (.*)", ir, re.MULTILINE))

    def field(node: str, name: str) -> str:
        return str(re.findall(rf'\b{name}: "?([^,")]+)', nodes[node])[0])

    for loop in set(re.findall(r"!llvm.loop (!\d+)", ir)):
        places = [node for node in re.findall(r"!\d+", nodes[loop]) if "DILocation" in nodes[node]]
        file = field(field(field(places[0], "scope"), "file"), "filename")
        if not file.startswith("/usr"):
            yield Path(file).name, int(field(places[0], "line")), int(field(places[-1], "line"))


def fortran_extents(source: Path) -> Iterator[tuple[str, int, int]]:
    """Each `DO label`, up to that label. Loops of `GO TO` are left out."""
    starts: dict[str, list[int]] = {}
    for number, line in enumerate(source.read_text().upper().splitlines(), 1):
        yield from ((source.name, start, number) for start in starts.pop(line[:5].strip(), []))
        if match := re.match(r"[ \d]{6} *DO (\d+) ", line):
            starts.setdefault(match[1], []).append(number)


def loops_by_line(compiler: str, sources: list[str], folder: Path) -> dict[Loop, list[Loop]]:
    """The loops around each line, innermost first."""
    extents: set[tuple[str, int, int]] = set()
    for source in sources:
        listing = f"{BIN}/{compiler} -w -gline-tables-only -S -emit-llvm {source} -o -"
        extents.update(fortran_extents(folder / source) if source.endswith(".f")
                       else c_extents(shell(listing, folder)))
    around: dict[Loop, list[Loop]] = {}
    for file, first, last in sorted(extents, key=lambda extent: extent[2] - extent[1]):
        for line in range(first, last + 1):
            around.setdefault((file, line), []).append((file, first))
    return around


def blocks_in(holder: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for block in holder["loops"]:
        yield block
        yield from blocks_in(block)


def place_of(block: dict[str, Any]) -> Loop:
    return Path(block["file"] or "").name, block["line"]


def annotated(folder: Path) -> Iterator[tuple[str, int, list[Loop]]]:
    """Each instruction's address and samples, and its line with the calls that it came through."""
    wrapper = folder / "objdump.sh"
    wrapper.write_text(OBJDUMP)
    wrapper.chmod(0o755)
    places: list[Loop] = []
    listing = shell(f"perf annotate -i perf.data --stdio -n --dsos app --objdump {wrapper}", folder)
    for line in listing.splitlines():
        if match := re.search(r"\b(AT|INLINED) (\S+) LINE (\d+)", line):
            places = places[:len(places) if match[1] == "INLINED" else 0]
            place = (Path(match[2]).name, int(match[3]))
            places += [place] * (place not in places[1:])
        elif match := re.match(r" *(\d+) : +([0-9a-f]+): ", line):
            yield match[2], int(match[1]), places


def compare(folder: Path, around: dict[Loop, list[Loop]]) -> str:
    profile = json.loads((folder / "profile.json").read_text())
    charged = {each["name"].split()[0]: place_of(block)
               for unit in profile["units"] for function in unit["functions"]
               for block in blocks_in(function) for each in block.get("assembly", [])}
    total = same = 0
    for address, count, places in annotated(folder):
        loops = [loop for place in places for loop in around.get(place, [])]
        total += count * bool(loops)
        same += count * (bool(loops) and charged.get(address) == loops[0])
    return f"{total} | {100 * same / total:.1f}%"


def check(package: str, folder: Path) -> str:
    compiler, files, run = PROGRAMS[package]
    if package == "minpack":
        shell("cp ex/file15 driver.f", folder)
    build = f"{BIN}/{compiler} {FLAGS} -g -no-pie -Wl,--build-id=none {files} -lm"
    shell(f"{build} -qopt-report-embed -o app && {build} -o plain", folder)
    is_same = shell("for each in app plain; do objcopy -O binary $each $each.bin; done; "
                    "cmp -s app.bin plain.bin && echo yes || echo NO", folder).strip()
    (folder / "run.sh").write_text(run)
    shell(f"perf record -q -N sh run.sh > /dev/null && {BIN}/weft profile -i perf.data "
          "-o profile.json > profile.txt", folder)
    around = loops_by_line(compiler, shell(f"echo {files}", folder).split(), folder)
    return f"| {package} | {compare(folder, around)} | {is_same} |"


def main() -> None:
    print("| Program | Samples in loops | On that loop | Same code |\n|---|--:|--:|---|")
    for package in sys.argv[1:] or PROGRAMS:
        with tempfile.TemporaryDirectory() as scratch:
            print(check(package, copy_source(package, Path(scratch, package))), flush=True)


if __name__ == "__main__":
    main()
