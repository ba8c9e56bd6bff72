"""Random expressions with no undefined behaviour, and the loads from read-only arrays in them.

Integers carry bounds, so signed arithmetic is used wherever it cannot overflow, and unsigned
arithmetic elsewhere. What could trap or be poison sits behind a test, as in real code. A `uniform`
expression has the same value in every iteration of the outer loop.
"""

from nest import LONG_TRIPS
from syntax import F32, F64, FIELDS, I16, I32, I64, INTEGERS, MIXED, U8, U32, U64
from syntax import Code, Value, literal, spell


def convert(value, type):
    if value.type == type:
        return value
    if value.type.is_real and not type.is_real:
        low, high = max(type.low, -30000), min(type.high, 30000)
        template = f"($0 >= {low} && $0 <= {high} ? ({type})$0 : {spell(type, 0)})"
        return Value(type, template, value, bounds=(low, high))
    bounds = None if type.is_real else (value.low, value.high)
    return Value(type, f"({type})$0", value, bounds=bounds)


def below(nest, scope, limit, uniform=False):
    """An int from 0 to limit - 1."""
    value = expression(nest, scope, nest.integer_type(), nest.pick(0, 0, 1), uniform)
    template = f"(i32)((u32)$0 % {limit})" if limit & (limit - 1) else f"(i32)($0 & {limit - 1})"
    return Value(I32, template, value, bounds=(0, limit - 1))


def index_array(nest, low, high):
    """The text of a subscript that is loaded from memory."""
    type = nest.pick(I32, I32, I32, U32, I64, I16, U8)
    return nest.array("index", type, "n", maker="values_between", bounds=(low, high)).name + "[i]"


def biased_index(nest):
    """A subscript below 41, from numbers that straddle a limit of narrower or signed types."""
    type, low = nest.pick((U32, 2**31 - 20), (I64, 2**32 - 20), (I32, -20), (I16, -20), (U8, 110))
    array = nest.array("index", type, "n", maker="values_between", bounds=(low, low + 40))
    return f"{array.name}[i] - {spell(I64, low)}"


def read_subscript(nest, scope, uniform):
    """A subscript for an array that is only read, and the length which that array needs."""
    counters = [counter for counter in scope.counters if counter.uniform or not uniform]
    kinds = {"fixed load": 1, "counter load": 3 * bool(counters)}
    if not uniform:
        irregular = not nest.plain
        kinds |= {
            "contiguous load": 8,
            "reversed load": 1,
            "strided load": 1.5,
            "unknown stride": 0.4,
            "indirect load": irregular,
            "computed load": 0.7 * irregular,
            "pitfall 14": 0.5 * irregular,
            "clamped load": 1.5 * irregular,
            "unsigned subscript": 1,
            "column load": 7 * bool(counters),
            "row load": 1.5 * bool(counters),
            "window load": 2 * bool(counters),
            "pitfall 13": 20 * ("i >= cut" in scope.facts),
            "pitfall 15": 20 * ("i < cut" in scope.facts),
        }
    j = nest.pick(*counters) if counters else None
    offset, stride = nest.pick(0, 0, 0, 1, 2, 5), nest.pick(2, 2, 3, 4, 7)
    match nest.weighted(kinds):
        case "fixed load":
            return nest.pick((f"{offset}", f"{offset + 1}"), ("m", "m + 1"))
        case "counter load":
            return j.name, j.limit
        case "contiguous load":
            return (f"i + {offset}", f"n + {offset}") if offset else ("i", "n")
        case "reversed load":
            return "n - 1 - i", "n"
        case "strided load":
            member = offset % stride
            return f"{stride} * i + {member}", f"{stride} * (n - 1) + {member + 1}"
        case "unknown stride":
            return "i * step", "(n - 1) * step + 1"
        case "indirect load":
            return (index_array(nest, 0, 40) if nest.chance(0.6) else biased_index(nest)), "41"
        case "computed load":
            return below(nest, scope, 8 * stride), f"{8 * stride}"
        case "pitfall 14":
            return nest.pick(
                ("(u8)(i + u + 200)", "256"),
                ("(i8)(3 * i + u) + 128", "256"),
                ("(i + m) & 31", "32"),
                ("(u16)(i + 65500 + m) % 64", "64"),
                ("((u32)i + (u32)u) >> 27", "32"),
                ("i / 2", "(n + 1) / 2"),
                ("i ^ 1", "n + 1"),
                ("2 * i | 1", "2 * n"),
            )
        case "clamped load":
            across = f"(i32){j.name} {nest.pick('+', '-')} " if j and nest.chance(0.8) else ""
            return f"clamp({across}(i32)i + {nest.pick(-2, 1, 3, 'm', 'u')}, n - 1)", "n"
        case "unsigned subscript":
            # The sum is in range, though its parts may wrap around.
            start = nest.pick("", "", "lift + drop + ")
            if j and nest.chance(0.7):
                return f"{start}(u32){j.name} * n + (u32)i", f"({j.limit}) * n"
            return f"{start}(u32)i + m", "n + m"
        case "column load":
            return f"{j.name} * n + i", f"({j.limit}) * n"
        case "row load":
            return f"i * {j.high + 1} + {j.name}", f"(n - 1) * {j.high + 1} + {j.limit}"
        case "window load":
            return f"i + {j.name}", f"n - 1 + {j.limit}"
        case "pitfall 13":
            return "i - cut", "n - cut"
        case "pitfall 15":
            return nest.pick(("i", "cut"), ("2 * i", "2 * cut - 1"), ("cut - 1 - i", "cut"))


def load(nest, scope, type, uniform=False):
    subscript, extent = read_subscript(nest, scope, uniform)
    element, field = type, ""
    if type in FIELDS and nest.chance(nest.field_share):
        nest.features.add("field load")
        element, field = MIXED, "." + FIELDS[type]
    known = [a for a in nest.arrays if a.type == element and a.name.startswith("in_")]
    if known and nest.chance(0.9 if field else 0.5):
        array = nest.pick(*known)
    elif element in INTEGERS and nest.chance(0.4):
        bounds = (max(type.low, -20), 60)
        array = nest.array("in_", type, maker="values_between", bounds=bounds)
    else:
        array = nest.array("in_", element)
    array.need(extent)
    return Value(type, f"{array.name}[$0]{field}", subscript, bounds=array.bounds)


def lookup(nest, scope, type):
    """Several elements near one index: the fields of a record, or neighbours up to a border."""
    index = below(nest, scope, nest.pick(2, 40, 40))
    if nest.chance(0.5):
        index = Code(f"(i32){index_array(nest, 0, nest.pick(0, 1, 39))}")
    if nest.weighted({"record lookup": 1, "neighbours": 2}) == "record lookup":
        places = [f"8 * $0 + {field}" for field in nest.random.sample(range(8), nest.pick(6, 7))]
        extent = "320"
    else:
        border = nest.pick("clamp($0 + {}, 33 + m)", "clamp($0 + {}, 33 + m)", "($0 + {}) & 31")
        places = [border.format(k) for k in nest.random.sample(range(-1, 3), nest.pick(2, 3, 4))]
        extent = "34 + m" if "clamp" in border else "32"
    table = nest.array("table", type, extent).name
    terms = f" {type.mixer} ".join(f"{table}[{place}]" for place in places)
    return Value(type, f"({type})({terms})", index)


def constant(nest, type):
    if type.is_real:
        return literal(type, nest.pick(0, 1, 2, -1, 0.5, 0.1, 3.25, -0.75))
    numbers = [0, 1, 1, 2, 3, 5, 7, 100, -1, -3, type.high, type.low]
    return literal(type, nest.pick(*[k for k in numbers if type.holds(k, k)]))


def leaf(nest, scope, type, uniform):
    variables = [v for v in scope.variables if v.uniform or not uniform]
    counters = [c for c in scope.counters if c.uniform or not uniform]
    kinds = {
        "constant": 1,
        "parameter": 1.2,
        "load": 4,
        "lookup": 0.25 * (not uniform and not nest.plain),
        "variable": 6 * bool(variables),
        "counter": 1.5 * bool(counters),
        "outer index": 0.8 * (not uniform),
        "written cell": 2.5 * (bool(scope.cells) and not uniform),
        "pitfall 9": 6 * ("gate" in scope.facts),
    }
    match nest.weighted(kinds):
        case "constant":
            return constant(nest, type)
        case "parameter" if type.is_real:
            value = Value(F32, "real")
        case "parameter":
            name, *bounds = nest.pick(("u", -100, 100), ("m", 0, 6))
            value = Value(I32, name, bounds=bounds)
        case "lookup":
            value = lookup(nest, scope, nest.pick(*nest.small_types or [type]))
        case "load" if nest.small_types:
            value = load(nest, scope, nest.pick(*nest.small_types), uniform)
        case "load" if nest.field_share > 0.5 and nest.chance(0.4):
            value = load(nest, scope, nest.pick(*FIELDS), uniform)
        case "load":
            value = load(nest, scope, type if nest.chance(0.8) else nest.any_type(), uniform)
        case "variable":
            variable = nest.pick(*variables)
            value = Value(variable.type, "$0", variable.at(scope))
        case "written cell":
            cell = nest.pick(*scope.cells)
            value = Value(cell.type, "$0", cell.at(scope))
        case "counter":
            counter = nest.pick(*counters)
            value = Value(I32, f"(i32){counter.name}", bounds=(0, counter.high))
        case "outer index":
            value = Value(nest.index_type, "i", bounds=(0, LONG_TRIPS))
        case "pitfall 9":
            pointer = nest.array("nullable", I32, "1")
            pointer.value = f"t->shut ? 0 : {pointer.name}"
            forms = ["*P", "*P / divisor", "u % divisor", "peek(P)", "(i32)quotient(u, divisor)"]
            value = Value(I32, f"({nest.pick(*forms).replace('P', pointer.name)})")
    return convert(value, type)


def arithmetic(type, operator, a, b):
    apply = {"+": int.__add__, "-": int.__sub__, "*": int.__mul__}[operator]
    corners = [apply(x, y) for x in (a.low, a.high) for y in (b.low, b.high)]
    bounds = min(corners), max(corners)
    promoted = I32 if type.bits < 32 else type
    overflows = promoted.is_signed and not promoted.holds(*bounds)
    cast = f"(u{promoted.bits})" * overflows
    outer = f"({type})" * (overflows or type.bits < 32)
    return Value(type, f"{outer}({cast}$0 {operator} $1)", a, b, bounds=bounds)


def integer_operation(nest, type, operand):
    kinds = {"arithmetic": 8, "bitwise": 3, "shift": 1.5, "pitfall 12": 0.4, "min or max": 1}
    kinds |= {"constant division": 0.7, "pitfall 11": 0.5, "integer intrinsic": 0.7}
    kinds |= {"pure call": 0.3 * (not nest.plain), "distance": 0.3, "wide product": 0.5}
    if nest.small_types:
        kinds |= {"arithmetic": 3, "min or max": 3, "constant division": 2, "distance": 2}
    a, unsigned = operand(), U64 if type.bits == 64 else U32
    match nest.weighted(kinds):
        case "arithmetic":
            return arithmetic(type, nest.pick("+", "+", "-", "*"), a, operand())
        case "bitwise":
            return Value(type, f"({type})($0 {nest.pick('&', '|', '^', '^')} $1)", a, operand())
        case "shift":
            amount = Code(f"($0 & {type.bits - 1})", operand()) if nest.chance(0.4) else "3"
            shift = nest.pick("$0 >> $1", f"({unsigned})$0 << $1")
            return Value(type, f"({type})({shift})", a, amount)
        case "pitfall 12":
            template = f"({type})(({unsigned})$1 < {unsigned.bits} ? ({unsigned})$0 << $1 : 1)"
            return Value(type, template, a, operand(0))
        case "min or max":
            return Value(type, f"($0 {nest.pick('<', '>')} $1 ? $0 : $1)", a, operand(0))
        case "distance":
            signed = I64 if type.bits == 64 else I32
            gap = arithmetic(signed, "-", convert(a, signed), convert(operand(), signed))
            return Value(type, f"({type})__builtin_elementwise_abs($0)", gap)
        case "wide product":
            half, whole = nest.pick((U32, U64), (I32, I64))
            product = f"(({whole})({half})$0 * ({half})$1)"
            kept = nest.pick("P >> 32", "P >> 15", "P ^ P >> 32", "P % 1000003")
            return Value(type, f"({type})({kept.replace('P', product)})", a, operand(0))
        case "constant division":
            return Value(type, f"({type})($0 {nest.pick('/', '%')} {nest.pick(2, 3, 7, 10)})", a)
        case "pitfall 11":
            safe = "$1 != 0"
            if type.is_signed:
                lowest = spell(type, type.low)
                safe = nest.pick("$1 > 0", f"$1 != 0 && ($0 != {lowest} || $1 != -1)")
            template = f"({type})({safe} ? $0 {nest.pick('/', '%')} $1 : 2)"
            return Value(type, template, a, operand(0))
        case "integer intrinsic":
            call = nest.pick(
                "__builtin_popcount((u32)$0)",
                "((u32)$0 ? __builtin_clz((u32)$0) : 32)",
                "((u32)$0 ? __builtin_ctz((u32)$0) : 32)",
                "__builtin_abs((i16)$0)",
                "__builtin_bswap32((u32)$0)",
                "__builtin_rotateleft32((u32)$0, 5)",
                "((u32)$0 > 9 ? (u32)$0 - 9 : 0)",
                "((u64)(u32)$0 * 2654435761u >> 32)",
                "(_Bool)$0",
                "(($0 > 3) != ($0 & 1))",
            )
            return Value(type, f"({type}){call}", a)
        case "pure call":
            call = nest.pick("scramble((i32)$0)", "((u32)$0 ? quotient(99, (u32)$0) : 0)")
            return Value(type, f"({type}){call}", a)


def real_operation(nest, scope, type, operand, uniform):
    kinds = {"real arithmetic": 10, "real min or max": 1, "math intrinsic": 1.5, "sqrt": 0.7}
    kinds |= {"pure call": 0.2 * (not nest.plain), "libm call": 0.15 * (not nest.plain)}
    a, f = operand(), "f" * (type == F32)
    match nest.weighted(kinds):
        case "real arithmetic":
            return Value(type, f"($0 {nest.pick(*'+++--***/')} $1)", a, operand())
        case "real min or max":
            # Adding zero settles which of two zeros fmin gives.
            call = f"(__builtin_{nest.pick('fmin', 'fmax')}{f}($0, $1) + 0)"
            choice = f"($0 {nest.pick('<', '>')} $1 ? $0 : $1)"
            return Value(type, nest.pick(call, choice, choice), a, operand(0))
        case "math intrinsic" if nest.chance(0.15):
            # The sign of a computed NaN is not fixed, so this one comes from a parameter.
            return Value(type, f"__builtin_copysign{f}($0, real)", a)
        case "math intrinsic" if nest.chance(0.15):
            return Value(type, f"__builtin_elementwise_fma($0, $1, ({type})real)", a, operand(0))
        case "math intrinsic":
            name = nest.pick("fabs", "fabs", "fabs", "floor", "ceil", "trunc", "rint", "round")
            return Value(type, f"__builtin_{name}{f}($0)", a)
        case "sqrt":
            return Value(type, f"__builtin_sqrt{f}($0)", a)
        case "pure call":
            return Value(type, f"({type})soften($0)", convert(a, F32))
        case "libm call":
            # A constant argument would be folded, by other code than the library's.
            argument = str(load(nest, scope, type, uniform))
            return Value(type, f"($0 + __builtin_{nest.pick('sin', 'cos')}{f}({argument}))", a)


def expression(nest, scope, type, depth, uniform=False):
    if depth <= 0:
        return leaf(nest, scope, type, uniform)

    def operand(most=depth - 1):
        return expression(nest, scope, type, nest.random.randint(0, most), uniform)

    if nest.chance(0.07):
        nest.features.add("select")
        return Value(type, "($0 ? $1 : $2)", condition(nest, scope, uniform), operand(), operand())
    if type in (F32, F64):
        return real_operation(nest, scope, type, operand, uniform)
    return integer_operation(nest, type, operand)


def condition(nest, scope, uniform=False, may_combine=True):
    counters = [counter for counter in scope.counters if counter.uniform]
    kinds = {
        "comparison": 6,
        "bit test": 1.5,
        "test of an inner counter": (4 if uniform else 0.5) * bool(counters),
        "branch on a uniform call": 0.6 * (uniform and not nest.plain),
        "short circuit": 1.2 * may_combine,
    }
    relation = nest.pick("<", "<", ">", ">", "<=", ">=", "!=", "==")
    match nest.weighted(kinds):
        case "comparison":
            type = nest.any_type()
            left = expression(nest, scope, type, nest.pick(0, 0, 0, 1), uniform)
            fixed = literal(type, nest.pick(0, 1, 2, 3, 4))
            right = fixed if nest.chance(0.6) else leaf(nest, scope, type, uniform)
            test = Code(f"$0 {relation} $1", left, right)
        case "bit test":
            bits = leaf(nest, scope, nest.integer_type(), uniform)
            test = Code(f"$0 & {nest.pick(1, 2, 3)}", bits)
        case "test of an inner counter":
            test = Code(f"{nest.pick(*counters).name} {relation} {nest.pick(1, 2, 'm - 2')}")
        case "branch on a uniform call":
            test = Code("scramble($0) > 0", leaf(nest, scope, I32, True))
        case "short circuit":
            a, b = (condition(nest, scope, uniform or nest.chance(0.2), False) for _ in "ab")
            test = Code(f"$0 {nest.pick('&&', '||')} $1", a, b, simpler=[a, b])
    if not uniform and nest.chance(0.04):
        nest.features.add("branch weights")
        return Code(f"__builtin_expect(!!($0), {nest.pick(0, 1)})", test, simpler=[test])
    return Code("($0)", test, simpler=["1"])
