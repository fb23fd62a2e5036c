#!/usr/bin/env python3
"""Compiles llvm-stress's random functions, which cannot be run, with every check on."""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import corpus
from execute import compile_object, summarize, verdict


def main() -> int:
    parser = corpus.options(__doc__)
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--size", type=int, default=100, help="about how many instructions each has")
    args = parser.parse_args()

    def judge(seed: int) -> str:
        with tempfile.TemporaryDirectory() as work:
            ir = Path(work, "t.ll")
            subprocess.run([corpus.LLVM / "llvm-stress", f"-seed={seed}", f"-size={args.size}", "-o", ir], check=True)
            failure = compile_object(args.backend, args.level, corpus.TARGETS[args.target], ir, Path(work, "t.o"))
            return verdict(f"seed {seed}", failure, False) if failure else "passed"

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return summarize(pool.map(judge, range(args.first, args.first + args.count)))


if __name__ == "__main__":
    sys.exit(main())
