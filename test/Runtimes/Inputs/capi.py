"""dagsel's C API for the scripts beside it. Handles, types and addresses are all words."""

import ctypes
import re
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
LIBRARY = ctypes.CDLL(sys.argv[1] + "/lib/libdagsel-c.so")
# Each target's triple, and that of its GNU tools.
TARGETS = {"x86_64-linux-gnu": "x86_64-linux-gnu", "aarch64-linux-gnu": "aarch64-linux-gnu",
           "riscv64-linux-gnu": "riscv64-linux-gnu", "thumbv7a-linux-gnueabihf": "arm-linux-gnueabihf"}


def read_enumerators() -> dict[str, int]:
    text = re.sub(r"/\*.*?\*/", "", (ROOT / "include/dagsel-c/dagsel.h").read_text(), flags=re.DOTALL)
    found = {}
    for body in re.findall(r"enum \w+ {(.*?)}", text, flags=re.DOTALL):
        number = -1
        for name, given in re.findall(r"DAGSEL_(\w+)(?: = (\d+))?", body):
            number = found[name] = int(given) if given else number + 1
    return found


E = read_enumerators()
LEVELS = {"O0": E["NO_OPTIMIZATION"], "O2": 0, "O3": E["RUN_OPTIMIZER"]}
VOID, POINTER = 0, 1


def integer(bits: int) -> int:
    return bits << 8 | 2


def floating(bits: int) -> int:
    return bits << 8 | 3


def words(items: Sequence[int]) -> "ctypes.Array[ctypes.c_uint64]":
    return (ctypes.c_uint64 * len(items))(*items)


def call_api(name: str, *arguments: object) -> int:
    """A list stands for two arguments: its address and its length."""
    passed: list[object] = []
    for each in arguments:
        if isinstance(each, list):
            passed += [words(each), ctypes.c_uint64(len(each))]
        else:
            passed.append(ctypes.c_uint64(each) if isinstance(each, int) else
                          each.encode() if isinstance(each, str) else each)
    function = getattr(LIBRARY, "dagsel_" + name)
    function.restype = ctypes.c_uint64
    return int(function(*passed))


class Builder:
    """`b.name(...)` calls `dagsel_name(b, ...)`."""

    def __init__(self, triple: str, flags: int) -> None:
        self.handle = call_api("create", triple, 0, 0, flags | E["VERIFY"])
        self.word_size = 4 if triple.startswith("thumb") else 8
        self.kept: list[object] = []

    def __getattr__(self, name: str) -> Callable[..., int]:
        return lambda *arguments: call_api(name, self.handle, *arguments)

    def signature(self, results: list[int], params: list[int], convention: str = "C", flags: int = 0) -> object:
        self.set_convention(E["CC_" + convention], flags)
        fields = []
        for types in (results, params):
            self.kept.append(array := words([word for each in types for word in (each, 0, 0)]))
            fields += [ctypes.addressof(array), len(types)]
        return words([*fields, 0])

    def function(self, name: str, results: list[int], params: list[int], convention: str = "C", flags: int = 0) -> int:
        return self.declare_function(name, self.signature(results, params, convention, flags), E["EXPORTED"])

    def number(self, value: int) -> int:
        return self.get_integer(POINTER, value)

    def apply(self, opcode: str, left: int, right: int) -> int:
        return self.binary(E[opcode], left, right)

    def offset(self, address: int, distance: int) -> int:
        return self.apply("ADD", address, self.number(distance))

    def fetch(self, address: int) -> int:
        return self.read(POINTER, address, self.word_size, 0)

    def put(self, value: int, address: int) -> None:
        self.write(value, address, self.word_size, 0)

    def fork(self, condition: int) -> tuple[int, int]:
        ways = self.create_block(), self.create_block()
        self.branch(condition, *ways)
        return ways

    def end(self, *results: int) -> None:
        call_api("return", self.handle, list(results))
        self.end_function()

    def take_object(self) -> bytes:
        size = words([0])
        if not (address := self.finish(size)):
            raise SystemExit(ctypes.string_at(self.get_error()).decode())
        return ctypes.string_at(address, size[0])


def run_everywhere(build: Callable[[Builder, str], None], driver: Callable[[str], Path]) -> None:
    """Links what `build` makes with a C++ driver, for each target and level. All must print the same."""
    printed = set()
    for triple, gnu in TARGETS.items():
        source = driver(triple)
        dialect = ["-xc"] if source.suffix == ".c" else ["-std=c++20", f"-I{ROOT}/include"]
        subprocess.run([f"{gnu}-g++", "-w", "-Wno-psabi", *dialect, "-c", source, "-o", "driver.o"], check=True)
        emulator = [] if gnu.startswith("x86") else ["qemu-" + gnu.partition("-")[0], "-L", "/usr/" + gnu]
        for level, flags in LEVELS.items():
            print(triple, level, file=sys.stderr)
            b = Builder(triple, flags)
            build(b, triple)
            Path("built.o").write_bytes(b.take_object())
            b.destroy()
            subprocess.run([f"{gnu}-g++", "driver.o", "built.o", "-o", "program"], check=True)
            printed.add(subprocess.check_output([*emulator, "./program"], text=True, timeout=120))
    if len(printed) != 1:
        raise SystemExit(f"they printed different things: {printed}")
    print(printed.pop(), end="")
