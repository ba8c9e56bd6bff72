"""Train the embedded model, branches.onnx, on the corpus. Arguments go to `weft train`."""

import os
import subprocess
import sys
from pathlib import Path

from corpus import BIN, CORPUS, MODELS, Program, dump_branches, for_each, programs


def dump(program: Program) -> Path:
    path = CORPUS / "dumps" / f"{program.name}.csv"
    return dump_branches(program.prepared(), program.profile(), path)


def main() -> int:
    chosen = [program for program in programs() if not program.is_left_out]
    dumps = for_each(chosen, dump, os.cpu_count() or 1)
    model = MODELS / "branches.onnx"
    return subprocess.call([BIN / "weft", "train", *dumps, "-o", model, *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
