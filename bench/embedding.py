#!/usr/bin/env python3
"""The checks of embedding that take too long for the tests.

    latency   times the JIT against LLVM's
    released  times it against that of the first release, which it builds unless $RELEASED is a built checkout
    scale     keeps a million modules alive, and watches memory, mappings and the time of a throw
    corpus    builds the six programs with clang and the plugin, and runs them
    hardened  the same with the flags of a distribution, for x86-64 and AArch64
    checked   the same for zlib, under ASan, UBSan and source coverage
    self      builds dagsel and its unit tests with clang and the plugin, and runs them
    rust      compiles a Rust program that uses std and catches a panic, and runs it
    fetch     builds the examples outside the checkout, with its last commit fetched by git
    pack      makes the .deb and the .tar.gz, and runs dag-llc from each
    arm       builds dag-llc and the JIT's unit tests for AArch64, and runs the JIT under QEMU

In corpus, hardened, checked and self, a file that the plugin leaves to LLVM is an error.
"""

import os
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

import corpus
import cross

PROJECT = corpus.HERE.parent
FIRST_RELEASE = "01b4b55"
Word = str | Path


def run(*command: Word) -> None:
    subprocess.run(command, check=True)


def expect(printed: str, *command: Word) -> None:
    found = subprocess.check_output(command, text=True)
    if found != printed:
        raise SystemExit(f"{command[0]} printed:\n{found}\nand not:\n{printed}")


def plugin_flags(build: Path) -> list[str]:
    run("cmake", "--build", build, "--target", "dagsel-clang")
    return [f"-fpass-plugin={build}/lib/dagsel-clang.so", "-Werror=backend-plugin"]


def check_latency(build: Path, work: Path) -> None:
    run("cmake", "--build", build, "--target", "jit-latency")
    run(build / "bin/jit-latency")


def link_rounds(source: Path, build: Path, program: Path) -> Path:
    llvm = subprocess.check_output([corpus.LLVM / "llvm-config", "--link-static", "--ldflags", "--libs",
                                    "targetparser", "binaryformat"], text=True)
    run("c++", "-std=c++20", "-O2", f"-I{source}/include", corpus.HERE / "JITRounds.cpp", "-Wl,--start-group",
        *build.glob("lib/libdagsel*.a"), "-Wl,--end-group", *llvm.split(), "-lz", "-lzstd", "-o", program)
    return program


def check_released(build: Path, work: Path) -> None:
    old = Path(os.environ.get("RELEASED", work / "released"))
    if "RELEASED" not in os.environ:
        run("git", "clone", "--quiet", "--no-checkout", PROJECT, old)
        run("git", "-C", old, "checkout", "--quiet", FIRST_RELEASE)
        run("cmake", "-S", old, "--preset", "release", "--log-level=WARNING")
        run("cmake", "--build", old / "build/release", "--target", "dagselEmbed")
    run("cmake", "--build", build, "--target", "dagselEmbed")
    programs = link_rounds(old, old / "build/release", work / "old"), link_rounds(PROJECT, build, work / "new")
    # They take short turns, so that a busy machine slows both alike.
    turns = [[subprocess.check_output([program]).split() for program in programs] for _ in range(60)]
    for level, title in enumerate(("optimized", "unoptimized")):
        pairs = [(float(before[level]), float(now[level])) for before, now in turns]
        before, now = map(statistics.median, zip(*pairs))
        low, middle, high = statistics.quantiles([first / second for first, second in pairs], n=4)
        print(f"{title:12} released {before:5.1f} us   now {now:5.1f} us   {middle:.2f} times as fast; "
              f"half of the turns gave {low:.2f} to {high:.2f}")


def check_scale(build: Path, work: Path) -> None:
    run("cmake", "--build", build, "--target", "jit-scale")
    for kind in "variable", "thread-local", "namespace", "churn":
        run(build / "bin/jit-scale", kind)


def run_through_plugin(build: Path, work: Path, name: str, target_name: str, flags: str) -> None:
    recipe, target = corpus.PROGRAMS[name], corpus.TARGETS[target_name]
    bitcode, program = corpus.build(name, recipe, target_name, "O2"), recipe()
    plugin = " ".join(corpus.quote(Path(flag)) for flag in plugin_flags(build))
    files = " ".join(map(corpus.quote, program.files))
    # Not -w, which would hide a fallback too.
    command = f"{corpus.LLVM}/clang --target={target.triple} -O2 {program.cflags} -Wno-everything {plugin} {flags}"
    corpus.sh(f"{command} {files} -lm -o {name}", work)
    expect(bitcode.with_suffix(".expected").read_text(), bitcode.with_suffix(".run"), work / name)
    print(f"{name}, {target_name}: right", flush=True)


def check_corpus(build: Path, work: Path) -> None:
    for name in corpus.PROGRAMS:
        run_through_plugin(build, work, name, "x86_64", "")


def check_hardened(build: Path, work: Path) -> None:
    common = "-fPIE -fstack-protector-strong -fstack-clash-protection -D_FORTIFY_SOURCE=3"
    common += " -ffunction-sections -fdata-sections"
    for target, own in ("x86_64", "-fcf-protection"), ("aarch64", "-mbranch-protection=standard"):
        for name in corpus.PROGRAMS:
            run_through_plugin(build, work, name, target, f"{common} {own}")


def check_checked(build: Path, work: Path) -> None:
    run_through_plugin(build, work, "zlib", "x86_64", "-fsanitize=address")
    run_through_plugin(build, work, "zlib", "x86_64", "-fsanitize=undefined")
    coverage = f"-fprofile-instr-generate={corpus.quote(work)}/%m.profraw -fcoverage-mapping"
    run_through_plugin(build, work, "zlib", "x86_64", f"{coverage} -fuse-ld=lld -Wl,--gc-sections")
    corpus.sh(f"{corpus.LLVM}/llvm-profdata merge ./*.profraw -o zlib.profdata", work)
    # Some of deflate.c's lines have run, and not all.
    report = f"{corpus.LLVM}/llvm-cov report zlib -instr-profile=zlib.profdata"
    corpus.sh(f"{report} | grep -E 'deflate.c.* [1-9][0-9][.][0-9]+%'", work)


def check_self(build: Path, work: Path) -> None:
    flags = " ".join(f"'{flag}'" for flag in plugin_flags(build))
    run("cmake", "-S", PROJECT, "-B", work, "-G", "Ninja", "--log-level=WARNING", "-DCMAKE_BUILD_TYPE=Release",
        f"-DCMAKE_CXX_COMPILER={corpus.LLVM}/clang++", f"-DCMAKE_CXX_FLAGS_RELEASE=-O2 {flags}",
        "-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0", "-DCMAKE_CXX_COMPILER_LAUNCHER=env")
    run("cmake", "--build", work, "--target", "unit-tests")
    run("ctest", "--test-dir", work, "--label-regex", "unit", "--no-tests=error", "--output-on-failure")


def check_rust(build: Path, work: Path) -> None:
    source = corpus.WORKLOADS / "panics.rs"
    run("rustc", "-O", "-Ccodegen-units=1", "--emit=llvm-bc,link", "--out-dir", work, source)
    run(build / "bin/dag-llc", "-verify-machineinstrs", "-filetype=obj", work / "panics.bc", "-o", work / "ours.o")
    libraries = Path(subprocess.check_output(["rustc", "--print=target-libdir"], text=True).strip())
    run("cc", work / "ours.o", *libraries.glob("libstd-*.so"), f"-Wl,-rpath,{libraries}", "-o", work / "ours")
    printed = subprocess.check_output([work / "panics"], text=True)
    expect(printed, work / "ours")
    print(printed, end="")


def check_fetch(build: Path, work: Path) -> None:
    client = shutil.copytree(PROJECT / "examples/embedding", work / "client")
    run("cmake", "-S", client, "-B", work, "-G", "Ninja", "--log-level=WARNING", f"-DDAGSEL_URL={PROJECT.as_uri()}",
        "-DDAGSEL_TARGETS=X86", "-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0")
    run("cmake", "--build", work, "--target", "factorial", "query")
    expect("2432902008176640000\n", work / "factorial")
    expect("12 rows match\n", work / "query", "id", "<", "12")


def check_pack(build: Path, work: Path) -> None:
    run("cmake", "--build", build)
    run("cpack", "--config", build / "CPackConfig.cmake", "-B", work)
    run("dpkg-deb", "--extract", *work.glob("*.deb"), work / "deb")
    run("tar", "--extract", "--one-top-level=tar", "--directory", work, "--file", *work.glob("*.tar.gz"))
    version = subprocess.check_output([build / "bin/dag-llc", "--version"], text=True)
    for unpacked in (work / "deb/usr", *(work / "tar").iterdir()):
        expect(version, unpacked / "bin/dag-llc", "--version")


def check_collector(vm: list[Word], work: Path) -> None:
    """The example's collector moves every object at every call, and its faults name their lines."""
    pressure = PROJECT / "test/Runtimes/Inputs/pressure.lisp"
    tiers: list[list[str]] = [["--tier=0"], ["--tier=1"], ["--tier=2"], []]
    for tier in tiers:
        printed = subprocess.check_output([*vm, *tier, "--stress", "--verify", "--report", pressure], text=True)
        *results, moves = (line for line in printed.splitlines() if " at tier " not in line)
        if results != pressure.with_suffix(".expected").read_text().splitlines():
            raise SystemExit(f"vm {tier} printed {printed}")
        for array, message in (("(list 1)", "the index is out of bounds"), ("nil", "nil has no elements")):
            (work / "fault.lisp").write_text(f"(define (f x)\n(get x 1) (f x))\n(define (main) (print (f {array})))")
            printed = subprocess.run([*vm, *tier, "fault.lisp"], cwd=work, capture_output=True, text=True).stderr
            if printed != f"fault.lisp:2: {message}\n  called from line 3\n":
                raise SystemExit(f"vm {tier} said of a fault: {printed}")
        print("vm", *tier, "is right;", moves, flush=True)


def check_arm(build: Path, work: Path) -> None:
    cross.build(build, work, {"dag-llc": ["dag-llc"], "embed-tests": ["embed-tests", "dagselTestMain"], "vm": ["vm"]})
    check_collector([*cross.EMULATOR, work / "vm"], work)
    run(*cross.EMULATOR, work / "embed-tests")

    run(corpus.LLVM / "split-file", PROJECT / "test/Embed/run.test", work)
    unwinding = PROJECT / "test/Unwind/Inputs"
    hosts: list[tuple[str, list[Word]]] = [("x86_64", [build / "bin/dag-llc"]),
                                           ("aarch64", [*cross.EMULATOR, work / "dag-llc"])]
    for source in (work / "program.c", unwinding / "Exceptions.cpp"):
        printed = []
        for processor, llc in hosts:
            peer, bitcode = work / f"{processor}.so", work / f"{processor}.bc"
            run(f"{processor}-linux-gnu-g++", "-std=c++14", "-shared", "-fPIC", unwinding / "Peer.cpp", "-o", peer)
            dialect = "-std=c++14" if source.suffix == ".cpp" else "-fcommon"
            run(corpus.LLVM / "clang", f"--target={processor}-linux-gnu", dialect, "-w", "-O2", "-emit-llvm", "-c",
                source, "-o", bitcode)
            for level in ("-O0", "-O2"):
                printed.append(subprocess.check_output([*llc, level, f"-dlopen={peer}", "-run", bitcode, "one", "two"]))
        if len(set(printed)) != 1:
            raise SystemExit(f"{source.name} printed different things: {printed}")
        print(f"{source.name}: the same as on x86-64", flush=True)


CHECKS = {check.__name__.removeprefix("check_"): check
          for check in (check_latency, check_released, check_scale, check_corpus, check_hardened, check_checked,
                        check_self, check_rust, check_fetch, check_pack, check_arm)}


def main() -> None:
    parser = corpus.options(__doc__)
    parser.add_argument("names", nargs="*", metavar="CHECK", help="by default, all")
    args = parser.parse_args()
    for name in set(args.names) - set(CHECKS):
        parser.error(f"there is no check '{name}'")
    for name in args.names or CHECKS:
        print(f"== {name}", flush=True)
        with tempfile.TemporaryDirectory() as work:
            CHECKS[name](Path(args.backend).parent.parent, Path(work))


if __name__ == "__main__":
    main()
