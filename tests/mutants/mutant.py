"""A number stands for an original and a list of mutations, and so for one function."""

import random
import re
from functools import cache
from pathlib import Path

import control  # noqa: F401 (it registers its mutations)
import data  # noqa: F401
from editor import MUTATIONS, DoesNotApply, Editor
from syntax import parse_function

INPUTS = Path(__file__).resolve().parent / "Inputs"
MOST_PARAMETERS = 19  # The harness has room for these and a struct.


@cache
def originals():
    """The text of each function, as many times over as it is likely."""
    parts = (INPUTS / "originals.c").read_text().split("/* Rarer:")
    common, rarer = (re.findall(r"^\w+ \w+\(.*?^}", part, re.M | re.S) for part in parts)
    return common * 3 + rarer


class Mutant:
    """`applied` maps the places in the list of the mutations that took effect to their names."""

    def __init__(self, number, undone=frozenset()):
        self.number, self.undone, self.applied = number, frozenset(undone), {}
        chooser = random.Random(f"mutant {number}")
        self.function = parse_function(chooser.choice(originals()))
        weights = [mutation.weight for mutation in MUTATIONS.values()]
        names = chooser.choices(list(MUTATIONS), weights, k=chooser.randint(3, 8))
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
