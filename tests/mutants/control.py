"""Mutations of control flow: exits, guards, bounds, steps, and the form of a loop."""

from editor import (FORMS, PRAGMAS, DoesNotApply, bound_of, is_counted, is_innermost, mutation,
                    operands, reads, start_of)
from syntax import INTEGERS, LOOPS, Node


def own_bound(edit, loop, role):
    """Give a loop a parameter that nothing else uses, such as a row's length."""
    limit = edit.parameter("limit", loop.variable.type, role)
    edit.rewrite(bound_of(loop), "$limit", limit=limit)
    return limit


@mutation(12)
def stop_at_sentinel(edit):
    """The bound becomes a limit that need not be met."""
    loop = edit.counted_loop(inner_share=0.95).statement
    site = edit.pick([site for site in edit.sites() if site.block is loop.body])
    visible = {*site.scope, *edit.function.parameters}
    elements = [e for e in reads(loop.body) if loop.variable in e.variables() <= visible]
    element = edit.pick([e for e in elements if e.array.role in ("VALUE", "SENTINEL")])
    element.array.role = "SENTINEL"
    test = edit.one_of("$x == 0", "$x <= 0", "!$x", "$x < 0" if element.is_float else "$x < 1")
    site.put_before(edit.statements(f"if ({test}) break;", x=element))
    limit = own_bound(edit, loop, "LIMIT")
    if edit.chance(0.6):
        limit.type = loop.variable.type = edit.one_of("size_t", "size_t", "unsigned", "long")
    if edit.chance(0.25):
        limit.type = edit.one_of(*INTEGERS)


@mutation(5)
def add_jump(edit):
    site = edit.pick(edit.sites_in_loops())
    stop = "return" if edit.function.returns == "void" else "return 0"
    jumps = ("break", "break", "break", "continue") if is_innermost(site.loops[-1]) else ()
    jump = edit.one_of(*jumps * 3, "continue", "continue", "continue", "break", stop)
    site.put_before(edit.statements(f"if ($test) {jump};", test=edit.condition(site)))


@mutation(4)
def add_second_bound(edit):
    loop = edit.counted_loop(inner_share=0.3).statement
    site = edit.pick([site for site in edit.sites() if site.block is loop.body])
    end = edit.parameter("end", loop.variable.type, "LENGTH" if not site.loops[1:] else "FEW")
    test = edit.one_of("$i == $end", "$i >= $end")
    site.put_before(edit.statements(f"if ({test}) break;", i=loop.variable, end=end))
    if edit.chance(0.7):
        own_bound(edit, loop, "LIMIT")


@mutation(5)
def add_guard(edit):
    site = edit.pick(edit.sites_in_loops("do_it", "for", "if"))
    (guard,) = edit.statements("if ($test) {}", test=edit.condition(site))
    site.block.kids[site.place] = guard
    guard.body.kids.append(site.statement)


@mutation(3)
def add_other_arm(edit):
    """A statement gets a twin that differs in one subscript or operand."""
    site = edit.pick(edit.sites_in_loops("do_it"))
    twin = site.statement.copy("'")
    part = edit.pick(operands(twin) + [element.kids[1] for element in twin.find("index")])
    (choice,) = edit.statements("if ($test) {} else {}", test=edit.condition(site))
    edit.rewrite(part, edit.one_of("$old + 1", "$old - 1", "$old * 2"))
    site.block.kids[site.place] = choice
    choice.kids[1].kids, choice.kids[2].kids = [site.statement], [twin]


@mutation(4)
def change_bound(edit):
    site = edit.counted_loop(inner_share=0.7)
    bounds = ["$old - 1", "$old + 1", "$old / 2", str(edit.one_of(3, 8, 17, 33, 64, 300))]
    if site.counters:
        bounds += ["$outer", "$old - $outer", "$length[$outer]", "$length[$outer]", "$outer & 7"]
    bound = edit.one_of(*bounds)
    length = "$length" in bound and edit.array("length", "int", "INDEX")
    outer = site.counters and site.counters[-1]
    edit.rewrite(bound_of(site.statement), bound, outer=outer, length=length)


@mutation(2)
def change_start(edit):
    site = edit.counted_loop()
    starts = ["1", "2", "$first"] + ["$outer", "$outer & 3", "$each[$outer]"] * bool(site.counters)
    start = edit.one_of(*starts)
    first = "$first" in start and edit.parameter("first")
    each = "$each" in start and edit.array("first", "int", "INDEX")
    outer = site.counters and site.counters[-1]
    edit.rewrite(start_of(site.statement), start, first=first, each=each, outer=outer)


@mutation(3)
def move_origin(edit):
    """The counter starts anywhere, such as just short of INT_MAX, and the subscripts stay small."""
    loop = edit.counted_loop().statement
    counter = loop.variable
    origin = edit.parameter("origin", edit.one_of(counter.type, "int", "unsigned"), "ORIGIN")
    for element in loop.body.find("index"):
        shifted = {counter: edit.expression("$i - $origin", i=counter, origin=origin)}
        element.kids[1] = element.kids[1].copy("", shifted)
    for end in (start_of(loop), bound_of(loop)):
        edit.rewrite(end, "$origin" if end.text == "0" else "$origin + $old", origin=origin)


@mutation(2)
def change_step(edit):
    loop = edit.counted_loop(inner_share=0.6).statement
    step = edit.one_of(2, 2, 3, 4, None) or edit.parameter("step")
    loop.kids[2].kids[0] = edit.expression("$i += $step", i=loop.variable, step=step)


@mutation(7)
def use_counter_after_loop(edit):
    sites = edit.sites(*LOOPS)
    site = edit.pick([site for site in sites if site.later] or sites)
    loop = site.statement
    if loop.variable and loop.kids[0].kids[0].kind == "declare":
        counter, declaration = loop.variable, loop.kids[0].kids[0]
        loop.kids[0].kids = edit.statements("$i = $start;", i=counter, start=start_of(loop))
        declaration.kids = [edit.expression("0")]
    else:
        (declaration,) = edit.statements("int trips = 0;")
        counter = declaration.variable
        loop.body.kids[:0] = edit.statements("$i++;", i=counter)
    site.put_before([declaration])
    later = Node("", "block", kids=site.later)
    subscripts = [element.kids[1] for element in later.find("index")]
    uses = subscripts if edit.chance(0.6) else operands(later)
    if uses and edit.chance(0.8):
        edit.rewrite(edit.pick(uses), "$old + $i", i=counter)
    else:
        at = site.counters[-1] if site.counters else 0
        count = edit.array("count", counter.type)
        site.put_after(edit.statements("$count[$at] = $i;", count=count, at=at, i=counter))


def wrap_body(edit, text, **bound):
    if edit.function.returns != "void":
        raise DoesNotApply
    (loop,) = edit.statements(text, **bound)
    loop.body.kids += edit.function.body.kids
    edit.function.body.kids = [loop]


@mutation(5, FORMS)
def repeat_for_ever(edit):
    wrap_body(edit, edit.one_of("for (;;) next_round();", "while (1) next_round();"))


@mutation(1)
def repeat(edit):
    wrap_body(edit, "for (int pass = 0; pass < $n; pass++) {}", n=edit.parameter("passes"))


@mutation(2)
def call_out(edit):
    edit.pick([s for s in edit.sites() if not s.loops]).put_before(edit.statements("checkpoint();"))


def stride_of(edit, index, counter):
    """How far a subscript moves when the counter goes up by one, if that is constant."""
    if counter not in index.variables():
        return edit.expression("0")
    if index.kind == "name":
        return edit.expression("1")
    if index.kind != "binary" or index.text not in ("+", "-", "*"):
        raise DoesNotApply
    moving = [kid for kid in index.kids if counter in kid.variables()]
    a, b = (stride_of(edit, kid, counter) for kid in index.kids)
    if index.text != "*":
        return a if b.text == "0" else edit.expression(f"$a {index.text} $b", a=a, b=b)
    if len(moving) == 2:
        raise DoesNotApply
    stride, factor = (a, index.kids[1]) if moving[0] is index.kids[0] else (b, index.kids[0])
    return factor if stride.text == "1" else edit.expression("$a * $b", a=stride, b=factor)


@mutation(7, FORMS)
def walk_pointer(edit):
    site = edit.counted_loop(inner_share=0.6)
    loop, counter = site.statement, site.statement.variable
    visible = {*site.scope, *edit.function.parameters, counter}
    elements = [e for e in loop.body.find("index") if counter in e.variables() <= visible]
    element = edit.pick([e for e in elements if not e.array.length])
    stride = stride_of(edit, element.kids[1], counter)
    offset = element.kids[1].copy("", {counter: start_of(loop)})
    (declaration,) = edit.statements("int *p = $a + $offset;", a=element.kids[0], offset=offset)
    pointer = declaration.variable
    site.put_before([declaration])
    text = shape(element)
    for same in [e for e in elements if shape(e) == text]:
        edit.rewrite(same, "$p[0]", p=pointer)
    loop.kids[2].kids.append(edit.expression("$p += $stride", p=pointer, stride=stride))
    if edit.chance(0.3):
        end = edit.statements("int *end = $p + $n * $s;", p=pointer, n=bound_of(loop), s=stride)
        site.put_before(end)
        test = edit.one_of("$p != $end", "$p < $end")
        loop.kids[1], loop.variable = edit.expression(test, p=pointer, end=end[0].variable), None


def shape(node):
    return [(part.kind, part.text, part.variable) for part in node.walk()]


@mutation(5, FORMS)
def change_test(edit):
    edit.counted_loop().statement.kids[1].text = edit.one_of("!=", "!=", "!=", "<=")


def plain_loop(edit):
    """A counted loop that is about to lose that form."""
    site = edit.counted_loop()
    counter, site.statement.variable = site.statement.variable, None
    return site, site.statement, counter


def hoist_first_clause(site):
    site.put_before(site.statement.kids[0].kids)
    site.statement.kids[0].kids = []


def make_do(site, test):
    hoist_first_clause(site)
    loop = site.statement
    _, _, steps, body = loop.kids
    loop.kind, loop.kids = "do", [Node(steps.label, "list", kids=[*steps.kids, test]), body]


@mutation(3, FORMS)
def as_while(edit):
    site, loop, _ = plain_loop(edit)
    if all(jump.text != "continue" for jump in loop.find("jump")):
        hoist_first_clause(site)
        _, test, steps, body = loop.kids
        body.kids += [Node(step.label, "do_it", kids=[step]) for step in steps.kids]
        loop.kind, loop.kids = "while", [test, body]


@mutation(4, FORMS)
def as_do(edit):
    site, loop, _ = plain_loop(edit)
    make_do(site, loop.kids[1])


@mutation(5, FORMS)
def count_down(edit):
    site, loop, counter = plain_loop(edit)
    count = "$n" if start_of(loop).text == "0" else "$n - $start"
    type = edit.one_of(counter.type, counter.type, "size_t", "unsigned")
    ends = {"n": bound_of(loop), "start": start_of(loop)}
    (declaration,) = edit.statements(f"{type} left = {count};", **ends)
    site.put_before([declaration])
    test = edit.one_of("$left--", "$left-- > 0", "--$left", "--$left", "$left", "$left > 0")
    loop.kids[1] = edit.expression(test, left=declaration.variable)
    if test == "--$left":
        make_do(site, loop.kids[1])
    elif "--" not in test:
        loop.kids[2].kids.append(edit.expression("$left--", left=declaration.variable))


@mutation(3, FORMS)
def run_backwards(edit):
    _, loop, counter = plain_loop(edit)
    start, bound = (end.copy("'") for end in (start_of(loop), bound_of(loop)))
    if counter.type in ("int", "long") and edit.chance(0.6):
        edit.rewrite(start_of(loop), "$bound - 1", bound=bound)
        loop.kids[1] = edit.expression("$i >= $start", i=counter, start=start)
        loop.kids[2].kids[0] = edit.expression("$i--", i=counter)
    else:
        start_of(loop).become(bound)
        loop.kids[1] = edit.expression("$i-- > $start", i=counter, start=start)
        del loop.kids[2].kids[0]


@mutation(6, FORMS)
def test_in_middle(edit):
    _, loop, _ = plain_loop(edit)
    test, loop.kids[1] = loop.kids[1], None
    site = edit.pick([site for site in edit.sites() if site.block is loop.body])
    leave = edit.statements("if (!$test) break;", test=test)
    (site.put_after if site.statement.kind == "declare" else site.put_before)(leave)


def may_reorder_floats(loop):
    """The pragma lets LLVM reorder a floating-point sum that the loop carries."""
    own = {node.variable for node in loop.body.find("declare")}
    return any(
        target.is_float and target.variables().isdisjoint({loop.variable})
        for target in loop.body.targets()
        if target.variable not in own
    )


@mutation(0, PRAGMAS)
def ask_for_vectors(edit):
    loops = [site.statement for site in edit.sites("for") if is_counted(site.statement)]
    loops = [loop for loop in loops if not may_reorder_floats(loop)]
    outer = [loop for loop in loops if not is_innermost(loop)]
    edit.pick(outer or loops).text = "#pragma clang loop vectorize(enable)"
