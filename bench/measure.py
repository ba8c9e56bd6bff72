"""Build kernels, check what they compute, and time them."""

import hashlib
import math
import os
import shutil
import subprocess
from array import array
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from suites import CLANG, HERE, Compiler, Kernel

CACHE = HERE.parent / "build/bench"
TIMEOUT_SECONDS = 300
REFERENCE = Compiler("reference", (CLANG, "-O0", "-ffp-contract=off"))


class Failure(Exception):
    """A step that did not succeed, with the word to show in the table."""

    def __init__(self, status: str, detail: str) -> None:
        super().__init__(detail)
        self.status = status


@dataclass
class Build:
    """One kernel built by one compiler, and what became of it."""

    kernel: Kernel
    compiler: Compiler
    program: Path = Path()
    remarks: str = ""
    failure: Failure | None = None
    seconds: float = math.inf


def step(status: str, *command: str | Path) -> subprocess.CompletedProcess[str]:
    try:
        done = subprocess.run(
            command, capture_output=True, text=True, errors="replace", timeout=TIMEOUT_SECONDS,
            env={**os.environ, "OMP_NUM_THREADS": "1"},
        )
    except subprocess.TimeoutExpired:
        raise Failure("timeout", f"no end after {TIMEOUT_SECONDS} s") from None
    except OSError as error:
        raise Failure(status, str(error)) from None
    if done.returncode:
        lines = [line for line in done.stderr.splitlines() if "error" in line]
        raise Failure(status, f"exit {done.returncode}: {(lines or [done.stderr])[0][:200]}")
    return done


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def build_program(kernel: Kernel, compiler: Compiler, scratch: Path) -> tuple[Path, str]:
    """The program, and the compiler's remarks. Peers' programs are kept from run to run."""
    sources = (kernel.twin,) if compiler.is_ispc else kernel.sources
    folders = {HERE, kernel.main.parent, kernel.main.parent.parent}
    headers = sorted(header for folder in folders for header in folder.glob("*.h"))
    texts = [path.read_bytes() for path in (*sources, kernel.main, *headers)]
    executable = shutil.which(compiler.command[0])
    names = [source.name for source in sources]
    key = fingerprint(compiler, executable and os.stat(executable).st_mtime, names, texts)
    program = (scratch if compiler.is_weft else CACHE) / key
    if program.exists():
        return program, ""

    objects, remarks = [scratch / f"{key}-{source.stem}.o" for source in sources], ""
    for source, output in zip(sources, objects):
        remarks += step("crash", *compiler.command_for(source), source, "-o", output).stderr
    linked = program.with_suffix(f".{os.getpid()}")
    main = main_object(kernel.main, headers, linked)
    libraries = compiler.libraries_for(sources[0])
    step("no link", compiler.linker, main, *objects, *libraries, "-o", linked)
    return linked.rename(program), remarks


def main_object(main: Path, headers: list[Path], temporary: Path) -> Path:
    path = CACHE / f"{fingerprint([file.read_bytes() for file in (main, *headers)])}.o"
    if not path.exists():
        step("crash", CLANG, "-O1", "-c", main, "-o", temporary)
        shutil.move(temporary, path)
    return path


def run_once(build: Build, seconds: float, result: Path | str) -> float:
    done = step("fault", build.program, str(seconds), result, *build.kernel.arguments)
    return float(done.stdout)


def compare(expected_file: bytes, actual_file: bytes) -> None:
    """Raise unless two result files of harness.h match. NaN is never forgiven."""
    header, _, data = expected_file.partition(b"\n")
    code, *limits = header.decode().split()
    relative, absolute, outliers = map(float, limits)
    expected, actual = array(code, data), array(code, actual_file.partition(b"\n")[2])
    if not math.isfinite(sum(actual)):
        raise Failure("wrong", "an element is not finite, or was never written")
    if actual_file == expected_file:
        return
    misses = sum(
        not math.isclose(a, b, rel_tol=relative, abs_tol=absolute)
        for a, b in zip(expected, actual, strict=True)
    )
    if misses > outliers * len(expected) or not (relative or absolute or outliers):
        raise Failure("wrong", f"{misses} of {len(expected)} elements differ")


def reference_output(reference: Build, scratch: Path) -> bytes:
    if reference.failure:
        raise Failure("no reference", f"{reference.kernel.name}: {reference.failure}")
    path = CACHE / f"{fingerprint(reference.program.name, reference.kernel.arguments)}.out"
    if not path.exists():
        run_once(reference, 0, scratch / "reference")
        shutil.move(scratch / "reference", path)
    return path.read_bytes()


def compile_all(builds: list[Build], scratch: Path) -> None:
    """Kernels with the same sources share a program."""
    groups: dict[tuple[tuple[Path, ...], Compiler], list[Build]] = {}
    for build in builds:
        groups.setdefault((build.kernel.sources, build.compiler), []).append(build)

    def compile_group(group: list[Build]) -> None:
        try:
            program, remarks = build_program(group[0].kernel, group[0].compiler, scratch)
            for build in group:
                build.program, build.remarks = program, remarks
        except Failure as failure:
            for build in group:
                build.failure = failure

    CACHE.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(compile_group, groups.values()))


def measure(
    kernels: list[Kernel], compilers: list[Compiler], rounds: int, seconds: float, scratch: Path
) -> list[Build]:
    """Rounds are interleaved, so that a noisy spell hits every compiler. The best time counts."""
    references = {kernel: Build(kernel, REFERENCE) for kernel in kernels}
    builds = [Build(kernel, compiler) for kernel in kernels for compiler in compilers]
    compile_all([*references.values(), *builds], scratch)
    for kernel in kernels:
        reference_output(references[kernel], scratch)

    result = scratch / "result"
    for round_number in range(rounds):
        for build in (build for build in builds if not build.failure):
            try:
                time = run_once(build, seconds, os.devnull if round_number else result)
                if round_number == 0:
                    expected = reference_output(references[build.kernel], scratch)
                    compare(expected, result.read_bytes())
                build.seconds = min(build.seconds, time)
            except Failure as failure:
                build.failure, build.seconds = failure, math.inf
    return builds
