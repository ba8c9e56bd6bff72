"""Check the links and paths in pages of the manual, and run their examples.

Each page runs from top to bottom in a scratch folder, with Weft on the PATH. A fenced block is:

    ```c file=a.c      written to that file
    ```sh              run, and it must succeed; `sh unchecked` is only shown
    ```sh perf         the same where perf may take samples; elsewhere skipped, with its output
    ```text output     what the last commands printed: its lines, in order, with ... for any text

The files in tests/docs/Inputs stand for the reader's own. A block that builds Weft,
installs or measures (LONG_COMMAND) is not run; that what it names exists is still checked.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BLOCK = re.compile(r"^```([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
LONG_COMMAND = re.compile(r"\./dev |\b(python3|sudo|apt|(micro)?mamba|conda|git|cmake --install)\b")
FOLDERS = ["bench", "cmake", "docs", "examples", "fuzz", "models", "packaging", "src", "tests",
           "tools"]


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_references(page: Path) -> Iterator[str]:
    text = page.read_text()
    prose = re.sub(r"`[^`]*`", "code", BLOCK.sub("", text))
    for name, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"the link to {name}#{anchor} leads nowhere"
    commands = [body for _, body in BLOCK.findall(text) if LONG_COMMAND.search(body)]
    for words in [*re.findall(r"`([^`\n]+)`", BLOCK.sub("", text)), *commands]:
        for path in re.findall(rf"(?<![\w/.])(?:{'|'.join(FOLDERS)})/[\w/.-]*[\w/]", words):
            if not (ROOT / path).exists() and not re.search("[A-Z]{3}", path):
                yield f"there is no {path}"
    for verb in re.findall(r"\./dev (\w+)", text):
        if f"\n{verb})" not in (ROOT / "dev").read_text():
            yield f"./dev has no verb '{verb}'"
    if page.parent.name == "docs" and f"(docs/{page.name})" not in (ROOT / "README.md").read_text():
        yield "README.md does not link to this page"


def first_missing_line(expected: str, output: str) -> str | None:
    printed = (line.strip() for line in output.splitlines())
    for line in filter(None, map(str.strip, expected.splitlines())):
        pattern = ".*".join(map(re.escape, line.split("...")))
        if line != "..." and not any(re.fullmatch(pattern, other) for other in printed):
            return line
    return None


def can_sample() -> bool:
    trial = "perf record -q --no-bpf-event -o /dev/null true"
    return subprocess.run(trial, shell=True, capture_output=True, check=False).returncode == 0


def failed_examples(page: Path, build: Path, folder: Path) -> Iterator[str]:
    for name, target in [("build", build), *((name, ROOT / name) for name in FOLDERS)]:
        (folder / name).symlink_to(target)
    shutil.copytree(ROOT / "tests/docs/Inputs", folder, dirs_exist_ok=True)
    variables = {**os.environ, "HOME": str(folder), "PATH": f"{build}/bin:{os.environ['PATH']}"}
    output: str | None = ""
    for info, body in BLOCK.findall(page.read_text()):
        if file := re.search(r"file=(\S+)", info):
            (folder / file[1]).write_text(body)
        elif info == "text output" and output is not None:
            if line := first_missing_line(body, output):
                yield f"the output has no line '{line}':\n{output}"
        elif info == "sh perf" and not can_sample():
            output = None
        elif info in ("sh", "sh perf") and not LONG_COMMAND.search(body):
            done = subprocess.run(["bash", "-ec", body], cwd=folder, env=variables,
                                  stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                  stderr=subprocess.STDOUT, check=False)
            output = done.stdout.decode(errors="replace")
            if done.returncode != 0:
                yield f"these commands failed:\n{body}{output}"
                return


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pages", nargs="+", type=Path)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    chosen = parser.parse_args()
    problems = []
    for page in chosen.pages:
        with tempfile.TemporaryDirectory(prefix="weft-docs-") as folder:
            examples = failed_examples(page, chosen.build.resolve(), Path(folder))
            problems += [f"{page}: {problem}" for problem in [*broken_references(page), *examples]]
    print("\n".join(problems) or f"{len(chosen.pages)} pages are right")
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main())
