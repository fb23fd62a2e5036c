#!/usr/bin/env python3
"""Builds real projects with their own build systems, with and without the plugin, and prints the share of time saved.

    zlib        CMake
    googletest  CMake, and C++
    duktape     Meson
    libiberty   autotools
    ccache      checks that ccache reuses what the plugin made, and stops when the plugin changes

The times are the processor time of the whole build after configuring, linking included, and the best of --runs. A
program from each build with the plugin is run. --level is clang's.
"""

import os
import resource
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import corpus
from corpus import quote

CMAKE = 'cmake -B . -G Ninja -DCMAKE_C_FLAGS="$flags" -DCMAKE_CXX_FLAGS="$flags"'


@dataclass(frozen=True)
class Project:
    """Shell commands for an empty folder, with $CC, $CXX and $flags set. They follow docs/builds.md."""
    configure: str
    build: str
    check: str


def zlib() -> Project:
    # Its CMakeLists.txt changes the sources.
    return Project(f"cp -r {quote(corpus.gcc_source('zlib'))} source && {CMAKE} -S source", "ninja",
                   f"./minigzip <{corpus.DUKTAPE} | ./minigzip -d | cmp - {corpus.DUKTAPE}")


def googletest() -> Project:
    return Project(f"{CMAKE} -S /usr/src/googletest -DBUILD_GMOCK=OFF -Dgtest_build_samples=ON",
                   "ninja sample1_unittest sample6_unittest", "googletest/sample6_unittest")


def duktape() -> Project:
    sources = f"'{corpus.DUKTAPE}', '{corpus.WORKLOADS}/script.c'"
    lines = ["project('duktape', 'c')",
             f"executable('script', {sources}, c_args: '-I{corpus.DUKTAPE.parent}', link_args: '-lm')"]
    return Project(f"mkdir source && printf '%s\\n' {' '.join(quote(Path(line)) for line in lines)} >source/meson.build"
                   ' && meson setup --buildtype=plain -Dc_args="$flags" . source', "ninja",
                   "echo '6 * 7' | ./script | grep -x 42")


def libiberty() -> Project:
    home = corpus.ROOT / "libiberty"
    if not (home / "done").exists():
        home.mkdir(parents=True, exist_ok=True)
        wanted = "libiberty include config config.guess config.sub install-sh move-if-change mkinstalldirs".split()
        corpus.sh("tar -xJf /usr/src/gcc-12/gcc-12*.tar.xz --strip-components=1 --wildcards --no-wildcards-match-slash "
                  + " ".join(f"'*/{name}'" for name in wanted) + " && touch done", home)
    return Project(f'{quote(home)}/libiberty/configure CFLAGS="$flags -std=gnu99"', f"make -j{os.cpu_count()}",
                   "make -C testsuite check-cplus-dem")


PROJECTS: dict[str, Callable[[], Project]] = {each.__name__: each for each in (zlib, googletest, duktape, libiberty)}


def shell(command: str, folder: Path, **variables: str) -> str:
    done = subprocess.run(["bash", "-o", "pipefail", "-c", command], cwd=folder, env={**os.environ, **variables},
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
    if done.returncode != 0:
        sys.exit(f"{done.stdout}\n'{command}' failed")
    return done.stdout


def measure_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_build(project: Project, flags: str) -> tuple[float, int]:
    """Returns the seconds, and how many files were left to LLVM."""
    variables = {"CC": f"{corpus.LLVM}/clang", "CXX": f"{corpus.LLVM}/clang++", "flags": flags}
    with tempfile.TemporaryDirectory() as work:
        shell(project.configure, Path(work), **variables)
        start = measure_children()
        printed = shell(project.build, Path(work))
        seconds = measure_children() - start
        shell(project.check, Path(work))
    return seconds, printed.count("dagsel leaves")


def get_flags(plugin: Path) -> str:
    return f"-fpass-plugin={plugin} -fplugin={plugin}"


def check_ccache(plugin: Path) -> None:
    with tempfile.TemporaryDirectory() as work:
        copy = Path(shutil.copy(plugin, work))
        source = quote(corpus.HERE.parent / "examples/collatz.c")

        def is_reused() -> bool:
            counts = shell(f"ccache -z && ccache {corpus.LLVM}/clang -O2 -Werror {get_flags(copy)} -c {source} && "
                           "ccache --print-stats", Path(work), CCACHE_DIR=f"{work}/cache")
            return "\ncache_miss\t0" in counts

        found = [is_reused(), is_reused()]
        with copy.open("ab") as file:
            file.write(b"changed")
        found += [is_reused(), is_reused()]
    if found != [False, True, False, True]:
        sys.exit(f"ccache's hits before and after the plugin changed were {found}")
    print("ccache: it reuses an object until the plugin changes")


def main() -> None:
    parser = corpus.options(__doc__)
    corpus.add_names(parser, [*PROJECTS, "ccache"])
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    plugin = Path(args.backend).parent.parent / "lib/dagsel-clang.so"
    for name in args.names:
        if name == "ccache":
            check_ccache(plugin)
            continue
        project, level = PROJECTS[name](), f"-O{args.level}"
        runs = [(time_build(project, level), time_build(project, f"{level} {get_flags(plugin)}"))
                for _ in range(args.runs)]
        (theirs, _), (ours, left) = (min(side) for side in zip(*runs))
        print(f"{name} at {level}: {ours:.1f} s in place of {theirs:.1f} s, {1 - ours / theirs:.0%} saved; "
              f"{left} files left to LLVM", flush=True)


if __name__ == "__main__":
    main()
