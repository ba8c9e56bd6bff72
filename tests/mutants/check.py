"""Build a batch of mutants as the reference and as the subject, run it, and say what each did."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from mutant import INPUTS
from printer import HEADER, reference_file, subject_text
from processes import SetupError, execute, require
from setting import TARGETS, Setting

CLANG = "clang-22"
FACT_CHECKER = INPUTS.parents[1] / "facts/Inputs/checker.h"
COMMON = ("-std=gnu17", "-w", "-ffp-contract=off", f"-I{INPUTS}")
# LLVM's inliner declines every helper, as it would a large one: it replays an empty list.
NO_INLINING = [word for option in ("=/dev/null", "-scope=Module", "-fallback=NeverInline")
               for word in ("-mllvm", f"-cgscc-inline-replay{option}")]
# The tracing in the reference stands in for the checks of pointers.
CHECKS = "signed-integer-overflow,shift,integer-divide-by-zero,float-cast-overflow,builtin"
# Without the last of these, clang compares with a NaN quietly, where C says that it raises invalid.
REFERENCE = ("-O0", f"-fsanitize={CHECKS}", "-fsanitize-trap=all", "-ffp-exception-behavior=strict")
SANITIZED = ("-O0", "-fsanitize=undefined,float-cast-overflow", "-fsanitize-trap=undefined")
ASAN = ("-fsanitize=address", "-fsanitize-recover=address")
ENVIRONMENT = {
    **os.environ,
    "LLVM_DISABLE_SYMBOLIZATION": "1",
    "ASAN_OPTIONS": "halt_on_error=0:detect_leaks=0:symbolize=0:suppress_equal_pcs=0",
}
# The gravest first. In the last four, Weft promises only to be no worse than clang.
SYMPTOMS = ("crash", "wrong", "stray", "fault", "signal", "hang", "errno", "retyped", "flag",
            "access", "undecoded", "stack", "trap")
RELATIVE_SYMPTOMS = SYMPTOMS[-4:]
# LLVM takes traps to be off. Whether its scalar code then traps in a given call depends on how the
# loop happens to be unrolled and its branches merged, so clang is asked in these ways too.
OTHER_SCALAR_CODE = ("-fno-unroll-loops", "-O1", "-flto")
VECTORIZED = re.compile(r"^.*?:(\d+):\d+: remark: .*\[-Rpass=weft-vectorize\]$", re.MULTILINE)


@dataclass
class Outcome:
    calls: int = 0  # Those that the reference found valid.
    is_vectorized: bool = False
    failures: dict = field(default_factory=dict)  # Details, by the call's number and the symptom.
    clangs_failures: dict = field(default_factory=dict)
    excuses: set = field(default_factory=set)  # For what is clang's doing, and so no failure.

    def forgive(self, is_forgiven):
        self.failures = {key: text for key, text in self.failures.items() if not is_forgiven(key)}

    def excuse(self, symptoms, clangs, witness):
        shared = {key for key in self.failures if key in clangs.failures and key[1] in symptoms}
        self.excuses |= {f"{symptom}, as with {witness}" for _, symptom in shared}
        self.forgive(lambda key: key in shared)

    @property
    def gravest(self):
        return min(self.failures, key=lambda key: SYMPTOMS.index(key[1]), default=(0, ""))

    @property
    def symptom(self):
        return self.gravest[1]

    @property
    def clang_fails_too(self):
        return self.gravest in self.clangs_failures

    @property
    def failure(self):
        text = f"{self.symptom}: {self.failures[self.gravest]}"
        return text + " (stock clang fails in the same way)" * self.clang_fails_too


def crash_summary(stderr):
    pattern = "error|ERROR|Assert|weft:|Running pass|please report"
    lines = [line for line in stderr.splitlines() if re.search(pattern, line)]
    lines = [line.strip() for line in lines if "command" not in line]
    lines = [line for line in lines if "remark:" not in line or "please report" in line]
    return (lines or ["the compiler died, or ran out of time"])[-1][-200:]


def compiler_flags(setting):
    flags = [*COMMON, *NO_INLINING, *TARGETS[setting.target][0], *setting.flags]
    flags += ["-include", str(FACT_CHECKER)] * ("-fweft-check-facts" in flags)
    flags += {"asan": ASAN, "tsan": ["-fsanitize=thread"]}.get(setting.watcher, ())
    return flags + ["-fveclib=none"] * setting.pragmas  # The pragma allows approximate math.


class Checker:
    def __init__(self, weftcc, folder, calls, ignored):
        self.weftcc, self.folder, self.calls = weftcc, Path(folder), calls
        self.ignored = ignored

    def check(self, mutants, setting):
        """Weft's outcome for each mutant. Those that fail are built by stock clang too."""
        command = [self.weftcc, *compiler_flags(setting), "-Rpass=weft-vectorize"]
        command += ["-Rpass-missed=weft-vectorize"]
        batch = Batch(self, mutants, setting)
        outcomes = batch.try_compiler([*command, "-fverify-intermediate-code"], range(len(mutants)))
        for outcome in outcomes.values():
            outcome.forgive(lambda key: key[1] in self.ignored)
        failed = [index for index, outcome in outcomes.items() if outcome.failures]
        flags = [flag for flag in compiler_flags(setting) if not re.match("-f(no-)?weft", flag)]
        for index, clangs in batch.try_compiler([CLANG, *flags], failed).items():
            outcomes[index].clangs_failures = clangs.failures
            outcomes[index].excuse(RELATIVE_SYMPTOMS, clangs, "clang")
        for flag in OTHER_SCALAR_CODE:
            trapped = [index for index in failed if outcomes[index].symptom == "trap"]
            for index, clangs in batch.try_compiler([CLANG, *flags, flag], trapped).items():
                outcomes[index].excuse(["trap"], clangs, f"clang {flag}")
        return list(outcomes.values())

    def check_validity(self, mutants):
        """With no Weft involved: the calls that were kept must be clean under ASan and UBSan."""
        batch = Batch(self, mutants, Setting(watcher="asan"))
        command = [CLANG, *COMMON, *SANITIZED, *ASAN]
        return list(batch.try_compiler(command, range(len(mutants))).values())

    def harness(self, machine):
        objects = []
        for name in ("harness", "arguments", "trace", "threads"):
            objects.append(path := self.folder / f"{name}{len(machine)}.o")
            if not path.exists():
                require([CLANG, "-O2", *machine, "-c", INPUTS / f"{name}.c", "-o", path])
        return objects


class Batch:
    def __init__(self, checker, mutants, setting):
        self.checker, self.mutants, self.setting = checker, mutants, setting
        self.folder, self.reference = checker.folder, checker.folder / "reference.o"
        source = self.folder / "reference.c"
        if setting.can_run:
            source.write_text(reference_file(mutants))
            require([CLANG, *COMMON, *REFERENCE, *setting.machine, "-c", source, "-o",
                     self.reference])

    def try_compiler(self, command, indices):
        outcomes = {index: Outcome() for index in indices}
        objects = self.compile(command, list(indices), outcomes) if indices else []
        if objects and self.setting.can_run:
            self.run(objects, outcomes)
        return outcomes

    def compile(self, command, indices, outcomes):
        """The objects that could be made. If the compiler crashes, dividing finds the cause."""
        texts = [subject_text(self.mutants[i], i, self.setting.pragmas) for i in indices]
        owners = [None, None] + [i for i, text in zip(indices, texts) for _ in text.splitlines()]
        source, output = self.folder / "subject.c", self.folder / f"subject{indices[0]}.o"
        source.write_text("".join([HEADER, *texts]))
        quiet = ["-fno-caret-diagnostics", "-fno-crash-diagnostics"]
        done = execute([*command, *quiet, "-c", source, "-o", output], 20 + 2 * len(indices),
                       env={**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"})
        if not done.returncode and "please report this" not in done.stderr:
            for line in VECTORIZED.findall(done.stderr):
                outcomes[owners[int(line)]].is_vectorized = True
            return [output]
        if len(indices) == 1:
            require([CLANG, "-fsyntax-only", *COMMON, source])
            outcomes[indices[0]].failures[0, "crash"] = crash_summary(done.stderr)
            return []
        size = -(-len(indices) // 8)
        parts = [indices[at:at + size] for at in range(0, len(indices), size)]
        return [path for part in parts for path in self.compile(command, part, outcomes)]

    def run(self, objects, outcomes):
        setting, program = self.setting, self.folder / "program"
        link = [CLANG, *setting.machine, "-fuse-ld=lld", "-Wl,-z,now", "-o", program]
        link += ["-static"] * bool(setting.machine) + list(ASAN) * (setting.watcher == "asan")
        require([*link, *self.checker.harness(setting.machine), self.reference, *objects, "-lm"])

        command = ["qemu-aarch64"] * bool(setting.machine)
        command += ["valgrind", "-q", "--error-limit=no"] * (setting.watcher == "valgrind")
        calls = self.checker.calls // (2 if command else 1)
        placement = "pages" if setting.watcher == "pages" else "heap"
        waiting = [index for index, outcome in outcomes.items() if not outcome.failures]
        while waiting:
            arguments = [str(waiting[0]), str(calls), placement]
            done = execute([*command, program, *arguments], 600, env=ENVIRONMENT)
            if done.returncode == 2:
                raise SetupError(done.stderr)
            for line in done.stdout.splitlines():
                index, call, rest = line.split(" ", 2)
                if call == "kept":
                    outcomes[int(index)].calls = int(rest)
                    waiting.remove(int(index))
                else:
                    symptom, detail = rest.split(": ", 1)
                    outcomes[int(index)].failures[int(call), symptom] = detail
            if waiting:
                status = f"the program ended with status {done.returncode}"
                outcomes[waiting.pop(0)].failures[0, "fault"] = status
