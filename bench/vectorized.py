"""Ask the optimization report which kernels hold a vector loop, and whose it is."""

import json
import os
from collections.abc import Iterator
from typing import Any

from measure import step
from suites import Compiler, Kernel
from tables import print_table

VECTORIZED_BY = 16050
REPORT = ("-qopt-report=2", "-qopt-report-format=json", "-qopt-report-file=stdout",
          "-qopt-report-show=system")


def vectorizers(loops: list[dict[str, Any]]) -> Iterator[str]:
    for loop in loops:
        yield from (r["arguments"][0] for r in loop["remarks"] if r["number"] == VECTORIZED_BY)
        yield from vectorizers(loop["loops"])


def verdict(kernel: Kernel, weft: Compiler) -> str:
    """Where kernels share their sources, each is the function of its name."""
    functions = []
    for source in kernel.sources:
        report = step("no report", *weft.command_for(source), *REPORT, source, "-o", os.devnull)
        functions += [f for unit in json.loads(report.stdout)["units"] for f in unit["functions"]]
    name = kernel.name.partition("/")[0]
    if kernel.sources[0].stem != name:
        functions = [function for function in functions if function["symbol"] == name]
    found = {who for function in functions for who in vectorizers(function["loops"])}
    return next((who for who in ("Weft", "LLVM") if who in found), "neither")


def print_vectorized(kernels: list[Kernel], weft: Compiler) -> None:
    verdicts = {kernel.name: verdict(kernel, weft) for kernel in kernels}
    print_table([["kernel", "vectorized by"], *([name, who] for name, who in verdicts.items())])
    ours, theirs = (list(verdicts.values()).count(who) for who in ("Weft", "LLVM"))
    print(f"Vectorized: {ours + theirs} of {len(kernels)}, {ours} by Weft and {theirs} by LLVM")
