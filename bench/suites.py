"""The benchmark's kernels, and the compilers and flags that build them."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
CLANG, FLANG = "clang-22", "flang-22"
SUITES = ("kernels", "further", "reworked", "even", "directives", "textbook", "unfavourable",
          "shapes", "everyday")
TEXTBOOK_SETS = {"textbook": "first set", "textbook/reordered": "second set",
                 "textbook/apart": "set written apart"}
TINY_SIZES = ("2", "3", "4", "5", "7", "8", "12", "17", "24", "33")

AVX2 = ("-O3", "-march=x86-64-v3")
FLAG_SETS = {
    # What ISPC does by default: math sets no errno, and multiply-adds are fused.
    "fast": (*AVX2, "-fopenmp-simd", "-fno-math-errno", "-ffp-contract=fast"),
    "plain": (*AVX2, "-fopenmp-simd"),
    "baseline": ("-O2", "-fopenmp-simd"),
    "exact": (*AVX2, "-ffp-contract=off"),
}
ISPC_FLAGS = ("-O3", "--pic", "--woff", "--opt=disable-assertions")
ISPC_TARGETS = ("avx2-i32x8", "avx2-i32x16")


@dataclass(frozen=True)
class Kernel:
    name: str
    sources: tuple[Path, ...]
    main: Path
    arguments: tuple[str, ...] = ()
    group: str = ""  # Kernels of one group are also summed up by themselves.

    @property
    def twin(self) -> Path:
        return self.sources[0].with_suffix(".ispc")

    @property
    def needs_directive(self) -> bool:
        """Whether only its directive allows vector math or a reordered sum."""
        permission = r"\b(exp|log|sin|cos|pow)f?\(|reduction\("
        return any(re.search(permission, source.read_text()) for source in self.sources)


@dataclass(frozen=True)
class Compiler:
    name: str
    command: tuple[str, ...]
    linker: str = CLANG
    is_weft: bool = False

    @property
    def is_ispc(self) -> bool:
        return self.name.startswith("ispc")

    def command_for(self, source: Path) -> list[str]:
        """GCC's driver takes any language; LLVM and Weft have another for Fortran."""
        driver, *flags = self.command
        if source.suffix == ".f90":
            driver = re.sub(r"weftcc$", "weftfc", FLANG if driver == CLANG else driver)
        flags += own_flags(source) * (self.name != "reference")
        return [driver, *flags, *thread_flags(source), *["-c"] * (not self.is_ispc)]

    def libraries_for(self, source: Path) -> list[str]:
        fortran = "-l:libgfortran.so.5" if self.name == "gcc" else "-lflang_rt.runtime"
        runtime = {".cpp": ["-lstdc++"], ".f90": [fortran]}.get(source.suffix, [])
        return [*runtime, *thread_flags(source), "-lm"]


def thread_flags(source: Path) -> list[str]:
    return ["-fopenmp"] * ("omp parallel" in source.read_text())


def own_flags(source: Path) -> list[str]:
    """A source's first line may end with the flags that its users would add."""
    named = re.match(r".* Flags: (-[^*\n]*)", source.read_text())
    return named[1].split() if named else []


def folder_kernels(folder: Path) -> list[Kernel]:
    """NAME.c is the kernel, NAME_main.c sets it up, and NAME_callee.c holds what it calls."""
    kernels = []
    for main in sorted(folder.glob("*_main.c")):
        name = main.name.removesuffix("_main.c")
        sources = (folder / f"{name}.c", *folder.glob(f"{name}_callee.c"))
        kernels.append(Kernel(name, sources, main))
    return kernels


def defining_file(function: str, folder: Path) -> Path:
    definition = re.compile(rf'^(extern "C" )?(void|subroutine) {function}\(', re.MULTILINE)
    sources = (path for path in folder.iterdir() if path.suffix in (".c", ".cpp", ".f90"))
    return next(path for path in sources if definition.search(path.read_text()))


def textbook_kernels(tiny: bool = False) -> list[Kernel]:
    """Each row of the table in each main.c, at its two sizes or at the tiny ones."""
    kernels = []
    for folder, group in TEXTBOOK_SETS.items():
        main = HERE / folder / "main.c"
        for name, *own in re.findall(r"^NEST\((\w+), (\d+), (\d+)", main.read_text(), re.MULTILINE):
            sources = (defining_file(name, main.parent),)
            groups = {own[0]: f"{group}, small", own[1]: f"{group}, large"}
            kernels += [
                Kernel(f"{name}/{size}", sources, main, (name, size), groups.get(size, ""))
                for size in (TINY_SIZES if tiny else own)
            ]
    return kernels


def sources_beside(main: Path) -> tuple[Path, ...]:
    return tuple(sorted(set(main.parent.glob("*.c")) - {main}))


def unfavourable_kernels() -> list[Kernel]:
    """Each row of the table in main.c, at each of its sizes."""
    main = HERE / "unfavourable/main.c"
    sources = sources_beside(main)
    rows = re.findall(r"CASE\((\w+), \w+, ([\d, ]+)\)", main.read_text())
    return [
        Kernel(f"{name}/{size}", sources, main, (name, size))
        for name, sizes in rows
        for size in sizes.split(", ")
    ]


def shape_kernels() -> list[Kernel]:
    """Each row of the table in main.c."""
    main = HERE / "shapes/main.c"
    sources = sources_beside(main)
    names = re.findall(r"CASE\((\w+), \d+,", main.read_text())
    return [Kernel(name, sources, main, (name,)) for name in names]


def everyday_kernels() -> list[Kernel]:
    """Each row of the table in main.c, with the file of its name."""
    main = HERE / "everyday/main.c"
    names = re.findall(r"^ +CASE\((\w+),", main.read_text(), re.MULTILINE)
    return [Kernel(name, tuple(main.parent.glob(f"{name}.*")), main, (name,)) for name in names]


def suite_kernels(suite: str) -> list[Kernel]:
    if suite == "textbook":
        return textbook_kernels()
    if suite == "unfavourable":
        return unfavourable_kernels()
    if suite == "shapes":
        return shape_kernels()
    if suite == "everyday":
        return everyday_kernels()
    return folder_kernels(HERE / suite if suite in SUITES else Path(suite).resolve())


def find_program(variable: str, *names: str) -> str | None:
    for name in [os.environ[variable]] if variable in os.environ else names:
        if path := shutil.which(name):
            return os.path.abspath(path)
    return None


def find_gcc() -> str | None:
    return find_program("GCC", "gcc-16", "x86_64-conda-linux-gnu-gcc", "gcc")


def has_polly() -> bool:
    probe = [CLANG, "-mllvm", "-polly", "-fsyntax-only", "-x", "c", os.devnull]
    return subprocess.run(probe, capture_output=True, check=False).returncode == 0


def weft(name: str, flags: tuple[str, ...], driver: Path | None = None) -> Compiler:
    usual = Path(os.environ.get("WEFTCC", HERE.parent / "build/bin/weftcc"))
    path = os.path.abspath(driver or usual)
    return Compiler(name, (path, *flags, "-Rpass=weft-vectorize"), path, is_weft=True)


def peers(names: list[str], flags: tuple[str, ...]) -> list[Compiler]:
    """Those of the named compilers that are installed."""
    found = [Compiler("clang", (CLANG, *flags))]
    if "gcc" in names and (gcc := find_gcc()):
        found.append(Compiler("gcc", (gcc, *flags, "-fPIE")))
    if "polly" in names and has_polly():
        found.append(Compiler("polly", (CLANG, *flags, "-mllvm", "-polly")))
    if "ispc" in names and (ispc := find_program("ISPC", "ispc")):
        for target in ISPC_TARGETS:
            found.append(Compiler(f"ispc {target}", (ispc, *ISPC_FLAGS, f"--target={target}")))
    return found


def version(compiler: Compiler) -> str:
    text = subprocess.check_output([compiler.command[0], "--version"], text=True)
    number = re.search(r"\d+\.\d+\.\d+", text)
    return f"{compiler.name.split()[0]} {number[0] if number else ''}"
