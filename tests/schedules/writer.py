"""Writes the loops and statements that a theme asks for, and now and then something else.

The noise makes near misses: nests that look like a product or a stencil, but for one dependence.
"""

from contextlib import ExitStack, contextmanager

from pieces import Access, Array, Block, Counter, Edge, Subscript, Term
from syntax import F32, F64, U8, U32, Code, sequence, statement, words

LIMITS = {"i": "n", "j": "m", "k": "p", "l": "q", "t": "q"}
FIXED_SIDE = 48
WIDEST_MARGIN = 6


def plus(text, offset):
    return f"{text} {'+-'[offset < 0]} {abs(offset)}" if offset else text


class Writer:
    def __init__(self, program):
        self.program = program
        self.pick, self.chance, self.has = program.pick, program.chance, program.has
        self.type = program.type
        self.noise = self.pick(0, 0, 0.02, 0.05, 0.12)
        self.triangular_share = self.pick(0, 0, 0, 0.5)
        self.downward_share = self.pick(0, 0, 0, 0, 0.3, 1)
        self.branch_share = self.pick(0, 0, 0, 0.4)
        self.keeps_counters = self.has("counters used afterwards", 0.12)
        self.wide_rows = program.has_signed_indices and self.chance(0.15)
        may_miss_end = "constant size" in program.features
        self.tests = self.pick(*"<<<<<<", "<=", "<" if may_miss_end else "!=")
        self.counters, self.scalars, self.statements = {}, [], []
        self.names = 0

    def finish(self):
        self.program.body.parts = [sequence(self.statements)]
        self.program.finish()

    def name(self, stem):
        self.names += 1
        return f"{stem}{self.names}"

    # Loops.

    def limit(self, name):
        return self.program.sizes[LIMITS.get(name, name)]

    def header(self, name, start, end, step):
        type = self.program.counter_type
        declared = f"{type} {name}"
        if self.keeps_counters:
            declared = name
            self.program.body.declarations[name] = f"{type} {name} = 77;\n"
            self.program.endings[name] = f"observe({name});\n"
        if self.has("downward loop", self.downward_share + self.noise / 2):
            if self.program.has_signed_indices:
                return f"for ({declared} = {end} - 1; {name} >= {start}; {name} -= {step})"
            return f"for ({declared} = {end}; {name}-- > {start};)"
        test = f"{name} < {end}"
        follows_counter = not words(end).isdisjoint(self.counters)
        if self.tests == "!=" and start.isdigit() and step == 1 and not follows_counter:
            test = f"{name} != {end}"
        elif self.tests == "<=" and (self.program.has_signed_indices or not self.counters):
            test = f"{name} <= {end} - 1"
        advance = f"{name}++" if step == 1 else f"{name} += {step}"
        return f"for ({declared} = {start}; {test}; {advance})"

    def triangle(self, counter, start, end):
        """Bounds that follow an outer counter, and what is then known of the inner one."""
        outer, offset = self.pick(*self.counters.values()), self.pick(0, 1)
        kind = self.program.weighted({"from": 4, "up to": 4, "band": 1}, "triangle")
        if kind == "up to":
            known = Counter(counter.name, outer.limit, counter.low, outer.slack)
            return known, start, plus(outer.name, offset)
        if kind == "band":
            end = f"({outer.name} + 4 < {end} ? {outer.name} + 4 : {end})"
        known = Counter(counter.name, counter.limit, outer.low + offset, counter.slack)
        return known, plus(outer.name, offset), end

    @contextmanager
    def loop(self, name, size=None, low=0, slack=0, start=None, end=None, whole=False):
        """A `whole` loop covers its range. Any other may be cut to a triangle, or take steps."""
        limit, step = self.limit(size or name), 1
        if not whole and self.chance(self.noise):
            low, slack = max(low + self.pick(-1, 0, 1), 0), slack + self.pick(-1, 0, 1)
        counter = Counter(name, limit, low, slack)
        is_plain = not (whole or start or end)
        start, end = start or str(low), end or plus(limit, -slack)
        if is_plain and self.counters and self.chance(self.triangular_share):
            counter, start, end = self.triangle(counter, start, end)
        if not whole and self.has("step", 0.01 + self.noise / 2):
            step = self.pick(2, 2, 3)
        header = self.header(name, start, end, step)
        self.counters[name] = counter
        self.program.depth = max(self.program.depth, len(self.counters))
        self.program.features.add(f"depth {len(self.counters)}")
        with self.nested() as body:
            self.stray()
            yield
            self.stray()
        del self.counters[name]
        self.add(Block(header, sequence(body)), needed=whole)

    @contextmanager
    def loops(self, names, **bounds):
        with ExitStack() as stack:
            for name in names:
                stack.enter_context(self.loop(name, **bounds))
            yield

    @contextmanager
    def nested(self):
        outer, scalars = self.statements, self.scalars[:]
        self.statements = []
        yield self.statements
        self.statements, self.scalars = outer, scalars

    def add(self, code, needed=False):
        self.statements.append(code if needed else Code("$0", code, simpler=[""]))

    # Accesses.

    def subscript(self, name, offset=0):
        """Of a counter. Where the offset would make it negative, that is left out."""
        counter = self.counters[name]
        offset = max(offset, -counter.low)
        return Subscript(plus(name, offset), counter.limit if offset <= counter.slack else "")

    def odd_subscript(self, name):
        one, other = self.counters[name], self.pick(*self.counters.values())
        kinds = {"shifted": 10, "other": 6, "sum": 2, "reversed": 2, "constant": 2, "last": 1,
                 "doubled": 1, "halved": 0.5, "wrapped": 0.5}
        kind = self.program.weighted(kinds, "subscript")
        if kind in ("shifted", "other"):
            counter = one if kind == "shifted" else other
            return self.subscript(counter.name, self.pick(-2, -1, 0, 1))
        return Subscript({
            "sum": f"{name} + {other.name}",
            "reversed": f"{plus(one.limit, -one.slack - 1)} - {name}",
            "constant": str(self.pick(0, 0, 1, 3)),
            "last": plus(one.limit, -one.slack - 1),
            "doubled": plus(f"2 * {name}", self.pick(0, 1)),
            "halved": f"{name} / 2",
            "wrapped": f"({name} + 1) % ({one.limit} | 1)",
        }[kind])

    def at(self, array, *places, is_target=False):
        """A place is a counter's name, a name and an offset, or a subscript."""
        if array.number is not None and self.chance(self.noise):
            array = self.any_array(array.rank, is_target)
        subscripts = []
        for place in places:
            name, offset = place if isinstance(place, tuple) else (place, 0)
            if isinstance(place, Subscript):
                subscripts.append(place)
            elif array.number is not None and self.chance(self.noise):
                subscripts.append(self.odd_subscript(name))
            else:
                subscripts.append(self.subscript(name, offset))
        member = self.pick(".re", ".im") * array.has_fields
        return Access(array, subscripts, member, self.wide_rows)

    def any_array(self, rank, is_target):
        known = [a for a in self.program.arrays if a.rank == rank and a.written >= is_target]
        if known and (self.chance(0.8) or len(self.program.arrays) > 12):
            return self.pick(*known)
        return self.program.array(rank, is_target)

    def anywhere(self, is_target=False):
        """An element of any array, most often at the inner counters."""
        names = list(self.counters)
        rank = self.pick(1, 2, 2, 2) if len(names) > 1 else self.pick(1, 1, 2)
        chosen = names[-rank:] if self.chance(0.4) else self.program.random.choices(names, k=rank)
        chosen = (chosen * 2)[:rank]
        places = [(name, self.pick(0, 0, 0, 0, -1, 1)) for name in chosen]
        return self.at(self.any_array(rank, is_target), *places, is_target=is_target)

    def near(self, array, names, reach):
        """An element at most `reach` away from the counters. It may test for the array's edge."""
        places = [(name, self.program.random.randint(-reach, reach)) for name in names]
        name = self.pick(*names)
        if array.number is not None and self.has("test for the edge", 0.03):
            places[names.index(name)] = Subscript(f"{name} - 1", self.counters[name].limit)
            return Edge(f"{name} > 0", self.at(array, *places))
        return self.at(array, *places)

    def temporary(self, names):
        """An array that only the function sees. Its first nest must be `whole`."""
        limits = tuple(map(self.limit, names))
        name = self.name("temp")
        array = Array(name, self.type, len(names), True, spelling=name, limits=limits)
        kind = self.program.weighted({"variable": 3, "heap": 3, "fixed": 2}, "temporary")
        # A loop whose bound has wrapped would run past the end.
        least = 1 if self.program.has_signed_indices else WIDEST_MARGIN
        tests = [f"{limit} < {least}" for limit in limits]
        if kind == "heap":
            array.pitch = limits[-1]
            size = " * ".join([f"sizeof({self.type})", *limits])
            text = f"{self.type} *{name} = __builtin_malloc({size});\n"
            self.program.endings[name] = f"__builtin_free({name});\n"
        else:
            array.layout = "rows"
            sides = [FIXED_SIDE] * len(limits) if kind == "fixed" else limits
            tests += [f"{limit} > {FIXED_SIDE}" for limit in limits if kind == "fixed"]
            # A negative size that is passed as unsigned would not fit the stack.
            tests += [f"(i32)({limit}) < 0" for limit in limits if kind != "fixed"]
            text = f"{self.type} {name}{''.join(f'[{side}]' for side in sides)};\n"
        self.program.body.declarations[name] = f"if ({' || '.join(tests)}) return;\n{text}"
        return array

    def holds(self, temporary, names):
        """Whether the counters stay inside a temporary."""
        pairs = zip(map(self.counters.get, names), temporary.limits)
        return all(counter.limit == limit and counter.slack >= 0 for counter, limit in pairs)

    def within(self, temporary, names, reach):
        reaches = [min(reach, self.counters[name].slack) for name in names]
        offsets = [self.program.random.randint(-reach, most) for most in reaches]
        return self.at(temporary, *zip(names, offsets))

    # Expressions. Signed integers must not overflow, so they add at most one term that grows.

    def constant(self):
        if not self.type.is_real:
            return Term(str(self.pick(1, 2, 3)), degree=0)
        return Term(f"{self.pick(0.25, 0.3, 0.5, 0.7)}{'f' * (self.type == F32)}", degree=0)

    def factor(self):
        return self.constant() if self.chance(0.6) else Term(self.program.outside("alpha"))

    def combine(self, operator, a, b):
        if operator == "*" and (a.degree + b.degree > 3 or self.type.is_signed and
                                (a.grows or b.grows)):
            operator = "+"
        if operator in "+-" and self.type.is_signed and a.grows and b.grows:
            operator = self.pick("<", ">")
        degree = a.degree + b.degree if operator == "*" else max(a.degree, b.degree)
        template = f"($0 {operator} $1 ? $0 : $1)" if operator in "<>" else f"($0 {operator} $1)"
        return Term(template, a, b, degree=degree, grows=a.grows or b.grows)

    def total(self, terms):
        """The terms joined in some way, and scaled so that repeating it seldom overflows."""
        value = terms[0]
        for term in terms[1:]:
            operator = self.pick(*"++++--*<>") if len(str(value)) < 150 else "+"
            value = self.combine(operator, value, term)
        if self.type.is_real and self.has("division or root", 0.05):
            root = f"__builtin_sqrt{'f' * (self.type == F32)}($0 + 1)"
            return Term(self.pick("($0 / ($1 + 3))", root), value, terms[0], grows=value.grows)
        return self.combine("*", self.factor(), value) if self.chance(0.7) else value

    def any_term(self):
        if self.scalars and self.chance(0.3):
            return self.pick(*self.scalars)
        if self.has("counter as a value", 0.04):
            counter = f"({self.type})({self.pick(*self.counters)} & 7)"
            return Term(counter)
        return self.anywhere()

    def any_value(self):
        return self.total([self.any_term() for _ in range(self.pick(1, 2, 2, 3))])

    # Statements.

    def scalar(self, first=None):
        """A variable that starts here. It may be declared outside the loops, and read after."""
        name = self.name("s")
        wider = {F32: F64, U8: U32}.get(self.type, self.type)
        type = wider if self.chance(0.2) else self.type
        if first is None or self.has("scalar used afterwards", 0.15):
            self.program.body.declarations[name] = f"{type} {name} = 1;\n"
            self.program.endings[name] = f"observe{'_real' * type.is_real}({name});\n"
            if first is not None:
                self.add(statement(f"{name} = $0;", first))
        else:
            self.add(Code(f"{type} {name} = $0;\n", first), needed=True)
        self.scalars.append(Term(name, grows=True))
        return self.scalars[-1]

    def assign(self, target, value, needed=False):
        target = Code("$0", Target(target))
        code = Code("$0 = $1;\n", target, value)
        if not needed and self.counters and self.chance(self.branch_share):
            code = self.branch(code, target)
        self.add(code, needed)

    def update(self, target, value, operator="+"):
        self.assign(target, self.combine(operator, target, value))

    def branch(self, code, target):
        one, other = self.pick(*self.counters), self.pick(*self.counters)
        if self.has("branch on counters", 0.4):
            tests = [f"{one} > 1", f"{one} == 0", f"({one} + {other}) % 2"]
            tests += [f"{one} {test} {other}" for test in ("!=", "<=", "==") if one != other]
            return Block(f"if ({self.pick(*tests)})", code)
        self.program.features.add("branch on data")
        sides = self.any_term(), self.pick("0", self.any_term())
        test = Code(f"$0 {self.pick('<', '>')} $1", *sides)
        if self.chance(0.7):
            return Code("if ($0) {\n$1}\n", test, code, simpler=[code])
        other_arm = Code("$0 = $1;\n", target, self.any_value())
        return Code("if ($0) {\n$1} else {\n$2}\n", test, code, other_arm, simpler=[code])

    def any_statement(self):
        kinds = {"store": 8, "update": 6, "new scalar": 2, "scalar": 2 * bool(self.scalars),
                 "carried scalar": 0.5}
        kind = self.program.weighted(kinds, "statement")
        if kind == "store":
            self.assign(self.anywhere(is_target=True), self.any_value())
        elif kind == "update":
            self.update(self.anywhere(is_target=True), self.any_value(), self.pick(*"++-<"))
        elif kind == "new scalar":
            self.scalar(self.any_value())
        else:
            scalar = self.pick(*self.scalars) if kind == "scalar" else self.scalar()
            self.update(scalar, self.any_value(), self.pick(*"+++>"))

    def stray(self):
        if self.chance(self.noise):
            self.any_statement()
        elif self.has("call", self.noise / 20):
            self.add(statement(f"observe({self.pick(*self.counters)});"))


class Target(Code):
    """What is assigned to. The shrinker must not make it a constant."""

    def __init__(self, term):
        super().__init__("")
        self.parts = list(term.parts)
        self.term = term

    def footprint(self):
        return self.term.footprint() if isinstance(self.term, Access) else ""
