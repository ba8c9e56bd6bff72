"""Fetch Debian source packages, unpacked and patched, into a cache under build/.

As a command, this prints the folder of each package. As a module, `source_folder` returns it, and
`copy_source` gives a copy to build in. WEFT_SOURCE_CACHE moves the cache. It needs dpkg-dev, but
not root: apt runs on lists of its own, derived from the system's.
"""

import argparse
import fcntl
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("WEFT_SOURCE_CACHE", ROOT / "build/debian")).resolve()
APT = Path("/etc/apt")


class SourceError(Exception):
    """A package could not be fetched; the message says why."""


def one_line_entries(text: str) -> Iterator[tuple[str, str, str, str]]:
    """Options, URI, suite and components of each entry in a .list file."""
    entry = r"^\s*deb\s+(\[[^]]*\])?\s*(\S+)\s+(\S+)[ \t]+([^#\n]+)"
    yield from re.findall(entry, text, re.MULTILINE)


def stanza_entries(text: str) -> Iterator[tuple[str, str, str, str]]:
    """The same, for a .sources file."""
    for stanza in re.split(r"\n\s*\n", text):
        pairs = re.findall(r"^([\w-]+):[ \t]*(.*)", stanza, re.MULTILINE)
        fields = {name.lower(): value.strip() for name, value in pairs}
        if fields.get("enabled") == "no":
            continue
        key = fields.get("signed-by", "")
        options = f"[signed-by={key}]" if key.startswith("/") else ""
        for uri in fields.get("uris", "").split():
            for suite in fields.get("suites", "").split():
                yield options, uri, suite, fields.get("components", "")


def source_list() -> str:
    """A deb-src line for each entry of the release itself. Its updates change too often."""
    release = platform.freedesktop_os_release().get("VERSION_CODENAME", "stable")
    lines = []
    for path in [APT / "sources.list", *sorted((APT / "sources.list.d").glob("*"))]:
        if path.is_file() and path.suffix in (".list", ".sources"):
            entries = one_line_entries if path.suffix == ".list" else stanza_entries
            for options, uri, suite, components in entries(path.read_text()):
                if suite in (release, "stable"):
                    lines.append(f"deb-src {options} {uri} {suite} {components}\n")
    if not lines:
        raise SourceError(f"{APT} names no archive for {release}")
    return "".join(dict.fromkeys(lines))


def apt_get(*arguments: str, folder: Path) -> None:
    settings = {
        "Dir::Etc::SourceList": CACHE / "apt/sources.list",
        "Dir::Etc::SourceParts": "-",
        "Dir::State::Lists": CACHE / "apt/lists",
        "Dir::Cache": CACHE / "apt/cache",
    }
    command = ["apt-get", "-qq", *(f"-o{name}={value}" for name, value in settings.items())]
    done = subprocess.run(
        [*command, *arguments], cwd=folder, capture_output=True, text=True, check=False
    )
    if done.returncode:
        raise SourceError(f"apt-get {' '.join(arguments)} failed:\n{done.stderr.strip()}")


def update_lists() -> None:
    (CACHE / "apt/lists/partial").mkdir(parents=True, exist_ok=True)
    (CACHE / "apt/cache").mkdir(exist_ok=True)
    (CACHE / "apt/sources.list").write_text(source_list())
    apt_get("update", folder=CACHE)


def download(package: str, destination: Path) -> None:
    with tempfile.TemporaryDirectory(dir=CACHE) as name:
        scratch = Path(name)
        try:
            apt_get("source", "--only-source", package, folder=scratch)
        except SourceError:  # The lists are missing, or name a version that has been replaced.
            update_lists()
            apt_get("source", "--only-source", package, folder=scratch)
        next(path for path in scratch.iterdir() if path.is_dir()).rename(destination)


def source_folder(package: str) -> Path:
    """The cached source of a package, fetched if need be. Callers must not write there."""
    if not re.fullmatch(r"[a-z0-9][a-z0-9+.-]+", package):
        raise SourceError(f"'{package}' is not the name of a Debian package")
    folder = CACHE / "sources" / package
    if folder.is_dir():
        return folder
    if not (shutil.which("apt-get") and shutil.which("dpkg-source")):
        raise SourceError("fetching sources needs apt-get and dpkg-source (package dpkg-dev)")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with open(CACHE / "lock", "w", encoding="utf-8") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.is_dir():
            download(package, folder)
    return folder


def copy_source(package: str, destination: Path) -> Path:
    """Copy a package's source to a new folder. File times are kept, so make regenerates nothing."""
    shutil.copytree(source_folder(package), destination, symlinks=True)
    return destination


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="+", metavar="PACKAGE", help="a source package's name")
    try:
        for package in parser.parse_args().packages:
            print(source_folder(package))
    except (SourceError, OSError) as error:
        print(f"debian_source: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
