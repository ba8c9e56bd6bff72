"""Stands in for CC. It runs weftcc, and for each object also clang, and logs how the two differ."""

import json
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

# Both get it, since asking for remarks costs a little time.
REMARKS = "-Rpass=weft-vectorize"


def timed(command):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, stderr=subprocess.PIPE, text=True, errors="replace")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return done, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def code_bytes(path):
    rows = map(str.split, subprocess.check_output(["size", "-A", path], text=True).splitlines())
    return sum(int(row[1]) for row in rows if row and row[0].startswith(".text"))


def is_same_without_aliasing(weftcc, arguments, folder):
    """If so, Weft only kept LLVM from trusting a type or `restrict` (docs/llvm-faults.md)."""
    flags = ["-w", "-fno-strict-aliasing", "-Drestrict=", "-D__restrict=", "-D__restrict__="]
    objects = {weftcc: Path(folder, "ours.o"), "clang-22": Path(folder, "theirs.o")}
    for compiler, path in objects.items():
        subprocess.run([compiler, *arguments, *flags, "-o", path], check=True)
    return len({path.read_bytes() for path in objects.values()}) == 1


def main(weftcc, log, *arguments):
    sources = [argument for argument in arguments if argument.endswith(".c")]
    if "-c" not in arguments or len(sources) != 1:
        os.execv(weftcc, [weftcc, *arguments])
    named = "-o" in arguments
    output = arguments[arguments.index("-o") + 1] if named else Path(sources[0]).stem + ".o"

    done, weft_seconds = timed([weftcc, *arguments, REMARKS])
    sys.stderr.write(done.stderr)
    if done.returncode or not os.path.isfile(output):
        return done.returncode
    with tempfile.TemporaryDirectory() as folder:
        twin = Path(folder, "clang.o")
        _, clang_seconds = timed(["clang-22", *arguments, REMARKS, "-o", twin])
        record = {
            "source": sources[0],
            "loops": done.stderr.count(f"[{REMARKS}]"),
            "same": twin.read_bytes() == Path(output).read_bytes(),
            "seconds": [weft_seconds, clang_seconds],
            "bytes": [code_bytes(output), code_bytes(twin)],
        }
        is_explained = record["loops"] or record["same"]
        record["repaired"] = not is_explained and is_same_without_aliasing(
            weftcc, arguments, folder)
    with open(log, "a", encoding="utf-8") as file:
        print(json.dumps(record), file=file)
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
