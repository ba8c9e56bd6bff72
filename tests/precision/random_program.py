"""Seeded random programs with precision annotations.

Every `final` range and every range on an input is true by construction. Other ranges are often far
too small, since analysis must widen those. The data comes from a volatile seed, and is often at the
very ends of its range, or tiny. Sets of data from TRUE_SETS on break the ranges of their inputs.

A program prints `NAME VALUE` for a target. A line that starts `exact` must be the same when it is
tuned, one that starts `close` the same to 1%, and one that starts `drift` within 1e-4.
"""

import math
import random

PRELUDE = r"""
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define A(text) __attribute__((annotate(text)))
static volatile unsigned seed = 1;
static int draw(int most) {
    seed = seed * 1664525u + 1013904223u;
    unsigned bits = seed >> 8;
    return bits % 8 == 0 ? 0 : bits % 8 == 1 ? most : (int)(bits / 8 % (most + 1u));
}
static volatile float excess = 1, passing;
static float outside(float x) {
    char text[32];
    sprintf(text, "%a", x * excess);
    return strtof(text, NULL);
}
static int overrun(int trips) { return passing = excess == 1 ? trips : 3 * trips + 20; }
static float tiny(float most) { return most * powf(0.1f, draw(9)) * (1 + draw(4095)) / 4096; }
"""
LENGTH = 12
TRUE_SETS = 4
EXCESSES = [1.05, -1.6, 1e6]


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.aside = random.Random(-seed)  # for variations that leave the rest of a program alone
        self.name = f"p{seed}"
        self.real = self.random.choice(["float", "float", "double"])
        self.outside, self.lines = [], []
        self.scalars, self.arrays, self.counters, self.helpers = [], [], [], []
        self.count = 0

    def fresh(self, kind):
        self.count += 1
        return f"{self.name}_{kind}{self.count}"

    def chance(self, probability):
        return self.random.random() < probability

    def size(self):
        scale = 10 ** self.random.choice([-2, -1, 0, 0, 0, 1, 1, 2, 3])
        return float(f"{scale * self.random.uniform(1, 9):.3g}")

    def literal(self, number):
        return f"({float(number)!r}{'f' if self.real == 'float' and self.chance(0.9) else ''})"

    def constant(self):
        number = self.random.choice([0.5, 1, 2, 0.1, 3, self.size(), self.random.uniform(0, 1)])
        return self.literal(number * self.random.choice([1, 1, -1]))

    def call(self, function, *arguments):
        return f"{function}{'f' if self.real == 'float' else ''}({', '.join(arguments)})"

    def index(self):
        if self.counters and self.chance(0.8):
            counter = self.random.choice(self.counters)
            return f"({counter} + {self.random.randrange(3)}) % {LENGTH}"
        return str(self.random.randrange(LENGTH))

    def leaf(self):
        if self.counters and self.chance(0.1):
            return f"({self.real})({self.random.choice(self.counters)} % 50 - 7)"
        if self.arrays and self.chance(0.5):
            return self.random.choice(self.arrays).replace("@", self.index())
        if self.scalars and self.chance(0.9):
            return self.random.choice(self.scalars)
        return self.constant()

    def positive(self, text):
        least = self.literal(self.random.choice([0.01, 0.5, 1, 7]))
        return f"({self.call('fabs', text)} + {least})"

    def clamped(self, text, limit):
        low, high = self.literal(-limit), self.literal(limit)
        return self.call("fmin", self.call("fmax", text, low), high)

    def expression(self, depth):
        if depth == 0 or self.chance(0.15):
            return self.leaf()
        a, b = self.expression(depth - 1), self.expression(depth - 1)
        forms = [
            (6, lambda: f"({a} + {b})"),
            (5, lambda: f"({a} - {b})"),
            (4, lambda: f"({a} * {b})"),
            (4, lambda: f"({a} * {self.constant()})"),
            (2, lambda: f"({a} / {self.constant()})"),
            (2, lambda: f"({a} / {self.positive(b)})"),
            (1, lambda: f"(-{a})"),
            (1, lambda: self.call(self.random.choice(["fmin", "fmax"]), a, b)),
            (1, lambda: self.call("sqrt", self.call("fabs", a))),
            (2, lambda: self.call(self.random.choice(["sin", "cos", "atan", "tanh"]), a)),
            (1, lambda: self.call(self.random.choice(["exp", "exp2"]),
                                  self.clamped(a, self.random.choice([1, 5, 20])))),
            (1, lambda: self.call(self.random.choice(["log", "log2", "log10"]), self.positive(a))),
            (1, lambda: self.call("atan2", a, self.positive(b) if self.chance(0.7) else b)),
            (0.3, lambda: self.call(self.random.choice(["floor", "ceil"]), a)),
            (0.3, lambda: f"({self.real})(int){self.clamped(a, 1000)}"),
            (0.5, lambda: self.call("pow", a, "2")),
            (0.5, lambda: f"(1 / (1 + {self.call('exp', self.clamped(a, 30))}))"),
            (0.5, lambda: f"({self.random.choice(['float', 'double'])}){a}"),
            (1, lambda: self.choice(self.leaf(), b)),
            (2 * bool(self.helpers), lambda: f"{self.random.choice(self.helpers)}({a}, {b})"),
        ]
        weights, makers = zip(*forms)
        return self.random.choices(makers, weights)[0]()

    def choice(self, a, b):
        limit = self.constant()
        test = self.random.choice(["<", "<=", ">", ">="])
        return self.random.choice([
            f"({a} {test} {limit} ? {limit} : {a})",
            f"({a} < 0 ? -{a} : {a})",
            f"({a} {test} {limit} ? {b} : {self.leaf()})",
        ])

    def note(self, target=None):
        """An annotation that promises nothing."""
        size = self.size()
        kind = self.random.choice(["16 8", "32 16", "unsigned 32 20", "64 40", "24 12"])
        data = self.random.choices(["", f"range({-size}, {size})", f"type({kind})", "disabled"],
                                   [12, 5, 1, 0.5])[0]
        return f"""A("{f"target('{target}') " if target else ""}scalar({data})")"""

    def show(self, target, value):
        self.lines.append(f'printf("{target} %.17g\\n", (double){value});')

    def add_input(self):
        name, size = self.fresh("in"), self.size()
        low = self.random.choice([-size, -size, 0, size / 2])
        note = f"scalar(range({low}, {size}){self.random.choice(['', ' final'])})"
        kind = self.random.choice(["global", "local", "heap", "struct", "table"])
        element = f"{name}[@]"
        if kind == "table":
            values = ", ".join(repr(self.random.uniform(low, size)) for _ in range(LENGTH - 3))
            self.outside.append(
                f'static const {self.real} {name}[{LENGTH}] A("scalar()") = {{{values}}};')
            self.arrays.append(element)
            return
        if kind == "global":
            self.outside.append(f'static {self.real} {name}[{LENGTH}] A("{note}");')
        elif kind == "local":
            self.lines.append(f'{self.real} {name}[{LENGTH}] A("{note}");')
        elif kind == "heap":
            self.lines.append(
                f'{self.real} *{name} A("{note}") = malloc({LENGTH} * sizeof *{name});')
        else:
            self.lines.append(
                f'struct {{ int n; {self.real} x; }} {name}[{LENGTH}] A("struct[void, {note}]");')
            element += ".x"
        value = f"{low!r} + {(size - low) / 4096!r} * draw(4096)"
        self.lines.append(
            f"for (int i = 0; i < {LENGTH}; i++) {element.replace('@', 'i')} = {value};")
        self.arrays.append(element)

    def add_reading(self):
        """An input that may break its range, since analysis cannot see where it comes from."""
        name, size = self.fresh("in"), self.size()
        low = self.random.choice([-size, -size, 0, size / 2])
        value = f"{low!r} + {(size - low) / 4096!r} * draw(4095) + {size / 8192!r}"
        if low <= 0 and self.chance(0.3):
            value = f"tiny({size})"
        kept = " disabled" * (self.aside.random() < 0.2)
        note = f"scalar(range({low}, {size}){self.random.choice(['', ' final'])}{kept})"
        if self.chance(0.2):
            whole = self.fresh("n")
            self.lines.append(f'int {whole} A("scalar(range(0, 1000))") = outside(draw(1000));')
            value, note = f"{whole} * {self.literal(size / 1000)}", "scalar()"
        else:
            value = f"outside({value})"
        self.lines.append(f'{self.real} {name} A("{note}") = {value};')
        self.scalars.append(name)

    def add_tiny(self):
        """Values far below their range, in uses that magnify them."""
        x, y, size = self.fresh("x"), self.fresh("y"), self.size()
        note = f'A("scalar(range({-size}, {size}))")'
        self.lines.append(f"{self.real} {x} {note} = outside(tiny({size}));")
        self.lines.append(f"{self.real} {y} {note} = outside(-tiny({size}));")
        squares = f"{x} * {x} + {y} * {y}"
        softening = self.literal(size * size * self.random.choice([1e-3, 1e-6, 1e-12]))
        value = self.random.choice([
            f"{x} / {self.call('sqrt', squares)}",
            f"1 + {x} / {self.call('sqrt', f'{squares} + {softening}')} / 2",
            f"{x} / ({x} - {y})",
            f"{self.call('log', squares)} - 50",
            f"{x} * {y} < 0",
            f"{x} * {x} * {y} >= 0",
            f"{x} > 0",
            f"1 + {self.call('atan2', x, y)}",
        ])
        self.lines.append(f'printf("close{self.name} %.17g\\n", (double)({value}));')

    def add_exact(self):
        name, divisor = self.fresh("x"), self.random.choice([3, 7, 10, 60, 255, 360, 1000, 4095])
        most = self.random.choice([5, 100, 4000])
        note = f'A("scalar(range(0, {divisor * most}))")'
        self.lines.append(f"{self.real} {name} {note} = outside({divisor} * draw({most}));")
        self.lines.append(f'{self.real} {name}_d A("scalar(range(1, 5000))") = outside({divisor});')
        quotient = f"{name} / {self.random.choice([f'({self.real}){divisor}', f'{name}_d'])}"
        value = self.random.choice([
            f"(int)({quotient})",
            self.call(self.random.choice(["floor", "ceil"]), quotient),
            f"{quotient} >= {most}",
            f"{quotient} == {most}",
        ])
        self.lines.append(f'printf("exact{self.name} %.17g\\n", (double)({value}));')

    def add_feedback(self):
        """A million steps, each undone by the next."""
        name, step, size = self.fresh("s"), self.fresh("x"), self.size()
        note = f'A("scalar(range({-size}, {size}) final)")'
        state = self.random.choice([name, f"{name}[1]"])
        declaration = f"{self.real} {state.replace('[1]', '[2]')} {note} = {{0}};"
        self.lines.append(self.random.choice(["", "static "]) + declaration)
        gain = self.literal(size * self.random.choice([0.3, 0.0625, 0.011, 1e-4]))
        self.lines.append(
            f"for (int i = 0, n = run ? 2000 : 1000000, r = 0; i < n; i++) {{\n"
            f"r = i & 1 ? -r : draw(2000) - 1000;\n"
            f"passing = r * 0.001f * excess;\n"
            f'{self.real} {step} A("scalar(range(-1, 1))") = passing;\n'
            f"{state} += {step} * {gain}; }}")
        self.lines.append(f'printf("drift{self.name} %.17g\\n", (double){state} / {size});')

    def add_helper(self):
        name = self.fresh("f")
        saved = self.scalars, self.arrays
        self.scalars, self.arrays = ["a", "b"], []
        body = f"return {self.expression(2)};"
        if self.chance(0.4):
            limit = self.literal(self.size())
            body = f"if (a > {limit}) return {limit}; if (a < -{limit}) return -{limit}; return a;"
        self.scalars, self.arrays = saved
        self.outside.append(f"static {self.real} {name}({self.real} a, {self.real} b) {{ {body} }}")
        self.helpers.append(name)

    def declare(self, value):
        name = self.fresh("t")
        self.lines.append(f"{self.real} {name} {self.note(name)} = {value};")
        return name

    def finish(self, name):
        self.show(name, name)
        self.scalars.append(name)

    def open_loop(self, most=5000):
        counter = self.fresh("i")
        trips = self.random.choice([t for t in (1, 3, 10, 40, 300, 5000, 70000) if t <= most])
        header = self.random.choice([
            f"for (int {counter} = 0; {counter} < {trips}; {counter}++)",
            f"for (int {counter} = {trips}; {counter} > 0; {counter}--)",
            f"for (unsigned {counter}_u = 0; {counter}_u < {2 * trips}; {counter}_u += 2)",
            f"for (int {counter} = 0, n = draw({trips}); {counter} < n; {counter}++)",
            f"for (int {counter} = 0, n = seed % 9 * (seed > 5) + (seed == 0) * (int)seed; "
            f"{counter} < n; {counter}++)",
        ])
        if self.aside.random() < 0.15:
            header = (f'int {counter}_n A("scalar(range(0, {trips}))") = overrun(draw({trips}));\n'
                      f"for (int {counter} = 0; {counter} < {counter}_n; {counter}++)")
        self.lines.append(
            header + " {" + (f" int {counter} = {counter}_u;" if "_u" in header else ""))
        self.counters.append(counter)
        return trips

    def close_loop(self):
        self.lines.append("}")
        self.counters.pop()

    def update(self, name):
        term = self.expression(self.random.randrange(3))
        decay = self.literal(self.random.choice([0.5, 0.9, 0.99, -0.7]))
        return self.random.choices([
            f"{name} += {term};",
            f"{name} -= {term};",
            f"{name} = {name} * {decay} + {term};",
            f"{name} = {self.call('fmax', name, term)};",
            f"if ({self.leaf()} > {self.constant()}) {name} += {term};",
            f"if ({self.counters[-1]} % 3 == 1) {name} += {term}; else {name} -= {self.leaf()};",
            f"if ({self.counters[-1]} % 7 == 6) {name} = {self.leaf()}; else {name} += {term};",
            f"{name} = {self.clamped(f'{name} * {self.literal(1.5)} + {term}', self.size())};",
            f"{name} *= {self.literal(1.0001)};",
            f"{name} += {term}; if ({name} > {self.literal(self.size())}) break;",
        ], [6, 2, 3, 1, 1, 1, 1, 1, 1, 1])[0]

    def add_value(self):
        self.finish(self.declare(self.expression(3)))

    def add_final(self):
        name, size = self.fresh("t"), self.size()
        note = f"target('{name}') scalar(range({-size}, {size}) final)"
        self.lines.append(f'{self.real} {name} A("{note}") = 0;')
        self.open_loop()
        self.lines.append(
            f"{name} = {name} * 0.75 + 0.25 * {self.clamped(self.expression(2), size)};")
        self.close_loop()
        self.finish(name)

    def add_loop(self):
        first, second = self.declare(self.leaf()), self.declare("0")
        trips = self.open_loop(70000)
        is_nested = trips <= 300 and self.chance(0.4)
        if is_nested:
            self.open_loop(300)
        self.lines.append(self.update(first))
        if is_nested:
            self.close_loop()
        self.scalars.append(first)
        self.lines.append(self.update(second))
        self.close_loop()
        self.finish(first)
        self.finish(second)

    def add_filter(self):
        """Two poles, which may lie on either side of the unit circle."""
        first, second = self.declare("0"), self.fresh("s")
        radius = self.random.choice([0.6, 0.9, 0.99, 1.001])
        a = self.literal(2 * radius * math.cos(self.random.uniform(0.05, 3)))
        b = self.literal(radius * radius)
        self.lines.append(f"{self.real} {second} = {self.leaf()};")
        self.open_loop()
        x = self.expression(1)
        self.lines.append(self.random.choice([
            f"{self.real} y = {x} + {a} * {first} - {b} * {second}; "
            f"{second} = {first}; {first} = y;",
            f"{self.real} y = {x} + {first}; {first} = {a} * y + {second}; {second} = -{b} * y;",
        ]))
        self.close_loop()
        self.finish(first)

    def add_share(self):
        """A part of a whole, which sometimes leaves the part out."""
        parts, most, total = self.fresh("v"), self.fresh("m"), self.fresh("s")
        values = ", ".join(self.clamped(self.leaf(), 15) for _ in range(4))

        def each():
            return f"for (int i = 0; i < {self.random.choice([4, 4, 4, 3])}; i++)"

        self.lines.append(
            f"{self.real} {parts}[] = {{{values}}}, {most} = {parts}[0], {total} = 0;")
        if self.chance(0.5):
            self.lines.append(f"{each()} if ({parts}[i] > {most}) {most} = {parts}[i];")
            self.lines.append(f"for (int i = 0; i < 4; i++) "
                              f"{parts}[i] = {self.call('exp', f'{parts}[i] - {most}')};")
            self.lines.append(f"{each()} {total} += {parts}[i];")
        else:
            self.lines.append(f"{each()} {total} += {parts}[i] * {parts}[i];")
            total = self.call("sqrt", f"{total} + {self.literal(0.01)}")
        self.finish(self.declare(f"{parts}[3] / {total}"))

    def add_array(self):
        name = self.fresh("t")
        self.lines.append(
            f"{self.real} {name}[{LENGTH}] {self.note(name)} = {{{self.constant()}}};")
        if self.chance(0.3):
            self.arrays.append(f"{name}[@]")
        self.open_loop(300)
        place = self.index() if self.chance(0.7) else f"draw({LENGTH - 1})"
        self.lines.append(f"{self.real} *p = &{name}[{place}]; {self.update('(*p)')}")
        self.close_loop()
        if self.chance(0.3):
            self.lines.append(f"memmove({name}, {name} + 1, {LENGTH - 2} * sizeof *{name});")
        self.lines.append(f"for (int i = 0; i < {LENGTH}; i++)")
        self.show(name, f"{name}[i]")
        self.arrays.append(f"{name}[@]")

    def add_sweep(self):
        """An array too large to follow element by element, updated in place. Some loops touch each
        element once, and some only seem to."""
        name, i, j = self.fresh("t"), self.fresh("i"), self.fresh("i")
        is_flat = self.chance(0.5)
        # Analysis follows the shorter nest trip by trip, which takes it seconds.
        height = 140 if self.aside.random() < 0.15 else 400
        shape = f"[{height} * 130]" if is_flat else f"[{height}][130]"
        self.outside.append(f"static {self.real} {name}{shape} {self.note(name)};")

        def element(row, column, width=130):
            return name + (f"[({row}) * {width} + {column}]" if is_flat else f"[{row}][{column}]")

        rows = f"for (int {i} = 0; {i} < {height - 1}; {i}++)"
        columns = f"for (int {j} = 0; {j} < 129; {j}++)"
        self.lines.append(f"memset({name}, 0, sizeof {name});")
        self.counters += [i, j]
        for _ in range(self.random.randint(1, 2)):
            plain = element(i, j)
            odd = [element(i, 0), element(0, j), element(f"{i} / 2", j), element(f"{i} + 1", j),
                   element(i, f"{j} + 1"), element(i, j, 1),
                   element(i, f"(unsigned char)({j} * 64) / 2")]
            to = self.random.choice([plain] * 7 + odd)
            source = self.random.choice([to] * 6 + [plain])
            again = "for (int k = 0; k < 5; k++)"
            nest = self.random.choice([(rows, columns), (columns, rows), (rows, again, columns),
                                       (again, rows, columns), (rows, columns, again)])
            self.lines.append(f"{' '.join(nest)} {to} = {source} + {self.expression(1)};")
        self.counters = []
        last = height - 2
        for row, column in [(0, 0), (0, 128), (1, 1), (last // 2, 32), (last, 0), (last, 128),
                            (last + 1, 129)]:
            self.show(name, element(row, column))

    def add_parallel(self):
        name, counter = self.declare(self.leaf()), self.fresh("i")
        # Under a plain `dynamic`, libomp lets threads steal work and then loses a lastprivate.
        schedule = self.random.choice(["static", "static, 3", "monotonic: dynamic, 2", "guided"])
        trips = self.random.choice([2, 17, 400])
        loop = f"for (int {counter} = 0; {counter} < {trips}; {counter}++)"
        self.counters.append(counter)
        term = self.expression(2)
        self.counters.pop()
        each = f"#pragma omp parallel for schedule({schedule})"
        self.lines.append(self.random.choice([
            f"{each} reduction(+ : {name})\n{loop} {name} += {term};",
            f"{each} reduction(min : {name})\n{loop} {name} = {self.call('fmin', name, term)};",
            f"{each} lastprivate({name})\n{loop} {name} = {term};",
            f"{each}\n{loop} {{\n#pragma omp critical\n{name} -= {term}; }}",
            f"{each}\n{loop} {{\n#pragma omp atomic\n{name} += {term}; }}",
            f"#pragma omp parallel\n{{ {self.real} own = 0;\n#pragma omp for nowait\n"
            f"{loop} own += {term};\n#pragma omp critical\n{name} += own; }}",
            f"#pragma omp parallel num_threads(3)\n{{\n#pragma omp atomic\n"
            f"{name} += {self.leaf()}; }}",
            f"#pragma omp parallel\n#pragma omp single\n{loop} {{\n#pragma omp task\n{{\n"
            f"#pragma omp atomic\n{name} += {term}; }} }}",
        ]))
        self.finish(name)

    def program(self):
        for _ in range(self.random.randint(1, 3)):
            self.add_input()
        for _ in range(self.random.randrange(3)):
            self.add_reading()
        for _ in range(self.random.randrange(3)):
            self.add_helper()
        steps = [self.add_value, self.add_loop, self.add_array, self.add_final, self.add_parallel,
                 self.add_sweep, self.add_tiny, self.add_exact, self.add_feedback,
                 self.add_filter, self.add_share]
        weights = [5, 3, 2, 1, 1.5, 0.5, 2, 1.5, 0.4, 1, 0.7]
        for step in self.random.choices(steps, weights, k=self.random.randint(2, 5)):
            step()
        return "\n".join([*self.outside, f"static void {self.name}(unsigned run) {{",
                          f"seed = run * 977 + {self.name[1:]};", *self.lines, "}"])


def source_of(seeds):
    """One file that runs each seed's program, on the set of data that its argument numbers."""
    programs = "\n".join(Generator(seed).program() for seed in seeds)
    calls = " ".join(f"p{seed}(run);" for seed in seeds)
    excesses = ", ".join(map(str, [1] * TRUE_SETS + EXCESSES))
    return (f"{PRELUDE}{programs}\n"
            f"int main(int argc, char **argv) {{ int run = atoi(argv[argc - 1]);\n"
            f"excess = (float[]){{{excesses}}}[run]; {calls} }}\n")
