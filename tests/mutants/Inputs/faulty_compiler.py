#!/usr/bin/env python3
"""Stands in for weftcc: it is clang, but plants a fault in each of the first mutants."""

import os
import re
import sys
from pathlib import Path

FAULTS = [
    '__asm__("no such instruction");',
    "*(volatile char *)0;",
    "extern int *__errno_location(void); *__errno_location() = 1;",
    "volatile char deep[40000]; deep[0] = 0;",
    "volatile float zero = 0; zero = 1 / zero;",
    "for (;;) {}",
    "__builtin_trap();",
]

source = Path(sys.argv[sys.argv.index("-c") + 1])
text = source.read_text()
for index, fault in enumerate(FAULTS):
    text = re.sub(rf" mutant_{index}\(.*{{", rf"\g<0> {fault}", text)
source.write_text(text)
os.execvp("clang-22", ["clang-22", *sys.argv[1:]])
