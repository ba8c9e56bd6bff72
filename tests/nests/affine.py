"""Nests like those of a textbook: two or three counted loops over a few shared matrices.

Any counter may stand in any subscript, so dependences run in every direction, and any level may be
the one that is safe to vectorize.
"""

from syntax import F32, F64, U8, U32, U64, Code, sequence, statement

# Every counter is below SIDE, and a subscript adds at most 2 to one, or to the sum of two.
SIDE = "larger(n, 7)"


class Affine:
    def __init__(self, nest):
        self.nest, self.type = nest, nest.pick(U32, U32, U64, F32, F64, F64, U8)
        self.offsets = nest.pick([0], [0], [0, 0, 0, 1], [0, 1, 2])
        self.width = nest.pick("n", "n", "pitch", "wide", "rows")
        self.matrices = [self.matrix() for _ in range(nest.pick(1, 2, 2, 3))]
        self.vectors = [nest.array("x", self.type, f"2 * {SIDE} + 2") for _ in range(2)]

    def matrix(self):
        width = "wide" if self.width == "rows" else self.width
        extent = f"({SIDE} + 2) * {width} + {SIDE} + 2"
        return self.nest.array("a", self.type, extent, has_rows=self.width == "rows")

    def subscript(self, counter):
        offset = self.nest.pick(*self.offsets)
        if self.nest.chance(0.05):
            return self.nest.pick("0", f"(n > 7 ? n : 7) - 1 - {counter}")
        return f"{counter} + {offset}" if offset else counter

    def element(self, counters, written=False):
        nest = self.nest
        first, second = nest.random.sample(counters * (2 if len(counters) < 2 else 1), 2)
        if nest.chance(0.25):
            array = self.vectors[0] if written else nest.pick(*self.vectors)
            other = nest.pick(first, first, first, first, f"{first} + {second}", f"2 * {first}")
            text = f"{array.name}[{other} + {nest.pick(*self.offsets)}]"
        else:
            array = self.matrices[0] if written and nest.chance(0.8) else nest.pick(*self.matrices)
            down, across = self.subscript(first), self.subscript(second)
            flat = f"[({down}) * {self.width} + {across}]"
            text = array.name + (f"[{down}][{across}]" if array.has_rows else flat)
        array.written |= written
        return text

    def term(self, counters):
        """Small enough that floating-point sums of it seldom overflow."""
        a, b = self.element(counters), self.element(counters)
        forms = [f"{a} * 0.25f", f"{a} * {b} * 0.01f"] if self.type.is_real else [f"3u * {a} * {b}"]
        return Code(self.nest.pick(a, *forms, *forms), simpler=["1", a])

    def header(self, counter, outer):
        start, end = self.nest.pick(
            *[("0", "n")] * 6,
            ("1", "n - 1"),
            ("0", "m"),
            ("cut", "n"),
            *[bounds for k in outer for bounds in (("0", k), (k, "n"), (f"{k} + 1", "n"))],
        )
        type = self.nest.pick("i32", "i32", "i32", "i64")
        if self.nest.chance(0.12):
            return f"for ({type} {counter} = {end} - 1; {counter} >= {start}; {counter}--) {{\n"
        return f"for ({type} {counter} = {start}; {counter} < {end}; {counter}++) {{\n"

    def update(self, counters):
        target, operator = self.element(counters, True), self.nest.pick("=", "+=", "+=", "-=")
        update = statement(f"{target} {operator} $0;", self.term(counters))
        if self.nest.chance(0.1):
            return statement(f"if ({self.element(counters)} > 2) $0", update, simpler=[update])
        return update

    def body(self, counters, inner):
        """What the loop of the last counter holds. `inner` are the counters still to come."""
        nest = self.nest
        if not inner:
            return sequence([self.update(counters) for _ in range(nest.pick(1, 1, 1, 2))])
        header, inside = self.header(inner[0], counters), counters + inner[:1]
        if len(inner) == 1 and nest.chance(0.4):
            target = self.element(counters, True)
            start = f"{self.type} sum = {nest.pick('0', target)};"
            loop = f"{{\n{start}\n{header}sum += $0;\n}}\n{target} = sum;\n}}"
            parts = [statement(loop, self.term(inside))]
        else:
            parts = [statement(f"{header}$0}}", self.body(inside, inner[1:]))]
        if nest.chance(0.3):
            parts.insert(nest.pick(0, 1), self.update(counters))
        return sequence(parts)


def affine_nest(nest):
    maker, inner = Affine(nest), nest.pick(["j"], ["j", "k"])
    nest.may_run_long = False
    nest.adjust_n = f"n %= {70 if len(inner) == 1 else 27};"
    nest.header = maker.header("i", [])
    nest.body.parts = [maker.body(["i"], inner)]
    if nest.chance(0.15):
        nest.body.parts.append(maker.body(["i"], inner[:1]))
