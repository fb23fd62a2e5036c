#!/usr/bin/env python3
"""Prints the nanoseconds that each phase of dag-llc takes for one IR instruction. Each phase counts its best run."""

import argparse
import json
import re
import subprocess
import tempfile
from pathlib import Path

import corpus

PHASES = ("import", "legalize", "select", "allocate", "frame", "layout", "emit", "isel", "backend")


def count_instructions(bitcode: Path) -> int:
    text = subprocess.check_output([corpus.LLVM / "llvm-dis", bitcode, "-o", "-"])
    return len(re.findall(rb"^  [%a-z]", text, re.MULTILINE))


def time_phases(args: argparse.Namespace, bitcode: Path, obj: Path, *flags: str) -> dict[str, float]:
    command = corpus.TARGETS[args.target].command(args.backend, args.level, bitcode, obj)
    return dict(json.loads(subprocess.check_output([*command, *flags, "-disable-verify", "-time-json=-"])))


def main() -> None:
    parser = corpus.options(__doc__)
    parser.add_argument("--runs", type=int, default=10)
    corpus.add_names(parser, corpus.PROGRAMS)
    args = parser.parse_args()

    print(f"{'':10}{'instrs':>9}" + "".join(f"{phase:>9}" for phase in PHASES))
    for name in args.names:
        bitcode = corpus.build(name, corpus.PROGRAMS[name], args.target, args.flavour)
        with tempfile.TemporaryDirectory() as work:
            runs = [time_phases(args, bitcode, Path(work, "out.o")) for _ in range(args.runs)]
        size = count_instructions(bitcode)
        best = (min(run[phase] for run in runs) for phase in PHASES)
        print(f"{name:10}{size:9}" + "".join(f"{seconds * 1e9 / size:9.0f}" for seconds in best), flush=True)


if __name__ == "__main__":
    main()
