"""A loop over the lines of a solver, whose stages share scratch, call helpers and may give up.

Each line fills its scratch and then uses it. Noise makes near misses, in which a line reads what an
earlier one left, or the last line leaves some elements to those before it.
"""

import carried
from syntax import F32, F64, U8, U32, U64, Code, sequence, statement

LONGEST = 40
# With the room on either side of a line that a stage, or its noise, may reach.
SPAN = f"3 * ({LONGEST} + 2)"
LENGTHS = ("m", "columns", "columns", "cut % 37", "cut % 37", "1", "3", "12", "24", "40")


class Lines:
    def __init__(self, nest):
        self.nest, self.pick, self.chance = nest, nest.pick, nest.chance
        self.type = nest.pick(U32, U32, U64, F32, F32, F64, F64, U8)
        self.length = nest.pick(*LENGTHS)
        self.noise = nest.pick(0, 0, 0, 0.1, 0.3)
        self.helper_share = nest.pick(0, 0, 0.5)
        self.inputs = [self.field() for _ in range(nest.pick(1, 2))]
        self.output = self.field(written=True)

    def field(self, written=False):
        """Its text, in which @ stands for the position along the line."""
        room = f"({self.length} + 2)"
        name = self.nest.array("field", self.type, f"n * {room}", written=written).name
        return self.pick(f"{name}[i * {room} + @]", f"{name}[(@) * n + i]")

    def scratch(self):
        nest, type = self.nest, self.type
        kind = nest.weighted({"work array": 4, "global scratch": 2, "local scratch": 2})
        if kind == "work array":
            return nest.array("work", type, f"3 * ({self.length} + 2)", written=True).name
        name = nest.name(f"work{nest.number}_")
        declaration, each = f"{type} {name}[{SPAN}];\n", f"for (i32 k = 0; k < {SPAN}; k++) "
        is_global = kind == "global scratch"
        after = each + carried.observation(type, f"{name}[k]")
        nest.declare(name, file_scope=f"static {declaration}" * is_global,
                     before=f"{declaration * (not is_global)}{each}{name}[k] = k + u + 100;\n",
                     after=after * self.chance(0.8))
        return name

    def is_noisy(self):
        if not self.chance(self.noise):
            return False
        self.nest.features.add("near miss")
        return True

    def near(self, right, *wrong):
        return self.pick(*wrong) if self.is_noisy() else right

    def datum(self, position):
        return self.pick(*self.inputs).replace("@", position)

    def mixed(self, a, b):
        forms = ("{} * 0.5f + {}", "1 / (9 + {} - {})") if self.type.is_real else ("3u * {} + {}",)
        return self.pick(*forms).format(a, b)

    def test(self, position):
        return self.pick(f"{self.datum(position)} > 2", "u > 0", "i % 3", "i < cut", "i + 1 < n")

    def store(self, place, value, position):
        text = f"{place} {self.near('=', '+=')} {value};"
        return statement(f"if ({self.test(position)}) {text}" if self.is_noisy() else text)

    def loop(self, start, end, body, is_backward=None):
        """Over k, from `start` to just below `end`."""
        start = self.near(start, f"{start} + 1")
        end = self.near(end, f"{end} - 1", f"({end} < i ? {end} : i)", f"{end} - (i & 1)")
        type = self.pick("i32", "i32", "i64")
        header = f"for ({type} k = {start}; k < {end}; k++)"
        if self.chance(0.2) if is_backward is None else is_backward:
            header = f"for ({type} k = {end} - 1; k >= {start}; k--)"
        leave = f"if ({self.datum('k')} > 7) break;\n" * self.is_noisy()
        return statement(f"{header} {{\n{leave}$0}}", sequence(body))

    def set(self, s, position, value=None):
        return self.store(f"{s}[{position}]", value or self.datum(position), position)

    def plain_fill(self, s):
        return [self.loop("0", "LENGTH", [self.set(s, "k", self.pick(None, None, "0"))])]

    def forward_fill(self, s):
        value = self.mixed(f"{s}[{self.near('k - 1', 'k', 'k + 1')}]", self.datum("k"))
        return [self.set(s, self.near("0", "1")),
                self.loop("1", "LENGTH", [self.set(s, "k", value)], self.is_noisy())]

    def backward_fill(self, s):
        value = self.mixed(f"{s}[{self.near('k + 1', 'k', 'k + 2')}]", self.datum("k"))
        return [self.set(s, self.near("LENGTH", "LENGTH + 1")),
                self.loop("0", "LENGTH", [self.set(s, "k", value)], not self.is_noisy())]

    def banded_fill(self, s):
        value = self.mixed(f"{s}[k - 2]", f"{s}[{self.near('k - 1', 'k')}]")
        return [self.set(s, "0"), self.set(s, self.near("1", "0")),
                self.loop("2", "LENGTH", [self.set(s, "k", value)], self.is_noisy())]

    def fill_in_parts(self, s):
        middle = self.pick("LENGTH / 2", "(LENGTH < 2 ? LENGTH : 2)")
        parts = [self.loop("0", middle, [self.set(s, "k")]),
                 self.loop(middle, "LENGTH", [self.set(s, "k", "i")])]
        return parts[:: self.pick(1, -1)]

    def fill_by_arms(self, s):
        arms = self.set(s, "k"), self.set(s, self.near("k", "k + 1"), "3")
        choice = statement(f"if ({self.test('k')}) {{\n$0}} else {{\n$1}}", *arms)
        return [self.loop("0", "LENGTH", [choice])]

    def fill_of_rows(self, s):
        """Three rows, or three fields."""
        place = self.pick("3 * k + c", "c * LENGTH + k", "c * (LENGTH + 1) + k")
        body = self.store(f"{s}[{place}]", self.mixed("c", self.datum("k")), "k")
        across = f"for (i32 c = 0; c < {self.near('3', '2', 'm % 4')}; c++) {{\n$0}}"
        self.places = [place.replace("c", c) for c in "012"]
        if self.chance(0.5):
            return [self.loop("0", "LENGTH", [statement(across, body)])]
        return [statement(across, self.loop("0", "LENGTH", [body]))]

    def element(self, s):
        return f"{s}[{self.pick(*self.places)}{self.near('', ' + 1')}]"

    def substitution(self, s):
        target, next = self.output.replace("@", "k"), self.output.replace("@", "k + 1")
        update = statement(f"{target} = {self.mixed(next, self.element(s))};")
        return [self.loop("0", "LENGTH", [update], is_backward=True)]

    def row_filter(self, s):
        value = self.mixed(f"{s}[k - 1]", f"{s}[{self.near('k + 1', 'k + 2')}]")
        return [self.loop("1", "LENGTH - 1", [statement(f"{self.output.replace('@', 'k')} = $0;",
                                                        Code(value))])]

    def row_sum(self, s):
        loop = self.loop("0", "LENGTH", [statement(f"sum = {self.mixed('sum', self.element(s))};")])
        return [statement(f"{{\n{self.type} sum = 0;\n$0{self.output.replace('@', '0')} = sum;\n}}",
                          loop)]

    def table_rows(self, s):
        """Dynamic programming in one row."""
        update = statement(f"{s}[k] = {self.mixed(f'{s}[k - 1]', f'{s}[k]')} + {self.datum('j')};")
        sweep = self.loop("1", "LENGTH", [update], is_backward=False)
        return [statement("for (i32 j = 0; j < LENGTH && j < 5; j++) {\n$0}", sweep),
                *self.row_sum(s)]

    def scalar_scratch(self, s):
        """One element, which is set before each use."""
        use = statement(f"{self.output.replace('@', 'k')} += {s}[LENGTH + 1];")
        parts = [self.set(s, "LENGTH + 1", self.element(s)), use][:: self.near(1, -1)]
        return [self.loop("0", "LENGTH", parts)]

    def error_exit(self):
        self.nest.features.add("error exit among lines")
        test = self.pick(f"{self.datum('0')} == 9", f"{self.datum('0')} == 9", "i == cut && u > 3")
        return statement(f"if ({test}) {self.pick('bail_out(i)', 'bail_out(u)')};")

    def as_helper(self, stage, scratch):
        """A call of a function that does the stage."""
        nest = self.nest
        nest.features.add("stage in a helper")
        name = nest.name(f"stage{nest.number}_")
        parameters = nest.parameters(str(stage), may_restrict=False)
        parameters |= {s: f"{self.type} *{s}" for s in scratch} | {"i": "i32 i"}
        attribute = self.pick("used", "used", "used", "noinline")
        head = f"__attribute__(({attribute})) static void {name}"
        nest.declare(name, file_scope=Code(f"{head}({', '.join(parameters.values())}) {{\n$0}}\n",
                                           stage))
        return statement(f"{name}({', '.join(parameters)});")

    def stage(self, kinds, s):
        parts = self.nest.weighted(kinds)(self, s)
        if self.chance(0.06):
            parts.insert(self.pick(0, len(parts)), self.error_exit())
        stage = sequence(parts)
        spell_length(stage, f"({self.length})")
        if self.is_noisy():
            stage = statement(f"if ({self.test('0')}) {{\n$0}}", stage, simpler=[stage])
        return self.as_helper(stage, [s]) if self.chance(self.helper_share) else stage

    def stages(self):
        s, self.places = self.scratch(), ["k"]
        uses = self.pick(1, 1, 1, 2)
        stages = [self.stage(FILLS, s), *(self.stage(USES, s) for _ in range(uses))]
        if self.chance(0.9):
            return stages
        self.nest.features.add("stages under a flag")
        between = statement(f"{self.output.replace('@', '0')} += 1;")
        flags = [self.near("u > 0", "u > 1", "u <= 0") for _ in stages]
        return [statement(f"if ({flag}) {{\n$0}}\n$1", stage, between)
                for flag, stage in zip(flags, stages)]


FILLS = {Lines.plain_fill: 2, Lines.forward_fill: 3, Lines.backward_fill: 1, Lines.banded_fill: 1}
FILLS |= {Lines.fill_in_parts: 1, Lines.fill_by_arms: 1, Lines.fill_of_rows: 2}
USES = {Lines.substitution: 4, Lines.row_filter: 1, Lines.row_sum: 2, Lines.table_rows: 1}
USES |= {Lines.scalar_scratch: 0.5}


def spell_length(code, length):
    code.parts = [p.replace("LENGTH", length) if isinstance(p, str) else p for p in code.parts]
    for child in code.children():
        spell_length(child, length)


def lines_nest(nest):
    lines = Lines(nest)
    nest.may_run_long = False
    others = "i64 i = 1; i < n; i++", "i32 i = n - 1; i >= 0; i--"
    nest.header = f"for ({nest.pick(*['i32 i = 0; i < n; i++'] * 4, *others)}) {{\n"
    nest.body.parts = lines.stages()
    if nest.chance(0.2):
        nest.body.parts += lines.stages()
    if nest.chance(0.08):
        nest.body.parts.insert(0, statement(f"if ({lines.datum('0')} > 6) continue;"))
