"""The everyday kinds of statement, each in many spellings. `loop` is a Loop of everyday.py."""

from everyday import NARROW, fill, note, real_type
from syntax import (F32, F64, I8, I16, I32, I64, INTEGERS, U8, U16, U32, U64, Code, Type, spell,
                    statement)

BUFFER = Type("buffer", 192)


def exact_gate(loop):
    """A condition, and how often it holds, so that an array can end just there."""
    gate = loop.nest.array("gate", U8, "n", maker="gates").name
    return f"({gate}[i])", f"open_gates({gate}, n)"


def compaction(loop):
    type = loop.any_type()
    x = loop.value(type) if loop.chance(0.8) else Code(f"({type})i")
    test, extent = exact_gate(loop) if loop.chance(0.3) else (loop.test(loop.pick(x, None)), "n")
    k, name = loop.counter(), loop.nest.name("to")
    forms = ["if ($0) OUT[K++] = $1;"] * 3 + ["if (!$0) goto SKIP;\nOUT[K] = $1;\nK++;\nSKIP:;"]
    forms += ["if ($0) *TO++ = $1;", "if ($0) OUT[K++] = $1; else *TO_too++ = i;",
              "if ($0) {\nOUT[K] = $1;\nOTHER[K++] = i;\n}"]
    if extent == "n":
        forms += ["OUT[K] = $1;\nK += !!$0;", "if (K < cut && $0) OUT[K++] = $1;",
                  "if ($0) {\nOUT[K++] = $1;\nif (K > cut) break;\n}", "if ($0) OUT[n - ++K] = $1;",
                  "if ($0 && (K == 0 || OUT[K - 1] != $1)) OUT[K++] = $1;",
                  "{\n__auto_type x = OUT[i];\nif (x > 0) OUT[K++] = x;\n}"]
    text = loop.pick(*forms)
    out, other = loop.output(type, extent), loop.output(I32)
    for pointer, kind, array in (name, type, out), (name + "_too", I32, other):
        loop.nest.declare(pointer, before=f"{kind} *{pointer} = {array};\n",
                          after=f"observe({pointer} - {array});\n")
    return statement(fill(text, OUT=out, OTHER=other, K=k, TO=name, SKIP=f"past_{k}"), test, x)


def expansion(loop):
    type = loop.any_type()
    test, extent = exact_gate(loop) if loop.chance(0.6) else (loop.test(), "n")
    text = loop.pick("if ($0) OUT[i] = IN[K++];", "OUT[i] = $0 ? IN[K++] : 0;",
                     f"if ($0) {{\nOUT[i] {type.mixer}= IN[K];\nK++;\n}} else OUT[i] = 1;")
    names = {"OUT": loop.output(type), "IN": loop.array("packed", type, extent)}
    return statement(fill(text, K=loop.counter(), **names), test)


def rare_call(loop):
    """It logs, looks at what the loop has stored, or changes what the loop will read."""
    type, ahead = loop.any_type(), loop.pick(0, 1, 1, 3, 9, 40)
    names = {"A": loop.output(I32, f"n + {ahead}"), "OUT": loop.output(I32)}
    text = loop.pick("if ($0) observe(i);", f"if ($0) {note(type, '$1')}",
                     "OUT[i] = $0 ? scramble(i) : A[i];",
                     f"OUT[i] = A[i] ^ u;\nif ($0) observe(peek(&OUT[{loop.pick('i', 'i / 2')}]));",
                     f"if (A[i] > u) bump(&A[i + {ahead}], m);\nOUT[i] = A[i];",
                     f"OUT[i] = A[i];\nif ($0) bump(&A[i + {ahead}], m);",
                     "if (A[i] > shared_level) change_level();\nOUT[i] = shared_level;",
                     "if ($0) {\nOUT[0] ^= i;\nobserve(OUT[0]);\n}")
    return statement(fill(text, **names), loop.test(), loop.value(type))


def error_exit(loop):
    """The data seldom let a long loop end, so some exits are only taken from `cut` on."""
    type = loop.any_type()
    if loop.chance(0.3):
        table, index = loop.array("table", type, "9"), loop.data(loop.pick(I32, U8, I64))
        check = f"if ({index} < 0 || {index} >= 9) bail_out(i);"
        return statement(f"{check}\n{loop.output(type)}[i] = {table}[{index}];")
    test = loop.pick("$0", "$0", "i >= cut && $0", "i == cut")
    total = loop.variable("total", U32)
    lines = [f"if ({test}) bail_out({loop.pick('i', total, '0')});"]
    lines += loop.pick([], [f"{total} += {loop.data(U8)};"], [f"{loop.output(type)}[i] = $1;"])
    return statement("\n".join(lines[:: loop.pick(1, -1)]), loop.test(), loop.value(type))


def colliding_update(loop):
    type = loop.any_type((U8, U16, U32, U32, U64, F32, F32, F64))
    size = loop.pick(1, 2, 4, 16, 100, 256)
    index = loop.nest.array("index", loop.pick(U8, I16, I32, I32, U64), "n",
                            maker="values_between", bounds=(0, size - 1)).name
    slot = loop.pick(f"{index}[i]", f"{index}[i]", f"{loop.data(U8)} % {size}",
                     f"({loop.data(U32)} * 2654435761u >> 24) % {size}", f"(u32)i / 3 % {size}")
    bins = loop.output(type, f"{size} + 1")
    text = loop.pick("@++;", "@ += $0;", "@ += $0;", "@ -= 3 * $0;", "if ($0 > @) @ = $0;",
                     "@ = @ / 2 + $0;", f"@ += $0;\n{bins}[slot + 1] += 1 - $0;",
                     f"@ += $0;\n{loop.output(U32, str(size))}[slot]++;",
                     f"{loop.output(type)}[i] = @++;", "if (@ < 9) @++;", f"@ += {bins}[0];")
    text = text.replace("@", f"{bins}[slot]")
    return loop.at_times(f"{{\ni32 slot = {slot};\n{text}\n}}", loop.value(type))


def reloading(loop):
    """Byte stores through a descriptor, which the loop's own stores may overwrite.

    This makes the header too. See `buffer_in_the_way` for what the stores then do."""
    nest, source = loop.nest, loop.nest.array("source", U8, "n", maker="values_between")
    source.bounds = (0, 255)
    is_exposed = loop.chance(0.6)
    maker = f"buffer_in_the_way({source.name}, n, u)" if is_exposed else "new_buffer(n)"
    v = nest.array("v", BUFFER, restrict=False, written=True, value=maker).name
    bound = loop.pick(f"{v}->size", f"{v}->size", f"{v}->end - {v}->data", "n")
    nest.index_type = loop.pick(I32, I64, I64 if is_exposed and "end" in bound else U64)
    nest.header = f"for ({nest.index_type} i = 0; i < {bound}; i++) {{\n"
    x = f"{source.name}[i]"
    if is_exposed:
        return Code(f"{v}->data[i] = {x} ^ u;\n")
    forms = [f"{v}->data[i] += {x};", f"if ($0) {v}->data[i] = {x};", f"{v}->data[i] = u;"]
    forms += [f"if ($0) {v}->data[n - {v}->size--] = {x};", f"*{v}->data++ = {x};"] * (bound == "n")
    return statement(loop.pick(*forms), loop.test())


def square_root(loop):
    type = real_type(loop)
    root = f"__builtin_sqrt{'f' * (type == F32)}"
    text = loop.pick("R($0)", "R($0)", "R($0 * $0 + $1 * $1)", "$0 >= 0 ? R($0) : $1",
                     "$1 > 0 ? R($0) : 0", "$1 / R($0)", "R($0) + R($1 + 4)")
    text = f"{loop.output(type)}[i] = {text.replace('R', root)};"
    return loop.at_times(text, loop.value(type), loop.value(type))


def complex_product(loop):
    type = real_type(loop)
    pair = f"_Complex {'float' if type == F32 else 'double'}"
    a, b = (f"((const {pair} *){loop.array('pairs', type, '2 * n')})[i]" for _ in "ab")
    out = f"(({pair} *){loop.output(type, '2 * n')})[i]"
    fixed, made = f"__builtin_complex(({type})real, ({type})m)", "__builtin_complex($0, $1)"
    text = loop.pick(f"= {a} * {b}", f"= {a} * {b}", f"*= {a}", f"+= {a} * ~{b}", f"*= {fixed}",
                     f"= {a} * {b} * {made}", f"= {made} * {made} + {a}", f"= {a} / {b}")
    return loop.at_times(f"{out} {text};", loop.value(type), loop.value(type))


def sum_type(loop, largest_term):
    """A type that such terms cannot overflow: at worst it wraps."""
    fits = largest_term * loop.most_trips < 2**31 - 200
    return loop.pick(U32, U64, *[I64] * (largest_term < 2**40), *[I32] * 3 * fits, U16)


def prefix_sum(loop):
    type = loop.any_type()
    running = loop.pick(type, sum_type(loop, 2**type.bits)) if not type.is_real else type
    running = {I32: U32, I64: U64}.get(running, running) if type.bits > 16 else running
    if loop.chance(0.2):
        out = loop.output(running, "n + 1")
        return statement(f"{out}[i + 1] {loop.pick('+=', '= $0 +')} {out}[i];", loop.value(type))
    step = loop.pick(*["S += $0;"] * 4, "S -= $0;", f"S {type.mixer}= $0;", "S += !!$1;",
                     "S = $0 > S ? $0 : S;", "if ($1) S += $0;", "S = $1 ? 0 : S + $0;")
    use = loop.pick("OUT[i] = S;", "OUT[i] = S;", "OUT[i] = S / 4;", "if (S > 20) OUT[i] = $0;")
    text = "\n".join([step, use][:: loop.pick(1, 1, -1)])
    names = {"OUT": loop.output(running), "S": loop.variable("prefix", running, "m")}
    return statement(fill(text, **names), loop.value(type), loop.test())


def saturating_sum(loop):
    type = loop.any_type((*NARROW, I32, U32))
    term = loop.pick(type, type, U8, I8)
    wide = I32 if type.bits < 32 else I64
    high = loop.pick(*[spell(wide, type.high)] * 3, "100", "(20 * m + 7)")
    low = loop.pick(spell(wide, type.low), "0")
    start = f"{wide} next = ({wide})S {loop.pick('+', '+', '+', '-')} $0;\n"
    forms = [f"{start}S = next > {high} ? {high} : next < {low} ? {low} : next;",
             f"{start}if (next > {high}) next = {high};\nS = next < {low} ? {low} : next;",
             f"{start}S = next < {high} ? next : {high};", f"{start}S = next < 0 ? 0 : next;",
             f"if (S < {high}) S += $0 != 0;",
             f"S = __builtin_elementwise_add_sat(S, ({type})$0);"]
    if not type.is_signed:
        forms += [f"{type} next = S + $0;\nS = next < S ? -1 : next;",
                  "if (__builtin_add_overflow(S, $0, &S)) S = -1;"]
    text = loop.pick(*forms) + f"\n{loop.output(type)}[i] = S;" * loop.chance(0.15)
    total = loop.variable("total", type, loop.pick("0", "m", "u"))
    return loop.at_times(f"{{\n{fill(text, S=total)}\n}}", loop.value(term))


def narrow_count(loop):
    x, type = loop.data(loop.any_type(NARROW)), loop.pick(I32, I32, U32, I64, U64, U16, U8)
    count = loop.variable("count", type, "m", "reduction(+: @)")
    test = Code(loop.pick(f"{x} != 77", f"{x} == 0", f"{x} == {loop.data(U8)}"))
    text = loop.pick("C += $0;", "C += $0;", "if ($0) C++;", "C -= $0;", "C += $0 ? 3 : 0;",
                     "C = $0 ? C : C + 1;", f"C += ($0) + ({x} < 100);", f"C += {x} & 1;",
                     f"C += {x} >> 6 & 3;", f"C += (u8){x};")
    return statement(fill(text, C=count), loop.pick(test, loop.test(Code(x))))


def dot_product(loop):
    a, b = loop.pick((U8, I8), (I8, U8), (I8, I8), (U8, U8), (I16, I16), (I16, I16), (U16, U16),
                     (I16, U8), (U16, I16))
    wide = "(u32)" * (a == U16) + "(i64)" * (a == I16 and loop.chance(0.2))
    terms = [f"{wide}$0 * $1"] * 4 + [f"{wide}$0 * $0", f"({wide}$0 * $1 >> 4)"]
    terms += ["($0 - $1) * ($0 - $1)", "($0 - u) * $1", "($0 - 128) * ($1 + 1)",
              "__builtin_abs($0 - $1)"] * (a.bits + b.bits == 16)
    term = loop.pick(*terms)
    x, y = loop.data(a), loop.data(b)
    if loop.chance(0.15):
        x, y = (f"{loop.array('pairs', t, '2 * n')}[2 * i + @]" for t in (a, b))
        term = fill(f"(i64)({term})", **{"$0": x, "$1": y})
        term = f"{term.replace('@', '0')} + {term.replace('@', '1')}"
    type = sum_type(loop, 2 ** (2 * max(a.bits, b.bits) + 3))
    type = U32 if type == U16 and a.bits + b.bits > 16 else type
    total = loop.variable("dot", type, "m", "reduction(+: @)")
    return loop.at_times(f"{total} {loop.pick('+=', '+=', '+=', '-=')} {term};", x, y)


def least_of_several(loop):
    type, beats = loop.any_type(INTEGERS), loop.pick("<", ">")
    clause = f"reduction({'min' if beats == '<' else 'max'}: @)"
    best = loop.variable("best", type, loop.pick("u", "50"), clause)

    def better(a, b):
        return f"({a} {beats} {b} ? {a} : {b})"

    text = loop.pick(f"B = {better(better('B', '$0'), '$1')};",
                     f"B = {better('$0', better('$1', 'B'))};",
                     f"B = {better('B', better('$0', '$1'))};",
                     f"if ($0 {beats} B) B = $0;\nif ($1 {beats}= B) B = $1;")
    return loop.at_times(fill(text, B=best), loop.value(type), loop.value(type))


def extreme(loop):
    """Which of two zeros wins, and whether a NaN sticks, hang on the spelling."""
    type = loop.pick(real_type(loop), real_type(loop), loop.any_type())
    beats, array = loop.pick("<", ">", ">", "<=", ">="), loop.array("data", type, "n + 1")
    starts = ["0", f"{array}[0]", f"{array}[0]", "u"]
    starts += ["-0.0", "__builtin_inf()", "-__builtin_inf()"] * type.is_real
    best = loop.variable("best", type, loop.pick(*starts))
    where = loop.variable("where", loop.pick(I32, I32, I64, U32), "0")
    x = f"{array}[i]"
    x = f"({type})__builtin_fabs({x})" if type.is_real and loop.chance(0.15) else x
    text = loop.pick("if (X ? B) B = X;", "B = X ? B # X : B;", "B = B ? X # B : X;",
                     "if (!(B ? X)) B = X;", *["if (X ? B) {\nB = X;\nW = i;\n}"] * 2,
                     "W = X ? B # i : W;\nB = X ? B # X : B;", f"if (X ? {array}[W]) W = i;",
                     "if (X ? B || X != X) {\nB = X;\nW = i;\n}",
                     "if (B != B || X ? B) {\nB = X;\nW = i + 1;\n}",
                     f"if (X ? B) B = X;\nif ({array}[i + 1] ? B) B = {array}[i + 1];")
    return loop.at_times(fill(text.replace("?", beats).replace("#", "?"), X=x, B=best, W=where))


def last_match(loop):
    type = loop.any_type()
    where = loop.variable("where", loop.pick(I32, I32, I64, U32, U16), loop.pick("-1", "0", "u"))
    text = loop.pick("if ($0) W = i;", "W = $0 ? i : W;", "if ($0) W = i + 1;",
                     "if ($0) W = n - i;", "if ($0) {\nW = i;\nL = $1;\n}", "if ($0) L = $1;",
                     "if ($0 && W == -1) W = i;")
    text = fill(text, W=where, L=loop.variable("latest", type, "m"))
    return statement(text, loop.test(), loop.value(type))


def fixed_point(loop):
    type = loop.pick(I16, I16, I16, I16, I32, I8, U8, U16)
    wide = I32 if type.bits == 8 or type == I16 else I64
    shift = loop.pick(*[type.bits - type.is_signed] * 4, type.bits, type.bits - 2)
    half = spell(wide, loop.pick(*[2 ** (shift - 1)] * 4, 0, 2 ** (shift - 1) - 1))
    high, low = spell(wide, type.high), spell(wide, type.low)
    product = loop.pick(*[f"(({wide})a * b + {half}) >> {shift}"] * 3,
                        f"((({wide})a * b >> {shift - 1}) + 1) >> 1")
    result = loop.pick("p", "p", f"p > {high} ? {high} : p",
                       f"p > {high} ? {high} : p < {low} ? {low} : p",
                       f"a == {low} && b == {low} ? {high} : p")
    out = f"{loop.output(type)}[i]"
    product = f"({product}) + {out}" if loop.chance(0.2) else product
    factor = loop.pick(loop.value(type), loop.value(type), high, low, "u * 327")
    text = f"{{\n{type} a = $0, b = $1;\n{wide} p = {product};\n{out} = {result};\n}}"
    return statement(text, loop.value(type), factor)


def narrow_store(loop):
    """The array may end, or be out of reach, where the condition stops holding."""
    type = loop.any_type(NARROW)
    if loop.chance(0.25):
        return statement(f"if (i < cut && $0) {loop.output(type, 'cut')}[i] = $1;", loop.test(),
                         loop.value(type))
    if loop.chance(0.25):
        gate = loop.nest.array("gate", U8, "n", maker="gates").name
        out = loop.output(type, f"past_last_gate({gate}, n)")
        return statement(f"if ({gate}[i]) {out}[i] = $0;", loop.value(type))
    x = loop.value(type)
    text = loop.pick("if ($0) @ = $1;", "if ($0) @ = $1;", "if ($0) @ = 0;", "if ($0) @ += $1;",
                     "if (@ > $1) @ = $1;", "if (@ == m) @ = u;",
                     f"if ($0) @ = $1; else {loop.output(type)}[i] = 1;")
    return statement(text.replace("@", f"{loop.output(type)}[i]"), loop.test(loop.pick(x, None)), x)


def chosen_index(loop):
    type = loop.any_type()
    index, extent = loop.pick(("$0 ? i : i + 2", "n + 2"), ("i + !$0", "n + 1"),
                              ("i + 1 + ($0 ? -1 : 1)", "n + 2"), ("$0 ? i : 0", "n"),
                              ("$0 && i ? i - 1 : i", "n"), ("$0 && i + 1 < n ? i + 1 : i", "n"),
                              ("$0 ? i + m : i", "n + m"), ("i < cut && $0 ? i : 0", "cut + !cut"))
    a, out = loop.array("near", type, extent), loop.output(type)
    other = loop.array("near", type)
    text = loop.pick(*[f"{out}[i] = {a}[{index}];"] * 3, f"{out}[i] = ($0 ? {other} : {out})[i];",
                     f"{{\ni64 at = {index};\n{out}[i] {type.mixer}= {a}[at];\n}}")
    return statement(text, loop.test())


def wrapping_index(loop):
    type = loop.any_type()
    index, extent = loop.pick(("(i + 1) % n", "n"), ("(i + n - 1) % n", "n"),
                              ("(i + cut) % n", "n"), ("i ? i - 1 : n - 1", "n"),
                              ("i + 1 == n ? 0 : i + 1", "n"),
                              ("i + cut < n ? i + cut : i + cut - n", "n"),
                              ("(i + m) % (cut + 1)", "cut + 1"), ("(i + cut) & 127", "128"))
    step = ""
    if not loop.nest.vouched and loop.chance(0.3):
        index, extent = loop.counter("cut / 2"), "cut + 1"
        step = loop.pick("\nif (++@ > cut) @ = 0;", "\n@ = (@ + 1) % (cut + 1);",
                         "\n@ = @ ? @ - 1 : cut;").replace("@", index)
    if not loop.nest.vouched and loop.chance(0.3):
        store = f"{loop.output(type, extent)}[{index}] {loop.pick('', type.mixer)}= $0;"
        return statement(store + step, loop.value(type))
    return statement(f"{loop.output(type)}[i] = {loop.array('ring', type, extent)}[{index}];{step}")


def goto_between_arms(loop):
    type, label = loop.any_type(), loop.nest.name("arm")
    text = loop.pick(
        "if ($0) {\nif ($1) goto L;\n@ = $2;\n} else {\n@ = 1;\nL: @ ~= $3;\n}",
        "if ($0) {\nL: @ = $2;\n} else {\n@ ~= $3;\nif ($1) goto L;\n}",
        "if ($0) goto L_b;\nif ($1) goto L_c;\n@ = $2;\ngoto L;\nL_b: @ = $3;\nL_c: @ ~= 1;\nL:;",
        "switch (!$0 + 2 * !$1) {\ncase 0: @ = $2;\ncase 1: @ ~= 1;\nbreak;\n"
        "case 2: goto L;\ndefault: @ = 0;\nL: @ ~= $3;\n}")
    text = fill(text.replace("~", type.mixer), L=label).replace("@", f"{loop.output(type)}[i]")
    return statement(text, loop.test(), loop.test(), loop.value(type), loop.value(type))


# What a directive may vouch for, what only a clause makes right, and what must keep its order.
INDEPENDENT = {square_root: 1, complex_product: 1, fixed_point: 1.5, narrow_store: 1.5,
               chosen_index: 1, wrapping_index: 1, goto_between_arms: 0.7}
REDUCTIONS = {narrow_count: 1, dot_product: 1.5, least_of_several: 0.7}
ORDERED = {compaction: 3, expansion: 1, rare_call: 1.5, error_exit: 1.2, colliding_update: 2,
           prefix_sum: 1.5, saturating_sum: 1.5, extreme: 2, last_match: 1}
