"""Compile src/ as CMake would, and run the given linter on it."""

import json
import subprocess
import sys
from pathlib import Path

entries = []
for source in Path("src").resolve().rglob("*.c"):
    if source.stat().st_size > 0:
        command = f"clang -o {source.stem}.o -c '{source}'"
        subprocess.run(command, shell=True, cwd="build", check=True)
        entries.append({"directory": "build", "command": command, "file": str(source)})
Path("build/compile_commands.json").write_text(json.dumps(entries))
sys.exit(subprocess.call([sys.executable, sys.argv[1]]))
