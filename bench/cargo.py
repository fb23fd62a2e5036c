#!/usr/bin/env python3
"""Builds a cargo project that uses 17 of Debian's crates with dagsel-rustc, and runs its tests, in both profiles.

It fails if a test does, or if a unit goes to LLVM for anything but a vector intrinsic. With --compare it also builds
the project with rustc's own back end, and prints the processor time of both builds.
"""

import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import corpus

REGISTRY = ["--offline", "--config", "source.crates-io.replace-with='debian'",
            "--config", "source.debian.directory='/usr/share/cargo/registry'"]
VECTOR_INTRINSIC = re.compile(r"the intrinsic 'llvm\.(x86\.(s?sse|avx|pclmul|aesni|sha)|aarch64\.(neon|crypto))")


def run_cargo(project: Path, wrapper: str, *words: str) -> tuple[str, float]:
    """Returns what it printed, and the processor time that it took."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(["cargo", *REGISTRY, *words], cwd=project, env={**os.environ, "RUSTC_WRAPPER": wrapper},
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode != 0:
        sys.exit(done.stdout)
    return done.stdout, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def check(project: Path, wrapper: str, profile: str, compares: bool) -> bool:
    printed, ours = run_cargo(project, wrapper, "test", "--no-run", f"--profile={profile}")
    results, _ = run_cargo(project, wrapper, "test", f"--profile={profile}")
    passed = sum(map(int, re.findall(r"test result: ok\. (\d+) passed", results)))
    left = [line for line in printed.splitlines() if "dagsel leaves" in line]
    print(f"{profile}: {printed.count('Compiling')} crates, {passed} tests passed, {len(left)} warnings of LLVM's use",
          *left, sep="\n  ", flush=True)
    if compares:
        _, theirs = run_cargo(project, "", "test", "--no-run", f"--profile={profile}")
        print(f"  {ours:.1f} s in place of {theirs:.1f} s: {ours / theirs - 1:+.0%}", flush=True)
    return passed != 0 and all(map(VECTOR_INTRINSIC.search, left))


def main() -> int:
    parser = corpus.options(__doc__)
    corpus.add_names(parser, ["dev", "release"])
    parser.add_argument("--compare", action="store_true", help="also time rustc's own back end")
    args = parser.parse_args()
    wrapper = str(Path(args.backend).with_name("dagsel-rustc"))
    with tempfile.TemporaryDirectory() as work:
        project = shutil.copytree(corpus.WORKLOADS / "crates", Path(work, "crates"))
        return not all([check(project, wrapper, profile, args.compare) for profile in args.names])


if __name__ == "__main__":
    sys.exit(main())
