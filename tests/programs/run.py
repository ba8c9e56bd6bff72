"""Build real programs with weftcc, run their tests, and compare their objects with clang's.

It fails if a build or a test fails, or if an object in which Weft changed no loop differs from
clang's by a byte, but for what Weft keeps LLVM from concluding about aliases.
Times, sizes and instruction counts are given as Weft's over clang's.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from packages import PACKAGES

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
sys.path.append(str(ROOT / "tools"))
from debian_source import SourceError, copy_source, source_folder  # noqa: E402

COUNTS = ("same", "repaired", "loops")


class Failure(Exception):
    pass


def write_sample(path):
    zlib = source_folder("zlib")
    files = [*sorted(zlib.glob("*.[ch]")), zlib / "zlib.3.pdf", zlib / "ChangeLog"]
    path.write_bytes(b"".join(file.read_bytes() for file in files))


def shell(command, folder, environment):
    done = subprocess.run(command, shell=True, cwd=folder, env=environment, capture_output=True)
    if done.returncode:
        output = (done.stdout[-1500:] + done.stderr[-1500:]).decode(errors="replace")
        raise Failure(f"`{command}` ended with status {done.returncode}:\n{output}")
    return done


def count_instructions(package, folder, environment):
    """The instructions that the workload runs, and what it prints."""
    counter = "valgrind --tool=cachegrind --cache-sim=no --cachegrind-out-file=/dev/null"
    done = shell(f"LD_LIBRARY_PATH=lib {counter} {package.workload}", folder, environment)
    return int(re.search(rb"I\s+refs:\s+([\d,]+)", done.stderr)[1].replace(b",", b"")), done.stdout


def instruction_ratio(name, scratch, environment):
    package, stock = PACKAGES[name], environment | {"CC": "clang-22"}
    shell(package.build, copy_source(name, scratch / "llvm" / name), stock)
    ours, output = count_instructions(package, scratch / "weft" / name, environment)
    theirs, expected = count_instructions(package, scratch / "llvm" / name, stock)
    if output != expected:
        raise Failure(f"`{package.workload}` prints something else than under clang")
    return ours / theirs


def put_under_valgrind(folder, logs):
    """Replaces each program that the build has made by a script that runs it under memcheck."""
    for path in [path for path in folder.rglob("*") if path.is_file() and not path.is_symlink()]:
        is_program = os.access(path, os.X_OK) and ".so" not in path.suffixes
        if is_program and path.read_bytes().startswith(b"\x7fELF"):
            program = logs.parent / "watched" / path.relative_to(folder)
            program.parent.mkdir(parents=True, exist_ok=True)
            path.rename(program)
            watch = shlex.join(["valgrind", "-q", f"--log-file={logs}/%p", str(program)])
            path.write_text(f'#!/bin/sh\nexec {watch} "$@"\n')
            path.chmod(0o755)


def test_under_valgrind(package, folder, environment):
    logs = folder.with_name(f"{folder.name}-memcheck") / "logs"
    logs.mkdir(parents=True)
    put_under_valgrind(folder, logs)
    shell(f"{package.test} && LD_LIBRARY_PATH=lib {package.workload}", folder, environment)
    texts = [log.read_text(errors="replace") for log in logs.iterdir()]
    if not texts or any(texts):
        raise Failure("".join(texts)[:3000] or "nothing ran under Valgrind")


def check(name, options, scratch):
    """Returns a record for each object, and the ratio of instructions if it is asked for."""
    log, compiler = scratch / f"{name}.log", scratch / "weftcc"
    wrapper = [sys.executable, "-S", HERE / "compile_twice.py", options.weftcc.resolve(), log]
    compiler.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, wrapper))} "$@"\n')
    compiler.chmod(0o755)
    settings = {"CC": compiler, "CFLAGS": options.flags, "SAMPLE": scratch / "sample"}
    environment = {**os.environ, **settings, "INPUTS": HERE / "Inputs"}

    folder = copy_source(name, scratch / "weft" / name)
    shell(PACKAGES[name].build, folder, environment)
    shell(PACKAGES[name].test, folder, environment)
    instructions = options.instructions and instruction_ratio(name, scratch, environment)
    if options.valgrind:
        test_under_valgrind(PACKAGES[name], folder, environment)
    if not log.exists():
        raise Failure("the build compiled nothing with weftcc")
    records = [json.loads(line) for line in log.read_text().splitlines()]
    if differing := [r["source"] for r in records if not any(r[key] for key in COUNTS)]:
        raise Failure(f"Weft changed no loop in {', '.join(differing)}, yet the objects differ")
    return records, instructions


def print_row(name, records, instructions):
    def ratio(key):
        ours, theirs = (sum(record[key][side] for record in records) for side in (0, 1))
        return f"{ours / theirs:.3f}"

    counts = [len(records), *(sum(record[key] for record in records) for key in COUNTS)]
    cells = [*counts, ratio("seconds"), ratio("bytes")]
    cells.append(f"{instructions:.3f}" if instructions else "")
    print(f"| {name:10} |", " | ".join(f"{cell:>12}" for cell in cells), "|", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("packages", nargs="*", metavar="PACKAGE", help=f"default: {', '.join(PACKAGES)}")
    add("--flags", default="-O2", help="CFLAGS (default -O2)")
    add("--instructions", action="store_true", help="count a workload's, with valgrind")
    add("--valgrind", action="store_true", help="run the tests again under memcheck")
    add("--weftcc", type=Path, default=ROOT / "build/bin/weftcc")
    options = parser.parse_args()
    for name in set(options.packages) - set(PACKAGES):
        parser.error(f"unknown package '{name}'; choose from {', '.join(PACKAGES)}")

    titles = ["objects", "same bytes", "repaired", "vector loops", "compile time", "code size",
              "instructions"]
    print("| program    |", " | ".join(f"{title:>12}" for title in titles), "|")
    print("| ---------- |" + " -----------: |" * len(titles))
    everything, status = [], 0
    with tempfile.TemporaryDirectory(prefix="weft-programs-") as scratch:
        for name in dict.fromkeys(options.packages or PACKAGES):
            try:
                write_sample(Path(scratch, "sample"))
                records, instructions = check(name, options, Path(scratch))
                print_row(name, records, instructions)
                everything += records
            except (Failure, SourceError) as error:
                print(f"{name}: {error}", file=sys.stderr)
                status = 1
    if everything:
        print_row("all", everything, None)
    return status


if __name__ == "__main__":
    sys.exit(main())
