"""A nest while it is being made, and the C file that it becomes."""

import random
from dataclasses import dataclass, field, replace

from syntax import F32, F64, I32, I64, INTEGERS, U32, Code, Frame, Type, words

MAX_TRIPS = 139
LONG_TRIPS = 9 * MAX_TRIPS  # For the last trial of a nest whose work and memory allow it.

# The scalar parameters that a nest may use, with the value that its caller passes.
SCALARS = {
    "n": ("i32", "t->n"),
    "m": ("i32", "t->m"),
    "cut": ("i32", "t->n ? t->cut * n / t->n : 0"),
    "u": ("i32", "t->u"),
    "real": ("f32", "t->real"),
    "pitch": ("i32", "t->pitch"),
    "wide": ("i32", "larger(n, 9) + 2 + t->step"),
    "step": ("i32", "t->step"),
    "columns": ("i32", "t->m + 1 + 5 * t->step"),
    "divisor": ("i32", "t->shut ? 0 : t->m + 1"),
    "even": ("u32", "2 * t->m + t->shut"),
    "lift": ("u32", "t->u"),
    "drop": ("u32", "-t->u"),
}

# Features that a pass needs, and that would seldom come up together. Some nests favour one set.
THEMES = (
    ("field store", "contiguous load", "load"),
    ("field store", "contiguous load", "divergent branch"),
    ("flag", "inner_loop"),
    ("two_best", "fixed_choice", "inner_loop"),
    ("lookup", "inner_loop"),
    ("window loop", "window load", "clamped load", "unsigned subscript"),
    ("wide product", "integer intrinsic"),
    ("loop with a varying start", "counter load", "loop with a varying end"),
    ("do loop", "uniform loop", "inner_loop", "column load", "lookup"),
)


@dataclass
class Array:
    name: str
    type: Type
    restrict: bool
    maker: str = "any_values"
    bounds: tuple = ()
    extents: list = field(default_factory=list)  # C expressions; the largest is the length.
    written: bool = False
    has_rows: bool = False  # Declared as a variable-length array, of rows `wide` long.
    value: str = ""  # What is passed, if not a new array.
    setup: str = ""

    def need(self, extent):
        if extent not in self.extents:
            self.extents.append(extent)

    def length(self):
        text = self.extents[0]
        for extent in self.extents[1:]:
            text = f"larger({text}, {extent})"
        return text

    def parameter(self, may_restrict=True):
        pointer = f"*{'restrict ' * (self.restrict and may_restrict)}{self.name}"
        declarator = f"({pointer})[wide]" if self.has_rows else pointer
        return f"{'const ' * (not self.written)}{self.type} {declarator}"

    def creation(self):
        arguments = [self.type.name.upper(), self.length(), *map(str, self.bounds)]
        return f"{self.maker}({', '.join(arguments)})"


@dataclass
class Outside:
    """Something declared outside the loop. It appears only while the body uses its name."""

    name: str
    before: str = ""
    clause: str = ""
    first: object = ""  # What every iteration starts with.
    after: str = ""
    file_scope: object = ""


@dataclass(frozen=True)
class Counter:
    """The counter of an inner loop: at least 0, below the C expression `limit`, at most `high`."""

    name: str
    limit: str
    high: int
    uniform: bool


@dataclass
class Variable:
    """Something that can be read and assigned. `at` gives its text, for a scope."""

    type: Type
    at: object
    uniform: bool = False
    in_memory: bool = False


@dataclass(frozen=True)
class Scope:
    """What the code at one point may use and do."""

    frame: Frame
    variables: list  # Private to the iteration. Shared by the frame's scopes, as are the cells.
    cells: list  # In memory that the loop writes.
    counters: tuple = ()
    depth: int = 0
    loops: int = 0
    repeats: int = 1  # How often this point can run in one outer iteration.
    jumps: tuple = ()  # The statements that may leave from here.
    facts: frozenset = frozenset()  # What the enclosing guards have established.
    returns: Type = None  # Set in a helper, which writes no memory but its own.

    def inside(self, **changes):
        return replace(self, depth=self.depth + 1, **changes)

    def without_memory(self):
        scalars = [variable for variable in self.variables if not variable.in_memory]
        return replace(self, variables=scalars, cells=[])

    def at_start(self):
        """The scope of what runs before the frame's first statement."""
        return Scope(self.frame, [], [])

    def knowing(self, fact):
        return self.inside(facts=self.facts | {fact})


class Nest:
    def __init__(self, mode, number):
        self.mode, self.number = mode, number
        self.random = random.Random(f"{mode} {number}")
        self.types = self.random.choice([[I32], [F32], [F32], [F64], [I32, F32]])[:]
        self.types += self.random.sample([*INTEGERS, F32, F64], self.pick(0, 1, 1, 2))
        self.small_types = []  # If there are any, the data have these, and the arithmetic is wider.
        if self.chance(0.2):
            self.types = [self.pick(I32, I32, I32, U32, I64)]
            self.small_types = self.random.sample(INTEGERS[:4], self.pick(1, 1, 2))
        self.favourites = self.pick(*THEMES) if self.chance(0.4) else ()
        self.field_share = 0.9 if "field store" in self.favourites else 0.07
        self.restrict_share = self.pick(0, 0.5, 1, 1)
        self.arrays, self.outside, self.overlaps, self.updates, self.sliding = [], [], [], [], []
        self.features = set()
        self.names = 0
        self.budget = 0  # Statements still to be made.
        self.vouched = mode != "auto"  # Whether a directive promises that lanes are safe.
        self.plain = False  # Keeps to what dependence analysis can see through.
        self.may_carry = True  # Whether iterations may depend on each other's order...
        self.carries = False  # ...and whether they do.
        self.takes_clauses = False  # Whether it may use all that OpenMP has.
        self.may_run_long = True
        self.in_scan, self.safelen = False, 0
        self.index_type, self.direction = I32, 1
        self.directive, self.clauses, self.header, self.adjust_n = "", [], "", ""
        self.body = Frame()

    def pick(self, *choices):
        return self.random.choice(choices)

    def chance(self, probability):
        return self.random.random() < probability

    def weighted(self, table):
        """One of the keys, by the weight that it maps to. It is counted as a feature."""
        names = {key: getattr(key, "__name__", key) for key in table}
        weights = [table[key] * (20 if names[key] in self.favourites else 1) for key in table]
        choice = self.random.choices(list(table), weights)[0]
        self.features.add(names[choice])
        return choice

    def name(self, stem):
        self.names += 1
        return f"{stem}{self.names}"

    def any_type(self):
        return self.pick(*self.types)

    def integer_type(self):
        return self.pick(*[type for type in self.types if not type.is_real] or [I32])

    def array(self, stem, type, extent=None, **properties):
        properties.setdefault("restrict", self.chance(self.restrict_share))
        array = Array(self.name(stem), type, **properties)
        if extent:
            array.need(extent)
        self.arrays.append(array)
        return array

    def declare(self, name, **parts):
        self.outside.append(Outside(name, **parts))

    def parameters(self, text, may_restrict=True):
        """The declarations of the parameters that a text uses, by name."""
        used = words(text)
        arrays = [array for array in self.arrays if array.name in used]
        used |= {"wide" for array in arrays if array.has_rows}
        scalars = {name: f"{type} {name}" for name, (type, _) in SCALARS.items() if name in used}
        return scalars | {array.name: array.parameter(may_restrict) for array in arrays}

    def used_outside(self):
        used = words(f"{self.body}")
        return [outside for outside in self.outside if outside.name in used]

    def roots(self):
        """The pieces of code that the shrinker may work on."""
        parts = [p for outside in self.used_outside() for p in (outside.first, outside.file_scope)]
        return [self.body, *self.clauses, *(part for part in parts if isinstance(part, Code))]

    def function(self):
        """The nest's text, in which the pragma's line ends with a mark, and its parameters."""
        outside = self.used_outside()

        def each(part):
            return "".join(str(getattr(item, part)) for item in outside)

        pragma = self.directive
        if "omp" in pragma and "simd" in pragma:
            clauses = [*map(str, self.clauses), *(item.clause for item in outside)]
            pragma = " ".join([pragma, *filter(None, clauses)])
        loop = f"{pragma} // The nest.\n{self.header}{each('first')}{self.body}}}\n"
        text = each("before") + loop + each("after")
        parameters = self.parameters(text)
        signature = f"void NAME(nest{self.number})({', '.join(parameters.values())})"
        return f"{each('file_scope')}{signature} {{\n{text}}}\n", parameters

    def caller(self, parameters):
        """A function that makes the inputs and calls either build of the nest."""
        lines = [f"{type} {name} = {value};" for name, (type, value) in SCALARS.items()]
        lines.insert(1, self.adjust_n)
        lines.insert(1, "n *= n < 130 ? 1 : 9;" * self.may_run_long)
        # Unused arrays are made too, so that shrinking leaves the others' contents alone.
        partners = {second.name for _, second in self.overlaps}
        firsts = {first.name: second for first, second in self.overlaps}
        lines += [f"{array.type} *{array.name};" for array in self.arrays]
        for array in self.arrays:
            if other := firsts.get(array.name):
                sizes = f"{array.type.name.upper()}, {array.length()}, {other.length()}"
                lines.append(f"{array.name} = overlapping({sizes}, &{other.name});")
            elif array.extents and array.name not in partners:
                lines.append(f"{array.name} = {array.creation()}; {array.setup}")
        values = {array.name: f"(void *)({array.value or array.name})" for array in self.arrays}
        arguments = ", ".join(values.get(name, name) for name in parameters)
        name = f"nest{self.number}"
        lines.append(f"((__typeof__(subject_{name}) *)nest)({arguments});")
        return (
            f"__typeof__(reference_{name}) subject_{name};\n"
            f"static void call_{name}(Function *nest, const Trial *t) {{\n"
            + "\n".join(lines)
            + "\n}\n"
        )


def source_file(nests, header="nest.h"):
    """The file for some nests, and for each the lines of its first line, pragma and last line."""
    text, callers, table, places = f'#include "{header}"\n', "", "", []
    line = 2
    for nest in nests:
        function, parameters = nest.function()
        pragma = line + function.count("\n", 0, function.index("// The nest."))
        places.append((line, pragma, line + function.count("\n")))
        line += function.count("\n")
        text += function
        callers += nest.caller(parameters)
        name = f"nest{nest.number}"
        builds = f"(Function *)reference_{name}, (Function *)subject_{name}"
        table += f"{{{nest.number}, call_{name}, {builds}}},\n"
    table = f"const Nest nests[] = {{\n{table}}};\nconst int nest_count = {len(nests)};\n"
    return f"{text}#ifdef REFERENCE\n{callers}{table}#endif\n", places
