"""Mutations of data: types, subscripts, operations, buffers, and where arguments are kept."""

from editor import (FORMS, TYPES, DoesNotApply, bound_of, is_counted, is_float, mutation, operands,
                    reads, type_of)
from kinds import outliving
from syntax import FLOATS, INTEGERS, LOOPS, PAIRS

ELEMENTS = INTEGERS + ("int", "int", "uint8_t", "float", "float", "float", "double", "double")
OTHER_SIGN = dict(zip(INTEGERS, (INTEGERS[i ^ 1] for i in range(len(INTEGERS)))))
OTHER_KIND = {"float": "int", "int": "float", "unsigned": "float", "double": "long"}
CONSTANTS = {"FEW": (2, 3, 4, 5, 8, 16, 19), "LENGTH": (16, 24, 37, 64, 100, 256),
             "SPAN": (7, 24, 40, 64, 160, 1000)}


def variables(edit):
    declared = [node.variable for node in edit.function.body.find("declare")]
    return [v for v in edit.function.parameters + declared if not v.walks and v.type not in PAIRS]


def data_variables(edit):
    counters = {site.statement.variable for site in edit.sites("for")}
    return [v for v in variables(edit) if v.role in ("VALUE", "SENTINEL") and v not in counters]


def arrays(edit):
    return [parameter for parameter in edit.function.parameters if not parameter.is_scalar]


@mutation(6, TYPES)
def retype_one(edit):
    variable, type = edit.pick(data_variables(edit)), edit.one_of(*ELEMENTS)
    variable.type = OTHER_KIND.get(variable.type, type) if edit.chance(0.4) else type


@mutation(7, TYPES)
def retype_all(edit):
    old, new = edit.pick(data_variables(edit)).type, edit.one_of(*ELEMENTS)
    for variable in data_variables(edit):
        if variable.type == old:
            variable.type = new


@mutation(9, TYPES)
def retype_counter(edit):
    loop = edit.counted_loop().statement
    type = edit.one_of(*INTEGERS, *["unsigned", "long", "size_t"] * 4)
    sizes = [v for v in bound_of(loop).variables() if not is_float(v) and edit.chance_for(v, 0.6)]
    for variable in (loop.variable, *sizes):
        variable.type = type


@mutation(4, TYPES)
def retype_sizes(edit):
    type = edit.one_of("unsigned", "long", "long", "size_t", "size_t")
    for variable in set(variables(edit)) - set(data_variables(edit)):
        if variable.is_scalar:
            variable.type = type


@mutation(3, TYPES)
def change_sign(edit):
    variable = edit.pick([v for v in variables(edit) if not is_float(v)])
    variable.type = OTHER_SIGN[variable.type]


@mutation(22, TYPES)
def add_restrict(edit):
    chosen = arrays(edit) if edit.chance(0.8) else [edit.pick(arrays(edit))]
    for array in chosen:
        array.traits |= set() if "CELL" in array.traits else {"RESTRICT"}


@mutation(6, FORMS)
def put_in_struct(edit):
    share = edit.one_of(0.4, 0.7, 1)
    for parameter in edit.function.parameters:
        parameter.in_struct = edit.chance_for(parameter, share)
        parameter.traits -= {"RESTRICT"} if parameter.in_struct else set()


@mutation(2, TYPES)
def pass_by_pointer(edit):
    parameter = edit.pick([p for p in edit.function.parameters if p.is_scalar])
    names = [node for node in edit.function.body.find("name") if node.variable is parameter]
    parameter.traits |= {"POINTER", "CELL"}
    for name in names:
        edit.rewrite(name, "$old[0]")


@mutation(3, TYPES)
def make_constant(edit):
    size = edit.pick([p for p in edit.function.parameters if p.is_scalar and p.role in CONSTANTS])
    value = str(edit.one_of(*CONSTANTS[size.role]))
    for name in edit.function.body.find("name"):
        if name.variable is size:
            edit.rewrite(name, value)
    edit.function.parameters.remove(size)


@mutation(7)
def change_subscript(edit):
    sites = edit.sites_in_loops("do_it", "declare")
    site = edit.pick([site for site in sites if site.statement.find("index")])
    element = edit.pick(site.statement.find("index"))
    index = edit.one_of("$old + 1", "$old - 1", "$old + $c", "$old + $p", "$old * 2", "$old * $c",
                        "$old * $p", "$p - $old", "$old / 2", "$old % $c", "$old % 4", "$old & 7",
                        "$old + $i", "$i", "$table[$old]", "$old < $p ? $old : $p", "(uint8_t)$old",
                        "$old + $x", "$old + $x", "$x")
    p = "$p" in index and edit.parameter("size", role=edit.one_of("FEW", "LENGTH"))
    table = "$table" in index and edit.array("order", "int", "INDEX")
    i, c = edit.pick(site.counters), edit.one_of(2, 3, 4, 8, 16)
    x = "$x" in index and edit.pick([value for value in site.values if not is_float(value)])
    edit.rewrite(element.kids[1], index, x=x, p=p, table=table, i=i, c=c)


@mutation(3)
def make_records(edit):
    """An array's elements become one field of several."""
    array = edit.pick([array for array in arrays(edit) if "CELL" not in array.traits])
    fields = edit.one_of(2, 2, 3, 4)
    field = edit.random.randrange(fields)
    for element in reversed(edit.function.body.find("index")):
        if element.array is array:
            edit.rewrite(element.kids[1], f"{fields} * $old" + f" + {field}" * bool(field))


@mutation(2)
def reuse_buffer(edit):
    body = edit.function.body
    written = edit.pick([target for target in body.targets() if target.kind == "index"]).array
    element = edit.pick([e for e in reads(body) if not e.array.length and not written.length])
    element.kids[0].variable = written


def operand_with_site(edit):
    sites = edit.sites_in_loops("do_it", "declare")
    site = edit.pick([site for site in sites if operands(site.statement)])
    return edit.pick(operands(site.statement)), site


@mutation(3)
def change_operator(edit):
    sites = edit.sites_in_loops("do_it", "declare")
    subscripts = {n for e in edit.function.body.find("index") for n in e.kids[1].walk()}
    nodes = [node for site in sites for node in site.statement.find("binary", "assign")]
    node = edit.pick([node for node in nodes if node not in subscripts and not node.is_on_pointer])
    operators = ["+", "-", "*", "/"] + ["%", "^", "&", "|", ">>"] * (not node.is_float)
    node.text = edit.one_of(*operators) + "=" * (node.kind == "assign")


@mutation(6)
def accumulate(edit):
    stores = [node for node in edit.function.body.find("assign") if node.kids[0].kind == "index"]
    edit.pick([store for store in stores if store.text == "="]).text = "+="


@mutation(7)
def call_math(edit):
    operand, _ = operand_with_site(edit)
    type = type_of(operand)
    if type in FLOATS:
        names = ["sqrt"] * 6 + ["fabs", "floor", "rint", "log", "exp", "sin", "acos", "round"]
        text = edit.one_of(*names) + "f" * (type == "float") + "($old)"
    else:
        text = edit.one_of("__builtin_popcount($old)", "$old ? __builtin_ctz($old) : 32",
                           "$old ? __builtin_clz($old) : 32", "$old < 0 ? -$old : $old",
                           "$old / 7", "$old > 9", "$old > 100 ? 100 : $old", "sqrtf($old)")
    edit.rewrite(operand, text)


@mutation(3)
def mix_in_counter(edit):
    operand, site = operand_with_site(edit)
    edit.rewrite(operand, edit.one_of("$old * $i", "$old + $i"), i=edit.pick(site.counters))


def term(edit, site, type):
    """Something to add to a value of that type, and the guard that it needs, if any."""
    kind = edit.one_of("new", "new", "optional", "neighbour", "neighbour", "quotient", "quotient",
                       "cell", "root")
    if kind == "cell":
        return edit.expression("$p[0]", p=edit.array("status", "int", traits={"CELL"})), None
    if kind in ("new", "optional"):
        index = edit.subscript(site)
        array = edit.array("extra", type, traits={"OPTIONAL"} if kind == "optional" else ())
        guard = edit.expression("$a", a=array) if kind == "optional" else None
        return edit.expression("$a[$i]", a=array, i=index), guard
    x = edit.value(site)
    if kind == "neighbour":
        visible = {*site.scope, *edit.function.parameters}
        x = edit.pick([e for e in reads(site.loops[0]) if e.variables() <= visible])
        step = edit.one_of("+ 1", "+ 1", "- 1", "+ 2")
        return edit.expression(f"$a[$i {step}]", a=x.kids[0], i=x.kids[1]), None
    if kind == "root":
        text = edit.one_of("sqrt", "sqrt", "log") + "f" * (type != "double") + "($x)"
        guard = edit.expression("$x > 0", x=x) if edit.chance(0.5) else None
        return edit.expression(text, x=x), guard
    quotient = edit.one_of("$y / $x", "$y / $x", "$y / $x" if x.is_float else "$y % $x")
    return edit.expression(quotient, x=x, y=edit.value(site)), edit.expression("$x != 0", x=x)


@mutation(16)
def add_term(edit):
    site = edit.pick([site for site in edit.sites_in_loops() if site.values])
    variable = edit.pick(site.values)
    value, guard = term(edit, site, variable.type)
    guard = guard or (edit.chance(0.7) and edit.condition(site))
    text = "if ($guard) " * bool(guard) + "$x += $value;"
    site.put_before(edit.statements(text, guard=guard, x=variable, value=value))


@mutation(4)
def add_store(edit):
    site = edit.pick(edit.sites_in_loops())
    value = edit.value(site)
    type = type_of(value)
    if edit.chance(0.3):
        value, _ = term(edit, site, type)
    index = edit.subscript(site)
    out = edit.array("record", edit.one_of(type, type, *ELEMENTS[4:8]))
    site.put_before(edit.statements("$out[$i] = $x;", out=out, i=index, x=value))


@mutation(3)
def add_result(edit):
    """A sum, a greatest value or a last value outlives the nest."""
    site = edit.pick(edit.sites_in_loops())
    value = edit.value(site)
    update = edit.one_of("$r += $x;", "if ($x > $r) $r = $x;", "$r = $x;", "if ($x > 2) $r = $i;")
    result = outliving(edit, "result", edit.one_of(type_of(value), type_of(value), "long"))
    site.put_before(edit.statements(update, r=result, x=value, i=edit.pick(site.counters)))


@mutation(2)
def use_previous_value(edit):
    site = edit.pick([site for site in edit.sites_in_loops("do_it") if site.values])
    value = edit.pick(site.values)
    (declaration,) = edit.statements(f"{value.type} previous = 0;")
    operand, previous = edit.pick(operands(site.statement)), declaration.variable
    edit.rewrite(operand, "$old - $previous", previous=previous)
    site.put_after(edit.statements("$previous = $x;", previous=previous, x=value))
    loop = edit.pick(site.loops)
    edit.pick([s for s in edit.sites() if s.statement is loop]).put_before([declaration])


@mutation(7)
def add_table(edit):
    """A short local array, which a later statement picks from."""
    operand, use = operand_with_site(edit)
    around = [s for s in edit.sites() if use.statement in s.statement.walk()]
    site = edit.pick([s for s in around if len(s.loops) == 1] or around)
    site = edit.pick([s for s in edit.sites() if s.block is site.block and s.place <= site.place])
    if edit.chance(0.25):
        site = around[0]
    if any(statement.kind == "label" for statement in site.block.kids):
        raise DoesNotApply  # A jump could pass the declaration.
    length = edit.one_of(2, 2, 3, 4, 4, 8)
    if site.loops:
        base = edit.value(site)
    else:
        base = edit.expression("$p", p=edit.parameter("key"))
    values = ", ".join(f"$x + {i}" if i else "$x" for i in range(length))
    (declaration,) = edit.statements(f"{type_of(operand)} table[{length}] = {{{values}}};", x=base)
    site.put_before([declaration])
    index = f"$i % {length}" if length == 3 or edit.chance(0.5) else f"$i & {length - 1}"
    text = edit.one_of(f"$t[{index}]", f"$old + $t[{index}]")
    edit.rewrite(operand, text, t=declaration.variable, i=use.counters[-1])


@mutation(4)
def add_scratch_array(edit):
    """An inner loop saves a value in each trip, and another loop reads them back."""
    loops = [s for s in edit.sites("for") if s.loops and s.values and is_counted(s.statement)]
    site = edit.pick([s for s in loops if not s.statement.body.find(*LOOPS, "jump")])
    loop, total = site.statement, edit.pick(site.values)
    length = edit.one_of(24, 32, 64, 256, 1024, 2048)
    (declaration,) = edit.statements(f"{total.type} saved[{length}];")
    names = {"t": declaration.variable, "x": total, "k": loop.variable, "n": bound_of(loop)}
    order = edit.one_of("int j = 0; j < $n; j++", "int j = $n - 1; j >= 0; j--")
    site.put_before([declaration])
    loop.body.kids += edit.statements("$t[$k] = $x;", **names)
    site.put_after(edit.statements(f"for ({order}) $x = $x / 2 + $t[j];", **names))
