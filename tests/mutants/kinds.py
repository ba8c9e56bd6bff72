"""Mutations that add one of the everyday kinds of Inputs/inner_loops.c to any loop."""

from editor import (FORMS, DoesNotApply, bound_of, is_innermost, mutation, operands, reads,
                    type_of)
from syntax import Node


def outliving(edit, name, type):
    """A new variable that starts at 0, and is stored as the function ends."""
    body = edit.function.body
    (declaration,) = edit.statements(f"{type} {name} = 0;")
    variable, end = declaration.variable, len(body.kids) - (body.kids[-1].kind == "jump")
    body.kids[end:end] = edit.statements("$out[0] = $r;", out=edit.array("out", type), r=variable)
    body.kids.insert(0, declaration)
    return variable


def site_and_value(edit):
    site = edit.pick(edit.sites_in_loops())
    return site, edit.value(site)


@mutation(3)
def add_filter(edit):
    site, x = site_and_value(edit)
    test, packed = edit.condition(site), edit.array("packed", type_of(x))
    text = edit.one_of("if ($test) { $a[$k] = $x; $k++; }", "if ($test) { $a[$k] = $i; $k++; }",
                       "$a[$k] = $x; $k += !!$test;", "if ($test) { $x = $a[$k]; $k++; }",
                       "if ($test) { $k--; $a[$k] = $x; }")
    k = outliving(edit, "kept", edit.one_of("int", "int", "long", "size_t", "uint8_t"))
    site.put_before(edit.statements(text, test=test, a=packed, k=k, x=x, i=site.counters[-1]))


@mutation(3)
def add_call_with_effects(edit):
    site, x = site_and_value(edit)
    calls = ["note($x);", "note($i);", "fail_with($i);", "fail_with($x);"]
    calls += ["{ change_level(); note(level_now()); }"]
    calls += ["poke($a[$at]);", "poke($a[$at + 1]);", "poke($a[$at + 9]);"] * (x.kind == "index")
    array, at = x.kids or (None, None)
    names = {"test": edit.condition(site), "x": x, "i": site.counters[-1], "a": array, "at": at}
    site.put_before(edit.statements(f"if ($test) {edit.one_of(*calls)}", **names))


@mutation(2)
def add_colliding_update(edit):
    site, x = site_and_value(edit)
    slot = edit.one_of("$index[$i]", "$index[$i]", "$x & 7", "(uint8_t)$x", "$i / 3")
    update = edit.one_of("@ += $x;", "@ += $x;", "@++;", "if ($x > @) @ = $x;", "@ = @ / 2 + $x;")
    index = "$index" in slot and edit.array("class", "int", "INDEX")
    names = {"bins": edit.array("bins", type_of(x)), "index": index, "i": site.counters[-1]}
    site.put_before(edit.statements(update.replace("@", f"$bins[{slot}]"), x=x, **names))


@mutation(4)
def add_carried_value(edit):
    """A prefix sum, a saturating sum, a count, a dot product or the least of three."""
    site, x = site_and_value(edit)
    y, test = edit.value(site), edit.condition(site)
    text = edit.one_of("$r += $x; $a[$i] = $r;", "$a[$i] = $r; $r ^= $x;", "$r += $x * $y;",
                       "$r = $r + $x > 255 ? 255 : $r + $x;", "$r += $x; if ($r < 0) $r = 0;",
                       "if ($test) $r++;", "$r += $x == $y;", "if ($test) $r = $i;",
                       "$r = $x < $r ? $x : $r; $r = $y < $r ? $y : $r;")
    type = edit.one_of(type_of(x), "int", "unsigned", "long")
    names = {"a": "$a" in text and edit.array("running", type), "i": site.counters[-1]}
    site.put_before(edit.statements(text, r=outliving(edit, "carried", type), x=x, y=y, test=test,
                                    **names))


@mutation(2)
def add_narrow_store(edit):
    site, x = site_and_value(edit)
    names = {"test": edit.condition(site), "at": edit.subscript(site)}
    marks = edit.array("marks", edit.one_of("uint8_t", "uint8_t", "int16_t"))
    store = edit.one_of("$a[$at] = $x;", "$a[$at] = 1;", "$a[$at] |= 4;")
    site.put_before(edit.statements(f"if ($test) {store}", a=marks, x=x, **names))


@mutation(2)
def choose_or_wrap_index(edit):
    site = edit.pick([s for s in edit.sites_in_loops("do_it", "declare") if reads(s.statement)])
    element = edit.pick(site.statement.find("index"))
    index = edit.one_of("$test ? $old - 1 : $old + 1", "$old + !$test", "$test ? $old : 0",
                        "($old + 3) % $n", "$old >= $n ? $old - $n : $old",
                        "$old < 2 ? $old + $n - 2 : $old - 2")
    test = "$test" in index and edit.condition(site)
    n = "$n" in index and edit.parameter("period", role="SPAN")
    edit.rewrite(element.kids[1], index, test=test, n=n)


@mutation(2)
def jump_between_arms(edit):
    site = edit.pick(edit.sites_in_loops("do_it"))
    twin = site.statement.copy("'")
    part, label = edit.pick(operands(twin)), edit.function.new_variable("arm", "int").name
    text = f"if ($first) {{ if ($second) goto {label}; }} else {{ {label}: }}"
    (choice,) = edit.statements(text, first=edit.condition(site), second=edit.condition(site))
    edit.rewrite(part, "$old + 1")
    site.block.kids[site.place] = choice
    choice.kids[1].kids.append(site.statement)
    choice.kids[2].kids.append(twin)


def leaves(statement):
    return any(jump.text in ("break", "return") for jump in statement.find("jump"))


@mutation(3)
def add_stop_value(edit):
    site = edit.pick([site for site in edit.sites_in_loops("if") if leaves(site.statement)])
    test = site.statement.kids[0]
    more = edit.one_of("$x == 7", "$x == 3 || $x == 19", "$x > 120", "$x >= 4 && $x <= 6")
    edit.rewrite(test, f"$old || {more}", x=edit.pick(operands(test)))


@mutation(2, FORMS)
def unroll_by_four(edit):
    site = edit.counted_loop(inner_share=1)
    loop, counter = site.statement, site.statement.variable
    if not is_innermost(loop) or loop.body.find("declare", "label") or counter in {
        target.variable for target in loop.body.targets()
    }:
        raise DoesNotApply
    copies = [loop.body.copy(f"'{k}", {counter: edit.expression(f"$i + {k}", i=counter)})
              for k in (1, 2, 3)]
    loop.kids[3] = Node(loop.body.label, "block",
                        kids=[s for body in (loop.body, *copies) for s in body.kids])
    edit.rewrite(bound_of(loop), "$old & ~3")
    loop.kids[2].kids[0] = edit.expression("$i += 4", i=counter)
