#!/usr/bin/env python3
"""Builds real projects, unchanged, with clang and the plugin. A file that it leaves to LLVM is an error.

    googletest  builds Debian's googletest with some of its own tests, and runs them
    binutils    builds as and ld, which then assemble and link zlib's program
    linux       builds a small Linux 6.1 for x86-64, and boots it under QEMU
    assembly    times the back end against llc -O2 on files of Linux that have assembly
"""

import os
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import geometric_mean

import compare
import corpus

JOBS = f"-j{os.cpu_count()}"
CLANG = corpus.LLVM / "clang"
Word = str | Path

# What tinyconfig lacks to run a program that prints.
KERNEL_OPTIONS = "64BIT PRINTK TTY SERIAL_8250 SERIAL_8250_CONSOLE BINFMT_ELF BLK_DEV_INITRD"
INIT = r"""
#include <stdio.h>
#include <sys/reboot.h>
int main(void) { printf("init runs: %d\n", 6 * 7); fflush(stdout); reboot(RB_AUTOBOOT); }
"""


def run(*command: Word, folder: Path) -> None:
    subprocess.run(command, check=True, cwd=folder)


def write_compilers(build: Path, work: Path) -> tuple[Path, Path]:
    """Scripts in place of clang and clang++, so that a project's own flags cannot hide a fallback."""
    run("cmake", "--build", build, "--target", "dagsel-clang", folder=work)
    plugin = corpus.quote(build / "lib/dagsel-clang.so")
    for name, real in ("cc", "clang"), ("c++", "clang++"):
        script = work / name
        script.write_text(f'#!/bin/sh\nexec {corpus.LLVM / real} "$@" --start-no-unused-arguments '
                          f"-fpass-plugin={plugin} -Werror=backend-plugin --end-no-unused-arguments\n")
        script.chmod(0o755)
    return work / "cc", work / "c++"


def unpack(archive: str, work: Path) -> Path:
    [found] = Path("/usr/src").glob(archive)
    source = work / found.name.removesuffix(".tar.xz")
    if not source.exists():
        run("tar", "xf", found, folder=work)
    return source


def check_googletest(build: Path, work: Path) -> None:
    cc, cxx = write_compilers(build, work)
    run("cmake", "-S", "/usr/src/googletest", "-B", "googletest", "-G", "Ninja", "--log-level=WARNING",
        "-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_CXX_FLAGS_RELEASE=-O2 -Wno-error", "-Dgtest_build_tests=ON",
        "-DBUILD_GMOCK=OFF", f"-DCMAKE_C_COMPILER={cc}", f"-DCMAKE_CXX_COMPILER={cxx}", folder=work)
    run("cmake", "--build", "googletest", JOBS, folder=work)
    run("ctest", "--output-on-failure", JOBS, folder=work / "googletest")


def check_binutils(build: Path, work: Path) -> None:
    cc, cxx = write_compilers(build, work)
    source, objects = unpack("binutils/binutils-*.tar.xz", work), work / "binutils"
    objects.mkdir(exist_ok=True)
    run(source / "configure", "-q", f"CC={cc}", f"CXX={cxx}", "CFLAGS=-O2", "--disable-nls", "--disable-werror",
        "--disable-gprofng", "--disable-libctf", folder=objects)
    run("make", "-s", JOBS, "MAKEINFO=true", "all-gas", "all-ld", folder=objects)

    tools = work / "tools"
    tools.mkdir(exist_ok=True)
    for name, made in ("as", "gas/as-new"), ("ld", "ld/ld-new"):
        (tools / name).unlink(missing_ok=True)
        (tools / name).symlink_to(objects / made)
    bitcode = corpus.build("zlib", corpus.PROGRAMS["zlib"], "x86_64", "O2")
    run(build / "bin/dag-llc", bitcode, "-o", "zlib.s", folder=work)
    run("gcc", f"-B{tools}", "-fno-use-linker-plugin", "zlib.s", "-lm", "-o", "zlib", folder=work)
    printed = subprocess.check_output([bitcode.with_suffix(".run"), work / "zlib"], text=True)
    if printed != bitcode.with_suffix(".expected").read_text():
        raise SystemExit("zlib's program is wrong")
    print("binutils: its as and ld made a program that is right")


def make_kernel(build: Path, work: Path, *goals: str) -> Path:
    cc, _ = write_compilers(build, work)
    source = unpack("linux-source-6.1.tar.xz", work)
    # The first steps of booting, and the 32-bit vDSO, are code for i386.
    chooser = work / "kernel-cc"
    chooser.write_text(f'#!/bin/sh\ncase " $* " in *" -m16 "* | *" -m32 "*) exec {CLANG} "$@" ;; esac\n'
                       f'exec {cc} "$@"\n')
    chooser.chmod(0o755)
    make: list[Word] = ["make", "-s", JOBS, f"CC={chooser}", "KCFLAGS=-std=gnu11"]
    if not (source / ".config").exists():
        run(*make, "tinyconfig", folder=source)
        run("scripts/config", *(word for name in KERNEL_OPTIONS.split() for word in ("-e", name)), folder=source)
        run(*make, "olddefconfig", folder=source)
    run(*make, *goals, folder=source)
    return source


def check_linux(build: Path, work: Path) -> None:
    source = make_kernel(build, work, "bzImage")
    (work / "init.c").write_text(INIT)
    run(work / "cc", "-O2", "-static", "init.c", "-o", "init", folder=work)
    corpus.sh("echo init | cpio -o -H newc --quiet > initrd", work)
    printed = subprocess.run(
        ["qemu-system-x86_64", "-nographic", "-no-reboot", "-nic", "none", "-kernel", source / "arch/x86/boot/bzImage",
         "-initrd", work / "initrd", "-append", "console=ttyS0 panic=-1"],
        stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", timeout=120).stdout
    if "init runs: 42" not in printed:
        raise SystemExit(f"{printed}\nthe kernel did not reach init")
    print("linux: init runs")


def check_assembly(build: Path, work: Path) -> None:
    files = ["kernel/fork", "kernel/signal", "kernel/sched/core", "mm/memory", "mm/page_alloc", "fs/namei",
             "lib/vsprintf", "arch/x86/kernel/traps", "arch/x86/kernel/cpu/common"]
    source = make_kernel(build, work, *(f"{name}.ll" for name in files))
    target = replace(corpus.TARGETS["x86_64"], relocation="static")
    sides = str(build / "bin/dag-llc"), str(corpus.LLVM / "llc")
    ratios = []
    for name in files:
        text = source / f"{name}.ll"
        rounds = [[compare.compile_once(target, tool, "2", text, work / "timed.o") for tool in sides] for _ in range(5)]
        ours, theirs = (compare.best_of(side) for side in zip(*rounds))
        ratios.append(theirs.backend / ours.backend)
        print(f"{name:28} {text.read_text().count(' asm '):5} statements  {ratios[-1]:5.1f} times as fast")
    print(f"geometric mean: {geometric_mean(ratios):.1f}")


def main() -> None:
    checks = {"googletest": check_googletest, "binutils": check_binutils, "linux": check_linux,
              "assembly": check_assembly}
    parser = corpus.options(__doc__)
    parser.add_argument("checks", nargs="+", choices=checks)
    parser.add_argument("--keep", type=Path, help="build in this folder, and keep it")
    options = parser.parse_args()
    build = Path(options.backend).resolve().parents[1]
    with tempfile.TemporaryDirectory() as scratch:
        work = (options.keep or Path(scratch)).resolve()
        work.mkdir(exist_ok=True)
        for name in options.checks:
            checks[name](build, work)


if __name__ == "__main__":
    main()
