#!/usr/bin/env python3
"""Compares the size of the corpus's code for a small core with clang's and gcc's.

Each file is compiled by itself, and dagsel gets the IR of the same clang command. The figures are the bytes of .text
that the linker makes of the objects alone, so they count what it relaxes and leave out the C library. `ratio` is
dagsel's size over the smaller of the other two, and `flash` is the same with read-only data added.
"""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean

import corpus
from corpus import LLVM, Program, Target, quote, sh

COMPILERS = ("clang", "gcc", "dagsel")


def linked_size(objects: list[Path], work: Path) -> tuple[int, int]:
    """Of the code, and of that with the read-only data."""
    image = work / "image"
    # One linker for all three. What is undefined is at zero, which the code starts near.
    subprocess.run([LLVM / "ld.lld", "--unresolved-symbols=ignore-all", "--image-base=0", "-Ttext=0x2000", "-e0",
                    *objects, "-o", image], check=True, capture_output=True)
    rows = [row.split() for row in subprocess.check_output([LLVM / "llvm-size", "-A", image], text=True).splitlines()]
    sizes = {row[0]: int(row[1]) for row in rows if row and row[0].startswith(".")}
    return sizes[".text"], sizes[".text"] + sizes.get(".rodata", 0) + sizes.get(".srodata", 0)


def cached(program: Program, folder: Path, suffix: str, command: str) -> list[Path]:
    """What `command` makes of each of the program's files."""
    folder.mkdir(parents=True, exist_ok=True)
    outputs = [folder / f"{file.stem}.{suffix}" for file in program.files]
    for file, output in zip(program.files, outputs):
        if not output.exists():
            sh(f"{command} {program.cflags} -w -c {quote(file)} -o {quote(output)}")
    return outputs


def measure(recipe: Callable[[], Program], target: Target, flags: str, backend: str,
            folder: Path) -> list[tuple[int, int]]:
    program = recipe()
    clang = f"{LLVM}/clang {target.clang_flags} {flags}"
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        ours = []
        for bitcode in cached(program, folder, "bc", f"{clang} -emit-llvm"):
            ours.append(work / f"{bitcode.stem}.o")
            subprocess.run(target.command(backend, "2", bitcode, ours[-1]), check=True)
        theirs = [cached(program, folder, "clang.o", clang),
                  cached(program, folder, "gcc.o", f"{target.gcc_command} {flags}")]
        return [linked_size(objects, work) for objects in (*theirs, ours)]


def main() -> int:
    parser = corpus.options(__doc__, allows_bare_metal=True)
    parser.set_defaults(target="cortex-m4f", flavour="Oz")
    corpus.add_names(parser, corpus.PROGRAMS)
    args = parser.parse_args()
    target = corpus.TARGETS[args.target]
    print(f"{'':10}" + "".join(f"{column:>9}" for column in (*COMPILERS, "ratio", "flash")))
    rows = []
    for name in args.names:
        folder = corpus.ROOT / args.target / args.flavour / f"{name}.files"
        code, flash = zip(*measure(corpus.PROGRAMS[name], target, corpus.FLAVOURS[args.flavour], args.backend, folder))
        rows.append([sizes[-1] / min(sizes[:-1]) for sizes in (code, flash)])
        print(f"{name:10}" + "".join(f"{size:9}" for size in code) + "".join(f"{r:9.3f}" for r in rows[-1]), flush=True)
    print(f"{'geomean':37}" + "".join(f"{geometric_mean(column):9.3f}" for column in zip(*rows)))
    return 0


if __name__ == "__main__":
    sys.exit(main())
