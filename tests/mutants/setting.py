"""How a batch is compiled and watched."""

import math
import platform
import shlex
import shutil
from bisect import bisect
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from pathlib import Path

ARM = ("--target=aarch64-linux-gnu",)
AVX2 = "avx2 bmi2 fma"
AVX512 = "avx512f avx512vl avx512bw avx512dq"
ICE_LAKE = f"{AVX512} avx512ifma avx512vbmi avx512_vbmi2 avx512_vnni avx512_bitalg gfni"
# A target's flags, and what a processor needs to run its code.
TARGETS = {
    "sse2": (("-march=x86-64",), "sse2"),
    "sse4": (("-march=x86-64-v2",), "sse4_2"),
    "avx2": (("-march=x86-64-v3",), AVX2),
    "avx512": (("-march=x86-64-v4", "-mprefer-vector-width=512"), AVX512),
    "icelake": (("-march=icelake-server",), ICE_LAKE),
    "sapphirerapids": (("-march=sapphirerapids",), f"{ICE_LAKE} avx512_fp16"),
    "znver4": (("-march=znver4",), f"{ICE_LAKE} sse4a"),
    "znver5": (("-march=znver5",), f"{ICE_LAKE} sse4a avx_vnni"),
    "neon": (ARM, ""),
}
TARGET_SHARES = {"sse2": 30, "sse4": 3, "avx2": 50, "avx512": 1, "icelake": 2, "sapphirerapids": 2,
                 "znver4": 1, "znver5": 1, "neon": 7}
WATCHER_SHARES = {"pages": 87, "valgrind": 7, "asan": 3, "tsan": 3}
RARE_FLAG_SHARES = {"": 82, "-fweft-always-compact": 7, "-fwrapv": 4, "-fno-strict-aliasing": 4,
                    "-gdwarf-4": 3}
LANE_SHARES = {2: 1, 4: 3, 8: 3, 16: 1}


@dataclass(frozen=True)
class Setting:
    target: str = "sse2"
    watcher: str = "pages"  # What sees an access outside an object.
    flags: tuple = ()
    pragmas: bool = False

    @property
    def machine(self):
        return ARM if self.target == "neon" else ()

    @property
    def can_run(self):
        return can_run(self.target) and (self.watcher != "valgrind" or has_valgrind())

    def arguments(self):
        flags = shlex.quote(" ".join(self.flags))
        pragmas = "--pragmas" if self.pragmas else "--no-pragmas"
        return f"--target {self.target} --watcher {self.watcher} {pragmas} --flags={flags}"


@cache
def can_run(target):
    if target == "neon":
        return bool(shutil.which("qemu-aarch64")) and Path("/usr/aarch64-linux-gnu").is_dir()
    has = Path("/proc/cpuinfo").read_text().split()
    return platform.machine() == "x86_64" and set(TARGETS[target][1].split()) <= set(has)


def has_valgrind():
    return bool(shutil.which("valgrind")) and Path("/usr/include/valgrind").is_dir()


def by_share(shares, batch, prime):
    """Multiples of a root spread evenly, so even a short run meets each choice in its share."""
    point = batch * math.sqrt(prime) % 1 * sum(shares.values())
    return list(shares)[bisect(list(accumulate(shares.values())), point)]


def choose_setting(batch, target, percent_with_facts):
    """The same on every machine."""
    target = target or by_share(TARGET_SHARES, batch, 2)
    watcher = by_share(WATCHER_SHARES, batch, 3) if target in ("sse2", "avx2") else "pages"
    force = by_share({"": 65, "lanes": 25, "pragmas": 10}, batch, 5)
    flags = [by_share({"-O2": 7, "-O3": 3}, batch, 7)]
    flags += [f"-fweft-lanes={by_share(LANE_SHARES, batch, 11)}"] * (force == "lanes")
    flags += by_share(RARE_FLAG_SHARES, batch, 13).split()
    facts = {"-fweft-check-facts": percent_with_facts, "": 100 - percent_with_facts}
    flags += by_share(facts, batch, 17).split() * (watcher == "pages")
    return Setting(target, watcher, tuple(flags), force == "pragmas")
