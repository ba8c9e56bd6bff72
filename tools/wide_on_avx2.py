#!/usr/bin/env python3
"""wide_on_avx2.py DRIVER ARGUMENT...: builds a program as for AVX-512, to run it on AVX2.

The driver optimizes each source for Sapphire Rapids, or for the processor that WIDE_MARCH names.
Only the back end is then told of AVX2, and it splits the vectors. So all of Weft's choices and its
IR are tested, though not the instructions that LLVM would pick for them.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

TARGET = '"target-cpu"="x86-64-v3"'
SOURCES = (".c", ".cpp")
# The arguments of Weft's own, and of the optimizer, that the last step has no use for.
FIRST_STEP_ONLY = ("-fweft", "-fno-weft", "-R", "-O", "-march", "-mavx", "-W", "-fopt", "-qopt")
# Those that work on each half of a register apart, and their names in AVX2.
HALVES = {"psad.bw": "psad.bw", "pmaddubs.w": "pmadd.ub.sw", "pmaddw.d": "pmadd.wd",
          "pmul.hr.sw": "pmul.hr.sw", "packssdw": "packssdw"}


class Vector(NamedTuple):
    lanes: int
    element: str

    def __str__(self) -> str:
        return f"<{self.lanes} x {self.element}>"

    def half(self) -> "Vector":
        return Vector(self.lanes // 2, self.element)


def shuffle(vector: Vector, first: str, second: str, order: range) -> str:
    indices = ", ".join(f"i32 {i}" for i in order)
    return f"shufflevector {vector} {first}, {vector} {second}, <{len(order)} x i32> <{indices}>"


def pair_permutation(result: Vector, index: Vector) -> list[str]:
    """The low bits of each index pick from the two vectors, laid end to end."""
    both = Vector(2 * result.lanes, result.element)
    lines = [f"%both = {shuffle(result, '%a0', '%a2', range(both.lanes))}",
             f"%r0 = freeze {result} poison"]
    for i in range(result.lanes):
        lines += [f"%i{i} = extractelement {index} %a1, i32 {i}",
                  f"%j{i} = and {index.element} %i{i}, {both.lanes - 1}",
                  f"%e{i} = extractelement {both} %both, {index.element} %j{i}",
                  f"%r{i + 1} = insertelement {result} %r{i}, {result.element} %e{i}, i32 {i}"]
    return [*lines, f"ret {result} %r{result.lanes}"]


def byte_dot(result: Vector, factor: Vector) -> list[str]:
    """Four products of unsigned and signed bytes are added to each word."""
    wide = Vector(factor.lanes, "i32")
    lines = [f"%u = zext {factor} %a1 to {wide}", f"%s = sext {factor} %a2 to {wide}",
             f"%p = mul {wide} %u, %s", f"%r0 = freeze {result} %a0"]
    for i in range(4):
        lines += [f"%t{i} = {shuffle(wide, '%p', 'poison', range(i, wide.lanes, 4))}",
                  f"%r{i + 1} = add {result} %r{i}, %t{i}"]
    return [*lines, f"ret {result} %r4"]


def by_halves(name: str, result: Vector, given: Vector) -> list[str]:
    lines = []
    half = given.half()
    for i in range(2):
        order = range(i * half.lanes, (i + 1) * half.lanes)
        lines += [f"%x{i} = {shuffle(given, '%a0', 'poison', order)}",
                  f"%y{i} = {shuffle(given, '%a1', 'poison', order)}",
                  f"%r{i} = call {result.half()} @llvm.x86.avx2.{name}({half} %x{i}, {half} %y{i})"]
    return [*lines, f"%r = {shuffle(result.half(), '%r0', '%r1', range(result.lanes))}",
            f"ret {result} %r"]


def stand_in(declaration: re.Match[str]) -> str:
    """A definition for an intrinsic of AVX-512. With none, the link fails."""
    name = declaration[1]
    result, *given = (Vector(int(lanes), element)
                      for lanes, element in re.findall(r"<(\d+) x (\w+)>", declaration[0]))
    stem = name.rpartition(".")[0]
    if stem.startswith("vpermi2var"):
        body = pair_permutation(result, given[1])
    elif stem == "vpdpbusd":
        body = byte_dot(result, given[1])
    elif stem in HALVES:
        body = by_halves(HALVES[stem], result, given[0])
    else:
        return declaration[0]
    parameters = ", ".join(f"{vector} %a{i}" for i, vector in enumerate(given))
    head = f"define internal {result} @wide.{name}({parameters}) {TARGET} {{"
    return "\n".join([head, *body, "}"])


def for_avx2(text: str) -> str:
    text = re.sub(r'"(target-features|target-cpu|tune-cpu)"="[^"]*"', "", text)
    text = re.sub(r"^(attributes #\d+ = \{)", rf"\1 {TARGET}", text, flags=re.M)
    text = text.replace("@llvm.x86.avx512.", "@wide.")
    return re.sub(r"^declare .* @wide\.([\w.]+)\(.*$", stand_in, text, flags=re.M)


def main() -> int:
    driver, *arguments = sys.argv[1:]
    output = arguments.index("-o")
    flags = [a for a in arguments[:output] + arguments[output + 2:]
             if a not in ("-c", "-shared") and not a.startswith("-l")
             and not a.endswith((*SOURCES, ".o"))]
    march = os.environ.get("WIDE_MARCH", "sapphirerapids")
    with tempfile.TemporaryDirectory() as folder:
        for i, source in enumerate(arguments):
            if not source.endswith(SOURCES):
                continue
            ir = Path(folder, f"{i}.ll")
            if subprocess.call([driver, *flags, f"-march={march}", "-S", "-emit-llvm", source,
                                "-o", ir]):
                return 1
            ir.write_text(for_avx2(ir.read_text()))
            arguments[i] = str(ir)
        compiler = "clang++-22" if driver.endswith("++") else "clang-22"
        return subprocess.call([compiler, "-O1", "-Xclang", "-disable-llvm-passes", "-w",
                                "-march=x86-64-v3",
                                *(a for a in arguments if not a.startswith(FIRST_STEP_ONLY))])


if __name__ == "__main__":
    sys.exit(main())
