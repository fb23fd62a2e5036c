#!/usr/bin/env python3
"""Builds examples/mips32 against dagsel's package, and runs real programs and GCC's torture tests through it.

Their code is linked with glibc and libgcc, and runs under qemu-mips. Each program must print what it does
after `llc -O2`. The exit status is 1 if anything is wrong or crashes, or if over 1% of the tests are refused.
"""

import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import corpus
import torture
from execute import Outcome, compile_object, summarize, verdict

NAME = "mips32"


@dataclass(frozen=True)
class LoadedTarget(corpus.Target):
    library: Path = Path()

    @property
    def clang_flags(self) -> str:
        return f"--target={self.triple} -fno-pic"

    def command(self, backend: str | Path, level: str, ir: Path, obj: str | Path) -> list[str]:
        load = [f"-load={self.library}"] if corpus.is_dagsel(backend) else []
        return [*super().command(backend, level, ir, obj), *load]


def build_example(backend: Path, work: Path) -> Path:
    """`backend` is in a build folder, or else it has been installed."""
    prefix = backend.parents[1]
    if (prefix / "CMakeCache.txt").exists():
        corpus.sh(f"cmake --install {corpus.quote(prefix)} --prefix prefix > /dev/null", work)
        prefix = work / "prefix"
    source = corpus.quote(corpus.HERE.parent / "examples/mips32")
    corpus.sh(f"cmake -S {source} -B build -G Ninja -DCMAKE_PREFIX_PATH={corpus.quote(prefix)} > /dev/null", work)
    corpus.sh("cmake --build build > /dev/null", work)
    return work / "build/Mips32.so"


def judge_program(name: str, backend: str, flavour: str, level: str, work: Path) -> str:
    target = corpus.TARGETS[NAME]
    bitcode = corpus.build(name, corpus.PROGRAMS[name], NAME, flavour)
    got = compile_object(backend, level, target, bitcode, work / "program.o")
    if not got:
        subprocess.run(target.link_command("program.o", "program"), cwd=work, check=True)
        done = subprocess.run([bitcode.with_suffix(".run"), work / "program"], capture_output=True, text=True)
        got = Outcome("ran", done.stdout, done.returncode)
    return verdict(name, got, got == Outcome("ran", bitcode.with_suffix(".expected").read_text()))


def main() -> int:
    parser = corpus.options(__doc__, has_target=False)
    parser.add_argument("--every", type=int, default=1, help="take every Nth torture test only")
    corpus.add_names(parser, corpus.PROGRAMS)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        corpus.TARGETS[NAME] = LoadedTarget("mips-linux-gnu", "mips-linux-gnu-gcc", "qemu-mips", relocation="static",
                                            link_flags="-static -latomic",
                                            library=build_example(Path(args.backend), work))
        print("Programs:", flush=True)
        status = summarize(judge_program(name, args.backend, args.flavour, args.level, work) for name in args.names)
        print("Torture tests:", flush=True)
        return status | torture.run(args.backend, args.level, NAME, args.flavour, args.every)


if __name__ == "__main__":
    sys.exit(main())
