"""Measure again what docs/benchmarks.md shows, and write it into that page.

Each table there follows a comment that holds its command. With arguments, only the tables whose
heading holds one of them are renewed. Under `<!-- in brief -->`, the rows of a table are left out.
"""

import re
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/benchmarks.md"
TABLE = re.compile(r"(^### (.*)\n(?:(?!#).*\n)*?<!-- (.*) -->\n)(?:.*\n)*?(?=<!-- end -->)", re.M)


def renew(table: re.Match[str]) -> str:
    lead, heading, command = table.groups()
    if sys.argv[1:] and not any(word.lower() in heading.lower() for word in sys.argv[1:]):
        return table[0]
    print(command, flush=True)
    script = command.replace("./dev bench applications", "bench/applications/applications.py")
    arguments = shlex.split(script.replace("./dev bench", "bench/run.py"))
    output = subprocess.check_output([sys.executable, *arguments], cwd=ROOT, text=True)
    print(output)
    # Lines outside a table become a list, so that Markdown keeps them apart.
    body = re.sub(r"^(?=\w)", "- ", output.replace("\non ", ", on "), flags=re.M)
    if "<!-- in brief -->" in lead:
        body = in_brief(body)
    return f"{lead}\n`{command}`\n\n{body}\n"


def in_brief(body: str) -> str:
    """Only the lines around the table."""
    return re.sub(r"^(?:\|.*\n)+\n", "", body, flags=re.M)


def main() -> int:
    try:
        PAGE.write_text(TABLE.sub(renew, PAGE.read_text(encoding="utf-8")), encoding="utf-8")
    except subprocess.CalledProcessError as error:
        print(f"{error.output}record: a run failed, so the page is unchanged", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
