"""Variables that outlive the loop: inductions, reductions and last values.

Each function declares one, and most add to `nest.updates` a maker of the statement that updates it.
A reduction's floating-point terms are small integers, so every order gives the same bits.
"""

import re

from expressions import below, condition, convert, expression
from nest import Variable
from syntax import F32, I32, I64, U32, U64, Code, Value, statement


def observation(type, text):
    return f"observe{'_real' * type.is_real}({text});\n"


def declare(nest, stem, type, start, clause="", **parts):
    name = nest.name(stem)
    before, after = f"{type} {name} = {start};\n", observation(type, name)
    nest.declare(name, before=before, after=after, clause=clause.replace("@", name), **parts)
    return name


def exact_term(nest, scope, type):
    return Code(f"({type})($0 - 3)", below(nest, scope, 8))


def reduction_update(nest, scope, operator, type, target):
    """One statement of a reduction."""
    if operator in ("&&", "||"):
        test = condition(nest, scope)
        # Whether the right side runs depends on the order, so it must not set errno.
        if re.search("sqrt|sin|cos", str(test)) or nest.chance(0.3):
            return statement(f"{{\n_Bool holds = $1;\n$0 = $0 {operator} holds;\n}}", target, test)
        return statement(f"$0 = $0 {operator} $1;", target, test)
    wraps = not type.is_real and (operator not in "+-*" or type in (U32, U64))
    if wraps:
        term = expression(nest, scope, type, 1)
    elif operator == "*":
        term = Code(f"({type})($0 ? -1 : 1)", condition(nest, scope))
    else:
        term = exact_term(nest, scope, type)
    if operator not in ("min", "max"):
        return statement(f"$0 {operator}= $1;", target, term)
    relation = "<" if operator == "min" else ">"
    forms = [f"$0 = $1 {relation} $0 ? $1 : $0;", f"$0 = $0 {relation} $1 ? $0 : $1;"]
    forms.append(f"if ($1 {relation} $0) $0 = $1;")
    if type.is_real:
        forms.append(f"$0 = __builtin_f{operator}{'f' * (type == F32)}($0, $1);")
    return statement(nest.pick(*forms), target, term)


def reduction_operator(nest, type):
    operators = ["+", "+", "+", "+", "-", "*", "min", "max"]
    operators += [] if type.is_real else ["&", "|", "^"]
    # These two skip work by the running value, which a promise about memory does not cover.
    operators += [] if type.is_real or "assume_safety" in nest.directive else ["&&", "||"]
    operator = nest.pick(*operators)
    nest.features.add(f"reduction {operator}")
    return operator, "(u > -2)" if operator in ("&&", "||") else "u"


def reduction(nest, _):
    # Only a clause allows a floating-point sum to be reordered.
    has_clause = "omp" in nest.directive or not nest.vouched
    type = nest.any_type() if has_clause else nest.integer_type()
    operator, start = reduction_operator(nest, type)
    if operator == "*" and type.bits == 16:
        type = U32  # Promoted to int, a product of partial results could overflow.
    name = declare(nest, "total", type, start, f"reduction({operator}: @)")
    nest.updates.append(lambda scope: reduction_update(nest, scope, operator, type, name))


def array_reduction(nest, _):
    type, length, name = nest.any_type(), nest.pick(2, 3, 4, 8), nest.name("bins")
    operator = nest.pick("+", "+", "max")
    first = nest.pick(0, 0, 1)
    section = f"[{first}:{length - first}]" if first or nest.chance(0.3) else ""
    each = f"for (i32 k = 0; k < {length}; k++)"
    nest.declare(
        name,
        before=f"{type} {name}[{length}];\n{each} {name}[k] = k;\n",
        clause=f"reduction({operator}: {name}{section})",
        after=f"{each} {observation(type, name + '[k]')}",
    )

    def update(scope):
        index = nest.pick(length - 1, Code(f"{first} + $0", below(nest, scope, length - first)))
        return reduction_update(nest, scope, operator, type, Code(f"{name}[$0]", index))

    nest.updates.append(update)


def declared_reduction(nest, _):
    name, tag = nest.name("pair"), f"pair{nest.number}_{nest.names}"
    combine = "omp_out.sum += omp_in.sum, omp_out.bits |= omp_in.bits"
    nest.declare(
        name,
        file_scope=f"struct {tag} {{ u32 sum; u64 bits; }};\n#pragma omp declare reduction"
        f"(merge: struct {tag}: {combine}) initializer(omp_priv = {{0, 0}})\n",
        before=f"struct {tag} {name} = {{m, 64}};\n",
        clause=f"reduction(merge: {name})",
        after=f"observe({name}.sum);\nobserve({name}.bits);\n",
    )
    template = f"{name}.sum += $0;\n{name}.bits |= 1ul << $1;"
    nest.updates.append(
        lambda scope: statement(template, expression(nest, scope, U32, 1), below(nest, scope, 64))
    )


def induction(nest, scope):
    step = nest.pick("1", "2", "3", "-1", "m", "u")
    if nest.chance(0.3):
        nest.features.add("pointer induction")
        type, step, name = nest.any_type(), nest.pick(1, 1, 2), nest.name("cursor")
        array = nest.array("walked", type, f"{step} * n", written=True)
        nest.declare(
            name,
            before=f"{type} *{name} = {array.name};\n",
            clause=f"linear({name}: {step})",
            first=f"{name} += {step};\n",
            after=f"observe({name} - {array.name});\n",
        )
        scope.cells.append(Variable(type, lambda _: f"{name}[-1]"))
        return
    type = nest.pick(I32, I64, nest.integer_type())
    # Clang multiplies the step by a count that may be unsigned, before it widens the product.
    name = declare(nest, "linear", type, "u", f"linear(@: {'(i64)' * (type.bits == 64)}{step})")
    nest.outside[-1].first = f"{name} += {step};\n"
    copy = nest.name("v")
    scope.frame.declarations[copy] = Code(f"{type} {copy} = {name};\n")
    scope.variables.append(Variable(type, lambda _: copy))


def last_value(nest, scope):
    type = nest.any_type()
    name = declare(nest, "last", type, "m", "lastprivate(@)")
    nest.outside[-1].first = Code(f"{name} = $0;\n", expression(nest, scope.at_start(), type, 1))
    scope.variables.append(Variable(type, lambda _: name))


def conditional_last_value(nest, _):
    nest.features.add("pitfall 17")
    type = nest.any_type()
    clause = "lastprivate(conditional: @)" * nest.takes_clauses
    nest.carries |= not clause
    name = declare(nest, "latest", type, "m", clause)

    def update(scope):
        test, value = condition(nest, scope), expression(nest, scope, type, 1)
        return statement(f"if ($0) {name} = $1;", test, value)

    nest.updates.append(update)


def recurrence(nest, scope):
    """A variable that is read and written freely, so that any operation may be carried."""
    type = nest.any_type()
    name = declare(nest, "carried", type, "m")
    scope.variables.append(Variable(type, lambda _: name))


def ordered_sum(nest, _):
    """A sum whose rounding shows any change of order."""
    name = declare(nest, "sum", F32, "real")
    nest.updates.append(lambda at: statement(f"{name} += $0;", expression(nest, at, F32, 1)))


def best_position(nest, _):
    type = nest.any_type()
    best, where = declare(nest, "best", type, "m"), declare(nest, "where", I32, "-1")
    template = f"if ($0 {nest.pick('<', '>', '<=', '>=')} {best}) {{ {best} = $0; {where} = i; }}"
    nest.updates.append(lambda scope: statement(template, expression(nest, scope, type, 0)))


def scan_variable(nest):
    """Returns its name, a maker of its update, and its value as the other phase reads it."""
    type = nest.pick(I32, U32, I64, F32, nest.any_type())
    operator = nest.pick("+", "+", "+", "max", "min", "+" if type.is_real else "^")
    name = declare(nest, "prefix", type, "m", f"reduction(inscan, {operator}: @)")
    return (
        name,
        lambda scope: reduction_update(nest, scope, operator, type, name),
        lambda wanted: convert(Value(type, name), wanted),
    )
