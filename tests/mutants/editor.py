"""What mutations are written with: places in a function, choices among them, and new code."""

import random
from dataclasses import dataclass
from hashlib import blake2b

from syntax import FLOATS, LOOPS, Node, Parser

# Loops lose their plain form late, since the mutations of earlier stages rely on it.
STATEMENTS, TYPES, FORMS, PRAGMAS, HELPERS = range(5)
MUTATIONS = {}


@dataclass(frozen=True)
class Mutation:
    apply: object
    weight: float
    stage: int


def mutation(weight, stage=STATEMENTS):
    def register(apply):
        MUTATIONS[apply.__name__] = Mutation(apply, weight, stage)
        return apply

    return register


class DoesNotApply(Exception):
    """Raised before a mutation has changed the function's body."""


@dataclass
class Site:
    """A statement, with the variables that it can see and the loops around it, innermost last."""

    statement: Node
    block: Node
    scope: list
    loops: list

    @property
    def label(self):
        return self.statement.label

    @property
    def place(self):
        return self.block.kids.index(self.statement)

    @property
    def counters(self):
        return [loop.variable for loop in self.loops if loop.variable]

    @property
    def values(self):
        """The local scalars in scope, but for counters."""
        return [v for v in self.scope if v.is_scalar and v not in self.counters]

    @property
    def later(self):
        return self.block.kids[self.place + 1:]

    def put_before(self, statements):
        self.block.kids[self.place:self.place] = statements

    def put_after(self, statements):
        self.block.kids[self.place + 1:self.place + 1] = statements


def sites_in(block, scope=(), loops=()):
    scope = list(scope)
    for statement in block.kids:
        yield Site(statement, block, scope[:], list(loops))
        if statement.kind == "declare":
            scope.append(statement.variable)
        elif statement.kind in LOOPS:
            own = [node.variable for node in statement.kids[0].find("declare")]
            yield from sites_in(statement.body, scope + own, (*loops, statement))
        elif statement.kind == "if":
            for arm in statement.kids[1:]:
                yield from sites_in(arm, scope, loops)
        elif statement.kind == "block":
            yield from sites_in(statement, scope, loops)


def start_of(loop):
    first = loop.kids[0].kids[0]
    return first.kids[0] if first.kind == "declare" else first.kids[0].kids[1]


def bound_of(loop):
    return loop.kids[1].kids[1]


def is_counted(loop):
    test = loop.variable and loop.kids[1]
    return bool(test) and test.text in ("<", "<=", "!=") and test.kids[0].variable is loop.variable


def is_innermost(loop):
    return not loop.body.find(*LOOPS)


def reads(node):
    """The elements that are read and not written."""
    targets = node.targets()
    return [element for element in node.find("index") if element not in targets]


def operands(node):
    """The variables and elements that go into a value, as opposed to a subscript or a bound."""
    if node.kind == "index" or (node.kind == "name" and node.variable.is_scalar):
        return [node]
    kids = node.kids[1:] if node.kind == "assign" else node.kids
    kids = [node.body] if node.kind in LOOPS else [] if node.kind == "postfix" else kids
    return [operand for kid in kids for operand in operands(kid)]


class Editor:
    def __init__(self, function, salt):
        self.function, self.salt, self.random = function, salt, random.Random(salt)
        self.uses = 0

    def chance(self, share):
        return self.random.random() < share

    def chance_for(self, variable, share):
        return random.Random(f"{self.salt} {variable.name}").random() < share

    def one_of(self, *choices):
        return self.random.choice(choices)

    def pick(self, candidates):
        """The choice stays the same if other candidates go, as they do while a mutant shrinks."""
        salt = self.random.random()
        ranked = [(blake2b(f"{salt}{c.label}".encode()).digest(), c) for c in candidates]
        if not ranked:
            raise DoesNotApply
        return min(ranked, key=lambda pair: pair[0])[1]

    def sites(self, *kinds):
        sites = sites_in(self.function.body)
        return [site for site in sites if not kinds or site.statement.kind in kinds]

    def sites_in_loops(self, *kinds):
        return [site for site in self.sites(*kinds) if site.counters]

    def counted_loop(self, inner_share=0.5):
        """A loop that is still `for (i = start; i < bound; steps)`."""
        sites = [site for site in self.sites("for") if is_counted(site.statement)]
        inner = self.chance(inner_share)
        return self.pick([s for s in sites if is_innermost(s.statement) == inner] or sites)

    def parser(self, text, bound):
        self.uses += 1
        return Parser(self.function, text, f"{self.salt}.{self.uses}.", bound)

    def expression(self, text, **bound):
        return self.parser(text, bound).expression()

    def statements(self, text, **bound):
        return self.parser(f"{{{text}}}", bound).block().kids

    def rewrite(self, node, text, **bound):
        """Replace an expression. `$old` stands for what it was."""
        node.become(self.expression(text, old=node, **bound))

    def parameter(self, name, type="int", role="VALUE", traits=()):
        variable = self.function.new_variable(name, type, role=role, traits=set(traits))
        self.function.parameters.append(variable)
        return variable

    def array(self, name, type, role="VALUE", traits=()):
        return self.parameter(name, type, role, {"POINTER", *traits})

    def subscript(self, site):
        """For a new array: a counter, or a subscript that is already in use here."""
        visible = {*site.scope, *self.function.parameters}
        known = [element.kids[1] for element in site.loops[0].find("index")]
        known = [index for index in known if index.variables() <= visible]
        known = [index for index in known if site.counters[-1] in index.variables()]
        if known and self.chance(0.6):
            return self.pick(known)
        return self.expression("$i", i=self.pick(site.counters[:2]))

    def value(self, site):
        """Something that can be read just ahead of the statement."""
        visible = {*site.scope, *self.function.parameters}
        elements = [e for e in reads(site.loops[-1].body) if e.variables() <= visible]
        names = [self.expression("$x", x=variable) for variable in site.values]
        return self.pick(elements + names)

    def condition(self, site):
        x, i = self.value(site), self.pick(site.counters)
        test = self.one_of("$x < 0", "$x < 0", "$x > 0", "$x != 0", "$x == 0", "$x > 2", "$x > 100",
                           "$x < $p", "$i < $p", "$i >= $p", "$i != $p", "$i & 1", "$p")
        p = "$p" in test and self.parameter("level")
        return self.expression(test, x=x, i=i, p=p)


def type_of(operand):
    return (operand.array if operand.kind == "index" else operand.variable).type


def is_float(variable):
    return variable.type in FLOATS
