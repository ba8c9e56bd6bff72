"""Prints Weft's properties of every loop in the IR on standard input, inner loops first."""

import re
import sys

ir = sys.stdin.read()
nodes = dict(re.findall(r"^(!\d+) = (?:distinct )?!\{(.*)\}$", ir, re.MULTILINE))
for loop in dict.fromkeys(re.findall(r"!llvm.loop (!\d+)", ir)):
    rows = "\n".join(nodes.get(node, "") for node in nodes[loop].split(", ")[1:])
    properties = re.findall(r'"weft\.loop\.(\w+)"(?:, (?:i32 |!)([^,\n]+))?', rows)
    print("loop:", *("=".join(filter(None, pair)) for pair in properties))
