"""lit's configuration. Folders named Inputs hold what tests use, and no tests."""

import os
import platform
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import lit.formats

config = globals()["config"]
tests = Path(__file__).parent
build = Path(config.weft_build)
checked = build / "checked" if config.has_checked_variant else build

config.name = "Weft"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cpp", ".ll", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(tests)
config.test_exec_root = str(build / "tests")
config.environment["PATH"] = os.pathsep.join([config.llvm_bin, os.environ["PATH"]])
config.environment["HOME"] = os.environ.get("HOME", "/")
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"

if platform.machine() == "x86_64" and " avx2 " in Path("/proc/cpuinfo").read_text():
    config.available_features.add("avx2")
# CI must not pass by skipping the tests that need the library.
has_runtime = "ONNXRUNTIME_LIBRARY-NOTFOUND" not in (build / "CMakeCache.txt").read_text()
if has_runtime or os.environ.get("WEFT_TESTS_NEED_ONNXRUNTIME"):
    config.available_features.add("onnxruntime")
if config.has_checked_variant:
    config.available_features.add("checked")
if shutil.which("dh"):
    config.available_features.add("debhelper")
if subprocess.run("perf record -q --no-bpf-event -o /dev/null true", shell=True,
                  capture_output=True).returncode == 0:
    config.available_features.add("perf")
if shutil.which("gcc"):
    config.available_features.add("gcc")
if shutil.which("qemu-aarch64") and Path("/usr/aarch64-linux-gnu").is_dir():
    config.available_features.add("aarch64")
if shutil.which("qemu-arm") and Path("/usr/arm-linux-gnueabi").is_dir():
    config.available_features.add("arm")


def quoted(path):
    return shlex.quote(str(path))


# Longer names come first, since each is replaced as plain text.
plugin = quoted(build / "lib/weft/weft-passes.so")
plan_tool = f"opt -load-pass-plugin={quoted(build / 'unit/plan-tool.so')} -disable-output"
config.substitutions += [
    ("%release_bin", quoted(build / "bin")),
    ("%checked_bin", quoted(checked / "bin")),
    ("%weftcc", quoted(checked / "bin/weftcc")),
    ("%weftcxx", quoted(checked / "bin/weftc++")),
    ("%weftfc", quoted(checked / "bin/weftfc")),
    ("%fresh_folder", "rm -rf %t && mkdir -p %t && cd %t"),
    ("%weft", quoted(checked / "bin/weft")),
    ("%opt", f"opt -load-pass-plugin={plugin}"),
    ("%plan_tool", plan_tool),
    ("%plan", f"{plan_tool} {quoted(tests / 'plan/Inputs/host.ll')} -passes=plan"),
    ("%unit", quoted(build / "unit")),
    ("%python", quoted(sys.executable)),
    ("%root", quoted(tests.parent)),
]
