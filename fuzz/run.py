"""Fuzz one parser or each in turn, or replay the seeds. See docs/fuzzing.md."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# For each target: the sources whose strings make its dictionary, and stored samples as more seeds.
TARGETS: dict[str, tuple[list[str], list[str]]] = {
    "flags": (["src/driver/*.c", "src/options/*.def", "src/formats/report_selection.c"], []),
    "pragmas": (["src/directive/front/pragmas.c"], []),
    "annotations": (["src/precision/numbers/annotation.c"], []),
    "ranges": (["src/precision/profile/range_file.c"], ["tests/precision/Inputs/version*.ranges"]),
    "reports": (["src/formats/report_json.c"], ["tests/viewer/Inputs/*[0-9].json"]),
    "embedded": (["src/formats/report_json.c"], ["tests/report/Inputs/embedded*.bin"]),
    "samples": (["src/viewer/samples.c"], []),
    "dumps": (["src/formats/branch_dump_read.c"], ["tests/train/Inputs/version*.csv"]),
    "variants": ([], []),
    "plans": (["src/plan/read.c", "src/plan/fields.c", "src/plan/ops.def"], []),
    "models": ([], ["tests/train/Inputs/version*.onnx"]),
}


def matching(patterns: list[str]) -> list[Path]:
    return sorted(path for pattern in patterns for path in ROOT.glob(pattern))


def seeds(target: str) -> list[str]:
    return [str(path) for path in matching([f"fuzz/seeds/{target}/*", *TARGETS[target][1]])]


def dictionary(target: str) -> str:
    text = "".join(path.read_text() for path in matching(TARGETS[target][0]))
    strings = {*re.findall(r'"[-\w=.+*]{1,60}"', text), '"9223372036854775807"', '"2147483647"'}
    return "".join(string.replace("*", "") + "\n" for string in sorted(strings - {'"*"'}))


def fuzz_flags(target: str, seconds: int, scratch: Path) -> list[str]:
    kept = ROOT / "build/fuzzing" / target
    (kept / "corpus").mkdir(parents=True, exist_ok=True)
    (scratch / "dictionary").write_text(dictionary(target))
    (scratch / "seeds").write_text(",".join(seeds(target)))
    return [f"-max_total_time={seconds}", "-max_len=8192", f"-dict={scratch}/dictionary",
            f"-seed_inputs=@{scratch}/seeds", f"-artifact_prefix={kept}/", f"{kept}/corpus"]


def passes(programs: Path, target: str, seconds: int) -> bool:
    """With no seconds, each seed runs once."""
    # Each input gets files of its own, which is many times faster in memory.
    in_memory = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
    with tempfile.TemporaryDirectory(prefix="weft-fuzz-", dir=in_memory) as scratch:
        flags = fuzz_flags(target, seconds, Path(scratch)) if seconds else seeds(target)
        command = [str(programs / target), "-close_fd_mask=3", "-timeout=20", *flags]
        variables = {**os.environ, "TMPDIR": scratch}
        done = subprocess.run(command, env=variables, stderr=subprocess.PIPE, text=True,
                              errors="replace", check=False)
    if done.returncode != 0:
        log = [line for line in done.stderr.splitlines() if not re.match(r"#\d|\tNEW_FUNC", line)]
        print(*log, f"{target}: FAILED", sep="\n")
        return False
    runs = re.findall(r"^#(\d+)\s+DONE\s+cov: (\d+)", done.stderr, re.MULTILINE)
    extent = "{} inputs, {} edges".format(*runs[0]) if runs else f"{len(flags)} seeds"
    print(f"{target}: no finding in {extent}", flush=True)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    parser.add_argument("target", nargs="?", choices=["all", *TARGETS], default="all")
    parser.add_argument("seconds", nargs="?", type=int, default=60,
                        help="for each target (60); 0 only replays the seeds")
    parser.add_argument("--programs", type=Path, default=ROOT / "build/checked/fuzz",
                        help="the folder of the built targets")
    chosen = parser.parse_args()
    targets = list(TARGETS) if chosen.target == "all" else [chosen.target]
    results = [passes(chosen.programs, target, chosen.seconds) for target in targets]
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
