#!/usr/bin/env python3
"""Checks that every function reads back from .dag to the same text, and that Graphviz accepts its DOT, at each stage.

Without files it checks the six programs of the corpus.
"""

import difflib
import itertools
import subprocess
import sys
from pathlib import Path

import corpus

GRAPH_STAGES = ("built", "legalized", "combined")


def output(*command: str | Path, given: bytes | None = None) -> bytes:
    done = subprocess.run(command, input=given, capture_output=True, check=False)
    if done.returncode != 0 or done.stderr:
        sys.exit(f"{command[0]}: {done.stderr.decode(errors='replace')[:2000]}")
    return done.stdout


def check(dag_dump: str, file: Path) -> int:
    """Returns the number of functions."""
    count = 0
    for stage in GRAPH_STAGES:
        first = output(dag_dump, file, f"--stage={stage}")
        second = output(dag_dump, f"--stage={stage}", given=first)
        if first != second:
            old, new = (text.decode(errors="replace").splitlines(keepends=True) for text in (first, second))
            changes = itertools.islice(difflib.unified_diff(old, new), 30)
            sys.exit(f"{file} changed at stage {stage}:\n" + "".join(changes))
        count = first.count(b"\nfunction @")
    for stage in (*GRAPH_STAGES, "selected"):
        # This format is written without a layout, which would take hours.
        accepted = output("dot", "-Tcanon", given=output(dag_dump, file, f"--stage={stage}", "--format=dot"))
        if accepted.count(b"digraph dag {\n") != count:
            sys.exit(f"{file} does not have a graph for each function at stage {stage}")
    return count


def main() -> None:
    parser = corpus.options(__doc__)
    parser.add_argument("--dag-dump", help="by default, the one beside the back end")
    parser.add_argument("files", nargs="*", type=Path)
    args = parser.parse_args()
    dag_dump = args.dag_dump or str(Path(args.backend).with_name("dag-dump"))
    programs = (corpus.build(*program, args.target, args.flavour) for program in corpus.PROGRAMS.items())
    for file in args.files or programs:
        print(f"{file.name}: {check(dag_dump, file)} functions", flush=True)


if __name__ == "__main__":
    main()
