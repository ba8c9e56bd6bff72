"""Prints the properties of each loop in the IR on standard input that has a directive."""

import re
import sys

ir = sys.stdin.read()
nodes = dict(re.findall(r"^(!\d+) = (?:distinct )?!\{(.*)\}$", ir, re.MULTILINE))


def members(group):
    lists = re.findall(r"!llvm.access.group (!\d+)", ir)
    return sum(group == node or group in nodes[node].split(", ") for node in lists)


def describe(name, operands):
    name = name.split(".")[-1]
    if not operands:
        return name
    value = members(operands[0]) if operands[0] in nodes else operands[0].split()[1]
    return f"{name}={'unbounded' if value == '2147483647' else value}"


count = 0
for loop in dict.fromkeys(re.findall(r"!llvm.loop (!\d+)", ir)):
    rows = [nodes[node].split(", ") for node in nodes[loop].split(", ")[1:] if node in nodes]
    properties = {row[0].strip('!"'): row[1:] for row in rows}
    if "weft.loop.directive" in properties:
        count += 1
        directive, _, line, column = properties.pop("weft.loop.directive")
        assert "weft.loop.source_order" in properties or "novector" in directive
        shown = [
            describe(name, operands)
            for name, operands in properties.items()
            if re.search("weft|safelen", name) and not re.search("source_order|call_orders", name)
        ]
        print(f"{line[4:]}:{column[4:]} {directive[2:-1]}:", *shown)
print(count, "loops,", "markers left" if "weft.mark" in ir else "no markers")
