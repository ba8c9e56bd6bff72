"""Make a whole nest from a mode and a number. The same pair always gives the same nest.

simd     an outer loop under a directive, with the clauses that its variables need
clauses  the same with all of OpenMP SIMD, the loop pragmas, and dependences that they allow
auto     no directive, dependences of every kind, and pointers that may overlap

In each mode, some nests are instead one loop of the everyday kinds (everyday.py).
"""

import random
import re
from dataclasses import replace

import carried
import cells
import idioms
from actions import assign, new_variable
from affine import affine_nest, dense_nest, product_nest
from control import block
from everyday import Loop
from expressions import condition, expression
from lines import lines_nest
from nest import Nest, Scope
from searches import search_nest
from syntax import I32, I64, MIXED, U32, U64, Code, Frame, sequence, statement

MODES = ("simd", "clauses", "auto")
EVERYDAY_SHARES = {"simd": 0.08, "clauses": 0.12, "auto": 0.45}


def choose_header(nest, may_collapse):
    kinds = {"ascending": 14, "descending": 1, "stepping": not nest.in_scan, "offset start": 1}
    kinds |= {"constant trip count": 0.7, "collapse": 2.5 * may_collapse}
    type = nest.index_type = nest.pick(I32, I32, I32, I32, I64, I64, U32, U64)
    match nest.weighted(kinds):
        case "ascending":
            nest.header = f"for ({type} i = 0; i < n; i++) {{\n"
        case "descending":
            nest.index_type, nest.direction = nest.pick(I32, I64), -1
            nest.header = f"for ({nest.index_type} i = n - 1; i >= 0; i--) {{\n"
        case "stepping":
            nest.header = f"for ({type} h = 0; h < 3 * n; h += 3) {{\n{type} i = h / 3;\n"
        case "offset start":
            nest.header = f"for ({type} i = {nest.pick(1, 'm')}; i < n; i++) {{\n"
        case "constant trip count":
            trips = nest.pick(19, 32, 64, 100)
            nest.adjust_n = f"n = {trips};"
            nest.header = f"for ({type} i = 0; i < {trips}; i++) {{\n"
        case "collapse":
            nest.adjust_n = "n -= n % (t->m + 1 + 5 * t->step);"
            nest.clauses.append(Code("collapse(2)"))
            nest.header = (
                f"for ({type} r = 0; r < n / columns; r++) "
                f"for ({type} c = 0; c < columns; c++) {{\n{type} i = r * columns + c;\n"
            )


def fill_frame(nest, scope, opening=(), spine=None):
    """Make a body that ends by storing its variables, so that little of it is dead."""
    for _ in range(nest.pick(1, 1, 2)):
        new_variable(nest, scope)
    if not nest.plain and nest.chance(0.2):
        new_variable(nest, scope, uniform=True)
    if spine is None:
        spine = nest.pick(0, 1, 1, 1, 1, 1, 2, 2, 2, 3, 4)
    nest.budget = nest.pick(1, 2, 3, 4, 5, 8) + spine
    statements = [make(scope) for make in opening]
    statements.append(block(nest, scope, spine=spine))
    used = str(sequence(statements))
    statements += [update(scope) for update in nest.updates if nest.chance(0.6)]
    for variable in scope.variables[:]:
        place = variable.at(scope)
        if str(place).partition("[")[0] in used or not scope.cells:
            scope.cells.append(cells.owned(nest, scope, variable.type))
            statements.append(statement("$0 = $1;", scope.cells[-1].at(scope), place))
    scope.frame.parts = statements


def add_carried(nest, scope, kinds, counts):
    for _ in range(nest.pick(*counts)):
        nest.weighted(kinds)(nest, scope)


def outer_scope(nest):
    return Scope(nest.body, [], [], jumps=() if nest.plain else ("continue;",))


def usual_variables(nest):
    last = 1.5 * (nest.may_carry or nest.takes_clauses)
    kinds = {carried.reduction: 5, carried.induction: 2, carried.last_value: 1.5}
    return kinds | {carried.conditional_last_value: last}


def simd_nest(nest):
    nest.directive = "#pragma omp simd"
    width = nest.pick(2, 4, 8, 16) if nest.chance(0.1) else 0
    if nest.weighted({"omp simd": 7, "assume_safety": 1}) == "assume_safety":
        nest.directive = "#pragma clang loop vectorize(assume_safety)"
        nest.directive += f" vectorize_width({width})" * bool(width)
        nest.may_carry = False
    elif width:
        nest.clauses.append(optional(f"simdlen({width})"))
    choose_header(nest, may_collapse=False)
    scope, opening = outer_scope(nest), []
    if nest.may_carry and not width and nest.chance(0.05):
        opening.append(add_safelen(nest))
    add_carried(nest, scope, usual_variables(nest), (0, 0, 0, 1, 1, 2))
    fill_frame(nest, scope, opening)


def optional(clause):
    return Code(clause, simpler=[""])


def add_safelen(nest):
    """Returns a maker of a statement that depends on an iteration exactly that far back."""
    nest.features.add("pitfall 4")
    nest.safelen = nest.pick(2, 3, 4, 5, 6, 6, 6, 8, 8, 12, 12, 12, 16, 24, 32)
    nest.clauses.append(Code(f"safelen({nest.safelen})"))

    def make(scope):
        cell, earlier = cells.distant(nest, nest.any_type(), nest.safelen)
        value = expression(nest, scope, cell.type, 1)
        step = Code(f"$0 = {earlier} {cell.type.mixer} $1;", cell.at(scope), value)
        scope.cells.append(cell)
        if nest.chance(0.3):
            return statement("if ($0) $1", condition(nest, scope), step)
        return statement(nest.pick("$0", "$0", "for (i32 k = 0; k <= m; k++) $0"), step)

    return make


def scan_body(nest):
    """Two phases that share nothing but the running value."""
    nest.may_carry = False
    name, update, read = carried.scan_variable(nest)
    kind = nest.weighted({"inclusive": 1, "exclusive": 1})

    def use(scope):
        out = cells.owned(nest, scope, nest.any_type())
        return statement("$0 = $1;", out.at(scope), read(out.type))

    phases = [Frame(), Frame()]
    for frame, make in zip(phases, (update, use) if kind == "inclusive" else (use, update)):
        fill_frame(nest, Scope(frame, [], []), [make], spine=nest.pick(0, 0, 1))
    nest.body.parts = [Code(f"{{\n$0}}\n#pragma omp scan {kind}({name})\n{{\n$1}}\n", *phases)]


def add_hints(nest):
    """Clauses that change no result."""
    if nest.chance(0.25):
        nest.features.add("simdlen")
        widths = [width for width in (2, 4, 8, 16) if width <= (nest.safelen or 16)]
        nest.clauses.append(optional(f"simdlen({nest.pick(*widths)})"))
    # Under `if` clang emits the body twice, and breaks on a label in it.
    if nest.chance(0.1) and not re.search(r"(done|past|again)\d+:", str(nest.body)):
        nest.features.add("if")
        nest.clauses.append(optional("if(simd: u > 0)"))
    arrays = [a for a in nest.arrays if a.name.startswith(("in_", "out")) and not a.bounds]
    if arrays and nest.chance(0.25):
        array = nest.pick(*arrays)
        if nest.weighted({"aligned": 1, "nontemporal": 1}) == "aligned":
            array.maker = "aligned_values"
            nest.declare(array.name, clause=f"aligned({array.name}: {nest.pick(16, 32, 64)})")
        else:
            nest.declare(array.name, clause=f"nontemporal({array.name})")


def openmp_nest(nest):
    nest.directive, nest.takes_clauses = "#pragma omp simd", True
    kind = nest.weighted({"safelen": 6, "scan": 1.5, "order": 1, "no limit": 8})
    nest.in_scan = kind == "scan"
    choose_header(nest, may_collapse=not nest.in_scan)
    if nest.in_scan:
        scan_body(nest)
    else:
        if kind == "order":
            nest.may_carry = False
            nest.clauses.append(optional("order(concurrent)"))
        scope, opening = outer_scope(nest), [add_safelen(nest)] if kind == "safelen" else []
        kinds = {carried.array_reduction: 1, carried.declared_reduction: 0.7}
        add_carried(nest, scope, usual_variables(nest) | kinds, (0, 1, 1, 2))
        fill_frame(nest, scope, opening)
    add_hints(nest)
    # Each thread has an errno of its own.
    independent = not nest.carries and not nest.features & {"sqrt", "libm call"}
    if independent and kind != "scan" and nest.chance(0.3):
        nest.features.add("combined form")
        forms = ["parallel for simd num_threads(3)", "parallel for simd schedule(static, 20)"]
        forms.append("parallel\n#pragma omp for simd")
        nest.directive = f"#pragma omp {nest.pick(*forms)}"


def clauses_nest(nest):
    match nest.weighted({"OpenMP": 17, "ivdep": 1.5, "pitfall 3": 1.5}):
        case "OpenMP":
            openmp_nest(nest)
        case "ivdep":
            nest.directive = f"#pragma {nest.pick('ivdep', 'GCC ivdep', 'simd')}"
            nest.may_carry = False
            choose_header(nest, may_collapse=False)
            fill_frame(nest, outer_scope(nest))
        case "pitfall 3":
            hints = ["clang loop vectorize(enable)", "vector always", "omp for schedule(guided)"]
            nest.directive, nest.vouched = f"#pragma {nest.pick(*hints)}", False
            # Clang takes a hint as leave to reorder floating point.
            nest.types = [type for type in nest.types if not type.is_real] or [I32]
            irregular_nest(nest)
            add_overlaps(nest)


def early_exit(nest, scope):
    """Leave the outer loop at a zero, past which the array may not go on."""
    text = nest.array("text", nest.integer_type(), "cut + 1", maker="values_between", bounds=(1, 9))
    text.setup = f"{text.name}[cut] = 0;"
    nest.header = f"for ({nest.index_type} i = 0; i < n; i++) {{\n"
    nest.adjust_n, nest.direction = "", 1
    found = carried.declare(nest, "found", I32, "-1")
    return Code(f"if ({text.name}[i] == 0) {{ {found} = i; break; }}\n")


def add_overlaps(nest, among=None):
    """Let pairs of plain pointers to one type point into the same memory."""
    arrays = [a for a in nest.arrays if a.maker in ("any_values", "skewed_values")]
    arrays = [a for a in arrays if a.extents and not a.value and not a.restrict]
    arrays = [a for a in arrays if among is None or a.name in among]
    # Some lengths hang on a gate, which may be made later.
    arrays = [a for a in arrays if a.type != MIXED and "gate" not in a.length()]
    nest.random.shuffle(arrays)
    while arrays and len(nest.overlaps) < 2:
        first = arrays.pop()
        partners = [a for a in arrays if a.type == first.type and (a.written or first.written)]
        if partners:
            nest.features.add("overlapping pointers")
            arrays.remove(partners[0])
            nest.overlaps.append((first, partners[0]))


def auto_nest(nest):
    kinds = {affine_nest: 2, product_nest: 0.6, dense_nest: 0.6, lines_nest: 2, irregular_nest: 3}
    nest.weighted(kinds)(nest)
    add_overlaps(nest)
    # LLVM drops a store through `restrict` that only a longjmp keeps from being overwritten.
    if nest.features & {"error_exit", "error exit among lines"}:
        for array in nest.arrays:
            array.restrict &= not array.written


def irregular_nest(nest):
    nest.plain = nest.chance(0.7)
    if nest.plain:
        del nest.types[2:]
    choose_header(nest, may_collapse=False)
    scope, opening = outer_scope(nest), []
    if not nest.directive and nest.chance(0.08):
        nest.features.add("early exit")
        exit_test = early_exit(nest, scope)
        opening.append(lambda _: exit_test)
        scope = replace(scope, jumps=(*scope.jumps, "break;"))
        if nest.chance(0.5):
            nest.body.parts = [exit_test]
            return
    for _ in range(nest.pick(0, 1, 1, 1, 2)):
        scope.cells.append(cells.hazard(nest, nest.any_type()))
    hazards = scope.cells[:]
    nest.updates += [lambda at, cell=cell: exchange(nest, at, cell) for cell in hazards]
    kinds = usual_variables(nest) | {carried.best_position: 1.5}
    if not nest.directive:
        kinds |= {carried.recurrence: 1.5, carried.ordered_sum: 1}
    add_carried(nest, scope, kinds, (0, 0, 0, 1))
    fill_frame(nest, scope, opening, spine=nest.pick(0, 1, 1, 1, 1, 2, 2, 3))


def exchange(nest, scope, cell):
    """Write one element of a shared array from another."""
    if nest.chance(0.3):
        return assign(nest, scope, cell)
    value = expression(nest, scope, cell.type, 0)
    return statement(f"$0 = $1 {cell.type.mixer} $2;", cell.at(scope), cell.at(scope), value)


def everyday_body(nest, kinds, may_reload=False):
    chosen = [nest.weighted(kinds) for _ in range(nest.pick(1, 1, 1, 1, 2, 2, 3))]
    is_very_long = idioms.narrow_count in chosen
    is_very_long |= idioms.dot_product in chosen and nest.chance(0.3)
    if may_reload and nest.chance(0.1):
        nest.features.add("reloading")
        loop = Loop(nest, is_very_long)
        nest.body.parts = [idioms.reloading(loop)]
        chosen = chosen[1:]
    else:
        choose_header(nest, may_collapse=False)
        loop = Loop(nest, is_very_long)
    nest.body.parts += [kind(loop) for kind in chosen]
    if not nest.vouched and nest.chance(0.6):
        add_overlaps(nest, among=nest.function()[1])
    return loop


def everyday_nest(nest):
    kinds = idioms.INDEPENDENT | idioms.REDUCTIONS
    if nest.mode == "auto" and nest.chance(0.15):
        search_nest(nest)
    elif nest.mode == "auto":
        everyday_body(nest, kinds | idioms.ORDERED, may_reload=True)
    elif nest.mode == "clauses" and nest.chance(0.4):
        nest.directive, nest.vouched = "#pragma clang loop vectorize(enable)", False
        # A hint lets clang reorder floating point, and leaves all else as it is.
        carry_reals = (idioms.extreme, idioms.prefix_sum, idioms.colliding_update)
        ordered = {k: weight for k, weight in idioms.ORDERED.items() if k not in carry_reals}
        everyday_body(nest, kinds | ordered)
    else:
        nest.directive = "#pragma omp simd"
        loop = everyday_body(nest, kinds)
        if nest.mode == "clauses":
            kind = nest.pick(idioms.colliding_update, idioms.rare_call)
            nest.body.parts.append(statement("#pragma omp ordered simd\n{\n$0}", kind(loop)))


def generate(mode, number, plain_pointers=False):
    nest = Nest(mode, number)
    nest.restrict_share *= not plain_pointers
    if random.Random(f"everyday {mode} {number}").random() < EVERYDAY_SHARES[mode]:
        everyday_nest(nest)
        return nest
    {"simd": simd_nest, "clauses": clauses_nest, "auto": auto_nest}[mode](nest)
    return nest
