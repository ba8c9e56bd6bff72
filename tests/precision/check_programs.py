"""Check tuned programs against the originals, and that their kernels hold no floating point."""

import argparse
import re
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "bench/precision"))
from programs import ARM, ARM_LINK, Mismatch, Program, run  # noqa: E402

FLOATING = re.compile(
    r"= (fadd|fsub|fmul|fdiv|frem|fneg|fcmp|fpext|fptrunc|fpto[su]i|[su]itofp|atomicrmw f\w+) "
    r"|call [^@\n]*\b(float|double)\b[^@\n]*@")


def floating_point_in_kernels(ir):
    """Follows calls, and functions that are handed to OpenMP's run time."""
    bodies = dict(re.findall(r'^define [^@]*@"?([^("]+)"?\((.*?)^}', ir, re.M | re.S))
    reached = [name for name in bodies if name.startswith("kernel_")]
    if not reached:
        raise Mismatch("there is no kernel")
    for name in reached:
        reached += {callee for callee in re.findall(r"@([\w.]+)", bodies[name])
                    if callee in bodies and callee not in reached}
    return [f"{name}:{line}" for name in reached for line in bodies[name].splitlines()
            if FLOATING.search(line)]


def check(program, weftcc, on_arm, folder):
    original, tuned = folder / "original", folder / "tuned"
    flags = ARM + ARM_LINK if on_arm else program.setting("flags").split()
    runner = ["qemu-arm"] if on_arm else []
    program.build_float(original, flags)
    program.build_tuned(weftcc, tuned, flags)
    for threads in (1, 2, 8) if "-fopenmp" in flags else (1,):
        program.error(*(run(*runner, path, "2", threads=threads)[0] for path in (original, tuned)))
    ir, _ = run(weftcc, "-O1", "-fprecision-tuning", "-S", "-emit-llvm", *flags, "-w",
                program.path, "-o", "-")
    left = floating_point_in_kernels(ir)
    if left:
        raise Mismatch(f"{program.path.name} still has floating point:\n" + "\n".join(left))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weftcc")
    parser.add_argument("programs", nargs="+", type=Path)
    parser.add_argument("--arm", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for path in arguments.programs:
            try:
                check(Program(path), arguments.weftcc, arguments.arm, Path(folder))
            except Mismatch as problem:
                sys.exit(str(problem))


if __name__ == "__main__":
    main()
