"""Makes a .dag file of the cases in a test, each a source and a result.

A body names its value `r`, and may use the buffer `p`, its first four words, and
the same bytes as two double words.
"""

import re
import sys
from pathlib import Path

INPUTS = [("x", 32, 0), ("y", 32, 4), ("z", 32, 8), ("w", 32, 12), ("wide", 64, 0), ("other", 64, 8)]
CASE = re.compile(r"^=== (\w+)\n(.*?)\n---\n(.*?)\n\n", re.MULTILINE | re.DOTALL)


def write_function(name: str, body: str) -> None:
    print(f"function @{name}(i64) {{\nentry(p: i64):")
    for value, width, offset in INPUTS:
        print(f"{value}.at: i64 = add p, Constant:i64<{offset}>\n{value}: i{width} = load {value}.at")
    print(body, "out: i64 = add p, Constant:i64<32>", "store r, out", "ret", "}", sep="\n")


print("dag 1")
for case, source, result in CASE.findall(Path(sys.argv[1]).read_text(encoding="utf-8")):
    write_function(f"{case}.source", source)
    write_function(case, result)
