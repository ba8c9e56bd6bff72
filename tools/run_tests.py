"""Run lit on all tests or on the given paths, and end with a line of counts."""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

BUILD = Path(__file__).resolve().parent.parent / "build"


def main() -> int:
    llvm_bin = subprocess.check_output(["llvm-config-22", "--bindir"], text=True).strip()
    results = BUILD / "test-results.json"
    results.unlink(missing_ok=True)
    arguments = [a if a.startswith("-") else str(BUILD / a) for a in sys.argv[1:] or ["tests"]]
    lit = [f"{llvm_bin}/lit", "-sv", "--no-progress-bar", "-o", str(results), *arguments]
    status = subprocess.call(lit)
    if not results.exists():
        return status or 1

    codes = Counter(test["code"] for test in json.loads(results.read_text())["tests"])
    passed, skipped = codes["PASS"], codes["UNSUPPORTED"] + codes["EXCLUDED"]
    failed = codes.total() - passed - skipped
    print(f"{passed} passed, {failed} failed" + (f", {skipped} skipped" if skipped else ""))
    return status


if __name__ == "__main__":
    sys.exit(main())
