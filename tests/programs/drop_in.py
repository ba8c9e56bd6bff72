"""Build Debian packages with only the compiler variables changed, and run their own tests.

It fails if a build or a test fails, or if a package compiled nothing with Weft in one of its
languages.
"""

import argparse
import os
import shlex
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from run import HERE, ROOT, Failure, SourceError, copy_source, shell

COMPILERS = {"CC": "weftcc", "CXX": "weftc++", "FC": "weftfc", "F77": "weftfc"}
LANGUAGES = {".c": "C", ".cc": "C++", ".cpp": "C++", ".f": "Fortran", ".f90": "Fortran"}


@dataclass(frozen=True)
class Package:
    system: str
    languages: str
    build: str
    test: str


def cmake(languages, options=""):
    build = f"cmake -B _build -DCMAKE_BUILD_TYPE=Release {options} && cmake --build _build"
    return Package("CMake", languages, build, "ctest --test-dir _build --no-tests=error")


def meson(languages, options=""):
    build = f"meson setup _build --buildtype=release {options} && meson compile -C _build -j1"
    return Package("Meson", languages, build, "meson test -C _build -t 10 --num-processes 1")


def autotools(languages, test="make check"):
    return Package("Autotools", languages, "autoreconf -fi && sh ./configure && make", test)


# A makefile that sets its compiler itself gets the variable on the command line.
PACKAGES = {
    "zlib": Package("make", "C", "./configure && make", "make test"),
    "bzip2": Package("make", "C", 'make CC="$CC"', 'make CC="$CC" test'),
    "xxhash": Package("make", "C", "make xxhsum", "make check"),
    "lzip": Package("make", "C++", './configure CXX="$CXX" && make', "make check"),
    # Debian has taken out its copies of BLAS and LINPACK.
    "lbfgsb": Package(
        "make",
        "Fortran",
        'make FC="$FC" BLAS=-lblas LINPACK=-llapack lbfgsb_77_1 lbfgsb_90_1',
        'sh "$INPUTS/test_lbfgsb.sh"',
    ),
    "cjson": cmake("C"),
    "libyaml": cmake("C"),
    "muparser": cmake("C C++"),
    "fribidi": meson("C", "-Ddocs=false"),
    "tinyxml2": meson("C++"),
    "libogg": autotools("C"),
    "libb2": autotools("C"),
    "minpack": autotools("Fortran", 'sh "$INPUTS/test_minpack.sh"'),
}


def write_compilers(folder, tools, flags, log):
    """Scripts that note each command and run Weft. They go by its names, as build systems look."""
    folder.mkdir()
    for name in set(COMPILERS.values()):
        note = f'echo "$@" >> {shlex.quote(str(log))}'
        command = f'exec {shlex.quote(str(tools / name))} "$@" {flags}'
        (folder / name).write_text(f"#!/bin/sh\n{note}\n{command}\n")
        (folder / name).chmod(0o755)


def summarize(log):
    """How many of the package's own files were compiled in each language, and if with OpenMP."""
    probes = ("conftest", "CMakeScratch", "CompilerId", "meson-private", "ztest")
    commands = [line for line in log.splitlines() if not any(probe in line for probe in probes)]
    words = [word for command in commands for word in command.split()]
    sources = {word for word in words if Path(word).suffix in LANGUAGES}
    counts = Counter(LANGUAGES[Path(source).suffix] for source in sources)
    return counts, any(word.startswith("-fopenmp") for word in words)


def check(name, options, scratch):
    package, log = PACKAGES[name], scratch / "commands"
    log.touch()
    write_compilers(scratch / "bin", options.bin.resolve(), options.flags, log)
    environment = {key: value for key, value in os.environ.items() if "LAUNCHER" not in key}
    environment |= {key: str(scratch / "bin" / value) for key, value in COMPILERS.items()}
    environment |= {"INPUTS": str(HERE / "Inputs"), "CCACHE_DISABLE": "1"}

    folder = copy_source(name, scratch / name)
    shell(package.build, folder, environment)
    counts, has_openmp = summarize(log.read_text())
    if missing := set(package.languages.split()) - set(counts):
        raise Failure(f"Weft compiled no {' or '.join(sorted(missing))}")
    shell(package.test, folder, environment)
    files = ", ".join(f"{count} {language}" for language, count in sorted(counts.items()))
    return [package.system, files, "yes" if has_openmp else "", "pass"]


def print_row(cells):
    print("|", " | ".join(f"{cell:16}" for cell in cells), "|", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("packages", nargs="*", metavar="PACKAGE", help=f"default: {', '.join(PACKAGES)}")
    add("--flags", default="", help="to end every command with, such as --flags='-O3 -ipo'")
    add("--bin", type=Path, default=ROOT / "build/bin", help="the folder that holds weftcc")
    options = parser.parse_args()
    for name in set(options.packages) - set(PACKAGES):
        parser.error(f"unknown package '{name}'; choose from {', '.join(PACKAGES)}")

    print_row(["package", "build system", "files", "OpenMP", "its tests"])
    print_row(["-" * 16] * 5)
    status = 0
    for name in dict.fromkeys(options.packages or PACKAGES):
        with tempfile.TemporaryDirectory(prefix="weft-drop-in-") as scratch:
            try:
                print_row([name, *check(name, options, Path(scratch))])
            except (Failure, SourceError) as error:
                print_row([name, PACKAGES[name].system, "", "", "FAIL"])
                print(f"{name}: {error}", file=sys.stderr)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
