#!/usr/bin/env python3
"""Runs what -O3 makes of IR that no optimizer has seen, beside the same source after `clang -O2` without vectorizers.

It prints the CPU time of each workload as a multiple of clang's: after -O2 alone, and after -O3.
The exit status is 1 if a result is wrong, if the geometric mean of the six programs is over 1.15 at -O3,
or if the query loop is over 1.25.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

import corpus
from compare import usage

MAX_MEAN, MAX_QUERY = 1.15, 1.25
PROGRAMS = corpus.PROGRAMS | {"query": lambda: corpus.Program([corpus.WORKLOADS / "query.c"], "", "$EXE")}


def measure(args: argparse.Namespace, name: str, work: Path) -> list[float]:
    target = corpus.TARGETS[args.target]
    naive, optimized = (corpus.build(name, PROGRAMS[name], args.target, each) for each in ("naive", "O2-scalar"))
    programs = [work / "O2", work / "O3"]
    for level, program in zip("23", programs):
        subprocess.run(target.command(args.backend, level, naive, work / "ours.o"), check=True)
        subprocess.run([target.gcc, work / "ours.o", "-lm", "-o", program], check=True)

    def run(program: Path) -> float:
        seconds, _ = usage([str(naive.with_suffix(".run")), str(program)], work / "printed")
        if (work / "printed").read_bytes() != optimized.with_suffix(".expected").read_bytes():
            raise RuntimeError(f"{name} printed a wrong result as {program.name}")
        return seconds

    rounds = [[run(each) for each in (*programs, optimized.with_suffix(".ref"))] for _ in range(args.runs)]
    *ours, theirs = (min(side) for side in zip(*rounds))
    return [each / theirs for each in ours]


def main() -> int:
    parser = corpus.options(__doc__)
    parser.add_argument("--runs", type=int, default=5, help="each side counts its best")
    corpus.add_names(parser, PROGRAMS)
    args = parser.parse_args()
    rows: dict[str, list[float]] = {}

    def show(name: str, row: list[float]) -> None:
        rows[name] = row
        print(f"{name:10}" + "".join(f"{each:7.2f}" for each in row), flush=True)

    print(f"{'':10}{'-O2':>7}{'-O3':>7}")
    with tempfile.TemporaryDirectory() as work:
        for name in args.names:
            show(name, measure(args, name, Path(work)))
    if rows.keys() >= corpus.PROGRAMS.keys():
        show("the six", [geometric_mean(column) for column in zip(*(rows[name] for name in corpus.PROGRAMS))])
    return any(rows[name][-1] > limit for name, limit in (("the six", MAX_MEAN), ("query", MAX_QUERY)) if name in rows)


if __name__ == "__main__":
    sys.exit(main())
