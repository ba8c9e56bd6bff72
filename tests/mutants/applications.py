"""Mutations that make a loop look like an application's: helpers, shared scratch, error exits."""

from editor import HELPERS, DoesNotApply, mutation, operands, type_of
from syntax import LOOPS, PAIRS, SHARED_LENGTH, Node


def outermost(edit, sites):
    """Mostly a statement of the outermost loop itself."""
    outer = [site for site in sites if len(site.loops) == 1]
    return edit.pick(outer if outer and edit.chance(0.75) else sites)


@mutation(7)
def add_error_exit(edit):
    """The test seldom holds, so that vectors run before it does."""
    site = outermost(edit, edit.sites_in_loops())
    x, i = edit.value(site), site.counters[0]
    test = edit.one_of("$x == 7", "$x < -19", "$x < 0", "$x > 100", "$x != $x || $x == 19",
                       "$i == $p", "$i >= $p && $x > 0", "$i >= $p", "$i + $j > $p")
    p = "$p" in test and edit.parameter("worst", role="LENGTH")
    way_out = edit.one_of("fail_with($i);", "fail_with($x);", "{ note($x); fail_with($i); }")
    put = site.put_after if edit.chance(0.4) else site.put_before
    put(edit.statements(f"if ({test}) {way_out}", x=x, i=i, j=site.counters[-1], p=p))


def shared_array(edit, type):
    """A work array of the caller's, a global one, or one that is declared ahead of the nest."""
    home = edit.one_of("argument", "argument", "global", "global", "local")
    if home == "argument":
        return edit.array("work", type)
    values = " = {0}" * (home == "local")
    (declaration,) = edit.statements(f"{type} work[{SHARED_LENGTH}]{values};")
    declaration.variable.is_global = home == "global"
    edit.function.body.kids.insert(0, declaration)
    return declaration.variable


FILLS = ("for (int j = 0; j < $n; j++) $w[j] = $x + j;",
         "for (int j = $n - 1; j >= 0; j--) $w[j] = $x - j;",
         "$w[0] = $x; for (int j = 1; j < $n; j++) $w[j] = $w[j - 1] / 2 + $x;",
         "for (int j = 0; j < $n; j++) { if ($x > j) $w[j] = $x; else $w[j] = j; }")
# Each leaves something of an earlier iteration to be read.
NEAR_MISSES = ("for (int j = 0; j < $n; j++) $w[j] = $w[j] / 2 + $x;",
               "for (int j = 1; j < $n; j++) $w[j] = $x + j;",
               "for (int j = 0; j < $n - 1; j++) $w[j] = $x + j;",
               "for (int j = 0; j < $n; j += 2) $w[j] = $x + j;",
               "for (int j = 0; j < $n; j++) $w[j] = $w[j + 1] / 2 + $x;",
               "for (int j = 0; j < $n; j++) if ($x > j) $w[j] = $x;",
               "if ($x > 0) for (int j = 0; j < $n; j++) $w[j] = $x + j;")


@mutation(8)
def add_shared_scratch(edit):
    """Each iteration fills the same array and reads it back, or very nearly."""
    sites = [site for site in edit.sites_in_loops("do_it", "declare") if operands(site.statement)]
    site = outermost(edit, sites)
    operand, x = edit.pick(operands(site.statement)), edit.value(site)
    if type_of(operand) in PAIRS or type_of(x) in PAIRS:
        raise DoesNotApply
    length = edit.one_of("2", "3", "5", "8", "$few", "$few", "$i & 3")
    few = "$few" in length and edit.parameter("depth", role="FEW")
    n = edit.expression(length, few=few, i=site.counters[-1])
    names = {"w": shared_array(edit, type_of(operand)), "x": x, "n": n}
    fill = edit.one_of(*NEAR_MISSES if edit.chance(0.35) else FILLS)
    order = edit.one_of("int j = 0; j < $n; j++", "int j = $n - 1; j >= 0; j--")
    total, *loops = edit.statements(
        f"{type_of(operand)} back = 0; {fill} for ({order}) back = back / 2 + $w[j];", **names)
    edit.rewrite(operand, "$old + $back", back=total.variable)
    site.put_before([total, *loops])


@mutation(3)
def share_variable(edit):
    """A loop's own variable moves to shared memory, and at times keeps its last value."""
    sites = [site for site in edit.sites_in_loops("declare") if site.statement.variable.is_scalar]
    site = outermost(edit, [site for site in sites if site.statement.kids])
    variable = site.statement.variable
    if any(loop.variable is variable for loop in edit.function.body.find(*LOOPS)):
        raise DoesNotApply
    cell = edit.expression(f"$w[{edit.one_of(0, 0, 3)}]", w=shared_array(edit, variable.type))
    start = edit.one_of(*["$cell = $x;"] * 4, "if ($i & 3) $cell = $x;", "$cell += $x;")
    (first,) = edit.statements(start, cell=cell, x=site.statement.kids[0], i=site.counters[-1])
    site.statement.become(first)
    for name in edit.function.body.find("name"):
        if name.variable is variable:
            name.become(cell.copy(name.label))


def jumps_out(node, in_loop=False):
    """The jumps that leave a statement."""
    if node.kind == "jump":
        return set() if in_loop and node.text in ("break", "continue") else {node.text}
    in_loop = in_loop or node.kind in LOOPS
    return {jump for kid in node.kids if kid for jump in jumps_out(kid, in_loop)}


@mutation(18, HELPERS)
def move_to_helper(edit):
    """Some statements of a loop become a function. What the rest needs is declared outside it."""
    site = outermost(edit, [site for site in edit.sites() if site.loops])
    statements, first = site.block.kids, site.place if edit.chance(0.6) else 0
    end = len(statements) if edit.chance(0.6) else site.place + 1
    helper = Node(f"{site.label} helper", "block", kids=statements[first:end])
    may_return = end == len(statements) and site.block is site.loops[-1].body
    if helper.find("label") or jumps_out(helper) - ({"continue"} if may_return else set()):
        raise DoesNotApply
    needed = {variable for later in statements[end:] for variable in later.variables()}
    outside = [s for s in helper.kids if s.kind == "declare" and s.variable in needed]
    if any(not s.variable.is_scalar and s.kids for s in outside):
        raise DoesNotApply
    for declaration in outside:
        values, place = declaration.kids, helper.kids.index(declaration)
        helper.kids[place:place + 1] = [
            edit.statements("$v = $x;", v=declaration.variable, x=x)[0] for x in values]
        declaration.kids = [edit.expression("0") for _ in values]
    helper.text = edit.one_of(*["extern"] * 5, *["static"] * 4, "weak")
    statements[first:end] = [*outside, helper]
