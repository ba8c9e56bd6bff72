"""Turn timings into tables, which read as Markdown too, and into a chart."""

import math
import re
from collections.abc import Iterable
from statistics import geometric_mean
from xml.sax.saxutils import escape

from measure import Build
from suites import Kernel

Row = dict[str, Build]  # By column.
Rows = dict[Kernel, Row]
PEERS = ("clang", "gcc", "polly")


def make_rows(builds: list[Build]) -> Rows:
    """ISPC's column holds the better of its targets."""
    rows: Rows = {}
    for build in builds:
        row = rows.setdefault(build.kernel, {})
        column = "ispc" if build.compiler.is_ispc else build.compiler.name
        if column not in row or build.seconds < row[column].seconds:
            row[column] = build
    return rows


def speedup(row: Row, column: str, rivals: Iterable[str] = ("clang",)) -> float:
    """Over the best of the rivals. A failed build counts as clang's, its user's fallback."""

    def seconds(name: str) -> float:
        return row["clang" if row[name].failure else name].seconds

    return min(seconds(rival) for rival in rivals if rival in row) / seconds(column)


def cell(row: Row, column: str) -> str:
    failure = row[column].failure
    return failure.status if failure else f"{speedup(row, column):.2f}"


def print_table(lines: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*lines)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    for name, *cells in [lines[0], rule, *lines[1:]]:
        padded = [name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]
        print(f"| {' | '.join(padded)} |")
    print()


def print_summary(label: str, rows: Rows, column: str, rivals: Iterable[str]) -> None:
    ratios = {kernel.name: speedup(row, column, rivals) for kernel, row in rows.items()}
    if ratios:
        worst = min(ratios, key=ratios.__getitem__)
        mean = geometric_mean(ratios.values())
        print(f"{label}: geomean {mean:.2f}, lowest {ratios[worst]:.2f} ({worst})")


def print_speedups(rows: Rows) -> None:
    columns = [column for column in next(iter(rows.values())) if column != "clang"]
    others = [name for name in PEERS[1:] if name in columns]
    rivals = {"ispc": ["ispc"]} if "ispc" in columns else {"best peer": ["clang", *others]}
    if "weft" not in columns or not (others or "ispc" in columns):
        rivals = {}

    lines = [["kernel", "clang, ms", *columns, *(f"weft / {name}" for name in rivals)]]
    for kernel, row in rows.items():
        ratios = [f"{speedup(row, 'weft', names):.2f}" for names in rivals.values()]
        cells = [cell(row, column) for column in columns]
        lines.append([kernel.name, f"{row['clang'].seconds * 1e3:.3f}", *cells, *ratios])
    pairs = [(column, ["clang"]) for column in columns] + [("weft", r) for r in rivals.values()]
    means = [geometric_mean(speedup(row, *pair) for row in rows.values()) for pair in pairs]
    print_table([*lines, ["geomean", "", *(f"{mean:.2f}" for mean in means)]])

    if "weft" not in columns:
        return
    print_summary("Weft over clang", rows, "weft", ["clang"])
    for name, names in rivals.items():
        print_summary(f"Weft over {name}", rows, "weft", names)
    for group in dict.fromkeys(kernel.group for kernel in rows if kernel.group):
        members = {kernel: row for kernel, row in rows.items() if kernel.group == group}
        print_summary(f"Weft over best peer, {group}", members, "weft", PEERS)
    if "no pragmas" in columns:
        free = {kernel: row for kernel, row in rows.items() if not kernel.needs_directive}
        print_summary("Speed kept with no pragmas, vector math aside", free, "no pragmas", ["weft"])
    if "before" in columns:
        print_summary("Weft over the earlier build", rows, "weft", ["before"])
    if "before, no pragmas" in columns:
        print_summary("The same with no pragmas", rows, "no pragmas", ["before, no pragmas"])


def print_tiny(rows: Rows) -> None:
    """A column for each size. A cell is marked where Weft is slower by more than noise."""
    cells: dict[str, dict[str, str]] = {}
    for kernel, row in rows.items():
        lost = row["weft"].seconds - row["clang"].seconds
        is_slow = speedup(row, "weft") < 0.95 and lost > 2e-9
        name, size = kernel.arguments
        cells.setdefault(name, {})[size] = f"({lost * 1e9:+.0f} ns) " * is_slow + cell(row, "weft")
    sizes = list(dict.fromkeys(kernel.arguments[1] for kernel in rows))
    lines = [[name, *(row.get(size, "") for size in sizes)] for name, row in cells.items()]
    print_table([["kernel", *sizes], *lines])
    print_summary("Weft over clang", rows, "weft", ["clang"])
    slow = sum("ns" in text for row in cells.values() for text in row.values())
    print(f"Under 0.95 times clang's speed, by over 2 ns a call: {slow} of {len(rows)}")


def print_lanes(rows: Rows) -> None:
    """The cost model's choice beside every forced lane count."""
    forced = [column for column in next(iter(rows.values())) if column.isdigit()]
    lines, close = [["kernel", *forced, "chosen lanes", "chosen", "chosen / best"]], 0
    for kernel, row in rows.items():
        ratio = speedup(row, "weft", forced)
        close += ratio >= 1 / 1.1
        layouts = re.findall(r"width: (\d+), interleaved count: (\d+)", row["weft"].remarks)
        lanes = ", ".join(str(int(width) * int(parts)) for width, parts in layouts) or "none"
        cells = [cell(row, column) for column in forced]
        lines.append([kernel.name, *cells, lanes, cell(row, "weft"), f"{ratio:.2f}"])
    print_table(lines)
    print(f"The chosen plan is within 10% of the best forced one on {close} of {len(rows)} kernels")


def chart(rows: Rows, title: str) -> str:
    """Bars of speed-up over clang, as SVG."""
    colours = {"weft": "#1f6feb", "ispc": "#e8871a", "gcc": "#8c959f", "polly": "#57ab5a"}
    colours = {name: colours[name] for name in colours if name in next(iter(rows.values()))}
    left, top, bar, group = 130, 56, 9, 9 * len(colours) + 8
    most = math.ceil(max(speedup(row, name) for row in rows.values() for name in colours))
    scale, bottom = 560 / most, top + group * len(rows)

    def text(x: float, y: float, words: str, attributes: str = "") -> str:
        return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(words)}</text>'

    parts = ['<rect width="100%" height="100%" fill="white"/>', text(10, 18, title)]
    for place, (name, colour) in enumerate(colours.items()):
        parts.append(text(left + 70 * place, 40, f"\N{BLACK SQUARE} {name}", f'fill="{colour}"'))
    for tick in sorted({1, *range(0, most + 1, 5 if most > 12 else 2)}):
        x = left + tick * scale
        parts.append(f'<path d="M{x:.0f} {top - 4}V{bottom}" stroke="#d0d7de"/>')
        parts.append(text(x, bottom + 14, f"{tick}\N{MULTIPLICATION SIGN}", 'text-anchor="middle"'))
    for index, (kernel, row) in enumerate(rows.items()):
        y = top + group * index
        parts.append(text(left - 8, y + group / 2, kernel.name, 'text-anchor="end"'))
        for place, (name, colour) in enumerate(colours.items()):
            size = f'width="{speedup(row, name) * scale:.0f}" height="{bar - 1}"'
            parts.append(f'<rect x="{left}" y="{y + bar * place}" {size} fill="{colour}"/>')
    frame = f'width="720" height="{bottom + 24}" font-family="sans-serif" font-size="12"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>', *parts, "</svg>\n"])
