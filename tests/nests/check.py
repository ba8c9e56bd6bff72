"""Build a batch of nests as the reference and as the subject, run it, and say what each did."""

import os
import platform
import re
import shutil
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from nest import source_file
from processes import SetupError, execute, require

INPUTS = Path(__file__).resolve().parent / "Inputs"
CLANG = "clang-22"
ARM = ("--target=aarch64-linux-gnu",)
TARGETS = {
    "sse2": ("-march=x86-64",),
    "avx2": ("-march=x86-64-v3",),
    "avx512": ("-march=x86-64-v4", "-mprefer-vector-width=512"),
    "neon": ARM,
}
COMMON = ("-w", "-ffp-contract=off", f"-I{INPUTS}")
SANITIZE = ("-fsanitize=undefined,float-cast-overflow", "-fno-sanitize=function")
REMARK = re.compile(r"^.*?:(\d+):\d+: remark: (.*) \[-Rpass(-missed)?=([\w-]+)\]$", re.MULTILINE)


@cache
def can_run(target):
    if target == "neon":
        return bool(shutil.which("qemu-aarch64")) and Path("/usr/aarch64-linux-gnu").is_dir()
    needed = {"sse2": "sse2", "avx2": "avx2", "avx512": "avx512vl"}[target]
    return platform.machine() == "x86_64" and needed in Path("/proc/cpuinfo").read_text().split()


@dataclass(frozen=True)
class Setting:
    """How the subject is compiled. With no lanes, the cost model chooses."""

    target: str
    lanes: int
    flags: tuple

    def arguments(self):
        return f"--target {self.target} --lanes {self.lanes} --flags='{' '.join(self.flags)}'"


@dataclass
class Outcome:
    failure: str = ""  # Starts with its kind: wrong, fault, hang, crash or refused.
    verdict: str = "no remark"

    @property
    def kind(self):
        return self.failure.partition(":")[0]


def crash_summary(stderr):
    lines = [line for line in stderr.splitlines() if re.search("error|ERROR|Assert|weft:", line)]
    lines = [line for line in lines if "remark:" not in line and not line.startswith("{")]
    return (lines or ["the compiler died, or ran out of time"])[0][-200:]


def read_verdicts(nests, places, remarks):
    """What became of each nest's outer loop; in a nest with no directive, of any of its loops."""
    remarks = [(int(line), *rest) for line, *rest in REMARK.findall(remarks)]
    for nest, (first, pragma, end) in zip(nests, places):
        lines = range(pragma, pragma + 2) if nest.vouched else range(first, end)
        own = sorted((r for r in remarks if r[0] in lines), key=lambda remark: remark[0])
        successes = {name for _, _, missed, name in own if not missed}
        if "weft-vectorize" in successes:
            yield "vectorized by Weft"
        elif successes:
            yield "vectorized by LLVM"
        else:
            yield re.sub(r"\b\d+\b|'[^']*'", "_", own[0][1]) if own else "no remark"


class Checker:
    """With no weftcc, it checks the generator: the subject is clang's -O2 under UBSan."""

    common = COMMON
    self_check_level = "-O1"
    harness_sources = (INPUTS / "harness.c",)
    remark_flags = ("-Rpass=weft-vectorize|loop-vectorize", "-Rpass-missed=weft-vectorize")
    source_file = staticmethod(source_file)
    read_verdicts = staticmethod(read_verdicts)

    def __init__(self, weftcc, folder, refusal=None):
        self.weftcc, self.folder, self.refusal = weftcc, Path(folder), refusal
        self.said = set()  # The lines that the programs wrote to standard error.

    def subject_command(self, setting):
        if not self.weftcc:
            return [CLANG, self.self_check_level, *self.common, *SANITIZE, "-fsanitize-trap=all"]
        command = [self.weftcc, *self.common, *TARGETS[setting.target], *setting.flags]
        command += [f"-fweft-lanes={setting.lanes}"] * bool(setting.lanes)
        return [*command, "-fveclib=none", "-fverify-intermediate-code", "-fno-crash-diagnostics"]

    def harness(self, machine):
        for source in self.harness_sources:
            path = self.folder / f"{source.stem}{len(machine)}.o"
            if not path.exists():
                require([CLANG, "-O2", *self.common, *machine, "-c", source, "-o", path])
            yield path

    def check(self, nests, setting):
        """The outcome of each nest. When the compiler crashes, halving finds the culprits."""
        text, places = self.source_file(nests)
        source, subject = self.folder / "nests.c", self.folder / "subject.o"
        source.write_text(text)
        compiler, *flags = self.subject_command(setting)
        remark_flags = self.remark_flags if self.weftcc else ()
        command = [compiler, *remark_flags, *flags, "-fno-caret-diagnostics"]
        command += ["-emit-llvm"] * bool(self.refusal)
        quick_crashes = {**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"}
        done = execute([*command, "-c", source, "-o", subject], 20 + len(nests), env=quick_crashes)
        crash = crash_summary(done.stderr) if done.returncode else ""
        if crash and len(nests) > 1:
            half = len(nests) // 2
            return self.check(nests[:half], setting) + self.check(nests[half:], setting)
        if crash:
            require([CLANG, "-fsyntax-only", "-fopenmp", *self.common, source])
            return [Outcome(f"crash: {crash}", "crash")]
        verdicts = list(self.read_verdicts(nests, places, done.stderr))
        if self.refusal:
            failures = [f"refused: {verdict}" * (self.refusal in verdict) for verdict in verdicts]
        elif can_run(setting.target):
            failures = self.run(source, subject, setting, nests)
        else:
            failures = [""] * len(nests)
        flaws = [f"crash: {verdict}" * ("please report" in verdict) for verdict in verdicts]
        return list(map(Outcome, map(max, failures, flaws), verdicts))

    def run(self, source, subject, setting, nests):
        count = len(nests)
        machine = ARM if setting.target == "neon" else ()
        program, reference = self.folder / "program", self.folder / "reference.o"
        flags = ["-O0", *self.common, *machine, "-DREFERENCE"]
        require([CLANG, *flags, "-c", source, "-o", reference])
        libraries = ["-lm", *(flag for flag in setting.flags if flag == "-fopenmp")]
        objects = [*self.harness(machine), reference, subject]
        link = [CLANG, *machine, "-fuse-ld=lld", *objects, *libraries, "-o", program]
        if (done := execute(link + ["-static"] * bool(machine))).returncode:
            return [f"crash: at the link, {crash_summary(done.stderr)}"] * count

        command = ["qemu-aarch64"] * bool(machine) + [program]
        # OpenMP's run time sets errno as it starts.
        check_errno = str(int({"-fno-math-errno", "-fopenmp"}.isdisjoint(setting.flags)))
        environment = {**os.environ, "OMP_NUM_THREADS": "2", "OMP_WAIT_POLICY": "passive"}
        lines = []
        while len(lines) < count:
            done = execute([*command, str(len(lines)), check_errno], env=environment)
            lines += done.stdout.splitlines()
            self.said.update(done.stderr.splitlines())
            if done.returncode == 2:
                raise SetupError(f"nest {nests[len(lines)].number}: {done.stderr}")
            if "in the reference" in done.stdout:
                raise SetupError(f"nest {nests[len(lines) - 1].number}: {lines[-1]}")
            if done.returncode:
                lines.append(f"fault: the program ended with status {done.returncode}")
        return ["" if line == "ok" else line for line in lines[:count]]
