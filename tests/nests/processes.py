"""Running compilers and programs, for all the generators."""

import resource
import subprocess
import sys
import tempfile
from contextlib import contextmanager


class SetupError(Exception):
    """The fault is in the generator or the machine, and not in Weft."""


def execute(command, cpu_seconds=3600, **options):
    def limit():
        resource.setrlimit(resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds))

    return subprocess.run(
        command, capture_output=True, text=True, errors="replace", preexec_fn=limit, **options
    )


def require(command):
    done = execute(command)
    if done.returncode:
        raise SetupError(f"{' '.join(map(str, command))} failed:\n{done.stderr[:3000]}")


@contextmanager
def scratch_folder():
    """A folder for a run, which ends with status 2 if the setup fails."""
    try:
        with tempfile.TemporaryDirectory(prefix="weft-") as folder:
            yield folder
    except (SetupError, OSError) as error:
        print(f"run.py: {error}", file=sys.stderr)
        sys.exit(2)
