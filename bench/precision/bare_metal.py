"""Link a control loop for Cortex-M0 and RV32IMC with no C library, and run it under QEMU.

The helpers that compiled code calls come from the libgcc of Debian's gcc-arm-none-eabi and
gcc-riscv64-unknown-elf.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from array import array
from pathlib import Path

from counting import HERE, build_counter
from programs import CLANG, Mismatch, run

SOURCES = sorted(HERE.glob("firmware/*.c"))
STEPS, FULL_SCALE, TOLERANCE = 1000, 30000, 1e-3
IMAGE = ["-Os", "-flto", "-ffreestanding", "-nostdlib", "-static", "-fuse-ld=lld", "-Wl,-e,reset",
         "-Wl,--gc-sections", "-DTOP_RPM=1500"]
# Clang's flags, the GCC that has the helpers, and the emulator.
CHIPS = {
    "Cortex-M0": ("--target=thumbv6m-none-eabi -mcpu=cortex-m0",
                  "arm-none-eabi-gcc -mcpu=cortex-m0", "qemu-arm"),
    "RV32IMC": ("--target=riscv32-none-elf -march=rv32imc",
                "riscv64-unknown-elf-gcc -march=rv32im -mabi=ilp32", "qemu-riscv32"),
}


def measure(image: Path, qemu: str, plugin: Path) -> tuple[int, int, list[int]]:
    """Instructions for each step, bytes of code, and the duty cycles."""
    done = subprocess.run([qemu, "-plugin", plugin, image], capture_output=True, check=True)
    sections, _ = run("llvm-size-22", "-A", image)
    size = next(int(line.split()[1]) for line in sections.splitlines() if line.startswith(".text"))
    return int(done.stderr) // STEPS, size, list(array("i", done.stdout))


def compare(chip: str, weftcc: str, folder: Path) -> None:
    flags, gcc, qemu = CHIPS[chip]
    image, plugin = folder / "image", folder / "count.so"
    helpers = run(*gcc.split(), "-print-libgcc-file-name")[0].strip()
    link: list[str | Path] = [*flags.split(), *IMAGE, *SOURCES, helpers, "-o", image]
    run(CLANG, *link)
    before, old_size, wanted = measure(image, qemu, plugin)
    run(weftcc, "-fprecision-tuning", f"-fprecision-profile-use={folder / 'ranges'}", *link)
    after, new_size, found = measure(image, qemu, plugin)
    error = max(abs(a - b) for a, b in zip(wanted, found, strict=True)) / FULL_SCALE
    if error > TOLERANCE:
        raise Mismatch(f"{chip} is off by {error:.2g} of full scale")
    print(f"{chip:<12}{before:>8,}{after:>8,}{before / after:>7.1f}x{old_size:>13,}{new_size:>13,}"
          f"{error:>10.1e}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weftcc", default=str(HERE.parents[1] / "build/bin/weftcc"))
    weftcc = parser.parse_args().weftcc
    for _, gcc, _ in CHIPS.values():
        if not shutil.which(gcc.split()[0]):
            parser.error(f"{gcc.split()[0]} is not installed")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        build_counter(folder)
        run(weftcc, f"-fprecision-profile-generate={folder / 'ranges'}", "-DTOP_RPM=1200",
            *SOURCES, "-o", folder / "recording")
        subprocess.run([folder / "recording"], stdout=subprocess.DEVNULL, check=True)
        print(f"{'chip':<12}{'float':>8}{'fixed':>8}{'gain':>8}{'float bytes':>13}"
              f"{'fixed bytes':>13}{'error':>10}")
        for chip in CHIPS:
            compare(chip, weftcc, folder)
    return 0


if __name__ == "__main__":
    sys.exit(main())
