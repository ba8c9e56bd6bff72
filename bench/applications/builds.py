"""Build an application with one compiler, in a folder where the work can go on by hand.

The folder has build.sh, with a line for each file and one that links, and run.sh.
"""

import fcntl
import json
import math
import re
import resource
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from debian_source import source_folder
from measure import Failure, fingerprint, step
from programs import LANGUAGES, Program

HERE = Path(__file__).resolve().parent
FLAGS = "-O3 -march=native"


@dataclass(frozen=True)
class Toolchain:
    name: str
    drivers: tuple[str, ...]  # For each of LANGUAGES.
    flags: str
    link_flags: str = ""

    def driver(self, program: Program) -> str:
        return self.drivers[LANGUAGES.index(program.language)]

    def stamp(self, program: Program) -> object:
        """Changes when the compiler does."""
        driver = self.driver(program)
        plugins = sorted(Path(driver).resolve().parent.glob("../lib/weft/*.so"))
        version = step("no compiler", driver, "--version").stdout
        return version, [path.stat().st_mtime for path in plugins]


@dataclass
class Build:
    """One application built by one compiler, and what became of it."""

    program: Program
    toolchain: Toolchain
    folder: Path = Path()
    steps: dict[str, str] = field(default_factory=dict)  # The script that makes each file.
    compile_seconds: dict[str, float] = field(default_factory=dict)  # Of each step.
    code_bytes: int = 0
    seconds: float = math.inf
    is_exact: bool = False  # Whether its output is clang's to the byte.
    failure: Failure | None = None


def shell(status: str, script: str, folder: Path) -> float:
    """Run a script in a folder, and return its CPU time."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    step(status, "sh", "-ec", f"cd {shlex.quote(str(folder))}; exec </dev/null\n{script}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Several checkouts may share a cache."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with open(f"{folder}.lock", "w", encoding="utf-8") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def make_empty(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()


def variables(program: Program, inputs: Path) -> str:
    values = {"SOURCE": source_folder(program.name), "HERE": HERE, "INPUTS": inputs}
    return " ".join(f"{name}={shlex.quote(str(path))}" for name, path in values.items()) + "\n"


def prepared_inputs(program: Program, cache: Path) -> Path:
    key = fingerprint(program.prepare, (HERE / "inputs.py").read_bytes())
    folder = cache / program.name / f"inputs-{key}"
    with locked(folder):
        if not (folder / "done").exists():
            make_empty(folder)
            shell("no input", f"{variables(program, folder)}{program.prepare}\ntouch done", folder)
    return folder


def source_files(program: Program, inputs: Path) -> list[Path]:
    files, roots = [], {"$HERE": HERE, "$INPUTS": inputs}
    for pattern in program.sources.split():
        first, _, rest = pattern.partition("/")
        root = roots.get(first, source_folder(program.name))
        if not (matches := sorted(root.glob(rest if first in roots else pattern))):
            raise Failure("no source", f"{program.name} has no {pattern}")
        files += matches
    return files


def object_name(source: Path) -> str:
    return "driver.o" if source.is_relative_to(HERE) else f"{source.stem}.o"


def commands(program: Program, toolchain: Toolchain, files: list[Path]) -> dict[str, str]:
    """What makes each object, and then the program."""
    driver = shlex.quote(toolchain.driver(program))
    flags = f'{FLAGS} -w -I"$INPUTS" {program.flags} {toolchain.flags}'
    if toolchain.name == "gcc":
        flags += f" {program.gcc_flags}"
    made = {
        object_name(file): f"{driver} {flags} -c {shlex.quote(str(file))} -o {object_name(file)}"
        for file in files
    }
    libraries = f"{toolchain.link_flags} {program.link_flags} -lm"
    link = f"{driver} {toolchain.flags} {' '.join(made)} {libraries} -o program"
    return {**made, "program": link}


def code_bytes(objects: list[Path]) -> int:
    sections = subprocess.check_output(["size", "-A", *objects], text=True)
    return sum(map(int, re.findall(r"^\.text\S* +(\d+)", sections, re.MULTILINE)))


def compile_program(build: Build, cache: Path, kept: Path | None, only: list[str]) -> None:
    """A peer's build goes into the cache, and Weft's into `kept`. Neither is made twice.

    With `only`, just those files of the last build are compiled again.
    """
    program, toolchain = build.program, build.toolchain
    inputs = prepared_inputs(program, cache)
    files = source_files(program, inputs)
    header, steps = variables(program, inputs), commands(program, toolchain, files)
    drivers = [file.read_bytes() for file in files if file.is_relative_to(HERE)]
    script = "\n".join(steps.values()) + "\n"
    key = fingerprint(toolchain.stamp(program), script.replace(str(HERE), ""), drivers,
                      program.prepare)
    folder = kept / program.name if kept else cache / program.name / f"{toolchain.name}-{key}"
    build.folder, notes = folder, folder / "build.json"
    build.steps = {name: header + command for name, command in steps.items()}

    with locked(folder):
        last = json.loads(notes.read_text())["key"] if notes.exists() else None
        if last != key:
            wanted = set(steps)
            if only and last:
                wanted, key = {"program", *(f"{Path(name).stem}.o" for name in only)}, "mixed"
            else:
                make_empty(folder)
            (folder / "build.sh").write_text(header + script)
            for name in filter(wanted.__contains__, steps):
                shell("no build", build.steps[name], folder)
            notes.write_text(json.dumps({"key": key}))
        (folder / "run.sh").write_text(f"{header}{program.workload}\n")
    build.code_bytes = code_bytes(sorted(folder.glob("*.o")))


def time_compilers(builds: list[Build]) -> None:
    """Compile each file again, with each compiler in turn, so that all meet the same noise."""
    for name in builds[0].steps:
        for build in builds:
            with locked(build.folder):
                build.compile_seconds[name] = shell("no build", build.steps[name], build.folder)


def run_workload(build: Build) -> tuple[float, str]:
    """Its CPU time and its output."""
    with locked(build.folder):
        (build.folder / "output").unlink(missing_ok=True)
        seconds = shell("fault", (build.folder / "run.sh").read_text(), build.folder)
        return seconds, (build.folder / "output").read_text(errors="replace")
