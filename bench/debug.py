#!/usr/bin/env python3
"""Checks the debug info of large programs, made with -g at -O0 and at -O2.

It fails if llvm-dwarfdump finds a fault, if the code differs from that of the same IR stripped, if -j changes the
object, or if the debug sections of one of the six programs are over 1.2 times llc's.
The Rust program needs rustc's library for the target; $RUSTC names another rustc.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import corpus

MAX_SIZE = 1.2
GOOGLETEST = Path("/usr/src/googletest/googletest")


def read(tool: str, *words: str | Path) -> str:
    return subprocess.check_output([corpus.LLVM / tool, *words], text=True)


def get_code(obj: Path) -> str:
    """The bytes of each section of code, without the heading, which has the file's name."""
    names = re.findall(r"^(\.text\S*)", read("llvm-size", "-A", obj), re.MULTILINE)
    wanted = obj.with_suffix(".sections")
    wanted.write_text("\n".join(f"--section={name}" for name in dict.fromkeys(names)))
    return read("llvm-objdump", "--full-contents", f"@{wanted}", obj).split("\n", 2)[2]


def get_debug_size(obj: Path) -> int:
    return sum(map(int, re.findall(r"^\.debug\S*\s+(\d+)", read("llvm-size", "-A", obj), re.MULTILINE)))


def make_bitcode(name: str, target_name: str, level: str, work: Path) -> Path:
    if name in corpus.PROGRAMS:
        return corpus.build_bitcode(name, corpus.PROGRAMS[name], target_name, f"O{level}-g")
    target, made = corpus.TARGETS[target_name], work / f"{name}.bc"
    if name == "googletest":
        read("clang++", f"--target={target.triple}", *target.cflags.split(), f"-O{level}", "-g", "-fPIE", "-emit-llvm",
             "-c", f"-I{GOOGLETEST}", f"-I{GOOGLETEST}/include", GOOGLETEST / "src/gtest-all.cc", "-o", made)
    else:
        source = corpus.quote(corpus.WORKLOADS / "panics.rs")
        corpus.sh(f"{corpus.rustc(target_name)} -Copt-level={level} -g --emit=llvm-bc {source} -o {made.name}", work)
    return made


def check(backend: str, name: str, target_name: str, level: str, work: Path) -> bool:
    def build(tool: str | Path, ir: Path, obj: str, *more: str) -> Path:
        subprocess.run([*corpus.TARGETS[target_name].command(tool, level, ir, work / obj), *more], check=True)
        return work / obj

    bitcode = make_bitcode(name, target_name, level, work)
    ours = build(backend, bitcode, "ours.o")
    read("opt", "--strip-debug", bitcode, "-o", work / "bare.bc")
    faults = []
    if subprocess.run([corpus.LLVM / "llvm-dwarfdump", "--verify", "--quiet", ours]).returncode != 0:
        faults.append("llvm-dwarfdump finds a fault")
    if get_code(ours) != get_code(build(backend, work / "bare.bc", "bare.o")):
        faults.append("the code differs without debug info")
    if ours.read_bytes() != build(backend, bitcode, "threads.o", "-j3").read_bytes():
        faults.append("-j changes the object")
    size = get_debug_size(ours) / get_debug_size(build(corpus.LLVM / "llc", bitcode, "theirs.o"))
    if size > MAX_SIZE and name in corpus.PROGRAMS:
        faults.append("too large")
    print(f"{name:11} -O{level}  {size:.2f} times llc's size", *faults, sep="; ", flush=True)
    return not faults


def main() -> int:
    parser = corpus.options(__doc__)
    corpus.add_names(parser, [*corpus.PROGRAMS, "googletest", "rust"])
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        return not all([check(args.backend, name, args.target, level, Path(work))
                        for name in args.names for level in "02"])


if __name__ == "__main__":
    sys.exit(main())
