"""Check the layout of a source tree: floors, circles of calls, and the size of folders.

A folder with subfolders lists them in a file named FLOORS: a line for each floor, from the top
down, with `.` for the folder's own files. A file may include and call only what is in its own
subfolder or on a lower floor.
"""

import json
import os
import re
import subprocess
import sys
from collections import Counter
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

MAX_FILES_IN_FOLDER = 25
SOURCE_SUFFIXES = (".c", ".h", ".cpp", ".hpp")

# For each file, the files that it uses, each with an example of the use.
Uses = dict[Path, dict[Path, str]]


def includes_in(top: Path, files: list[Path]) -> Uses:
    uses: Uses = {}
    for file in files:
        names = re.findall(r'^#include "(.*)"', file.read_text(), re.MULTILINE)
        uses[file] = {top / name: "includes it" for name in names if (top / name).exists()}
    return uses


def objects_of(database: Path) -> dict[Path, Path]:
    objects: dict[Path, Path] = {}
    for entry in json.loads(database.read_text()):
        output = re.search(r" -o (\S+)", entry["command"])
        if output:
            source = Path(os.path.relpath(os.path.realpath(entry["file"])))
            objects.setdefault(source, Path(entry["directory"], output[1]))
    return objects


def calls_in(objects: dict[Path, Path]) -> Uses:
    """Several programs may define one name, such as `main`. Such names say nothing."""
    sources = {str(built): source for source, built in objects.items()}
    listing = subprocess.check_output(["nm", "-APg", *sources], text=True)
    definers: dict[str, list[Path]] = {}
    wanted = []
    for built, symbol, kind in re.findall(r"^(.*): (\S+) (\w)", listing, re.MULTILINE):
        if kind == "U":
            wanted.append((sources[built], symbol))
        elif kind not in "VWuvw":
            definers.setdefault(symbol, []).append(sources[built])
    uses: Uses = {source: {} for source in objects}
    for user, symbol in wanted:
        if len(definers.get(symbol, [])) == 1:
            uses[user].setdefault(definers[symbol][0], f"uses {symbol}")
    return uses


def floors_of(folder: Path) -> dict[str, int]:
    table = folder / "FLOORS"
    lines = table.read_text().splitlines() if table.exists() else []
    rows = [line.partition("#")[0].split() for line in reversed(lines)]
    return {name: floor for floor, row in enumerate(rows) for name in row}


def room_of(file: Path, folder: Path) -> str:
    return "." if file.parent == folder else file.relative_to(folder).parts[0]


def unplaced_folders(top: Path, files: list[Path]) -> list[str]:
    rooms: dict[Path, set[str]] = {}
    for file in files:
        for folder in file.parents:
            if folder.is_relative_to(top):
                rooms.setdefault(folder, set()).add(room_of(file, folder))
    return [
        f"{folder}/FLOORS: `{room}` is on no floor"
        for folder, names in rooms.items() if len(names) > 1
        for room in sorted(names - floors_of(folder).keys())
    ]


def broken_floors(uses: Uses) -> list[str]:
    problems = []
    for user, used_files in uses.items():
        for used, how in used_files.items():
            folder = Path(os.path.commonpath([user.parent, used.parent]))
            floors, here, there = floors_of(folder), room_of(user, folder), room_of(used, folder)
            if here != there and {here, there} <= floors.keys() and floors[there] >= floors[here]:
                problems.append(f"{user}: {used} is not on a lower floor, but this file {how}")
    return problems


def circles(uses: Uses) -> list[str]:
    """Each circle that is found is cut, so that the next can be."""
    left = {user: dict(used) for user, used in uses.items()}
    problems: list[str] = []
    while True:
        try:
            TopologicalSorter(left).prepare()
            return problems
        except CycleError as error:
            files = error.args[1][::-1]
            steps = [f"{left[a][b]} of {b}" for a, b in zip(files, files[1:])]
            problems.append(f"{files[0]}: a circle: it " + ", which ".join(steps))
            del left[files[-2]][files[-1]]


def crowded_folders(files: list[Path]) -> list[str]:
    counts = Counter(file.parent for file in files if file.suffix == ".c")
    return [
        f"{folder}: {count} .c files, but at most {MAX_FILES_IN_FOLDER} belong in one folder"
        for folder, count in counts.items() if count > MAX_FILES_IN_FOLDER
    ]


def layout_problems(top: Path, database: Path) -> list[str]:
    """Calls are read from the objects that the database names, so those must have been built."""
    files = sorted(file for file in top.rglob("*") if file.suffix in SOURCE_SUFFIXES)
    objects = {source: built for source, built in objects_of(database).items() if source in files}
    unbuilt = [source for source, built in objects.items() if not built.exists()]
    if unbuilt:
        return [f"{unbuilt[0]}: build first, as calls are read from the objects"]
    calls = calls_in(objects)
    return [
        *crowded_folders(files),
        *unplaced_folders(top, files),
        *broken_floors(includes_in(top, files)),
        *broken_floors(calls),
        *circles(calls),
    ]


if __name__ == "__main__":
    found = layout_problems(Path("src"), Path("build/compile_commands.json"))
    print("\n".join(found) or "layout: clean")
    sys.exit(bool(found))
