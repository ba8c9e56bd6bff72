"""Mutate ordinary loops, compile them with Weft, and compare what they do with their -O0 build.

Mutants are numbered, and go through the compiler in batches, each with its own target and flags.
A mutant that fails is shrunk and saved, and a command that repeats it is printed.
"""

import argparse
import itertools
import re
import shlex
import sys
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests/nests"))
from check import SYMPTOMS, Checker, compiler_flags  # noqa: E402
from mutant import Mutant, originals  # noqa: E402
from printer import HEADER, subject_text  # noqa: E402
from processes import scratch_folder  # noqa: E402
from setting import TARGETS, WATCHER_SHARES, Setting, choose_setting  # noqa: E402


def setting_for(options, first):
    if options.self_check:
        return Setting(watcher="asan")
    setting = choose_setting(first // options.batch, options.target, options.check_facts)
    flags = setting.flags if options.flags is None else shlex.split(options.flags)
    pragmas = setting.pragmas if options.pragmas is None else options.pragmas
    flags = (*flags, *shlex.split(options.extra_flags))
    watcher = options.watcher or setting.watcher
    return replace(setting, flags=flags, pragmas=pragmas, watcher=watcher)


def repeat_command(options, mutant, setting):
    words = [f"python3 tests/mutants/run.py --first {mutant.number} --count 1"]
    words.append("--self-check" if options.self_check else setting.arguments())
    words += [f"--undo {' '.join(map(str, sorted(mutant.undone)))}"] * bool(mutant.undone)
    for name in ("calls", "weftcc"):
        if (value := getattr(options, name)) != argument_parser().get_default(name):
            words.append(f"--{name} {shlex.quote(str(value))}")
    return " ".join(words)


def shrink(check, mutant, outcome):
    """Undo mutations, one at a time, while the symptom stays."""
    while simpler := mutant.simpler():
        same = [pair for pair in zip(simpler, check(simpler)) if pair[1].symptom == outcome.symptom]
        if not same:
            break
        mutant, outcome = same[-1]
    return mutant, outcome


def save(options, checker, mutant, setting, outcome):
    (validity,) = checker.check_validity([mutant])
    notes = [outcome.failure, f"made from {mutant.history()}"]
    notes += [f"the generator is at fault: {validity.failure}"] if validity.failures else []
    notes += [shlex.join(compiler_flags(setting)), repeat_command(options, mutant, setting)]
    comment = "".join(f"// {note}\n" for note in notes)
    text = subject_text(mutant, mutant.number, setting.pragmas)
    path = options.failures / f"{outcome.symptom}-{mutant.number}.c"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(comment + HEADER + text)
    print(f"  shrunk to {path}:\n{comment}{text}", flush=True)


class Totals:
    def __init__(self):
        self.kept = self.dropped = self.vectorized = self.calls = self.failures = 0
        self.targets, self.watchers, self.symptoms = Counter(), Counter(), defaultdict(list)
        self.excuses = defaultdict(list)

    def add(self, mutant, setting, outcome):
        if setting.can_run and not outcome.calls and not outcome.failures:
            self.dropped += 1
            return
        self.kept += 1
        self.calls += outcome.calls
        self.vectorized += outcome.is_vectorized
        self.targets[setting.target + " (compiled only)" * (not setting.can_run)] += 1
        self.watchers[setting.watcher if setting.can_run else "nothing"] += 1
        for excuse in outcome.excuses:
            self.excuses[excuse].append(mutant.number)
        if outcome.failures:
            self.failures += 1
            self.symptoms[outcome.symptom, outcome.clang_fails_too].append(mutant.number)

    def percent_vectorized(self):
        return 100 * self.vectorized / max(self.kept, 1)

    def summary(self):
        share = f"{self.percent_vectorized():.1f}% hold a loop that Weft vectorized"
        return f"{self.kept} programs, {self.failures} failed, {share}"

    def print(self):
        for title, counts in ("targets", self.targets), ("watched by", self.watchers):
            print(f"{title}:", ", ".join(f"{name} {n}" for name, n in counts.most_common()))
        print(f"{self.calls} calls compared; {self.dropped} more mutants had no valid call")
        rows = [(f"not counted: {excuse}", numbers) for excuse, numbers in self.excuses.items()]
        rows += [(symptom + ", as with clang" * clang_too, numbers)
                 for (symptom, clang_too), numbers in self.symptoms.items()]
        for title, numbers in sorted(rows):
            print(f"{len(numbers):7}  {title} (mutants {', '.join(map(str, numbers[:8]))})")
        print(self.summary())


def chosen_mutants(options):
    mutants = (Mutant(number, options.undo) for number in itertools.count(options.first))
    return (mutant for mutant in mutants if re.match(options.only, mutant.function.name))


def run(options, folder):
    checker, totals = Checker(options.weftcc, folder, options.calls, options.ignore), Totals()
    first, waiting = options.first, chosen_mutants(options)
    while totals.kept < options.count and totals.failures < options.most_failures:
        setting, before = setting_for(options, first), totals.kept

        def check(mutants):
            if options.self_check:
                return checker.check_validity(mutants)
            return checker.check(mutants, setting)

        size = min(options.batch, options.count - totals.kept)
        mutants = list(itertools.islice(waiting, size))
        first += size
        for mutant, outcome in zip(mutants, check(mutants)):
            totals.add(mutant, setting, outcome)
            if not outcome.failures:
                continue
            print(f"mutant {mutant.number}: {outcome.failure}")
            print(f"  repeat: {repeat_command(options, mutant, setting)}", flush=True)
            if len(totals.symptoms[outcome.symptom, outcome.clang_fails_too]) <= options.shrink:
                mutant, outcome = shrink(check, mutant, outcome)
                save(options, checker, mutant, setting, outcome)
        if totals.kept // 1000 > before // 1000:
            print(f"so far: {totals.summary()}", flush=True)
    return totals


def argument_parser():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--first", type=int, default=0, help="the number of the first mutant")
    add("--count", type=int, default=200, help="how many with a valid call (default 200)")
    add("--batch", type=int, default=50, help="mutants in one file (default 50)")
    add("--calls", type=int, default=24, help="valid calls of each mutant (default 24)")
    add("--only", default="", metavar="REGEX", help="only of originals whose names start so")
    add("--undo", type=int, nargs="+", default=(), metavar="N", help="mutations to leave out")
    add("--target", choices=TARGETS, help="default: it varies")
    add("--watcher", choices=WATCHER_SHARES, help="what sees stray reads; default: it varies")
    add("--pragmas", action=argparse.BooleanOptionalAction, help="ask for vectors; default: varies")
    add("--flags", help="the subject's flags, such as '-O2 -fweft-lanes=4'; default: they vary")
    add("--extra-flags", default="", metavar="FLAGS", help="added to those of every batch")
    add("--check-facts", type=int, default=30, metavar="PERCENT",
        help="the share of batches with -fweft-check-facts (default 30)")
    add("--ignore", choices=SYMPTOMS, nargs="+", default=(), help="symptoms that are no failures")
    add("--weftcc", default=ROOT / "build/bin/weftcc")
    add("--shrink", type=int, default=3, metavar="N", help="shrink N failures of each symptom")
    add("--most-failures", type=int, default=100, metavar="N", help="stop after that many")
    add("--failures", type=Path, default=ROOT / "build/mutants", help="where shrunk mutants go")
    add("--least-vectorized", type=float, default=0, metavar="PERCENT", help="fail below that")
    add("--print", action="store_true", help="print the mutants and run nothing")
    add("--self-check", action="store_true", help="test the generator, under ASan and UBSan")
    return parser


def main():
    parser = argument_parser()
    options = parser.parse_args()
    if min(options.count, options.batch, options.calls // 2) < 1 or options.first < 0:
        parser.error("--count and --batch must be positive, --calls over 1, --first not negative")
    if not any(re.match(options.only, re.split("[ (]", text)[1]) for text, _, _ in originals()):
        parser.error(f"no original's name starts with '{options.only}'")
    if options.print:
        for mutant in itertools.islice(chosen_mutants(options), options.count):
            print(f"// {mutant.history()}\n{subject_text(mutant, mutant.number, options.pragmas)}")
        return 0
    with scratch_folder() as folder:
        totals = run(options, folder)
    totals.print()
    return int(totals.failures > 0 or totals.percent_vectorized() < options.least_vectorized)


if __name__ == "__main__":
    sys.exit(main())
