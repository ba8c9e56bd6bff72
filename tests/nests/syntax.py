"""Pieces of C text that know how they may be made simpler, and the types of values.

Every simpler form that a piece offers keeps the nest legal. So the shrinker may try any of them,
and needs to know nothing about C.
"""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Type:
    name: str
    bits: int
    low: int = 0
    high: int = 0

    def __str__(self):
        return self.name

    @property
    def is_real(self):
        return self.name[0] == "f"

    @property
    def is_signed(self):
        return self.low < 0

    @property
    def mixer(self):
        """An operator that combines any two values without overflow."""
        return "+" if self.is_real else "^"

    def holds(self, low, high):
        return self.low <= low and high <= self.high


I8, I16, I32, I64 = (Type(f"i{b}", b, -(2 ** (b - 1)), 2 ** (b - 1) - 1) for b in (8, 16, 32, 64))
U8, U16, U32, U64 = (Type(f"u{b}", b, 0, 2**b - 1) for b in (8, 16, 32, 64))
F32, F64 = Type("f32", 32), Type("f64", 64)
MIXED = Type("mixed", 192)
INTEGERS = (I8, U8, I16, U16, I32, U32, I64, U64)
FIELDS = {F32: "x", I32: "k", F64: "d", I16: "h", U16: "g", U32: "w"}


class Code:
    """A template in which $0 to $9 stand for the children."""

    def __init__(self, template, *children, simpler=()):
        pieces = re.split(r"\$(\d)", template) if children else [template]
        self.parts = [children[int(p)] if k % 2 else p for k, p in enumerate(pieces)]
        self.simpler = list(simpler)

    def __str__(self):
        return "".join(map(str, self.parts))

    def children(self):
        return [part for part in self.parts if isinstance(part, Code)]


class Value(Code):
    """An expression with no side effects. An integer is known to lie between low and high."""

    def __init__(self, type, template, *children, bounds=None):
        super().__init__(template, *children)
        self.type = type
        fits = bounds and type.holds(*bounds)
        self.low, self.high = bounds if fits else (type.low, type.high)
        self.simpler = [spell(type, 1 if type.is_real else min(max(1, self.low), self.high))]
        self.simpler += [child for child in children if self.can_become(child)]

    def can_become(self, other):
        same_type = isinstance(other, Value) and other.type == self.type
        return same_type and self.low <= other.low and other.high <= self.high


class Frame(Code):
    """A body, after those of its declarations that it still uses."""

    def __init__(self):
        super().__init__("")
        self.declarations = {}

    def __str__(self):
        text = super().__str__()
        used = words(text)
        for name, declaration in reversed(self.declarations.items()):
            if name in used:
                text = f"{declaration}{text}"
                used |= words(str(declaration))
        return text

    def children(self):
        used = words(str(self))
        return super().children() + [
            d for name, d in self.declarations.items() if name in used and isinstance(d, Code)]


def words(text):
    return set(re.findall(r"\w+", text))


def spell(type, number):
    if type.is_real:
        text = f"{float(number)}{'f' if type == F32 else ''}"
    elif number == type.low and type.is_signed:
        text = f"({type})({number + 1}{'l' * (type == I64)} - 1)"
    else:
        suffix = {I32: "", U32: "u", I64: "l", U64: "ul"}.get(type)
        text = f"({type}){number}" if suffix is None else f"{number}{suffix}"
    return f"({text})" if text[0] == "-" else text


def literal(type, number):
    return Value(type, spell(type, number), bounds=None if type.is_real else (number, number))


def statement(template, *children, simpler=()):
    """A statement, which may always be left out."""
    return Code(template + "\n", *children, simpler=["", *simpler])


def sequence(statements):
    code = Code("")
    code.parts = list(statements)
    return code


def indented(text):
    lines, depth = [], 0
    for line in text.splitlines():
        lines.append("    " * (depth - line.startswith("}")) * (line[:1] != "#") + line)
        depth += line.count("{") - line.count("}")
    return "\n".join(lines) + "\n"
