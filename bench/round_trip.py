#!/usr/bin/env python3
"""Checks that every function reads back from .dag to the same text, and that Graphviz accepts its DOT, at each stage.

Without files it checks the six programs of the corpus.
"""

import difflib
import itertools
import re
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


class DotChecker:
    """`dot` takes a millisecond for each label even without a layout. So Graphviz's parser alone, `nop`, reads the
    whole text, and `dot` reads one of each kind of label: those that differ only in their digits are of one kind."""

    def __init__(self) -> None:
        self.kinds: set[bytes] = set()

    def count_graphs(self, text: bytes) -> int:
        nodes: list[bytes] = []
        for label in re.findall(rb"label=(<.*>)\]?;$", text, re.MULTILINE):
            kind = re.sub(rb"(?<![#0-9])[0-9]+", b"0", label)
            if kind not in self.kinds:
                self.kinds.add(kind)
                nodes.append(b"n%d [label=%s];\n" % (len(nodes), label))
        output("dot", "-Tcanon", given=b"digraph {\n" + b"".join(nodes) + b"}\n")
        return output("nop", given=text).count(b"digraph dag {\n")


def check(dag_dump: str, file: Path, dot: DotChecker) -> int:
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
        if dot.count_graphs(output(dag_dump, file, f"--stage={stage}", "--format=dot")) != count:
            sys.exit(f"{file} does not have a graph for each function at stage {stage}")
    return count


def main() -> None:
    parser = corpus.options(__doc__)
    parser.add_argument("--dag-dump", help="by default, the one beside the back end")
    parser.add_argument("files", nargs="*", type=Path)
    args = parser.parse_args()
    dag_dump = args.dag_dump or str(Path(args.backend).with_name("dag-dump"))
    programs = (corpus.build(*program, args.target, args.flavour) for program in corpus.PROGRAMS.items())
    dot = DotChecker()
    for file in args.files or programs:
        print(f"{file.name}: {check(dag_dump, file, dot)} functions", flush=True)


if __name__ == "__main__":
    main()
