"""The tree of a C function, and a parser for the little of C that the originals and mutations use.

    expression   number  name  index[array, i]  unary[x]  postfix[x]  binary[x, y]  assign[x, y]
                 choice[test, x, y]  cast[x]  call[x...]  list[x...]
    statement    block[s...]  declare[x?]  do_it[x]  if[test, block, block?]  jump[x?]  label
                 for[block, test?, list, block]  while[test, block]  do[test, block]

A block that stands as a statement is a helper, whose linkage is its text.
"""

import re
from dataclasses import dataclass, field
from functools import cache

INTEGERS = ("int8_t", "uint8_t", "int16_t", "uint16_t", "int", "unsigned", "long", "size_t")
FLOATS = ("float", "double")
PAIRS = ("float_pair", "double_pair")  # Complex numbers, which mutations leave as they are.
TYPES = INTEGERS + FLOATS + PAIRS
INTEGER_CALLS = ("__builtin", "note", "fail_with", "level_now", "change_level")
SHARED_LENGTH = 24  # As in Inputs/mutant.h.
LOOPS = ("for", "while", "do")
LEVELS = ("||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %")
PRECEDENCE = {op: level for level, ops in enumerate(LEVELS, 3) for op in ops.split()}
ASSIGNMENTS = {op + "=" for op in ("", *"+-*/%&|^", "<<", ">>")}
ROLES = {"n": "LENGTH", "m": "FEW", "rows": "FEW", "index": "INDEX", "length": "INDEX",
         "start": "RISING", "len": "SPAN", "extent": "LENGTH", "string": "SENTINEL"}
TOKEN = re.compile(r"\d[\w.]*|\$?\w+|\+\+|--|&&|\|\||(?:<<|>>|[-+*/%&|^<>=!])=?|\S")


@dataclass(eq=False)
class Variable:
    name: str
    type: str  # Of a pointer or an array, its elements'.
    role: str = "VALUE"  # See Inputs/mutant.h, for the traits too.
    traits: set = field(default_factory=set)
    length: int = 0  # Of a local array.
    walks: "Variable" = None  # Of a local pointer, the parameter that it points into.
    in_struct: bool = False
    is_global: bool = False  # It is the harness's array of that type, though declared as a local.

    @property
    def is_array(self):
        return "POINTER" in self.traits or bool(self.length)

    @property
    def is_scalar(self):
        return not self.is_array and self.type not in PAIRS

    @property
    def label(self):
        return self.name

    @property
    def root(self):
        return self.walks or self


class Node:
    """Its label stays the same when other mutations are undone, so that choices can hang on it."""

    def __init__(self, label, kind, text="", kids=(), variable=None):
        self.label, self.kind, self.text = label, kind, text
        self.kids, self.variable = list(kids), variable

    def walk(self):
        yield self
        for kid in self.kids:
            if kid:
                yield from kid.walk()

    def find(self, *kinds):
        return [node for node in self.walk() if node.kind in kinds]

    def variables(self):
        return {node.variable for node in self.find("name")}

    def targets(self):
        """The names and elements that are assigned to."""
        changes = self.find("assign", "postfix", "unary")
        return [n.kids[0] for n in changes if n.kind != "unary" or n.text in ("++", "--")]

    def copy(self, mark, replacements=None):
        if replacements and self.kind == "name" and self.variable in replacements:
            return replacements[self.variable].copy(mark)
        kids = [kid and kid.copy(mark, replacements) for kid in self.kids]
        return Node(self.label + mark, self.kind, self.text, kids, self.variable)

    def become(self, other):
        self.kind, self.text = other.kind, other.text
        self.kids, self.variable = other.kids, other.variable

    @property
    def array(self):
        return self.kids[0].variable.root

    @property
    def body(self):
        return self.kids[-1]

    @property
    def is_on_pointer(self):
        first = self.kids and self.kids[0]
        return bool(first) and first.kind == "name" and first.variable.is_array

    @property
    def is_float(self):
        match self.kind:
            case "number":
                return "." in self.text
            case "name":
                return self.variable.root.type in FLOATS + PAIRS
            case "cast":
                return self.text in FLOATS
            case "call":
                return not self.text.startswith(INTEGER_CALLS)
            case "choice":
                return self.kids[1].is_float or self.kids[2].is_float
            case "binary":
                return self.text in ("+", "-", "*", "/") and any(k.is_float for k in self.kids)
        return self.text not in ("!", "~") and self.kids[0].is_float


@dataclass
class Function:
    name: str = ""
    returns: str = "void"
    parameters: list = field(default_factory=list)
    body: Node = None
    names: set = field(default_factory=set)

    def new_variable(self, name, type, **details):
        unique = next(n for i in range(1, 99) if (n := name + str(i) * (i > 1)) not in self.names)
        self.names.add(unique)
        return Variable(unique, type, **details)


@cache
def tokens_of(text):
    return (*TOKEN.findall(text), "")


class Parser:
    """Reads text into a function. `$x` stands for what is bound to x: a node, variable or type."""

    def __init__(self, function, text, mark="", bound=None):
        self.function, self.tokens, self.at, self.mark = function, tokens_of(text), 0, mark
        self.scope = {"$" + name: value for name, value in (bound or {}).items()}

    def peek(self, ahead=0):
        token = self.tokens[self.at + ahead]
        return str(value) if isinstance(value := self.scope.get(token), (str, int)) else token

    def take(self, expected=None):
        token = self.peek()
        if expected not in (None, token):
            raise SyntaxError(f"{self.function.name}: expected '{expected}', not '{token}'")
        self.at += 1
        return token

    def accept(self, token):
        return self.peek() == token and self.take()

    def node(self, kind, text="", kids=(), variable=None):
        return Node(f"{self.mark}{kind}{self.at}", kind, text, kids, variable)

    def until(self, end, read):
        items = []
        while not self.accept(end):
            items.append(read())
            self.accept(",")
        return items

    def primary(self):
        token = self.take()
        if token == "(" and self.peek() in TYPES:
            type, _ = self.take(), self.take(")")
            return self.node("cast", type, [self.unary()])
        if token == "(":
            return (self.expression(), self.take(")"))[0]
        if token[0].isdigit():
            return self.node("number", token)
        if token == "poke":  # It changes its operand, as `++` does.
            return self.node("postfix", token, [self.condition()])
        if self.accept("("):
            return self.node("call", token, self.until(")", self.expression))
        if isinstance(value := self.scope[token], Node):
            return value.copy(f"{self.mark}{self.at}")
        return self.node("name", variable=value)

    def unary(self):
        if self.peek() in ("-", "!", "~", "++", "--"):
            return self.node("unary", self.take(), [self.unary()])
        node = self.primary()
        if self.accept("["):
            node = self.node("index", kids=[node, *self.until("]", self.expression)])
        return self.node("postfix", self.take(), [node]) if self.peek() in ("++", "--") else node

    def binary(self, least):
        node = self.unary()
        while PRECEDENCE.get(self.peek(), 0) >= least:
            op = self.take()
            node = self.node("binary", op, [node, self.binary(PRECEDENCE[op] + 1)])
        return node

    def expression(self):
        node = self.binary(1)
        if self.accept("?"):
            chosen, _ = self.expression(), self.take(":")
            return self.node("choice", kids=[node, chosen, self.expression()])
        if self.peek() in ASSIGNMENTS:
            return self.node("assign", self.take(), [node, self.expression()])
        return node

    def declarator(self):
        self.accept("const")
        type, traits, name = self.take(), {"POINTER"} if self.accept("*") else set(), self.take()
        variable = self.scope[name] = self.function.new_variable(name, type, traits=traits)
        if self.accept("["):
            variable.length = int(self.take())
            self.take("]")
        return variable

    def declaration(self):
        variable, values = self.declarator(), []
        if self.accept("="):
            braces = self.accept("{") and self.node("list", kids=self.until("}", self.expression))
            values = [braces or self.expression()]
        self.take(";")
        if "POINTER" in variable.traits:
            variable.walks = values[0].find("name")[0].variable.root
        return self.node("declare", kids=values, variable=variable)

    def block(self):
        statements = self.until("}", self.statement) if self.accept("{") else [self.statement()]
        return self.node("block", kids=statements)

    def condition(self):
        self.take("(")
        return self.until(")", self.expression)[0]

    def statement(self):
        if self.peek() in (*TYPES, "const"):
            return self.declaration()
        if self.peek(1) == ":":
            return self.node("label", self.take() + self.take())
        if self.accept("goto"):
            return (self.node("jump", f"goto {self.take()}"), self.take(";"))[0]
        if self.accept("if"):
            kids = [self.condition(), self.block()]
            return self.node("if", kids=kids + ([self.block()] if self.accept("else") else []))
        if self.accept("while"):
            return self.node("while", kids=[self.condition(), self.block()])
        if self.accept("for"):
            self.take("(")
            first = self.node("block", kids=[] if self.accept(";") else [self.statement()])
            test = (self.until(";", self.expression) or [None])[0]
            steps = self.node("list", kids=self.until(")", self.expression))
            counter = first.kids[0].variable if first.kids else None
            return self.node("for", kids=[first, test, steps, self.block()], variable=counter)
        if self.peek() in ("break", "continue", "return"):
            return self.node("jump", self.take(), self.until(";", self.expression))
        return self.node("do_it", kids=self.until(";", self.expression))


def parse_function(text):
    function = Function()
    parser = Parser(function, text)
    function.returns, function.name, _ = parser.take(), parser.take(), parser.take("(")
    function.parameters = parser.until(")", parser.declarator)
    for parameter in function.parameters:
        parameter.role = ROLES.get(parameter.name, "VALUE")
    function.body = parser.block()
    if function.returns != "void" and function.body.kids[-1].kind != "jump":
        function.body.kids += Parser(function, "return 0;").block().kids  # For an added `break`.
    return function
