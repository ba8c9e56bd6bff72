"""Build and run the programs of corpus.toml. Each step keeps its result, and is not done twice."""

import os
import shlex
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TypeVar

from inputs import write_inputs

MODELS = Path(__file__).resolve().parent
ROOT = MODELS.parent
BIN = ROOT / "build/bin"
OPT = ["opt-22", f"-load-pass-plugin={ROOT}/build/lib/weft/weft-passes.so"]
CORPUS = Path(os.environ.get("WEFT_CORPUS", ROOT / "build/corpus")).resolve()
INPUTS = CORPUS / "inputs"
Result = TypeVar("Result")

sys.path.append(str(ROOT / "tools"))
debian_source = import_module("debian_source")


def run(*command: str | Path, folder: Path | None = None) -> str:
    """A command's output. A failure ends the script, with the command's own messages."""
    variables = {**os.environ, "IN": str(INPUTS), "WORK": str(MODELS / "workloads")}
    done = subprocess.run(command, cwd=folder, env=variables, stdin=subprocess.DEVNULL,
                          capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        sys.exit(f"failed in {folder or '.'}: {shlex.join(map(str, command))[:400]}\n"
                 f"{done.stderr[-1500:]}")
    return done.stdout


@dataclass
class Program:
    name: str
    recipe: dict[str, str]

    @property
    def is_left_out(self) -> bool:
        return bool(self.recipe.get("left_out"))

    @property
    def folder(self) -> Path:
        return CORPUS / self.name

    def shell(self, script: str) -> str:
        return run("bash", "-ec", script, folder=self.folder / "source")

    def words(self, key: str) -> list[str]:
        """An entry of the recipe, as the shell expands it."""
        listing = self.shell(f"printf '%s\\0' {self.recipe.get(key, '')}")
        return [word for word in listing.split("\0") if word]

    def bitcode(self) -> list[Path]:
        """What clang's front end makes of each file at -O2, before any pass."""
        folder = self.folder / "bitcode"
        if not folder.is_dir():
            shutil.rmtree(self.folder, ignore_errors=True)
            debian_source.copy_source(self.name, self.folder / "source")
            self.shell(self.recipe.get("setup", ""))
            draft = self.folder / "draft"
            draft.mkdir()
            flags = ["-O2", "-w", "-Xclang", "-disable-llvm-passes", *self.words("flags")]
            skipped = self.words("except")
            for number, file in enumerate(f for f in self.words("sources") if f not in skipped):
                output = draft / f"{number:03}-{Path(file).stem}.bc"
                run("clang-22", *flags, "-c", "-emit-llvm", file, "-o", output,
                    folder=self.folder / "source")
            draft.rename(folder)
        return sorted(folder.iterdir())

    def link(self, executable: Path, *arguments: str | Path) -> None:
        run("clang++-22", *arguments, *self.words("libraries"), "-o", executable)

    def execute(self, executable: Path, raw_profiles: Path | None = None) -> None:
        """Run the workload, with its output in the file `output`."""
        variables = {"P": executable, "LLVM_PROFILE_FILE": f"{raw_profiles}/%m.profraw"}
        exports = "".join(f"export {k}={shlex.quote(str(v))}\n" for k, v in variables.items())
        self.shell(f"{exports}exec >../output\n{self.recipe['run']}")

    def collect_profile(self, executable: Path, profile: Path) -> None:
        raw = profile.with_name(f"{profile.name}.raw")
        shutil.rmtree(raw, ignore_errors=True)
        self.execute(executable, raw)
        run("llvm-profdata-22", "merge", raw, "-o", profile)

    def profile(self) -> Path:
        """The first two steps of training: build with instrumentation, and run."""
        profile, executable = self.folder / "profile", self.folder / "instrumented"
        bitcode = self.bitcode()
        if not executable.exists():
            # These act after the counters are placed, so they only save compile time.
            hurry = ["-fno-unroll-loops", "-fno-vectorize", "-fno-slp-vectorize",
                     "-mllvm", "-inline-threshold=0"]
            self.link(executable, "-O2", "-fprofile-generate", *hurry, *bitcode)
        if not profile.exists():
            self.collect_profile(executable, profile)
        return profile

    def prepared(self) -> list[Path]:
        """The bitcode as it is where -O2 applies a profile, so that dumping it again is quick."""
        def prepare(file: Path, output: Path) -> None:
            run(*OPT, f"-passes={first_passes()},weft-profile-prelude", file, "-o", output)

        return self.derive("prepared", prepare)

    def final_dump(self, name: str, *compiler: str | Path) -> Path:
        """The branches of the IR that a compiler ends with, each with its exact counts."""
        files = self.derive(name, lambda file, output: run(
            *compiler, "-O2", "-c", "-emit-llvm", file, "-o", output))
        profile, executable = self.folder / f"{name}.profile", self.folder / f"{name}.counting"
        if not profile.exists():
            # At -O0, counters go on the IR as it stands.
            self.link(executable, "-O0", "-fprofile-generate", *files)
            self.collect_profile(executable, profile)
        return dump_branches(files, profile, CORPUS / f"{name}-dumps" / f"{self.name}.csv",
                             "-weft-dump-late")

    def forget(self, name: str) -> None:
        """Make the next `final_dump` of that name start afresh."""
        shutil.rmtree(self.folder / name, ignore_errors=True)
        (self.folder / f"{name}.profile").unlink(missing_ok=True)

    def derive(self, name: str, step: Callable[[Path, Path], object]) -> list[Path]:
        """A folder with what `step` makes of each file of bitcode."""
        folder, draft, bitcode = self.folder / name, self.folder / f"{name}.draft", self.bitcode()
        if not folder.is_dir():
            draft.mkdir(exist_ok=True)
            for file in bitcode:
                step(file, draft / file.name)
            draft.rename(folder)
        return sorted(folder.iterdir())


@cache
def first_passes() -> str:
    """The passes of -O2 up to its last extension point before profiles are applied."""
    pipeline = run("opt-22", "-passes=default<O2>", "-print-pipeline-passes", "-disable-output",
                   os.devnull)
    return pipeline[:pipeline.index(",ipsccp")]


def dump_branches(files: list[Path], profile: Path, dump: Path, *options: str) -> Path:
    """The third step of training, for the branches that ran."""
    dump.parent.mkdir(exist_ok=True)
    dump.unlink(missing_ok=True)
    for file in files:
        run(*OPT, "-passes=weft-dump-branches", f"-weft-profile={profile}", f"-weft-dump={dump}",
            "-weft-dump-run-only", *options, "-disable-output", file)
    return dump


def programs() -> list[Program]:
    if not (INPUTS / "music.wav").exists():
        write_inputs(INPUTS, sorted(debian_source.source_folder("lua5.4").glob("src/*.c")))
    recipes = tomllib.loads((MODELS / "corpus.toml").read_text())
    return [Program(name, recipe) for name, recipe in recipes.items()]


def for_each(chosen: list[Program], job: Callable[[Program], Result], jobs: int) -> list[Result]:
    def announced(program: Program) -> Result:
        print(f"{program.name} ...", file=sys.stderr)
        return job(program)

    with ThreadPoolExecutor(jobs) as pool:
        return list(pool.map(announced, chosen))
