"""The kinds of nest that a program is made of. Each invites some transformation."""

from pieces import Subscript, Term
from program import Program
from writer import Writer


def shuffled(w, names, share=1):
    return w.program.random.sample(names, len(names)) if w.chance(share) else list(names)


def result(w, rank=2):
    return w.any_array(rank, True) if w.chance(0.3) else w.program.array(rank, True)


def source(w, rank=2):
    """Often what an earlier nest has written."""
    return w.any_array(rank, False) if w.chance(0.25) else w.program.array(rank, False)


def contraction(w, kept, summed, target, term):
    """For each of the `kept` counters, a sum over the `summed` ones, with loops in any order."""
    operator = w.pick(*"++++-<>")
    order = shuffled(w, kept + summed, 0.6)
    split = min(map(order.index, summed))
    outer, inner = order[:split], order[split:]
    rest = [name for name in inner if name in kept]
    with w.loops(outer):
        if not rest and w.has("scalar sum", 0.7):
            total = w.scalar(w.pick(Term("0"), Term("0"), target()))
            with w.loops(inner):
                w.update(total, term(), operator)
            w.assign(target(), w.pick(total, total, w.total([total, target()])))
            return
        if w.chance(0.5):
            with w.loops(rest):
                w.assign(target(), w.pick(Term("0"), w.combine("*", w.factor(), target())))
        with w.loops(inner):
            w.update(target(), term(), operator)
        if w.chance(0.2):
            with w.loops(rest):
                w.assign(target(), w.total([target()]))


def product(w):
    a, b = source(w), source(w)
    c = result(w)
    left, right, out = (shuffled(w, names, 0.4) for names in ("ik", "kj", "ij"))
    operator, is_scaled = w.pick(*"****+"), w.chance(0.25)

    def term():
        first = w.combine("*", w.factor(), w.at(a, *left)) if is_scaled else w.at(a, *left)
        return w.combine(operator, first, w.at(b, *right))

    contraction(w, "ij", "k", lambda: w.at(c, *out, is_target=True), term)


def matrix_vector(w):
    a, x, y, order = source(w), source(w, 1), result(w, 1), shuffled(w, "ij")
    contraction(w, "i", "j", lambda: w.at(y, "i", is_target=True),
                lambda: w.combine("*", w.at(a, *order), w.at(x, "j")))


def convolution(w):
    image, weights, out = source(w), source(w), result(w)
    places = Subscript("i + k"), Subscript("j + l")
    contraction(w, "ij", "kl", lambda: w.at(out, "i", "j", is_target=True),
                lambda: w.combine("*", w.at(weights, "k", "l"), w.at(image, *places)))


def batched_product(w):
    a, b, c = source(w), source(w), result(w)
    row = Subscript(f"l * {w.limit('i')} + i")
    contraction(w, "lij", "k", lambda: w.at(c, row, "j", is_target=True),
                lambda: w.combine("*", w.at(a, row, "k"), w.at(b, "k", "j")))


def sweep(w, target, sources, reach, order="ij"):
    with w.loops(order, low=reach, slack=reach):
        terms = [w.near(w.pick(*sources), "ij", reach) for _ in range(w.pick(1, 2, 3, 4))]
        w.assign(w.at(target, "i", "j", is_target=True), w.total(terms))


def time_steps(w):
    a, b, reach = result(w), w.program.array(2, True), w.pick(1, 1, 1, 2)
    with w.loop("t"):
        sweep(w, b, [a], reach)
        sweep(w, a, w.pick([b], [b], [a, b]), w.pick(0, reach, reach))


def relaxation(w):
    a = result(w)
    with w.loops("t" * w.chance(0.3)):
        sweep(w, a, [a, a, source(w)], w.pick(1, 1, 2), shuffled(w, "ij", 0.2))


def table(w):
    """Dynamic programming, in which each cell needs those above it and to its left."""
    a, x, y = result(w), source(w, 1), source(w, 1)
    with w.loops(shuffled(w, "ij", 0.2), low=1, slack=w.pick(0, -1)):
        offsets = [(0, -1), *shuffled(w, [(-1, 0), (-1, -1), (-1, 1)])[: w.pick(1, 2, 2)]]
        terms = [w.at(a, ("i", down), ("j", across)) for down, across in offsets]
        cost = w.combine(w.pick(*"-*"), w.at(x, ("i", -1)), w.at(y, ("j", -1)))
        w.assign(w.at(a, "i", "j", is_target=True), w.total([*terms, cost]))


def pipeline(w):
    """Nests over one range, each of which reads what earlier ones wrote."""
    names = w.pick("ij", "ij", "ij", "i")
    rank, reach = len(names), w.pick(0, 0, 1, 1, 2)
    made = [source(w, rank)]

    def term(array, reach):
        if array.number is not None:
            return w.near(array, names, reach)
        return w.within(array, names, reach) if w.holds(array, names) else w.constant()

    stages = w.pick(2, 2, 3, 4)
    for stage in range(stages):
        is_private = stage < stages - 1 and w.chance(0.7)
        target = w.temporary(names) if is_private else result(w, rank)
        margin = 0 if is_private else w.pick(reach, reach, reach * stage)
        with w.loops(shuffled(w, names, 0.1), low=margin, slack=margin, whole=is_private):
            arrays = [made[-1], *(w.pick(*made) for _ in range(w.pick(0, 1, 2)))]
            value = w.total([term(array, reach) for array in arrays])
            w.assign(w.at(target, *names, is_target=True), value, needed=is_private)
        made.append(target)


def recurrence(w):
    """A statement that needs the last iteration, beside some that do not."""
    names = w.pick("ij", "ij", "ji", "j")
    places = sorted(names)
    arrays = [result(w, len(names)) for _ in range(w.pick(2, 3))]
    with w.loops(names, low=1, slack=w.pick(0, 1)):
        for array in shuffled(w, arrays):
            terms = [w.near(w.pick(source(w, len(names)), *arrays), places, w.pick(0, 1))]
            terms.append(w.at(source(w, len(names)), *places))
            if array is arrays[0]:
                terms.append(w.at(array, *places[:-1], ("j", -1)))
            w.assign(w.at(array, *places, is_target=True), w.total(terms))


def backward_dependence(w):
    """Each statement reads what a later one wrote in the iteration before."""
    names = w.pick("ij", "j", "j")
    arrays = [w.program.array(len(names), True) for _ in range(w.pick(2, 2, 3))]
    with w.loops(names, low=1):
        for array, later in zip(arrays, [*arrays[1:], source(w, len(names))]):
            terms = [w.at(later, *names[:-1], ("j", -1)), w.at(source(w, len(names)), *names)]
            w.assign(w.at(array, *names, is_target=True), w.total(terms))


def elimination(w):
    """Each step updates a matrix from one of its rows and one of its columns."""
    a, is_closure = result(w), w.chance(0.45)
    rest = {"size": "n"} if is_closure else {"size": "n", "start": "k + 1"}
    outer, inner = shuffled(w, "ij", 0.25)
    with w.loop("k", "n"):
        if not is_closure and w.chance(0.5):
            with w.loop("i", **rest):
                column = w.total([w.at(a, "i", "k"), w.at(a, "k", "k")])
                w.assign(w.at(a, "i", "k", is_target=True), column)
        with w.loop(outer, **rest):
            held = w.scalar(w.at(a, "i", "k")) if outer == "i" and w.chance(0.3) else None
            with w.loop(inner, **rest):
                operator = "+" if is_closure else "*"
                term = w.combine(operator, held or w.at(a, "i", "k"), w.at(a, "k", "j"))
                w.update(w.at(a, "i", "j", is_target=True), term, "<" if is_closure else "-")


def substitution(w):
    """Each row is finished from the rows before it."""
    b = result(w)
    a = w.pick(source(w), source(w), b)
    with w.loops(shuffled(w, "ij")):
        in_scalar = w.has("scalar sum", 0.5)
        rest = w.scalar(w.at(b, "i", "j")) if in_scalar else w.at(b, "i", "j", is_target=True)
        with w.loop("k", "n", **w.pick({"end": "i"}, {"end": "i"}, {"start": "i + 1"})):
            w.update(rest, w.combine("*", w.at(a, "i", "k"), w.at(b, "k", "j")), "-")
        w.assign(w.at(b, "i", "j", is_target=True), w.total([rest, w.at(a, "i", "i")]))


def transpose(w):
    a, b = source(w), result(w)
    with w.loops(shuffled(w, "ij")):
        if w.chance(0.25):
            held = w.scalar(w.at(b, "i", "j"))
            w.assign(w.at(b, "i", "j", is_target=True), w.at(b, "j", "i"))
            w.assign(w.at(b, "j", "i", is_target=True), held)
        else:
            value = w.at(a, "j", "i")
            value = w.pick(value, w.total([value, w.at(w.pick(a, b), "i", "j")]))
            w.assign(w.at(b, "i", "j", is_target=True), value)


def any_tree(w, names=None):
    names = names or shuffled(w, "ijkl"[: w.pick(2, 2, 3, 3, 4)])
    margin = w.pick(0, 1)
    with w.loop(names[0], low=margin, slack=w.pick(0, margin)):
        inner = ["loop"] * w.pick(1, 1, 1, 2) if names[1:] else ["statement"]
        for part in shuffled(w, inner + ["statement"] * w.pick(0, 0, 1, 1, 2)):
            if part == "loop":
                any_tree(w, names[1:])
            else:
                w.any_statement()


THEME_SHARES = {product: 16, matrix_vector: 4, convolution: 3, batched_product: 2, time_steps: 12,
                relaxation: 7, table: 6, pipeline: 26, recurrence: 9, elimination: 12,
                backward_dependence: 14, substitution: 5, transpose: 5, any_tree: 12}


def generate(number, work):
    program = Program(number, work)
    writer = Writer(program)
    for _ in range(program.pick(1, 1, 1, 1, 1, 2)):
        program.weighted(THEME_SHARES, "theme")(writer)
    writer.finish()
    return program
