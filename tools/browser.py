"""Open a page in headless Chromium, run a script in it, and print what that passes to say().

    python3 tools/browser.py PAGE SCRIPT [SCREENSHOT]
"""

import html
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--window-size=1400,800"]

HARNESS = """<pre id="said" hidden></pre><script>{
const say = (text) => document.getElementById("said").append(`${text}\\n`);
try { %s } catch (error) { say(error); }
}</script>"""


def run_in_page(page: Path, script: str, screenshot: Path | None = None) -> str:
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        raise SystemExit("chromium is not on the PATH")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        copy = Path(folder, "page.html")
        copy.write_bytes(page.read_bytes() + (HARNESS % script).encode())
        command = [chromium, *FLAGS, f"--user-data-dir={folder}/profile", "--dump-dom"]
        if os.geteuid() == 0:
            command.append("--no-sandbox")  # Chromium does not start as root otherwise
        if screenshot:
            command.append(f"--screenshot={screenshot}")
        done = subprocess.run([*command, copy.as_uri()], capture_output=True, encoding="utf-8",
                              errors="replace", timeout=120, check=False)
    said = re.search(r'<pre id="said" hidden="">(.*?)</pre>', done.stdout, re.S)
    if not said:
        raise SystemExit(f"the page did not load:\n{done.stderr}")
    return html.unescape(said[1])


if __name__ == "__main__":
    picture = Path(sys.argv[3]) if len(sys.argv) > 3 else None
    print(run_in_page(Path(sys.argv[1]), Path(sys.argv[2]).read_text(), picture), end="")
