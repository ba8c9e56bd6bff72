"""Reads the page of a program, and prints the instructions that it gives each loop."""

import json
import sys

page = sys.stdin.read()
data, _ = json.JSONDecoder().raw_decode(page, page.index('{"outcomes"'))
for row in data["rows"]:
    print(f"line {row['line']}:", [copy["assembly"] for copy in row["copies"]])
