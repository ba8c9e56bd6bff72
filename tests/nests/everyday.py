"""One loop of everyday statements (idioms.py), or a search (searches.py), on skewed data.

These loops run longer than other nests, so that they reach unrolled vector loops and their blocks.
"""

import carried
from expressions import condition, expression
from nest import Scope
from syntax import F32, F64, I8, I16, I32, I64, INTEGERS, U8, U16, U32, Code, statement

NARROW = (I8, U8, U8, I16, U16)
ANY = (*INTEGERS, U8, I16, I32, I32, F32, F32, F32, F64, F64)
# The last three trials, of 96 to 139 trips, are stretched. A count in bytes wraps after 255
# vectors, or 65,280 trips if four vectors of 64 go in one round.
LONG = "n *= n < 96 ? 1 : n < 130 ? 2 + t->m : 9;"
VERY_LONG = "n *= n < 96 ? 1 : n < 128 ? 2 + t->m : n < 130 ? 70 : 505;"


class Loop:
    """What the statements of one loop share. They may read `i`, which stays below `n`."""

    def __init__(self, nest, is_very_long=False):
        self.nest, self.pick, self.chance = nest, nest.pick, nest.chance
        self.scope, self.is_very_long = Scope(nest.body, [], []), is_very_long
        self.most_trips = 139 * (505 if is_very_long else 9)
        self.type = nest.pick(*ANY)
        # The share of values that are any expression, or come from an inner loop.
        self.irregular_share = 0 if is_very_long else nest.pick(0, 0, 0, 0.3)
        nest.may_run_long = False
        nest.adjust_n = (VERY_LONG if is_very_long else LONG) + nest.adjust_n

    def any_type(self, choices=ANY):
        return self.type if self.type in choices and self.chance(0.7) else self.pick(*choices)

    def array(self, stem, type, extent="n", **properties):
        return self.nest.array(stem, type, extent, maker="skewed_values", **properties).name

    def data(self, type):
        """An element that the loop reads, and perhaps writes elsewhere."""
        known = [a for a in self.nest.arrays if a.type == type and a.name.startswith("data")]
        name = self.pick(*known).name if known and self.chance(0.4) else self.array("data", type)
        return f"{name}[i]"

    def output(self, type, extent="n"):
        return self.array("out", type, extent, written=True)

    def value(self, type):
        if not self.chance(self.irregular_share):
            return Code(self.data(type))
        if self.chance(0.5):
            return expression(self.nest, self.scope, type, 1)
        self.nest.features.add("everyday outer loop")
        name, column = self.nest.name("v"), self.array("column", type, "m * n")
        inner = f"for (i32 k = 0; k < m; k++) {name} {type.mixer}= {column}[k * n + i];"
        self.nest.body.declarations[name] = Code(f"{type} {name} = 0;\n{inner}\n")
        return Code(name)

    def test(self, x=None):
        """A condition that the data make rare, even, dense, or always or never true."""
        if not x and self.chance(self.irregular_share):
            return condition(self.nest, self.scope)
        if not x and self.chance(0.3):
            return Code(f"({self.nest.array('gate', self.pick(U8, I32), 'n', maker='gates').name}"
                        "[i])", simpler=["1"])
        type = self.any_type()
        x = x or self.value(type)
        test = self.pick("$0 > 0", "$0 < 0", "$0 == 0", "$0 != 0", "$0 > u", "$0 <= m", "$0 == 1",
                         "$0 != m", "$0 >= 2 && $0 < 7", "$0 == 1 || $0 > 100", "!($0 < 3)",
                         "$0 == $1", "$0 < $1")
        test = Code(test, x, "$1" in test and self.data(type))
        if self.chance(0.1):
            return Code(f"__builtin_expect($0, {self.pick(0, 0, 1)})", test, simpler=[test])
        return Code("($0)", test, simpler=["1"])

    def at_times(self, text, *children):
        """A statement, which one time in four has a condition."""
        inner = statement(text, *children)
        if self.chance(0.75):
            return inner
        return statement("if ($0) {\n$1}", self.test(), inner, simpler=[inner])

    def variable(self, stem, type, start="0", clause=""):
        """It outlives the loop."""
        return carried.declare(self.nest, stem, type, start, clause)

    def counter(self, start="0"):
        return self.variable("kept", self.pick(I32, I32, I64, U32), start)


def fill(text, **names):
    """Writes out the capitals that stand for names, the longest first."""
    for name, value in sorted(names.items(), key=lambda pair: -len(pair[0])):
        text = text.replace(name, str(value))
    return text


def real_type(loop):
    return loop.any_type((F32, F64))


def note(type, text):
    return carried.observation(type, text).strip()
