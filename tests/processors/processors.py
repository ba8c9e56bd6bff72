"""The processors that clang knows, and which of them this machine can run code for."""

import platform
import re
import shutil
import subprocess
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

CLANG = "clang-22"
X86, ARM = "--target=x86_64-linux-gnu", "--target=aarch64-linux-gnu"
# The x86 extensions that a compiler uses unasked.
GENERATED = re.compile(r"s?sse|avx|fma|xop|f16c|bmi|lzcnt|popcnt|movbe|tbm|gfni|adx|egpr")
# Those of AArch64 that Debian 12's qemu lacks.
BEYOND_QEMU = {"mops", "cssc", "sve2p1"}


@dataclass
class Processor:
    name: str
    target: str
    flags: tuple
    features: frozenset
    aliases: list = field(default_factory=list)

    def launcher(self):
        """What to put before a program's name, or None if nothing here can run it."""
        if self.target == ARM:
            has_tools = shutil.which("qemu-aarch64") and Path("/usr/aarch64-linux-gnu").is_dir()
            vector_bytes = 32 if self.name.endswith("/256") else 16
            model = f"max,sve-default-vector-length={vector_bytes}"
            can_run = has_tools and not self.features & BEYOND_QEMU
            return ["qemu-aarch64", "-cpu", model] if can_run else None
        needed = {feature for feature in self.features if GENERATED.match(feature)}
        if platform.machine() == "x86_64" and needed <= features_of(X86, "native"):
            return []
        if shutil.which("qemu-x86_64") and needed <= features_of(X86, "x86-64-v3") | {"sse4a"}:
            return ["qemu-x86_64", "-cpu", "max"]
        return None


def ask_clang(target, march, *flags):
    command = [CLANG, target, f"-march={march}", "-S", "-emit-llvm", "-o-", "-xc", "-", *flags]
    return subprocess.run(command, input="void f(void) {}", capture_output=True, text=True)


@cache
def features_of(target, march):
    """Empty if clang does not know the name."""
    listed = re.search(r'"target-features"="(.*?)"', ask_clang(target, march).stdout)
    return frozenset(re.findall(r"\+([^,]+)", listed[1] if listed else ""))


def x86_names():
    return re.search(r"values are: (.*)", ask_clang(X86, "help").stderr)[1].split(", ")


def arm_names():
    """Clang has no list of these, but they are numbered without gaps."""
    names = ["armv8-r"]
    for major in (8, 9):
        name, minor = f"armv{major}-a", 0
        while features_of(ARM, name):
            names.append(name)
            minor += 1
            name = f"armv{major}.{minor}-a"
    return names


def at_each_width(march):
    """AVX-512 may be kept to 256 bits, and SVE may be given a fixed length."""
    target = ARM if march.startswith("armv") else X86
    features = features_of(target, march)
    widths = {"": ()}
    if "avx512f" in features:
        widths = {f"/{bits}": (f"-mprefer-vector-width={bits}",) for bits in (256, 512)}
    elif "sve" in features:
        widths["/256"] = ("-msve-vector-bits=256",)
    return [
        Processor(march + suffix, target, (f"-march={march}", *flags), features)
        for suffix, flags in widths.items()
        if features
    ]


def named_processors(name):
    """A -march value stands for each of its widths, and one such as `knl/512` for that alone."""
    march, _, width = name.partition("/")
    return [each for each in at_each_width(march) if not width or each.name == name]


def all_processors(describer):
    """Of the names that neither clang nor LLVM's back end tells apart, one stands for all."""
    lines = subprocess.check_output([describer], text=True).splitlines()
    descriptions, distinct = dict(line.split() for line in lines), {}
    for march in x86_names() + arm_names():
        for each in at_each_width(march):
            key = descriptions.get(march, march), each.features, each.flags[1:]
            if key in distinct:
                distinct[key].aliases.append(each.name)
            else:
                distinct[key] = each
    return list(distinct.values())
