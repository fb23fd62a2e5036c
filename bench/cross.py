"""Builds dagsel's programs again for an AArch64 host, from the commands and generated files of a native build."""

import json
import os
import re
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

COMPILER = "aarch64-linux-gnu-g++"
EMULATOR = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]
PACKAGES = ["llvm-22-dev", "zlib1g-dev", "libzstd-dev"]
LIBRARIES = re.compile(r"(lib/(?!CAPI|Patterns|Prove|View)|targets/|tools/(Common|Process)/)")


def fetch_llvm(work: Path) -> Path:
    """Unpacks Debian's arm64 libraries under `work`. apt gets state of its own, so the machine's stays as it is."""
    (work / "lists/partial").mkdir(parents=True)
    (work / "status").touch()
    settings = ["APT::Architecture=arm64", "APT::Architectures=arm64", f"Dir::State::Lists={work}/lists",
                f"Dir::State::Status={work}/status", f"Dir::Cache={work}"]
    apt = ["apt-get", "-qq", *(f"--option={setting}" for setting in settings)]
    subprocess.run([*apt, "update"], check=True)
    subprocess.run([*apt, "download", *PACKAGES], check=True, cwd=work)
    for package in work.glob("*.deb"):
        subprocess.run(["dpkg-deb", "--extract", package, work / "root"], check=True)
    return work / "root"


def build(native: Path, work: Path, programs: dict[str, list[str]]) -> None:
    """`programs` has, for each one that is to be made in `work`, the CMake targets with its own code."""
    root = fetch_llvm(work)
    includes = [f"-isystem{root}/usr/include/{folder}" for folder in ("llvm-22", "llvm-c-22")]

    def owner(output: str) -> str:
        return output.partition("CMakeFiles/")[2].partition(".dir/")[0]

    def translate(command: list[str], number: int) -> Path:
        flags = [word for word in command[1:command.index("-o")] if not word.startswith("-DDAGSEL_HOST_TRIPLE")]
        subprocess.run([COMPILER, *includes, *flags, '-DDAGSEL_HOST_TRIPLE="aarch64-linux-gnu"', "-O0", "-c",
                        command[-1], "-o", work / f"{number}.o"], check=True)
        return work / f"{number}.o"

    commands = [shlex.split(entry["command"]) for entry in json.loads((native / "compile_commands.json").read_text())]
    by_output = {command[command.index("-o") + 1]: command for command in commands}
    own = {target for targets in programs.values() for target in targets}
    outputs = [output for output in by_output if LIBRARIES.match(output) or owner(output) in own]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        objects = dict(zip(outputs, pool.map(translate, map(by_output.__getitem__, outputs), range(len(outputs)))))

    archives = [*root.glob("usr/lib/llvm-22/lib/libLLVM*.a"), *root.glob("usr/lib/aarch64-linux-gnu/libz*.a")]
    for name, targets in programs.items():
        linked = [path for output, path in objects.items() if LIBRARIES.match(output) or owner(output) in targets]
        subprocess.run([COMPILER, *linked, "-Wl,--start-group", *archives, "-Wl,--end-group", "-o", work / name],
                       check=True)
