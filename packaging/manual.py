"""Write the manual pages, or the tables of docs/flags.md, from what the programs' --help says."""

import argparse
import re
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
FLAGS_PAGE = HERE.parent / "docs/flags.md"
Entries = list[tuple[str, str]]  # a spelling and its meaning


def output_of(*command: Path | str) -> str:
    return subprocess.check_output(command, text=True)


def driver_sections(programs: Path) -> dict[str, Entries]:
    """OPTIONS, WARNINGS and ENVIRONMENT, which follow clang's own help."""
    sections = re.findall(r"^WEFT (\w+).*:\n((?: .*\n)+)", output_of(programs / "weftcc", "--help"),
                          re.MULTILINE)
    return {title: re.findall(r"  (.*)\n +(.*)\n", body) for title, body in sections}


def roff(text: str) -> str:
    escaped = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")
    escaped = re.sub(r"`([^`]*)`", r"\\fB\1\\fR", escaped)
    return re.sub(r"^\.", r"\\&.", escaped, flags=re.MULTILINE)


def roff_list(entries: Entries) -> str:
    return "\n".join(f".TP\n\\fB{roff(name)}\\fR\n{roff(meaning)}." for name, meaning in entries)


def roff_commands(weft: Path) -> str:
    """Each command's own help, with its tables and examples laid out as they are."""
    lines = []
    for name in re.findall(r"^  (\w+) ", output_of(weft, "--help"), re.MULTILINE):
        lines.append(f".SS weft {name}")
        for paragraph in output_of(weft, name, "--help").strip().split("\n\n"):
            is_laid_out = re.search(r"^(usage:| )", paragraph, re.MULTILINE)
            lines += [".PP", ".nf" if is_laid_out else ".fi", roff(paragraph), ".fi"]
    return "\n".join(lines)


def write_pages(programs: Path, folder: Path) -> None:
    fields = {title: roff_list(entries) for title, entries in driver_sections(programs).items()}
    fields["COMMANDS"] = roff_commands(programs / "weft")
    fields["VERSION"] = output_of(programs / "weft", "--version").split()[-1]
    for page in ["weftcc.1", "weft.1"]:
        template = (HERE / f"{page}.in").read_text()
        (folder / page).write_text(re.sub(r"@([A-Z]+)@", lambda name: fields[name[1]], template))


def table_row(spelling: str, meaning: str) -> str:
    cell = re.sub(r"(^|(?<= ))(?!\(or )[^ ]+?(?=,? |\)?$)", r"`\g<0>`", spelling)
    return "| " + " | ".join(text.replace("|", r"\|") for text in (cell, meaning)) + " |\n"


def flags_page(programs: Path) -> str:
    """The page as it is, with the rows of the table under each section's heading written anew."""
    page = FLAGS_PAGE.read_text()
    for title, entries in driver_sections(programs).items():
        table = re.search(rf"^## {title.title()}\n.*?^\|---\|---\|\n((?:\|[^\n]*\n)*)", page,
                          re.MULTILINE | re.DOTALL)
        assert table, f"{FLAGS_PAGE} has no table for {title}"
        rows = "".join(table_row(*entry) for entry in entries)
        page = page[:table.start(1)] + rows + page[table.end(1):]
    return page


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=HERE.parent / "build/bin")
    parser.add_argument("--pages", type=Path, metavar="DIR", help="write the manual pages there")
    parser.add_argument("--check", action="store_true", help="fail if docs/flags.md is out of date")
    chosen = parser.parse_args()
    if chosen.pages:
        write_pages(chosen.bin, chosen.pages)
    elif not chosen.check:
        FLAGS_PAGE.write_text(flags_page(chosen.bin))
    elif flags_page(chosen.bin) != FLAGS_PAGE.read_text():
        raise SystemExit("docs/flags.md is out of date: run python3 packaging/manual.py")


if __name__ == "__main__":
    main()
