"""Memory that a nest writes, by the dependences that it brings between outer iterations."""

from expressions import below, expression, index_array, load
from nest import Variable
from syntax import FIELDS, I32, I64, MIXED, U16, Code, sequence

ROWS = 9


def row(nest, scope, rows=ROWS):
    """A subscript below `rows`: an inner counter where there is one."""
    counters = [counter for counter in scope.counters if counter.high < rows]
    if counters and nest.chance(0.85):
        return nest.pick(*counters).name
    if nest.plain or nest.chance(0.6):
        return nest.pick(0, rows // 2, rows - 1)
    # The subscript must not read cells or arrays, which would ask for a subscript again.
    return below(nest, scope.without_memory(), rows)


def cell(array, subscript):
    return Variable(array.type, lambda scope: Code(f"{array.name}[$0]", subscript(scope)))


def owned(nest, scope, type):
    """Elements that only one iteration touches."""
    kinds = {"contiguous store": 8, "reversed store": 1, "strided store": 1.5, "row store": 0.7}
    kinds |= {"column store": 6 if scope.loops else 0.5, "scatter": 0.7 * (not nest.plain)}
    kinds |= {"field store": 0.7 * (type in FIELDS), "store through a chosen pointer": 0.3}
    kind = nest.weighted(kinds)
    array = nest.array("out", MIXED if kind == "field store" else type, written=True)
    stride = nest.pick(2, 2, 3, 4)
    match kind:
        case "contiguous store":
            array.need("n")
            return cell(array, lambda _: "i")
        case "reversed store":
            array.need("n")
            return cell(array, lambda _: "n - 1 - i")
        case "strided store":

            def member(_):
                offset = nest.random.randrange(stride)
                array.need(f"{stride} * (n - 1) + {offset + 1}")
                return f"{stride} * i + {offset}"

            return cell(array, member)
        case "row store":
            array.need(f"{ROWS} * n")
            return cell(array, lambda at: Code(f"i * {ROWS} + $0", row(nest, at)))
        case "column store":
            array.need(f"{ROWS} * n")
            return cell(array, lambda at: Code("$0 * n + i", row(nest, at)))
        case "scatter":
            array.need("n")
            order = nest.array("order", nest.pick(I32, I32, I64, U16), "n", maker="permutation")
            return cell(array, lambda _: f"{order.name}[i]")
        case "store through a chosen pointer":
            array.need("n")
            other = nest.array("out", type, "n", written=True)
            test = nest.pick("u > 1", "i % 3", index_array(nest, 0, 1))
            return Variable(type, lambda _: f"({test} ? {array.name} : {other.name})[i]")
        case "field store":
            array.need("n")
            other = nest.pick(*FIELDS)
            if other != type and not nest.plain:
                scope.cells.append(Variable(other, lambda _: f"{array.name}[i].{FIELDS[other]}"))
            return Variable(type, lambda _: f"{array.name}[i].{FIELDS[type]}")


def shifted_access(nest, array):
    """A way to write array[i + offset], in which the offset may hide in a second pointer."""
    hides, aliases = nest.chance(0.3), {}
    array.restrict &= not hides

    def access(offset):
        array.need(f"n + {offset}")
        if not hides or not offset:
            return f"{array.name}[i + {offset}]"
        if offset not in aliases:
            value = f"{array.name} + {offset}"
            aliases[offset] = nest.array(
                "alias", array.type, restrict=False, written=True, value=value
            )
        return f"{aliases[offset].name}[i]"

    return access


class Sliding:
    """Elements with lexically forward dependences only.

    Later statements use offsets that earlier iterations have reached. The offset moves between
    statements outside inner loops, so that no inner loop carries a dependence backwards."""

    def __init__(self, nest, type):
        nest.carries = True
        nest.features.add("forward dependence")
        nest.sliding.append(self)
        self.type, self.lead, self.direction = type, nest.pick(1, 1, 2, 3, 7, 9), nest.direction
        self.access = shifted_access(nest, nest.array("slide", type, "n", written=True))

    def at(self, _):
        return self.access(self.lead if self.direction > 0 else 9 - self.lead)

    def slide(self, nest):
        self.lead -= min(self.lead, nest.pick(1, 1, 1, 2, 5))


def distant(nest, type, distance):
    """A cell, and the text of a read of what it held `distance` or more iterations earlier."""
    nest.carries = True
    nest.features.add(f"distance {distance}")
    array = nest.array("line", type, written=True)
    if nest.chance(0.35):
        nest.features.add("indirect distance")
        delay, lead = index_array(nest, distance, distance + nest.pick(0, 1, 4)), distance + 4
        array.need(f"n + {2 * lead}")
        earlier = f"{array.name}[i + {lead} {'-' if nest.direction > 0 else '+'} {delay}]"
        return cell(array, lambda _: f"i + {lead}"), earlier
    access = shifted_access(nest, array)
    earlier, later = [access(0), access(distance)][:: nest.direction]
    return Variable(type, lambda _: later), earlier


def grid(nest, array):
    """Two dimensions, with neighbours in every direction. Some transpose as well."""
    array.has_rows, nest.may_run_long = nest.chance(0.35), False
    width = "wide" if array.has_rows else nest.pick("pitch", "pitch", "wide", "142")
    orders = nest.pick([1], [1], [1], [-1], [1, -1])
    reach = nest.pick((0, 2), (2, 0), (1, 1), (2, 2))
    array.need(f"(larger(n, {ROWS}) + 2) * (i64){width} + larger(n, {ROWS}) + 2")

    def at(scope):
        counters = [c.name for c in scope.counters if c.high < ROWS or c.limit == "n"]
        inner = nest.pick(*counters or ["0", "m"])
        names = [inner, "i"][:: nest.pick(*orders)]
        down, across = (f"{x} + {nest.random.randint(0, most)}" for x, most in zip(names, reach))
        if array.has_rows:
            return f"{array.name}[{down}][{across}]"
        return f"{array.name}[({down}) * {width} + {across}]"

    return Variable(array.type, at)


def hazard(nest, type):
    """Elements that iterations share in any way at all. Only analysis can tell what is safe."""
    kinds = {"any distance": 5, "grid": 7, "shared accumulator": 1, "accumulator per row": 1.5}
    kinds |= {"histogram": 0.7, "unknown store stride": 1.5, "crossing": 1, "unknown distance": 1}
    array = nest.array("shared", type, written=True)
    match nest.weighted(kinds):
        case "any distance":
            access, far = shifted_access(nest, array), nest.pick(1, 1, 2, 3, 4, 6, 8, 12, 16, 33)
            array.need("n")
            return Variable(type, lambda _: access(nest.pick(0, far)))
        case "grid":
            return grid(nest, array)
        case "shared accumulator":
            array.need("1")
            return cell(array, lambda _: "0")
        case "accumulator per row":
            array.need(f"n + {ROWS}")
            forms = nest.pick(["$0"], ["$0", "i"], ["i + $0"])
            return cell(array, lambda at: Code(nest.pick(*forms), row(nest, at)))
        case "histogram":
            array.need("8")
            index = index_array(nest, 0, 7)
            return cell(array, lambda _: index)
        case "unknown store stride":
            array.need("(n - 1) * step + 2")
            forms = nest.pick(["i * step"], ["i * step", "i * step + 1"])
            return cell(array, lambda _: nest.pick(*forms))
        case "crossing":
            array.need("2 * n + 4")
            other = nest.pick("n - 1 - i", "2 * i", "i / 2", "cut", "2 * i + 3")
            return cell(array, lambda _: nest.pick("i", other))
        case "unknown distance":
            array.need("n + larger(cut, m)")
            other = nest.pick("i + m", "i + cut")
            return cell(array, lambda _: nest.pick("i", other))


def private_array(nest, scope):
    """An array or struct of which each iteration has its own."""
    name, type, length = nest.name("own"), nest.any_type(), nest.pick(2, 3, 4, 8, 9, 9, 16)
    start = scope.at_start()
    # Clang cannot parse a struct's definition in a function under `declare simd`.
    structs = 0 if scope.returns and nest.takes_clauses else 2
    kind = nest.weighted({"pitfall 1": 5, "initialized array": 2, "private struct": structs})
    path = f"{name}.items" if kind == "private struct" else name
    first = expression(nest, start, type, 0, uniform=nest.chance(0.2))
    fill = Code(f"for (i32 k = 0; k < {length}; k++) {path}[k] = $0 {type.mixer} k * k;\n", first)
    declaration = f"{type} {name}[{length}];\n"
    if kind == "initialized array":
        declaration = f"{type} {name}[{length}] = {{{nest.pick('0', '3, 1')}}};\n"
        fill = Code("")
    elif kind == "private struct":
        other = nest.any_type()
        declaration = f"struct {{ {other} tag; {type} items[{length}]; }} {name};\n"
        fill = sequence([fill, Code(f"{name}.tag = $0;\n", load(nest, start, other))])
        scope.variables.append(Variable(other, lambda _: f"{name}.tag"))
    if kind == "pitfall 1" and nest.takes_clauses and not scope.returns and nest.chance(0.5):
        nest.features.add("private")
        nest.declare(name, before=declaration, clause=f"private({name})")
        declaration = ""
    scope.frame.declarations[name] = sequence([declaration, fill])

    def at(here):
        varies = nest.chance(0.5)
        index = below(nest, here.without_memory(), length) if varies else row(nest, here, length)
        return Code(f"{path}[$0]", index)

    variable = Variable(type, at, in_memory=True)
    scope.variables.append(variable)
    return variable
