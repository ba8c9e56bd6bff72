"""The pieces of a program, each of which can say what memory it may touch."""

from dataclasses import dataclass, field

from syntax import Code, Type


@dataclass(frozen=True)
class Counter:
    """It lies in [low, limit - slack), where `limit` names a size."""

    name: str
    limit: str
    low: int
    slack: int


@dataclass(frozen=True)
class Subscript:
    text: str
    limit: str = ""  # A size that it is less than, if there is one.

    @property
    def factor(self):
        return f"({self.text})" if " " in self.text else self.text


@dataclass(eq=False)
class Array:
    name: str
    type: Type
    rank: int
    written: bool
    layout: str = "flat"  # Or: rows, pointers.
    number: int = None  # A temporary has none.
    pitch: str = "0"
    restrict: bool = False
    has_fields: bool = False
    spelling: str = ""
    limits: tuple = ()  # The sizes of a temporary.
    column_limits: set = field(default_factory=set)

    def declaration(self, may_restrict=True):
        element = f"{'const ' * (not self.written)}{self.type}{'_pair' * self.has_fields}"
        pointer = f"*{'restrict ' * (self.restrict and may_restrict)}{self.name}"
        forms = {"flat": pointer, "rows": f"({pointer})[{self.pitch}]", "pointers": f"*{pointer}"}
        return f"{element} {forms[self.layout]}"


class Term(Code):
    """An expression. `degree` counts its factors; it `grows` if it reads what the nest writes."""

    def __init__(self, template, *children, degree=1, grows=False):
        super().__init__(template, *children)
        self.degree, self.grows = degree, grows
        self.simpler = ["1", *(child for child in children if isinstance(child, Term))]


class Access(Term):
    """Its text waits for the array's pitch, which is chosen once all accesses are known."""

    def __init__(self, array, subscripts, member="", wide_row=False):
        super().__init__("", grows=array.written)
        self.array, self.subscripts, self.member = array, subscripts, member
        self.wide_row = wide_row
        self.parts = [Spelling(self)]
        array.column_limits.add(subscripts[-1].limit)

    def spelling(self):
        array, (*rows, column) = self.array, self.subscripts
        if not rows:
            index = column.text
        elif array.layout == "flat":
            index = f"{'(i64)' * self.wide_row}{rows[0].factor} * {array.pitch} + {column.factor}"
        else:
            index = f"{rows[0].text}][{column.text}"
        return f"{array.spelling}[{index}]{self.member}"

    def footprint(self):
        row, column = ["0", *(subscript.text for subscript in self.subscripts)][-2:]
        return f"touch({self.array.number}, {row}, {column});\n" * (self.array.number is not None)


@dataclass
class Spelling:
    access: Access

    def __str__(self):
        return self.access.spelling()


class Block(Code):
    """A loop, or a branch on counters and sizes: control that does not depend on the data."""

    def __init__(self, header, body, pragma=""):
        super().__init__(f"{pragma}{header} {{\n$0}}\n", body)
        self.header = header

    def footprint(self):
        tick = "if (!may_iterate())\ngoto draw;\n" * self.header.startswith("for")
        return f"{self.header} {{\n{tick}{footprint_of_children(self)}}}\n"


class Edge(Term):
    """A term that is read only where a test of counters holds."""

    def __init__(self, test, term):
        super().__init__(f"({test} ? $0 : 0)", term, degree=term.degree, grows=term.grows)
        self.test, self.simpler = test, ["1"]

    def footprint(self):
        return f"if ({self.test}) {{\n{footprint_of_children(self)}}}\n"


def footprint(code):
    """C that goes through the code's loops and calls `touch`, as if all tests of data held."""
    return code.footprint() if hasattr(code, "footprint") else footprint_of_children(code)


def footprint_of_children(code):
    return "".join(dict.fromkeys(map(footprint, code.children())))
