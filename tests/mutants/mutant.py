"""A number stands for an original and a list of mutations, and so for one function."""

import random
import re
from functools import cache
from pathlib import Path

import applications  # noqa: F401 (it registers its mutations)
import control  # noqa: F401
import data  # noqa: F401
import kinds  # noqa: F401
from editor import MUTATIONS, DoesNotApply, Editor
from syntax import parse_function

INPUTS = Path(__file__).resolve().parent / "Inputs"
MOST_PARAMETERS = 19  # The harness has room for these and a struct.


def functions_in(text):
    return re.findall(r"^\w+ \w+\(.*?^}", text, re.M | re.S)


@cache
def originals():
    """The text of each function, as many times over as it is likely, and its least and most
    mutations. An inner loop has fewer, so that it often stays of its kind."""
    common, rarer = map(functions_in, (INPUTS / "originals.c").read_text().split("/* Rarer:"))
    inner = functions_in((INPUTS / "inner_loops.c").read_text())
    return [(text, 3, 8) for text in common * 3 + rarer] + [(text, 1, 6) for text in inner]


class Mutant:
    """`applied` maps the places in the list of the mutations that took effect to their names."""

    def __init__(self, number, undone=frozenset()):
        self.number, self.undone, self.applied = number, frozenset(undone), {}
        chooser = random.Random(f"mutant {number}")
        text, least, most = chooser.choice(originals())
        self.function = parse_function(text)
        weights = [mutation.weight for mutation in MUTATIONS.values()]
        names = chooser.choices(list(MUTATIONS), weights, k=chooser.randint(least, most))
        names = sorted([*names, "ask_for_vectors"], key=lambda name: MUTATIONS[name].stage)
        for place, name in enumerate(names):
            if place not in undone and len(self.function.parameters) + 3 <= MOST_PARAMETERS:
                self.try_mutation(place, name)

    def try_mutation(self, place, name):
        parameters = self.function.parameters[:]
        try:
            MUTATIONS[name].apply(Editor(self.function, f"{self.number}.{place}"))
            self.applied[place] = name
        except DoesNotApply:
            self.function.parameters = parameters

    def simpler(self):
        return [Mutant(self.number, self.undone | {place}) for place in self.applied]

    def history(self):
        return ", ".join([self.function.name, *self.applied.values()])
