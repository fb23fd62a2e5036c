#!/usr/bin/env python3
"""Checks the trail in dag-dump's page: from assembly to IR, from IR to assembly, and that the code is dag-llc's.

Without files it checks the six programs of the corpus.
"""

import base64
import json
import re
import subprocess
import sys
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import corpus

Stages = dict[str, Any]
PATH = ("ir", "built", "combined", "selected", "allocated", "assembly")
LEAST_EXPLAINED = 0.99


def output(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.decode(errors="replace")


def read_functions(page: str) -> Iterator[tuple[str, Stages]]:
    for found in re.finditer(r'class="function( deflated)?">([^<]*)<', page):
        packed = base64.b64decode(found[2])
        function = json.loads(zlib.decompress(packed) if found[1] else packed)["runs"][0]
        yield function["name"], {stage["stage"]: stage for stage in function["stages"]}


def classify_assembly(stages: Stages) -> Iterator[tuple[str, str]]:
    """For each instruction: its cause, or that it leads to an instruction of the IR, or that it is lost."""
    # The arguments are in the first line.
    kinds = ["from IR" if item["line"] else "argument" for item in stages["ir"]["items"]]
    for name in PATH[1:]:
        kinds = [item.get("cause") or max((kinds[origin] for origin in item["origins"]), default="")
                 for item in stages[name]["items"]]
    for item, kind in zip(stages["assembly"]["items"], kinds):
        yield kind or "lost", item["text"]


def classify_ir(stages: Stages) -> Iterator[tuple[str, str]]:
    """For each instruction: that it leads to assembly, or that each end of its trail says why not, or neither."""
    kinds = ["to assembly"] * len(stages["assembly"]["items"])
    for name, later in reversed(list(zip(PATH, PATH[1:]))):
        reached: dict[int, set[str]] = defaultdict(set)
        for item, kind in zip(stages[later]["items"], kinds):
            for origin in item["origins"]:
                reached[origin].add(kind)
        kinds = []
        for item in stages[name]["items"]:
            ends = reached[item["id"]] or {"says why not" if "fate" in item else "lost"}
            kinds.append(next(kind for kind in ("to assembly", "lost", "says why not") if kind in ends))
    for item, kind in zip(stages["ir"]["items"], kinds):
        if item["line"]:
            yield kind, item["text"]


def outline(instruction: str, names: set[str]) -> list[str]:
    """Its words, but for labels and symbols, which a file spells otherwise."""
    words = re.findall(r'"[^"]*"|[\w.$%#@-]+', instruction)
    return [word for word in words if not re.search(r'\.L|^\$?"', word) and word.lstrip("$").split("@")[0] not in names]


def read_code(assembly: str) -> Iterator[str]:
    return (line for line in assembly.splitlines() if re.match(r"(\t|\s*\d+:\s*)[a-z]", line))


def summarize(counts: Counter[str]) -> str:
    return f"{counts.total()}: " + ", ".join(f"{count} {kind}" for kind, count in counts.most_common())


def check(dag_dump: str, dag_llc: str, flags: list[str], file: Path) -> bool:
    counts: dict[str, Counter[str]] = {"assembly": Counter(), "IR": Counter()}
    shown: list[str] = []
    for function, stages in read_functions(output(dag_dump, *flags, file, "--format=html")):
        shown += (item["text"] for item in stages["assembly"]["items"] if not item["text"].startswith("."))
        for side, found in (("assembly", classify_assembly(stages)), ("IR", classify_ir(stages))):
            for kind, text in found:
                counts[side][kind] += 1
                if kind == "lost" and counts[side][kind] <= 10:
                    print(f"  lost in {function}: {text}")
    explained = 1 - counts["assembly"]["lost"] / counts["assembly"].total()
    print(f"{file.name}: {explained:.2%} of the assembly is explained")
    for side, count in counts.items():
        print(f"  {side} instructions: {summarize(count)}", flush=True)

    assembly = output(dag_llc, *flags, file, "-o", "-")
    names = {name for own in re.findall(r"^\.L\d+(\.\S+):", assembly, re.MULTILINE) for name in (own, own[1:])}
    written = list(read_code(assembly))
    for ours, theirs in zip(shown + ["the end"], written + ["the end"]):
        if outline(ours, names) != outline(theirs, names):
            print(f"  the page has '{ours}' where dag-llc writes '{theirs.strip()}'")
            return False
    return explained >= LEAST_EXPLAINED and counts["IR"]["lost"] == 0


def main() -> None:
    parser = corpus.options(__doc__)
    parser.add_argument("--dag-dump", help="by default, the one beside the back end")
    parser.add_argument("files", nargs="*", type=Path)
    args = parser.parse_args()
    dag_dump = args.dag_dump or str(Path(args.backend).with_name("dag-dump"))
    flags = [f"-O{args.level}", f"-mtriple={corpus.TARGETS[args.target].triple}"]
    programs = (corpus.build(*program, args.target, args.flavour) for program in corpus.PROGRAMS.items())
    results = [check(dag_dump, args.backend, flags, file) for file in args.files or programs]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
