"""Statements that hold others: branches, switches, inner loops and calls of generated helpers.

All control flow is reducible, and every loop ends by its own header, whatever its body does.
"""

from dataclasses import replace

from actions import action, new_variable
from expressions import below, condition, convert, expression, index_array, load
from nest import MAX_TRIPS, Counter, Scope, Variable
from syntax import F32, I32, I64, U32, U64, Code, Frame, Value, sequence, statement, words

MAX_DEPTH = 4
MAX_REPEATS = 2000  # Keeps runs short, and sums of small integers exact in a float.


def block(nest, scope, length=None, spine=0):
    """Some statements. One of them holds others to a further depth of `spine`, at least."""
    length = length or nest.pick(1, 1, 2, 2, 3)
    deep = nest.random.randrange(length) if spine else -1
    statements = []
    for position in range(length):
        if statements and nest.budget <= 0 and position != deep:
            continue
        nest.budget -= 1
        if not scope.loops and not scope.returns:
            for line in nest.sliding:
                if nest.chance(0.4):
                    line.slide(nest)
        may_nest = scope.depth < MAX_DEPTH and nest.budget > 0
        if position == deep or (may_nest and nest.chance(0.3)):
            statements.append(compound(nest, scope, max(spine - 1, 0) * (position == deep)))
        else:
            statements.append(action(nest, scope))
    return sequence(statements)


def compound(nest, scope, spine):
    nest.features.add(f"depth {scope.depth + 1}")
    kinds = {branch: 5, inner_loop: 8 * (scope.repeats * 9 <= MAX_REPEATS)}
    if not nest.plain:
        kinds |= {guard: 1.5, switch: 0.8, forward_goto: 0.5}
    if not scope.returns and not (nest.plain and nest.directive):
        kinds |= {helper_call: 1}
    return nest.weighted(kinds)(nest, scope, spine)


def branch(nest, scope, spine):
    uniform = nest.weighted({"uniform branch": 1, "divergent branch": 2}) == "uniform branch"
    test = condition(nest, scope, uniform)
    then = block(nest, scope.inside(), spine=spine)
    if nest.chance(0.55):
        return statement("if ($0) {\n$1}", test, then, simpler=[then])
    otherwise = block(nest, scope.inside())
    return statement("if ($0) {\n$1} else {\n$2}", test, then, otherwise, simpler=[then, otherwise])


def guard(nest, scope, spine):
    """A test without which its body would trap or never end."""
    fact = test = nest.pick("gate", "gate", "i < cut", "i >= cut")
    if fact == "gate":
        test = nest.array("gate", nest.integer_type(), "n", maker="gates").name + "[i]"
    return statement(f"if ({test}) {{\n$0}}", block(nest, scope.knowing(fact), spine=spine))


def switch(nest, scope, spine):
    selector = below(nest, scope, nest.pick(4, 6, 8), uniform=nest.chance(0.25))
    inside = scope.inside(jumps=(*scope.jumps, "break;"))
    labels = [f"case {k}:" for k in nest.random.sample(range(6), nest.pick(2, 3, 4))]
    if nest.chance(0.6):
        labels[nest.random.randrange(len(labels))] = "default:"
    cases = []
    for label in labels:
        body = block(nest, inside, 1, spine * (not cases)) if nest.chance(0.85) else ""
        cases.append(statement(f"{label} {{\n$0}}{' break;' * nest.chance(0.75)}", body))
    return statement("switch ($0) {\n$1}", selector, sequence(cases))


def forward_goto(nest, scope, spine):
    label = nest.name("past")
    leave = f"goto {label};"
    test = condition(nest, scope)
    skipped = block(nest, scope.inside(jumps=(*scope.jumps, leave, leave)), spine=spine)
    return statement(f"if ($0) {leave}\n{{\n$1}}\n{label}:;", test, skipped)


def loop_header(nest, scope, j):
    """The text before and after an inner loop's body, and its counter."""
    short = [counter for counter in scope.counters if counter.high <= 7]
    irregular = 0.15 if nest.plain else 1
    kinds = {
        "uniform loop": 7,
        "constant loop": 1,
        "descending loop": 1,
        "loop up to a counter": 1.5 * bool(short),
        "triangular loop": (2 if nest.plain else 0.6) * (scope.repeats == 1),
        "loop with a varying start": irregular,
        "loop with a varying end": 3 * irregular,
        "convergence loop": 2 * irregular,
        "long divergent loop": irregular * (scope.repeats <= 7),
        "window loop": 1.5,
        "do loop": irregular,
        "goto loop": 0.4 * irregular,
        "pitfall 10": 15 * ("gate" in scope.facts),
    }

    def counted(start, test, limit, high, uniform, *children, step=f"{j}++"):
        opening = Code(f"for ({j} = {start}; {test}; {step}) {{\n", *children)
        return opening, "}", Counter(j, limit, high, uniform)

    match nest.weighted(kinds):
        case "uniform loop":
            return counted(nest.pick(0, 0, 0, 1), f"{j} < m", "m", 5, True)
        case "constant loop":
            trips = nest.pick(2, 3, 5)
            return counted(0, f"{j} < {trips}", f"{trips}", trips - 1, True)
        case "descending loop":
            return counted("m - 1", f"{j} >= 0", "m", 5, True, step=f"{j}--")
        case "loop up to a counter":
            outer = nest.pick(*short)
            return counted(0, f"{j} <= {outer.name}", outer.limit, outer.high, outer.uniform)
        case "triangular loop":
            start, test = nest.pick((0, f"{j} < i"), (0, f"{j} <= i"), ("i + 1", f"{j} < n"))
            return counted(start, test, "n", MAX_TRIPS, False)
        case "loop with a varying start":
            return counted("$0", f"{j} < m", "m", 5, False, below(nest, scope, 4))
        case "loop with a varying end":
            end = index_array(nest, 0, 6) if nest.chance(0.6) else "i % 7"
            return counted(0, f"{j} < {end}", "6", 5, True)
        case "convergence loop" if nest.chance(0.5):
            return counted(0, f"{j} < 7 && $0", "7", 6, True, condition(nest, scope))
        case "convergence loop":
            nest.features.add("pitfall 19")
            z = nest.name("z")
            scope.frame.declarations[z] = Code(f"f32 {z};\n")
            start, step = f"0, {z} = $0", f"{j}++, {z} = {z} * {z} + 0.3f"
            first = load(nest, scope, F32)
            return counted(start, f"{j} < m && {z} < 4", "m", 5, True, first, step=step)
        case "long divergent loop":
            return counted(0, f"{j} < {index_array(nest, 0, 45)}", "45", 44, True)
        case "window loop":
            type, at = nest.pick(I32, I32, I64, U32, U64), nest.name("at")
            start = f"({type})i{nest.pick('', ' - m', ' + u')}"
            relation = nest.pick("<", "<=") if type.is_signed else "<"
            header = f"for ({type} {at} = {start}; {at} {relation} {start} + m; {at}++) {{\n"
            counter = Counter(j, "m + 1" if relation == "<=" else "m", 6, True)
            return f"{header}{j} = {at} - ({start});\n", "}", counter
        case "do loop":
            closing = Code(f"}} while (++{j} < 5 && $0);", condition(nest, scope))
            return f"{j} = 0;\ndo {{\n", closing, Counter(j, "5", 4, True)
        case "goto loop":
            label, test = nest.name("again"), condition(nest, scope)
            closing = Code(f"}} while (0);\nif (++{j} < 5 && $0) goto {label};", test)
            return f"{j} = 0;\n{label}: do {{\n", closing, Counter(j, "5", 4, True)
        case "pitfall 10":
            return counted(0, f"2 * (u32){j} != even", "m", 5, True)


def inner_loop(nest, scope, spine):
    j, done = nest.name("j"), nest.name("done")
    scope.frame.declarations[j] = Code(f"{nest.pick(I32, I32, I32, I64)} {j} = 0;\n")
    opening, closing, counter = loop_header(nest, scope, j)
    far = [jump for jump in scope.jumps if jump not in ("break;", "continue;")]
    inside = scope.inside(
        counters=(*scope.counters, counter),
        loops=scope.loops + 1,
        repeats=scope.repeats * (counter.high + 1),
        jumps=() if nest.plain else ("break;", "break;", "continue;", f"goto {done};", *far),
    )
    nest.may_run_long &= inside.repeats < MAX_TRIPS
    body = block(nest, inside, spine=spine)
    # What follows the loop is skipped by the goto, so the loop's exits lead to different places.
    after = ""
    if not nest.plain and nest.chance(0.4):
        nest.features.add("counter after its loop")
        target = nest.pick(*[variable for variable in scope.variables if not variable.uniform])
        place = target.at(scope)
        after = statement(f"$0 = $0 {target.type.mixer} {j};", place)
    label = f"{done}:;\n" * (done in words(str(body)))
    return Code(f"$0$1$2\n$3{label}", opening, body, closing, after, simpler=[""])


class Helper(Code):
    """A generated function. Besides x, it takes whatever it uses of the nest's parameters."""

    def __init__(self, nest, scope, spine):
        super().__init__("")
        self.nest, self.type, self.x_type = nest, nest.any_type(), nest.any_type()
        self.name = nest.name(f"helper{nest.number}_")
        self.clauses, self.prefix = None, "static inline __attribute__((always_inline))"
        if not nest.directive and nest.chance(0.7):
            nest.features.add("helper left to the inliner")
            self.prefix = nest.pick("", "", "__attribute__((noinline))")
        if nest.takes_clauses and nest.chance(0.5):
            nest.features.add("declare simd")
            self.clauses = nest.pick("", "", " inbranch", " notinbranch")
            self.clauses += nest.pick("", "", " simdlen(4)", " simdlen(8)")
            self.clauses += nest.pick("", f" linear(i: {nest.direction})")
        frame = Frame()
        inside = Scope(frame, [], [], depth=scope.depth + 1, repeats=scope.repeats)
        inside = replace(inside, jumps=("return", "return"), returns=self.type)
        inside.variables.append(Variable(self.x_type, lambda _: "x"))
        new_variable(nest, inside)
        body = block(nest, inside, spine=max(spine, inside.depth < MAX_DEPTH))
        frame.parts = [body, Code("return $0;\n", expression(nest, inside, self.type, 1))]
        self.parts = [frame]

    def captured(self):
        return self.nest.parameters(str(self.parts[0]), may_restrict=False)

    def __str__(self):
        captured = self.captured()
        parameters = [f"{self.x_type} x", f"{self.nest.index_type} i", *captured.values()]
        prefix = self.prefix
        if self.clauses is not None:
            uniform = f" uniform({', '.join(captured)})" * bool(captured)
            prefix = f"#pragma omp declare simd{self.clauses}{uniform}\n__attribute__((noinline))"
        signature = f"{prefix} {self.type} NAME({self.name})({', '.join(parameters)})"
        return f"{signature} {{\n{self.parts[0]}}}\n"


class CapturedArguments:
    def __init__(self, helper):
        self.helper = helper

    def __str__(self):
        return ", ".join(["i", *self.helper.captured()])


def helper_call(nest, scope, spine):
    helper = Helper(nest, scope, spine)
    nest.declare(helper.name, file_scope=helper)
    target = nest.pick(*[variable for variable in scope.variables if not variable.uniform])
    argument = expression(nest, scope, helper.x_type, 0)
    call = Code(f"NAME({helper.name})($0, $1)", argument, CapturedArguments(helper))
    result = convert(Value(helper.type, "result"), target.type)
    template = f"{{\n{helper.type} result = $0;\n$1 = $2;\n}}"
    return statement(template, call, target.at(scope), result)
