"""Build a program for several targets, and compare what it prints with its -O0 build.

usage: check.py COMPILER SOURCE PREFIX [--avx2] [--aarch64 COMPILER]

A line `split: WORD` in the source says that the remarks must name such a split for the next loop.
"""

import argparse
import re
import subprocess
from pathlib import Path

PLAIN = {".c": "clang", ".cpp": "clang++", ".f90": "flang"}


def output_of(command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, (command, done.returncode, done.stderr[-2000:])
    return done


def check_splits(source, remarks):
    """Each marked loop is split in that way, and then has a vector loop."""
    for number, line in enumerate(source.read_text().splitlines(), 2):
        for kind in re.findall(r"split: (\w+)", line):
            own = [r for r in remarks.splitlines() if f"{source.name}:{number}:" in r]
            for wanted in (f"split for a {kind}", "vectorized "):
                assert any(f"remark: {wanted}" in r for r in own), (number, wanted, own)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("compiler")
    parser.add_argument("source", type=Path)
    parser.add_argument("program")
    parser.add_argument("--avx2", action="store_true")
    parser.add_argument("--aarch64")
    options = parser.parse_args()
    source, program = options.source, options.program
    files = [str(source), "-o", program, "-lm"]
    output_of([PLAIN[source.suffix], "-O0", "-ffp-contract=off", *files])
    wanted = output_of([program]).stdout
    assert wanted

    flags = ["-O2", "-ffp-contract=off", "-Rpass=weft", "-Rpass-analysis=weft"]
    flags += [] if source.suffix == ".f90" else ["-fverify-intermediate-code"]
    builds = [([options.compiler, "-fweft-lanes=4"], [])]
    if options.avx2:
        builds += [([options.compiler, "-march=x86-64-v2", "-fweft-lanes=24"], [])]
        builds += [([options.compiler, "-march=x86-64-v3"], [])]
    if options.aarch64:
        cross = ["--target=aarch64-linux-gnu", "-fuse-ld=lld", "-static", "-fweft-lanes=16"]
        builds += [([options.aarch64, *cross], ["qemu-aarch64"])]
    for command, runner in builds:
        remarks = output_of([*command, *flags, *files]).stderr
        if "-march=x86-64-v3" in command:
            check_splits(source, remarks)
        got = output_of([*runner, program]).stdout
        for got_line, wanted_line in zip(got.splitlines(), wanted.splitlines()):
            assert got_line == wanted_line, (command, got_line, wanted_line)
        assert got == wanted, command


main()
