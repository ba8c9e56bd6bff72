"""Build annotated programs with and without tuning, and compare what they print.

A program's first lines give its tolerance, as a share of the largest value that it prints, and any
flags that it needs. Its kernels are the functions named kernel_*.
"""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

CLANG = "clang-22"
ARM = ["--target=arm-linux-gnueabi", "-mfloat-abi=soft"]
ARM_LINK = ["-static", "-fuse-ld=lld"]


class Mismatch(Exception):
    """A tuned program printed something other than the original."""


def run(*command: str | Path, stdin: str | None = None, threads: int = 1) -> tuple[str, str]:
    environment = {**os.environ, "OMP_NUM_THREADS": str(threads), "KMP_BLOCKTIME": "0"}
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, env=environment)
    if done.returncode != 0:
        words = " ".join(map(str, command))
        raise Mismatch(f"`{words}` ended with status {done.returncode}:\n{done.stderr}")
    return done.stdout, done.stderr


@dataclass
class Program:
    path: Path

    def setting(self, name: str) -> str:
        found = re.search(rf"^// {name}: (.*)$", self.path.read_text(), re.M)
        return found[1] if found else ""

    def build_float(self, output: Path, flags: list[str]) -> None:
        """Annotations that are left in would slow the original down."""
        ir, _ = run(CLANG, "-O2", *flags, "-w", "-S", "-emit-llvm", "-Xclang",
                    "-disable-llvm-passes", self.path, "-o", "-")
        ir = re.sub(r"^( *call void @llvm.var.annotation|@llvm.global.annotations).*", "", ir,
                    flags=re.M)
        run(CLANG, "-O2", *flags, "-w", "-x", "ir", "-", "-lm", "-o", output, stdin=ir)

    def build_tuned(self, weftcc: str, output: Path, flags: list[str]) -> None:
        run(weftcc, "-O2", "-fprecision-tuning", *flags, self.path, "-lm", "-o", output)

    def error(self, expected: str, printed: str, tolerance: float | None = None) -> float:
        """Raises Mismatch if it is over the tolerance, which by default is the program's own."""
        wanted, found = ([float(word) for word in text.split()] for text in (expected, printed))
        if not wanted or len(wanted) != len(found):
            raise Mismatch(f"{self.path.name} printed {len(found)} numbers, not {len(wanted)}")
        largest = max(abs(number) for number in wanted)
        errors = [abs(a - b) / largest for a, b in zip(wanted, found)]
        if not all(error <= (tolerance or float(self.setting("tolerance"))) for error in errors):
            raise Mismatch(f"{self.path.name} is off by {max(errors):.2g} of its largest value")
        return max(errors)
