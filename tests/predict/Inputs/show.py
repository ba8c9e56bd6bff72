"""Print the named columns of a dump, in either format, as a standard reader sees them."""

import csv
import json
import sys

with open(sys.argv[1], encoding="utf-8", newline="") as file:
    rows = json.load(file) if sys.argv[1].endswith(".json") else list(csv.DictReader(file))
for row in rows:
    assert None not in row and len(row) == len(rows[0])
    print(*(f"{name}={row.get(name, 'ABSENT')}" for name in sys.argv[2:]))
