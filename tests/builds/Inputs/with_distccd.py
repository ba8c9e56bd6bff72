"""Usage: with_distccd.py BIN SCRIPT. Runs a shell script while a distccd listens on loopback.

The server has a copy of Weft of its own, in a folder that it can still read once it has given up
root. Its log is kept as distccd.log.
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HOST = "127.0.0.1"


def free_port():
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return probe.getsockname()[1]


def wait_for(server, log):
    deadline = time.monotonic() + 60
    while "listening on" not in log.read_text():
        if server.poll() is not None or time.monotonic() > deadline:
            sys.exit(f"distccd did not start:\n{log.read_text()}")
        time.sleep(0.02)


def main(tools, script):
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        home = Path(name)
        (home / "compilers").write_text(f"{home}/bin/weftcc\n")
        subprocess.check_call(["sh", Path(__file__).with_name("copy_weft.sh"), tools, home])
        log, port = home / "log", free_port()
        log.touch()
        log.chmod(0o666)
        command = ["distccd", "--daemon", "--no-detach", "--jobs=1", f"--listen={HOST}"]
        command += [f"--allow={HOST}", f"--port={port}", f"--log-file={log}", "--log-level=info"]
        settings = {"DISTCC_CMDLIST": f"{home}/compilers", "TMPDIR": "/tmp"}
        server = subprocess.Popen(command, env=os.environ | settings, start_new_session=True)
        try:
            wait_for(server, log)
            settings = {
                "DISTCC_HOSTS": f"{HOST}:{port}",
                "DISTCC_DIR": os.getcwd(),
                "DISTCC_BACKOFF_PERIOD": "0",
                "PATH": f"{tools}:{os.environ['PATH']}",
            }
            return subprocess.call(["sh", "-ex", script], env=os.environ | settings)
        finally:
            server.terminate()
            server.wait()
            shutil.copyfile(log, "distccd.log")


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
