#!/usr/bin/env python3
"""Does what compare.py does, for six programs of other kinds: C++, Rust, float loops, recursion and an interpreter.

The Rust program needs rustc's library for the target; $RUSTC names another rustc.
"""

import subprocess
import sys
from pathlib import Path

import compare
import corpus
from corpus import WORKLOADS, Program


def cxx_library(_target_name: str) -> list[str]:
    return ["-lstdc++"]


def rust_library(target_name: str) -> list[str]:
    command = f"{corpus.rustc(target_name)} --print=target-libdir"
    folder = Path(subprocess.check_output(command, shell=True, text=True).strip())
    return [*map(str, folder.glob("libstd-*.so")), f"-Wl,-rpath,{folder}"]


def json() -> Program:
    return Program([WORKLOADS / "documents.cpp"], "-idirafter /usr/include -DNDEBUG", "$EXE", cxx_library)


def eigen() -> Program:
    flags = "-I/usr/include/eigen3 -DNDEBUG -ffp-contract=off"
    return Program([WORKLOADS / "matrices.cpp"], flags, "$EXE", cxx_library)


def floats() -> Program:
    return Program([WORKLOADS / "floats.c"], "-ffp-contract=off", "$EXE")


def recursion() -> Program:
    return Program([WORKLOADS / "recursion.c"], "", "$EXE")


def threaded() -> Program:
    return Program([WORKLOADS / "threaded.c"], "", "$EXE")


def rust() -> Program:
    return Program([WORKLOADS / "words.rs"], "", f"$EXE <{corpus.DUKTAPE}", rust_library)


PROGRAMS = {f.__name__: f for f in (json, eigen, floats, recursion, threaded, rust)}

if __name__ == "__main__":
    sys.exit(compare.main(PROGRAMS))
