"""Nests like those of a textbook: two or three counted loops over a few shared matrices.

Any counter may stand in any subscript, so dependences run in every direction, and any level may be
the one that is safe to vectorize. Some find their rows through pointers, load their bounds from
memory that they may also write, or clamp and wrap their subscripts.
"""

from syntax import F32, F64, I32, U8, U32, U64, Code, sequence, statement

# Every counter is below SIDE, and a subscript adds at most 2 to one, or to the sum of two.
SIDE = "larger(n, 7)"
MAX_SIDE = 70


class Affine:
    def __init__(self, nest):
        self.nest, self.type = nest, nest.pick(U32, U32, U64, F32, F64, F64, U8)
        self.offsets = nest.pick([0], [0], [0, 0, 0, 1], [0, 1, 2])
        self.width = nest.pick("n", "n", "pitch", "wide", "rows")
        self.has_row_pointers = self.width != "rows" and nest.chance(0.2)
        self.loaded_share, self.irregular_share = nest.pick(0, 0, 0, 0.5), nest.pick(0, 0, 0.25)
        self.sizes = nest.array("size", U32 if self.type.is_real else self.type, "4")
        self.order = nest.array(
            "order", I32, f"{SIDE} + 2", maker="values_between", bounds=(0, 6), restrict=True
        )
        self.matrices = [self.matrix() for _ in range(nest.pick(1, 2, 2, 3))]
        self.vectors = [nest.array("x", self.type, f"2 * {SIDE} + 2") for _ in range(2)]

    def matrix(self):
        width = "wide" if self.width == "rows" else self.width
        extent = f"({SIDE} + 2) * {width} + {SIDE} + 2"
        array = self.nest.array("a", self.type, extent, has_rows=self.width == "rows")
        if self.has_row_pointers:
            name, row = f"{array.name}_rows", self.nest.pick("r", "r", f"{SIDE} + 1 - r")
            fill = f"{name}[r] = ({self.type} *){array.name} + ({row}) * {width};"
            loop = f"for (i32 r = 0; r < {SIDE} + 2; r++)\n{fill}\n"
            self.nest.declare(name, before=f"{self.type} *{name}[{MAX_SIDE + 2}];\n{loop}")
        return array

    def irregular_subscript(self, counter):
        self.nest.features.add("irregular subscript")
        return self.nest.pick(
            f"({counter} > 2 ? {counter} - 2 : 0)",
            f"({counter} + 3 < n ? {counter} + 3 : n)",
            f"({counter} + m) % (n + 1)",
            f"({counter} & 3)",
            f"{self.order.name}[{counter}]",
        )

    def bound(self):
        if not self.nest.chance(self.loaded_share):
            return "n"
        self.nest.features.add("loaded bound")
        return f"n - (i32)({self.sizes.name}[{self.nest.pick(0, 1)}] & 3)"

    def subscript(self, counter):
        offset = self.nest.pick(*self.offsets)
        if self.nest.chance(self.irregular_share):
            return self.irregular_subscript(counter)
        if self.nest.chance(self.loaded_share / 2):
            return f"{counter} + (i32)({self.sizes.name}[{self.nest.pick(2, 3)}] & 1)"
        if self.nest.chance(0.05):
            return self.nest.pick("0", f"(n > 7 ? n : 7) - 1 - {counter}")
        return f"{counter} + {offset}" if offset else counter

    def entry(self, array, first, second):
        down, across = self.subscript(first), self.subscript(second)
        if self.has_row_pointers:
            self.nest.features.add("row pointers")
            return f"{array.name}_rows[{down}][{across}]"
        flat = f"[({down}) * {self.width} + {across}]"
        return array.name + (f"[{down}][{across}]" if array.has_rows else flat)

    def element(self, counters, written=False):
        nest = self.nest
        first, second = nest.random.sample(counters * (2 if len(counters) < 2 else 1), 2)
        if nest.chance(0.25):
            array = self.vectors[0] if written else nest.pick(*self.vectors)
            other = nest.pick(first, first, first, first, f"{first} + {second}", f"2 * {first}")
            text = f"{array.name}[{other} + {nest.pick(*self.offsets)}]"
        else:
            array = self.matrices[0] if written and nest.chance(0.8) else nest.pick(*self.matrices)
            text = self.entry(array, first, second)
        array.written |= written
        return text

    def term(self, counters):
        """Small enough that floating-point sums of it seldom overflow."""
        a, b = self.element(counters), self.element(counters)
        forms = [f"{a} * 0.25f", f"{a} * {b} * 0.01f"] if self.type.is_real else [f"3u * {a} * {b}"]
        return Code(self.nest.pick(a, *forms, *forms), simpler=["1", a])

    def header(self, counter, outer):
        start, end = self.nest.pick(
            *[("0", self.bound())] * 6,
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
    nest.adjust_n = f"n %= {MAX_SIDE if len(inner) == 1 else 27};"
    nest.header = maker.header("i", [])
    nest.body.parts = [maker.body(["i"], inner)]
    if nest.chance(0.15):
        nest.body.parts.append(maker.body(["i"], inner[:1]))


def product_nest(nest):
    """Each element of one matrix is a sum over others, so two levels can be unrolled at once."""
    maker = Affine(nest)
    nest.may_run_long = False
    nest.adjust_n = "n %= 41;"
    nest.header = maker.header("i", [])
    result = maker.matrix()
    target = maker.entry(result, *nest.pick(("i", "j"), ("i", "j"), ("i", "j"), ("j", "i")))
    result.written = True
    left = maker.entry(nest.pick(*maker.matrices), *nest.pick(("i", "k"), ("k", "i")))
    right = maker.entry(nest.pick(*maker.matrices * 8, result), "k", "j")
    term = f"{left} * {right} * 0.01f" if maker.type.is_real else f"3u * {left} * {right}"
    term = Code(nest.pick(term, term, f"({left} > {right} ? {left} : {right})"), simpler=["1"])
    header = maker.header("k", nest.pick([], [], [], ["i"], ["j"]))
    extra = nest.pick("0", "0", "i", maker.element(["i", "j"]))
    if nest.chance(0.5):
        loop = statement(f"{header}{target} += $0;\n}}", term)
    else:
        start = f"{maker.type} sum = {extra};"
        loop = statement(f"{start}\n{header}sum += $0;\n}}\n{target} = sum;", term)
    nest.body.parts = [statement(f"{maker.header('j', ['i'])}$0}}", loop)]


def dense_nest(nest):
    """A sweep over short rows, which may lie end to end, and over fields that are treated alike."""
    type, fields = nest.pick(U32, F32, F32, F64, U8), nest.pick(1, 1, 1, 2, 3, 3, 4, 5)
    pitch, width = nest.pick(("columns", "columns"), ("pitch", "columns"), ("m", "m"))
    extent = f"{fields} * (n + 2) * (larger({pitch}, {width}) + 1)"
    out, other, single = (nest.array("a", type, extent) for _ in range(3))
    out.written, nest.may_run_long = True, False
    place = f"i * {pitch} + j" if fields == 1 else "i"
    shifts = [nest.pick(*["0"] * 5, "1", pitch) for _ in range(2)]
    count = nest.name("count")
    nest.declare(count, before=f"u32 {count} = 0;\n", after=f"tally({count});\n")
    extras = ["(FIELD + 2)", "(FIELD + 2)", f"{single.name}[{place}]", f"{single.name}[FIELD]", "m"]
    extras += ["3", "j", "i", f"({count}++ & 7)"] * (fields == 1)
    source = f"{nest.pick(out, other, other).name}[{fields} * ({place} + {shifts[0]}) + FIELD]"
    scale, sign = "0.25f" if type.is_real else "3u", nest.pick("+", "-")
    value = f"{scale} * {source} * {nest.pick(*extras[:-1])} {sign} {nest.pick(*extras)}"
    target = f"{out.name}[{fields} * ({place} + {shifts[1]}) + FIELD] {nest.pick('=', '+=')}"
    order = nest.random.sample(range(fields), fields)
    updates = sequence([statement(f"{target} {value};".replace("FIELD", str(f))) for f in order])
    nest.header = f"for ({nest.pick('i32', 'i64')} i = 0; i < n; i++) {{\n"
    row = f"for (i32 j = {nest.pick(0, 0, 0, 1)}; j < {width}; j++) {{\n$0}}"
    nest.body.parts = [statement(row, updates) if fields == 1 else updates]
