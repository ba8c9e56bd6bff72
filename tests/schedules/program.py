"""A program: one function of loop nests, and a caller that makes its inputs."""

import random

from pieces import Array, footprint
from syntax import F32, F64, I16, I32, I64, U8, U32, U64, Frame, words

ELEMENT_SHARES = {F64: 10, F32: 6, U32: 3, I32: 3, U64: 1, I64: 1, I16: 1, U8: 1}
NARROWER = {F64: F32, U32: U8, I32: I16, I64: I32}
# The types of counters and of sizes.
INDEX_SHARES = {(I32, I32): 24, (I64, I64): 5, (U64, U64): 7, (U32, U32): 3, (I64, I32): 1,
                (I32, U64): 1, (U64, I32): 1, (I32, I64): 1, (I32, U32): 1}
LAYOUT_SHARES = {"flat": 11, "rows": 6, "pointers": 2, "any": 1}
SIZES = ("n", "m", "p", "q")


class Program:
    mode = "schedules"

    def __init__(self, number, work):
        self.number, self.work = number, work
        self.random = random.Random(f"schedule {number}")
        self.features = set()
        self.type = self.weighted(ELEMENT_SHARES, "elements")
        self.counter_type, self.size_type = self.weighted(INDEX_SHARES)
        self.features.add(f"counters: {self.counter_type}")
        self.layout = self.weighted(LAYOUT_SHARES, "layout")
        self.in_struct = self.layout in ("flat", "pointers") and self.has("struct", 0.15)
        self.restrict_share = 0 if self.in_struct else self.pick(0, 0, 0, 0.5, 1)
        self.sizes = {name: self.outside(name) for name in SIZES}
        if self.has("square", 0.35):
            self.sizes = dict.fromkeys(SIZES, self.outside("n"))
        if self.has("constant size", 0.12):
            # A margin taken from a small constant would wrap.
            constants = (8, 9, 12) + (3, 5) * self.has_signed_indices
            for name in self.random.sample(SIZES, self.pick(1, 2, 4)):
                self.sizes[name] = str(self.pick(*constants))
        self.arrays, self.pitches = [], {}
        self.depth = 1
        self.body = Frame()
        self.endings = {}  # What follows the loops, for each name that they use.

    def pick(self, *choices):
        return self.random.choice(choices)

    def chance(self, probability):
        return self.random.random() < probability

    def has(self, feature, probability):
        if chosen := self.chance(probability):
            self.features.add(feature)
        return chosen

    def weighted(self, table, feature=""):
        choice = self.random.choices(list(table), list(table.values()))[0]
        if feature:
            self.features.add(f"{feature}: {getattr(choice, '__name__', choice)}")
        return choice

    @property
    def has_signed_indices(self):
        return self.counter_type.is_signed and self.size_type.is_signed

    def outside(self, name):
        """How the function spells one of its inputs."""
        return f"in->{name}" if self.in_struct else name

    def array(self, rank, written):
        name = f"{'xa'[rank - 1]}{len(self.arrays)}"
        layout = self.pick("flat", "rows", "pointers") if self.layout == "any" else self.layout
        is_narrow = not written and self.type in NARROWER and self.has("narrow input", 0.06)
        array = Array(name, NARROWER[self.type] if is_narrow else self.type, rank, written)
        array.layout = layout if rank == 2 else "flat"
        array.number, array.spelling = len(self.arrays), self.outside(name)
        array.restrict = array.layout != "pointers" and self.chance(self.restrict_share)
        array.has_fields = self.has("array of structs", 0.03)
        self.arrays.append(array)
        return array

    def choose_pitches(self):
        """A pitch is a size, which may be too small for a flat array, or an input of its own."""
        style = self.pick("size", "size", "size", "own", "own", "shared")
        for array in (array for array in self.arrays if array.rank == 2):
            limit, *others = sorted(array.column_limits, reverse=True) or [""]
            fits = limit and not others
            if style == "size" and (fits or array.layout == "flat" and self.chance(0.6)):
                array.pitch = limit or self.sizes["m"]
                continue
            name = "ld" if style == "shared" else f"ld{array.number}"
            array.pitch = self.outside(name)
            self.pitches[name] = self.pitches.get(name, 0) | 1 << array.number
            self.features.add("leading dimension")

    def inputs(self, may_restrict=True):
        scalars = {name: f"{self.size_type} {name}" for name in (*SIZES, *self.pitches)}
        scalars["alpha"] = f"{self.type} alpha"
        return scalars | {array.name: array.declaration(may_restrict) for array in self.arrays}

    def roots(self):
        return [self.body]

    def function(self):
        text = str(self.body)
        text += "".join(ending for name, ending in self.endings.items() if name in words(text))
        used = words(text)
        used |= {array.pitch for array in self.arrays if array.name in used}
        parameters = {name: text for name, text in self.inputs().items() if name in used}
        before = ""
        if self.in_struct:
            members = "".join(f"{member};\n" for member in self.inputs().values())
            before = f"struct inputs{self.number} {{\n{members}}};\n"
            parameters = {"in": f"const struct inputs{self.number} *in"}
        signature = f"void NAME(nest{self.number})({', '.join(parameters.values()) or 'void'})"
        return f"{before}{signature} {{ // The nest.\n{text}}}\n", parameters

    def form(self, array):
        flat = "FLAT_SIGNED" if self.has_signed_indices else "FLAT"
        layout = {"flat": flat, "rows": "WHOLE_ROWS", "pointers": "ROW_POINTERS"}[array.layout]
        # Signed sums stay in range only while the inputs stay small.
        may_overlap = int(not array.restrict and not self.type.is_signed)
        return f"{{{array.type.name.upper()}, {layout}, {1 + array.has_fields}, {may_overlap}}}"

    def finish(self):
        """Fixes the inputs, so that shrinking leaves them alone."""
        self.choose_pitches()
        count, counters = len(self.arrays), ", ".join("ijklt")
        lines = [f"static const Form forms[] = {{{', '.join(map(self.form, self.arrays))}}};",
                 f"void *arrays[{count}];", f"{self.counter_type} {counters};"]
        if self.in_struct:
            lines.append(f"struct inputs{self.number} inputs, *in = &inputs;")
        else:
            lines.append(f"{self.size_type} {', '.join([*SIZES, *self.pitches])};")
            lines.append(f"{self.type} alpha;")
        lines += [f"begin_trial(trial, forms, {count}, {self.work}, {self.depth});",
                  "draw:", "begin_shape();"]
        lines += [f"{self.outside(name)} = draw_size();" for name in SIZES]
        lines.append(footprint(self.body.parts[0]))
        lines += [f"{self.outside(name)} = draw_pitch({users});"
                  for name, users in self.pitches.items()]
        lines += [f"set_pitch({array.number}, {array.pitch});" for array in self.arrays]
        alpha = "trial->real / 9" if self.type.is_real else "trial->m"
        lines += ["if (!shape_is_valid())", "goto draw;", "make_arrays(arrays);",
                  f"{self.outside('alpha')} = {alpha};"]
        lines += [f"{'void *' * (not self.in_struct)}{array.spelling} = arrays[{array.number}];"
                  for array in self.arrays]
        shown = {name: f"(i64){self.outside(name)}" for name in (*SIZES, *self.pitches)}
        shown |= {array.name: f"(i64){array.spelling} % 65536" for array in self.arrays}
        form = " ".join(f"{name}=%ld" for name in shown)
        lines.append(f'describe_inputs("{form}", {", ".join(shown.values())});')
        self.setup = "\n".join(lines)

    def caller(self, parameters):
        name = f"nest{self.number}"
        return (
            f"__typeof__(reference_{name}) subject_{name};\n"
            f"static void call_{name}(Function *nest, const Trial *trial) {{\n{self.setup}\n"
            f"((__typeof__(subject_{name}) *)nest)({', '.join(parameters)});\n"
            f"tell_if_reordered({self.number});\n}}\n"
        )
