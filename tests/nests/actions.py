"""Statements that hold no other generated statement."""

import cells
from expressions import arithmetic, below, condition, convert, expression, index_array, load
from nest import Variable
from syntax import F32, F64, I32, I64, MIXED, U8, U32, Code, Value, sequence, statement


def new_variable(nest, scope, uniform=False):
    name, type = nest.name("v"), nest.any_type()
    first = expression(nest, scope.at_start(), type, 0, uniform or nest.chance(0.3))
    scope.frame.declarations[name] = Code(f"{type} {name} = $0;\n", first)
    scope.variables.append(Variable(type, lambda _: name, uniform))


def mixed_in(nest, scope, value):
    """A statement that makes one of the iteration's variables depend on an integer."""
    target = nest.pick(*[v for v in scope.variables if not v.uniform])
    return Code(f"$0 = $0 {target.type.mixer} {value};", target.at(scope))


def flag(nest, scope):
    """A bool that lives through the whole iteration."""
    name = nest.name("flag")
    scope.frame.declarations[name] = Code(f"_Bool {name} = {nest.pick(0, 1)};\n")
    change = nest.pick("if ($0) F = !F;", "if ($0) F = 1;", "F = F ? 0 : !!$0;", "F ^= !$0;")
    use = Code(f"if ({nest.pick('', '!')}{name}) {{\n$0}}", assignment(nest, scope))
    lines = [change.replace("F", name), "$1"][:: nest.pick(1, -1)]
    return statement("\n".join(lines), condition(nest, scope), use)


def two_best(nest, scope):
    """The least or greatest value so far, and the runner-up."""
    type, beats = nest.integer_type(), nest.pick("<", ">")
    first, second = nest.name("first"), nest.name("second")
    start = nest.pick(0, 100)
    for name, value in (first, start), (second, nest.pick(start, start, start, 7)):
        scope.frame.declarations[name] = Code(f"{type} {name} = {value};\n")
    steps = (
        f"{second} = next {beats} {first} ? {first} : next {beats} {second} ? next : {second};\n"
        f"{first} = next {beats} {first} ? next : {first};"
    )
    value, use = expression(nest, scope, type, 0), mixed_in(nest, scope, second)
    return statement(f"{{\n{type} next = $0;\n{steps}\n$1\n}}", value, use)


def fixed_choice(nest, scope):
    """Arithmetic on one of two values that no inner loop changes."""
    type = nest.any_type()
    names = [nest.name("fixed") for _ in "ab"]
    for name in names:
        value = expression(nest, scope.at_start(), type, 0)
        scope.frame.declarations[name] = Code(f"{type} {name} = $0;\n", value)
    chosen = Value(type, f"($0 ? {names[0]} : {names[1]})", condition(nest, scope))
    result = Value(type, f"({type})($0 {type.mixer} u)", chosen)
    target = nest.pick(*[v for v in scope.variables if not v.uniform])
    mix = f"$0 = $0 {target.type.mixer} $1;"
    return statement(mix, target.at(scope), convert(result, target.type))


def assign(nest, scope, target):
    """Store to a variable or cell. In a loop that is mostly an update, so every round counts."""
    type, place = target.type, target.at(scope)
    uniform = getattr(target, "uniform", False)
    value = expression(nest, scope, type, nest.pick(0, 1, 1, 1, 2), uniform)
    if nest.chance(0.7 if scope.loops else 0.25):
        old = Value(type, "$0", place)
        if type.is_real:
            value = Value(type, nest.pick("($0 + $1)", "($0 * 0.5f + $1)"), old, value)
        elif nest.small_types and nest.chance(0.7):
            keeps_range = nest.pick("($0 < $1 ? $0 : $1)", "($0 > $1 ? $0 : $1)", "($0 ^ $1)")
            value = Value(type, keeps_range, old, value)
        else:
            value = arithmetic(type, nest.pick("+", "+", "-"), old, value)
    return statement("$0 = $1;", place, value)


def assignment(nest, scope):
    return assign(nest, scope, nest.pick(*scope.variables))


def store(nest, scope):
    if "i < cut" in scope.facts and nest.chance(0.6):
        array = nest.array("short", nest.any_type(), "cut", written=True)
        return assign(nest, scope, cells.cell(array, lambda _: "i"))
    if not scope.cells or nest.chance(0.6 / len(scope.cells)):
        scope.cells.append(cells.owned(nest, scope, nest.any_type()))
    return assign(nest, scope, nest.pick(*scope.cells))


def private_store(nest, scope):
    known = [variable for variable in scope.variables if variable.in_memory]
    return assign(nest, scope, nest.pick(*known) if known else cells.private_array(nest, scope))


def update(nest, scope):
    if scope.loops:
        nest.features.add("pitfall 18")
    return nest.pick(*nest.updates)(scope)


def jump(nest, scope):
    leave = nest.pick(*scope.jumps)
    nest.features.add(leave.split()[0].rstrip(";"))
    test = condition(nest, scope, uniform=nest.chance(0.25))
    if leave == "return":
        return statement("if ($0) return $1;", test, expression(nest, scope, scope.returns, 1))
    last_act = assignment(nest, scope) if nest.chance(0.4) else ""
    return statement(f"if ($0) {{\n$1{leave}\n}}", test, last_act)


def side_effect(nest, scope):
    value = expression(nest, scope, I64, 0, uniform=nest.chance(0.3))
    once = nest.may_carry and not scope.loops and "ordered call" not in nest.features
    kinds = {"counted call": 2, "call with a result": 2, "escaping private": 1}
    match nest.weighted(kinds | {"ordered call": once or not nest.vouched}):
        case "counted call":
            return statement("tally($0);", value)
        case "call with a result":
            target = nest.pick(*[v for v in scope.variables if not v.uniform])
            return statement("$0 = journal(i, $1);", target.at(scope), value)
        case "escaping private":
            name = nest.name("escapes")
            scope.frame.declarations[name] = Code(f"i32 {name}[2] = {{m, 4}};\n")
            scope.variables.append(Variable(I32, lambda _: f"{name}[{nest.pick(0, 1)}]"))
            return statement(f"bump(&{name}[$0], (i16)$1);", below(nest, scope, 2), value)
        case "ordered call":
            nest.carries = True
            return statement("observe($0);", value)


def error_exit(nest, scope):
    """Few iterations fail, so that whole vectors run before the first that does."""
    rare = nest.pick("i == cut", "i >= cut && u > 2", f"{index_array(nest, 0, 60)} == 60")
    test = nest.pick(rare, f"{rare} && $0")
    return statement(f"if ({test}) bail_out($1);", condition(nest, scope),
                     expression(nest, scope, I64, 0))


def colliding_store(nest, scope):
    """Several iterations write one element, and the latest must win."""
    nest.carries = True
    nest.features.add("pitfall 16")
    array = nest.array("winner", nest.any_type(), "6", written=True)
    subscript = index_array(nest, 0, 5) if nest.chance(0.5) else nest.pick("5", "m % 6", "i % 3")
    return statement(f"{array.name}[{subscript}] = $0;", expression(nest, scope, array.type, 1))


def forward_pair(nest, scope):
    """A store, and a later load of what an earlier iteration stored. Or the other way round."""
    line = cells.Sliding(nest, nest.any_type())
    out = cells.owned(nest, scope, line.type)
    test = condition(nest, scope)

    def write():
        return statement("$0 = $1;", line.at(scope), expression(nest, scope, line.type, 0))

    def read():
        return statement("$0 = $1;", out.at(scope), line.at(scope))

    first, second = nest.pick((write, read), (write, read), (read, write), (write, write))
    earlier = first()
    line.slide(nest)
    later = second()
    scope.cells.append(line)
    if nest.weighted({"pitfall 2": 1, "pitfall 5": 1}) == "pitfall 5":
        return sequence([earlier, later])
    return statement("if ($0) {\n$1} else {\n$2}", test, earlier, later)


def sentinel_search(nest, scope):
    """An inner loop that only the data end, and whose counter is used after it."""
    nest.features.add("pitfall 7")
    array = nest.array("column", nest.integer_type(), "(m + 1) * n", maker="values_between")
    array.bounds = (0, 9)
    array.setup = f"for (i32 k = 0; k < n; k++) {array.name}[m * n + k] = 0;"
    target = nest.pick(*[v for v in scope.variables if not v.uniform]).at(scope)
    search = f"while ({array.name}[k * n + i] > 0) k++;"
    return statement(f"{{\ni32 k = 0;\n{search}\n$0 = k;\n}}", target)


def divergent_join(nest, scope):
    """A uniform break that only some lanes reach."""
    nest.features.add("pitfall 8")
    skip = nest.array("skip", nest.integer_type(), "m * n", maker="gates")
    stop = nest.array("stop", I32, "m", maker="values_between", bounds=(0, 1))
    target = nest.pick(*[v for v in scope.variables if not v.uniform]).at(scope)
    body = f"if ({skip.name}[k * n + i]) continue;\nif ({stop.name}[k]) break;\n"
    return statement(f"{{\ni32 k;\nfor (k = 0; k < m; k++) {{\n{body}}}\n$0 = k;\n}}", target)


def restrict_copy(nest, scope):
    """Inlined restrict pointers, which promise nothing about other iterations."""
    nest.features.add("pitfall 20")
    array = nest.array("chain", nest.any_type(), "n + 3", written=True)
    name, type = nest.name(f"copy{nest.number}_"), array.type
    signature = f"static inline void {name}({type} *restrict to, const {type} *restrict from)"
    nest.declare(name, file_scope=f"{signature} {{ *to = *from; }}\n")
    ends = [f"&{array.name}[i + {nest.pick(1, 1, 3)}]", f"&{array.name}[i]"][:: nest.pick(1, 1, -1)]
    return statement(f"{name}({', '.join(ends)});")


def diagonal_sweep(nest, scope):
    """A dependence whose direction in the inner loop may be against that in the outer one."""
    nest.features.add("pitfall 6")
    name = nest.array("sweep", nest.any_type(), "(n + 1) * 8", written=True).name
    to, source = nest.pick(("k", "k + 1"), ("k", "k + 1"), ("k + 1", "k"), ("k", "k"))
    copy = f"{name}[(i + 1) * 8 + {to}] = {name}[i * 8 + {source}];"
    return statement(f"for (i32 k = 0; k < m; k++) {copy}")


def struct_copy(nest, scope):
    source = nest.array("records", MIXED, "n")
    target = nest.array("copies", MIXED, "n", written=True)
    copy = f"mixed record = {source.name}[{nest.pick('i', 'n - 1 - i', 'i / 2')}];"
    change = statement("record.x = $0;", expression(nest, scope, F32, 1))
    return statement(f"{{\n{copy}\n$0{target.name}[i] = record;\n}}", change)


def complex_arithmetic(nest, scope):
    type = nest.pick(F32, F64)
    out = nest.array("parts", type, "2 * n", written=True).name
    parts = [load(nest, scope, type) for _ in range(4)]
    z, w = "__builtin_complex($0, $1)", "__builtin_complex($2, $3)"
    result = f"_Complex {'float' if type == F32 else 'double'} z = {z} {nest.pick(*'+-**')} {w};"
    stores = f"{out}[2 * i] = __real__ z;\n{out}[2 * i + 1] = __imag__ z;"
    return statement(f"{{\n{result}\n{stores}\n}}", *parts)


def ordered_block(nest, scope):
    nest.carries = True
    name = nest.array("serial", U32, "4", written=True).name
    slot, value = below(nest, scope.without_memory(), 4), expression(nest, scope, U32, 1)
    change = f"{name}[slot] = {name}[slot] * 3 + value;"
    inputs = "i32 slot = $0;\nu32 value = $1;"
    return statement(f"{{\n{inputs}\n#pragma omp ordered simd\n{{ {change} }}\n}}", slot, value)


def atomic_update(nest, scope):
    name = nest.array("counts", nest.pick(U32, U32, U8), "4", written=True).name
    slot, value = below(nest, scope, 4), expression(nest, scope, U32, 0)
    change = f"{name}[$0] {nest.pick('+', '+', '^', '|')}= $1;"
    return statement(f"{{\n#pragma omp atomic\n{change}\n}}", slot, value)


def action(nest, scope):
    """Any statement of this file that is legal here."""
    kinds = {assignment: 8, private_store: 3 if nest.small_types else 0.9}
    if scope.loops:
        kinds |= {flag: 1, two_best: 0.5, fixed_choice: 0.5}
    kinds |= {jump: (4 if scope.loops else 0.6) * bool(scope.jumps)}
    if not nest.plain:
        kinds |= {sentinel_search: 0.15, divergent_join: 0.15}
    if not nest.directive:
        kinds |= {error_exit: 0.5}
    if not scope.returns:
        straight = not scope.loops and nest.may_carry
        kinds |= {store: 6, update: 5 * bool(nest.updates)}
        kinds |= {side_effect: 0.6 * (not nest.plain and not nest.in_scan)}
        kinds |= {colliding_store: 0.4 * straight}
        kinds |= {forward_pair: straight * (1.5 if nest.takes_clauses else 0.4)}
        if not nest.vouched:
            kinds |= {restrict_copy: 0.2, diagonal_sweep: 0.3}
        if nest.takes_clauses:
            kinds |= {struct_copy: 0.3, complex_arithmetic: 0.3}
            kinds |= {atomic_update: 0.4 * nest.may_carry}
            kinds |= {ordered_block: 0.7 * (straight and "ordered_block" not in nest.features)}
    return nest.weighted(kinds)(nest, scope)
