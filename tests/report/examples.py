"""Compile the example of each remark that has a runnable one, and look for the remark."""

import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

weftcc, weft, folder = sys.argv[1], sys.argv[2], Path(sys.argv[3])
folder.mkdir(exist_ok=True)
listing = subprocess.check_output([weft, "explain"], text=True)
numbers = [line.split()[0] for line in listing.splitlines()]
assert len(numbers) == len(set(numbers)), "a number is used twice"

promised = defaultdict(list)
pages = subprocess.check_output([weft, "explain", *numbers], text=True)
for number, page in zip(numbers, re.split(r"^remark #", pages, flags=re.M)[1:]):
    example = page.split("Example:\n\n")[1]
    assert example.strip(), f"remark {number} has no example"
    if example.startswith("    // weftcc "):
        promised[example.rstrip()].append(number)

failures = 0
for example, wanted in promised.items():
    (folder / "example.c").write_text(example + "\n")
    flags = example.splitlines()[0].split()[2:]
    report = subprocess.check_output(
        [weftcc, "--target=x86_64-linux-gnu", "-w", "-c", "example.c", *flags, "-qopt-report=3",
         "-qopt-report-stdout", "-qopt-report-format=vs", "-qopt-report-show=all"],
        text=True, cwd=folder)
    missing = [number for number in wanted if f"remark #{number}:" not in report]
    if missing:
        failures += 1
        print(f"no remark {missing} for\n{example}\n{report}")
print(f"{len(promised)} examples")
sys.exit(failures > 0 or len(promised) < 30)
