"""Measure what the optimization report costs.

    python3 tools/time_report.py compile [--rounds N]   CPU time for lua5.4, report off and on
    python3 tools/time_report.py page [--loops N]       time for Chromium to lay out a large page
"""

import argparse
import resource
import subprocess
import tempfile
from pathlib import Path

from browser import run_in_page
from check_report import PACKAGE_FLAGS, ROOT, package_sources, write_packaging_headers

WEFTCC, WEFT = str(ROOT / "build/bin/weftcc"), str(ROOT / "build/bin/weft")

PAGE_SCRIPT = """
document.body.getBoundingClientRect();
say(`${document.getElementById("count").textContent}, laid out after`
    + ` ${(performance.now() / 1000).toFixed(2)} s`);
const start = performance.now(), box = document.getElementById("search");
box.value = "reads what";
box.dispatchEvent(new Event("input"));
document.body.getBoundingClientRect();
say(`a search takes ${((performance.now() - start) / 1000).toFixed(2)} s`);
"""


def cpu_seconds(command: list[str], folder: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, cwd=folder, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def time_compiling(folder: Path, rounds: int) -> None:
    """Each file counts with its fastest round, and the compilers take turns."""
    compilers = {"clang": ["clang-22"], "report off": [WEFTCC],
                 "level 2": [WEFTCC, "-qopt-report=2"], "level 3": [WEFTCC, "-qopt-report=3"]}
    write_packaging_headers(folder)
    totals = dict.fromkeys(compilers, 0.0)
    for source in package_sources("lua5.4"):
        flags = ["-O2", "-w", "-I.", *PACKAGE_FLAGS["lua5.4"], "-c", str(source)]
        times = [[cpu_seconds(compiler + flags, folder) for compiler in compilers.values()]
                 for _ in range(rounds)]
        for name, column in zip(compilers, zip(*times)):
            totals[name] += min(column)
    for name, seconds in totals.items():
        print(f"{name:11} {seconds:6.2f} s  {seconds / totals['report off']:.3f}")


def time_page(folder: Path, loops: int) -> None:
    bodies = ["a[i] = a[i - 1] * 3;", "g(a[i]);", "a[i] += i;", "s = s * 31 + a[i];"]
    nest = "".join(f"    for (int i = 1; i < n; i++)\n        {body}\n" for body in bodies)
    functions = (f"int f{i}(int n, int s, int *a) {{\n{nest}    return s;\n}}\n"
                 for i in range(loops // len(bodies)))
    (folder / "many.c").write_text("void g(int);\n" + "".join(functions))
    subprocess.run([WEFTCC, "-O2", "-qopt-report-format=json", "-c", "-emit-llvm", "many.c"],
                   cwd=folder, check=True)
    seconds = cpu_seconds([WEFT, "report", "html", "-o", "page.html"], folder)
    print(f"{loops} source loops: weft report html takes {seconds:.2f} s")
    print(run_in_page(folder / "page.html", PAGE_SCRIPT), end="")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("what", choices=["compile", "page"])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--loops", type=int, default=10000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.what == "compile":
            time_compiling(Path(folder), arguments.rounds)
        else:
            time_page(Path(folder), arguments.loops)


if __name__ == "__main__":
    main()
