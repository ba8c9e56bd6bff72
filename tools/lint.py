"""Run the linters on every file of the project, or on the given ones. --format rewrites layout."""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from layout import layout_problems

ROOT = Path(__file__).resolve().parent.parent

# Programs that Weft compiles stand for users' code, so only checks for plain mistakes apply.
SAMPLE_CHECKS = "-*,bugprone-suspicious-*,bugprone-infinite-loop,bugprone-macro-repeated-*"


def project_files() -> list[str]:
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output(listing, text=True).split("\0")
    return [name for name in names if os.path.isfile(name)]


def tidy_commands(files: list[str]) -> list[list[str]]:
    database = json.loads(Path("build/compile_commands.json").read_text())
    built = {os.path.relpath(os.path.realpath(entry["file"])) for entry in database}
    tidy = ["clang-tidy-22", "--quiet"]
    commands = [[*tidy, "-p", "build", name] for name in files if name in built]
    samples = [n for n in files if n not in built and n.endswith((".c", ".cpp"))]
    for name in samples:
        if "NOLINTFILE" not in Path(name).read_text(errors="replace"):
            flags = ["-w", "-Isrc", *(["-std=c++20"] if name.endswith(".cpp") else [])]
            commands.append([*tidy, f"--checks={SAMPLE_CHECKS}", name, "--", *flags])
    return commands


def failure_of(command: list[str]) -> str:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    return f"{command[0]} failed:\n{done.stdout}{done.stderr}" if done.returncode else ""


def main() -> int:
    os.chdir(ROOT)
    files = [argument for argument in sys.argv[1:] if argument != "--format"] or project_files()
    c_family = [name for name in files if name.endswith((".c", ".h", ".cpp", ".hpp"))]
    if "--format" in sys.argv:
        return subprocess.call(["clang-format-22", "-i", *c_family]) if c_family else 0

    python = [name for name in files if name.endswith(".py")]
    typed = [name for name in python if not name.startswith("tests/")]
    shell = [name for name in files if re.search(r"\.(ba)?sh$|^dev$|^\.ci/run$", name)]
    checks = [
        (["clang-format-22", "--dry-run", "--Werror"], c_family),
        (["flake8"], python),
        (["shellcheck", "-x"], shell),
    ]
    # Each folder of scripts is a program of its own, whose module names may repeat another's.
    for folder in sorted({os.path.dirname(name) for name in typed}):
        scripts = [name for name in typed if os.path.dirname(name) == folder]
        borrowed = ["env", "MYPYPATH=bench:tools"] * (folder == "bench/applications")
        mypy = [*borrowed, "mypy", "--strict", f"--cache-dir=build/mypy/{folder}"]
        checks.append((mypy, scripts))
    commands = tidy_commands(c_family) + [tool + names for tool, names in checks if names]

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        problems = list(filter(None, pool.map(failure_of, commands)))
    if any(name.startswith("src/") for name in files):
        problems += layout_problems(Path("src"), Path("build/compile_commands.json"))
    print("\n".join(problems) or f"lint: {len(files)} files are clean")
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main())
