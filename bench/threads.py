#!/usr/bin/env python3
"""Shows how much faster dag-llc's back end is on several threads, and checks that the object stays the same."""

import os
import sys
import tempfile
from pathlib import Path

import corpus
from phases import time_phases


def main() -> int:
    parser = corpus.options(__doc__)
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("name", nargs="?", choices=corpus.PROGRAMS, default="duktape")
    args = parser.parse_args()
    bitcode = corpus.build(args.name, corpus.PROGRAMS[args.name], args.target, args.flavour)

    seconds: dict[int, list[float]] = {1: [], args.threads: []}
    objects = set()
    with tempfile.TemporaryDirectory() as work:
        obj = Path(work, "out.o")
        for threads in [*seconds] * args.runs:
            seconds[threads].append(time_phases(args, bitcode, obj, f"-j{threads}")["backend"])
            objects.add(obj.read_bytes())
    one, several = min(seconds[1]), min(seconds[args.threads])
    print(f"{one * 1e3:.1f} ms on one thread, {several * 1e3:.1f} ms on {args.threads}: {one / several:.2f} times")
    print("The objects are the same." if len(objects) == 1 else "The objects DIFFER.")
    return len(objects) - 1


if __name__ == "__main__":
    sys.exit(main())
