#!/usr/bin/env python3
"""Gives a back end the work from which scripts/pgo takes its profile.

None of the six programs of compare.py is among it, so they can judge the result.
"""

import os
import subprocess

import corpus
import wider

LIBRARY_FILES = "d-demangle rust-demangle hashtab fibheap splay-tree dyn-string sha1 md5 floatformat sort argv"
OTHER_TARGETS = ("aarch64", "riscv64", "thumb2")


def libiberty() -> corpus.Program:
    files = [corpus.gcc_source(f"libiberty/{name}.c") for name in LIBRARY_FILES.split()]
    return corpus.Program(files, f"{corpus.libiberty_flags()} -DHAVE_STDINT_H", "")


PORTABLE = {recipe.__name__: recipe for recipe in (libiberty, wider.floats, wider.recursion, wider.threaded)}
ALL = PORTABLE | {recipe.__name__: recipe for recipe in (wider.json, wider.eigen)}
# The programs, their target and flavour, and the back end's level.
WORK = [
    *((ALL, "x86_64", flavour, flavour[1]) for flavour in ("O2", "O2-g", "O0", "O0-g")),
    (PORTABLE, "x86_64", "O2", "0"),
    (PORTABLE, "x86_64", "O2-v3", "2"),
    (PORTABLE, "x86_64", "naive", "3"),
    *((PORTABLE, target, f"O{level}", level) for target in OTHER_TARGETS for level in "02"),
]


def main() -> None:
    backend = corpus.options(__doc__).parse_args().backend
    for programs, target, flavour, level in WORK:
        for name, recipe in programs.items():
            bitcode = corpus.build_bitcode(name, recipe, target, flavour)
            subprocess.run(corpus.TARGETS[target].command(backend, level, bitcode, os.devnull), check=True)
        print(f"Trained on {flavour} IR for {target} at -O{level}", flush=True)


if __name__ == "__main__":
    main()
