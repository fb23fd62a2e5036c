#!/usr/bin/env python3
"""Runs random vector IR compiled by dag-llc and by llc, and compares the results.

Each function computes one small expression, free of poison, so a difference names its cause.
"""
import argparse
import random
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

FLOATS = {"half": 16, "float": 32, "double": 64}
INTEGER_CONDITIONS = "eq ne sgt sge slt sle ugt uge ult ule".split()
FLOAT_CONDITIONS = "oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une".split()


class Target(NamedTuple):
    triple: str
    cc: str
    emulator: list[str]
    features: list[str]


def cross(triple: str, qemu: str) -> Target:
    return Target(triple, f"{triple}-gcc", [f"qemu-{qemu}", "-L", f"/usr/{triple}"], [])


HOST = Target("x86_64-linux-gnu", "cc", [], ["-mattr=+ssse3", "-mattr=+sse4.1", "-mattr=+sse4.2", "-mattr=+avx",
                                             "-mcpu=x86-64-v3"])
TARGETS = {"x86_64": HOST, "aarch64": cross("aarch64-linux-gnu", "aarch64"),
           "riscv64": cross("riscv64-linux-gnu", "riscv64")}


class Type(NamedTuple):
    """A vector, or with no lanes, a scalar."""

    lanes: int
    element: str

    def __str__(self) -> str:
        return f"<{self.lanes} x {self.element}>" if self.lanes else self.element

    @property
    def bits(self) -> int:
        return FLOATS.get(self.element) or int(self.element[1:])

    @property
    def is_float(self) -> bool:
        return self.element in FLOATS

    def of(self, element: str) -> "Type":
        return Type(self.lanes, element)

    def splat(self, value: object) -> str:
        return f"splat ({self.element} {value})" if self.lanes else str(value)

    def constant(self, values: list[str]) -> str:
        return "<" + ", ".join(f"{self.element} {value}" for value in values) + ">"


class Function:
    """Builds an expression from its result down."""

    def __init__(self, rng: random.Random, odd_elements: list[str]) -> None:
        self.rng = rng
        self.odd_elements = odd_elements
        self.lines: list[str] = []
        self.helpers: set[str] = set()
        self.made: dict[Type, str] = {}
        self.block = "entry"

    def emit(self, text: str) -> str:
        name = f"%v{len(self.lines)}"
        self.lines.append(f"  {name} = {text}")
        return name

    def call(self, name: str, t: Type, *args: str) -> str:
        return self.emit(f"call {t} @llvm.{name}({', '.join(args)})")

    def pick_element(self) -> str:
        usual = ["i8", "i16", "i32", "i64", "i8", "i16", "i32", "float", "double"]
        return self.rng.choice(usual + self.odd_elements)

    def pick_integer(self) -> str:
        element = self.pick_element()
        return self.pick_integer() if element in FLOATS else element

    def pick_lanes(self) -> int:
        return self.rng.choice([2, 4, 8, 16] + ([1, 3, 5, 7, 13, 24, 32] if self.odd_elements else []))

    def pick_type(self) -> Type:
        t = Type(self.pick_lanes(), self.pick_element())
        return Type(128 // t.bits, t.element) if t.bits in (8, 16, 32, 64) and self.rng.random() < 0.5 else t

    def number(self, t: Type) -> str:
        if t.is_float:
            value = self.rng.choice([0.0, -0.0, 1.0, -2.5, 255.0, 0.375])
            return "0x" + struct.pack(">d", value).hex()
        top = 1 << t.bits - 1
        choices = [0, 1, 3, 7, 255, -1, top, top - 1, 1 << self.rng.randrange(t.bits), self.rng.getrandbits(t.bits)]
        return str((self.rng.choice(choices) + top) % (2 * top) - top)

    def address(self, base: str) -> tuple[str, int]:
        align = self.rng.choice([1, 16])
        return self.emit(f"getelementptr i8, ptr {base}, i64 {self.rng.randrange(64) * align}"), align

    def load(self, t: Type) -> str:
        # llc itself misreads more than 64 bits of lanes that are not whole bytes.
        size = t.bits * max(t.lanes, 1)
        if size % 8 or (size > 64 and t.bits % 8):
            wide = t.of(f"i{t.bits + -t.bits % 8}")
            return self.emit(f"trunc {wide} {self.load(wide)} to {t}")
        address, align = self.address("%in")
        return self.settle(t, self.emit(f"load {t}, ptr {address}, align {align}"), "0x7ff8000000000000")

    def settle(self, t: Type, value: str, nan: str = "0.0") -> str:
        """Replaces the NaNs, whose bits are not specified."""
        if not t.is_float:
            return value
        is_nan = self.emit(f"fcmp uno {t} {value}, {value}")
        return self.emit(f"select {t.of('i1')} {is_nan}, {t} {t.splat(nan)}, {t} {value}")

    def scalar(self, t: Type, depth: int) -> str:
        element = Type(0, t.element)
        if depth <= 0:
            return self.load(element) if self.rng.random() < 0.8 else self.number(t)
        source = Type(self.pick_lanes(), t.element)
        vector = f"{source} {self.value(source, depth - 1)}"
        if self.rng.random() < 0.6:
            return self.emit(f"extractelement {vector}, i32 {self.index(source)}")
        if t.is_float:
            return self.call("vector.reduce." + self.rng.choice(["fadd", "fmul"]), element, f"{element} 1.0", vector)
        return self.call("vector.reduce." + self.rng.choice("add mul and or xor smin smax umin umax".split()),
                         element, vector)

    def index(self, t: Type) -> str:
        # llc itself takes the wrong bits for a variable lane that is not whole bytes.
        if self.rng.random() < 0.75 or t.bits % 8:
            return str(self.rng.randrange(t.lanes))
        return self.emit(f"urem i32 {self.load(Type(0, 'i32'))}, {t.lanes}")

    def leaf(self, t: Type) -> str:
        choice = self.rng.random()
        if choice < 0.1:
            return t.splat(self.number(t))
        if choice < 0.2:
            return t.constant([self.number(t) for _ in range(t.lanes)])
        if choice < 0.3:
            return self.broadcast(t, self.scalar(t, 0))
        return self.made[t] if choice < 0.45 and t in self.made else self.load(t)

    def broadcast(self, t: Type, scalar: str) -> str:
        first = self.emit(f"insertelement {t} poison, {t.element} {scalar}, i32 0")
        return self.emit(f"shufflevector {t} {first}, {t} poison, {t.of('i32')} zeroinitializer")

    def value(self, t: Type, depth: int) -> str:
        if depth <= 0:
            return self.leaf(t)
        makers: list[Callable[[Type, int], str]] = [
            self.shuffle, self.shuffle, self.shuffle, self.select, self.insert, self.convert, self.convert,
            self.bitcast, self.rng.choice([self.through_block, self.through_call, self.masked_load])]
        if t.is_float:
            makers += [self.float_arithmetic] * 3
        else:
            makers += [self.arithmetic] * 4 + [self.shift] * 2 + [self.compare] * (8 if t.bits == 1 else 1)
        self.made[t] = self.rng.choice(makers)(t, depth - self.rng.choice([1, 1, 2]))
        return self.made[t]

    def mask(self, count: int, lanes: int) -> list[int]:
        rng = self.rng
        start, step, group = rng.randrange(2 * lanes), rng.choice([1, 1, 2, 3, 4, -1]), rng.choice([1, 1, 2, 4])
        picks = [rng.randrange(2 * lanes) for _ in range(count)]
        shape: Callable[[int], int] = rng.choice([
            lambda i: picks[i],
            lambda i: picks[i] % lanes,
            lambda i: picks[i % group],
            lambda i: picks[i // group] // group * group + i % group,
            lambda i: (start + i // group * step * group + i % group),
            lambda i: start % step + i * step,
            lambda i: i % lanes + picks[i // group] // lanes * lanes,
            lambda i: i // 2 + i % 2 * lanes + start % 2 * (lanes // 2),
            lambda i: i // group if i % group == 0 else lanes + i % lanes,
            lambda i: i ^ start,
            lambda i: start if i == picks[0] % count else i])
        return [shape(i) % (2 * lanes) for i in range(count)]

    def shuffle(self, t: Type, depth: int) -> str:
        source = t if self.rng.random() < 0.7 else Type(self.pick_lanes(), t.element)
        a = self.value(source, depth)
        b = self.value(source, depth) if self.rng.random() < 0.75 else "zeroinitializer"
        holes = self.rng.choice([0, 0, 0, 0.2, 0.6])
        mask = ["poison" if self.rng.random() < holes else str(m) for m in self.mask(t.lanes, source.lanes)]
        result = self.emit(f"shufflevector {source} {a}, {source} {b}, {t.of('i32')} {t.of('i32').constant(mask)}")
        if not holes:
            return result
        # A step between them keeps the select from merging with the shuffle and filling its holes.
        result = self.emit(f"fneg {t} {result}" if t.is_float else f"xor {t} {result}, {t.splat(1)}")
        defined = t.of("i1").constant([str(int(m != "poison")) for m in mask])
        return self.emit(f"select {t.of('i1')} {defined}, {t} {result}, {t} zeroinitializer")

    def select(self, t: Type, depth: int) -> str:
        a, b = self.value(t, depth), self.value(t, depth)
        choice = self.rng.random()
        if choice < 0.15:
            return self.emit(f"select i1 {self.scalar(t.of('i1'), depth)}, {t} {a}, {t} {b}")
        condition = self.compare_values(t, *self.rng.sample([a, b], 2)) if choice < 0.4 \
            else self.value(t.of("i1"), depth + 1)
        return self.emit(f"select {t.of('i1')} {condition}, {t} {a}, {t} {b}")

    def compare_values(self, t: Type, a: str, b: str) -> str:
        test = "fcmp " + self.rng.choice(FLOAT_CONDITIONS) if t.is_float \
            else "icmp " + self.rng.choice(INTEGER_CONDITIONS)
        return self.emit(f"{test} {t} {a}, {b}")

    def compare(self, t: Type, depth: int) -> str:
        source = t.of(self.pick_element())
        holds = self.compare_values(source, self.value(source, depth), self.value(source, depth))
        return self.resize(t.of("i1"), holds, t)

    def insert(self, t: Type, depth: int) -> str:
        scalars = [self.scalar(t, depth)]
        if self.rng.random() < 0.5:
            return self.emit(f"insertelement {t} {self.value(t, depth)}, {t.element} {scalars[0]}, i32 {self.index(t)}")
        scalars += [self.scalar(t, 0) for _ in range(self.rng.choice([1, 2, 2 * t.lanes]))]
        result = "poison"
        for lane in range(t.lanes):
            result = self.emit(f"insertelement {t} {result}, {t.element} {self.rng.choice(scalars)}, i32 {lane}")
        return result

    def resize(self, source: Type, value: str, t: Type) -> str:
        if source == t:
            return value
        growing = ["fpext"] if t.is_float else ["sext", "zext"]
        cast = self.rng.choice(growing) if source.bits < t.bits else "fptrunc" if t.is_float else "trunc"
        return self.emit(f"{cast} {source} {value} to {t}")

    def convert(self, t: Type, depth: int) -> str:
        source = t.of(self.pick_element())
        value = self.value(source, depth)
        sign = self.rng.choice("su")
        if source.is_float == t.is_float:
            return self.resize(source, value, t)
        if t.is_float:
            return self.emit(f"{sign}itofp {source} {value} to {t}")
        if self.rng.random() < 0.3 or source.element == "half":
            return self.call(f"fpto{sign}i.sat", t, f"{source} {value}")
        limit = "0x" + struct.pack(">d", 2.0 ** min(t.bits - (sign == "s"), 127)).hex()
        magnitude = self.call("fabs", source, f"{source} {value}")
        fits = self.emit(f"fcmp olt {source} {magnitude}, {source.splat(limit)}")
        value = self.emit(f"select {t.of('i1')} {fits}, {source} {value if sign == 's' else magnitude}, "
                          f"{source} zeroinitializer")
        return self.emit(f"fpto{sign}i {source} {value} to {t}")

    def bitcast(self, t: Type, depth: int) -> str:
        size, source = t.lanes * t.bits, Type(0, self.pick_element())
        # llc itself misplaces the bits of lanes whose width is no power of two.
        if t.bits.bit_count() != 1 or source.bits.bit_count() != 1:
            return self.value(t, depth)
        if size % source.bits or size // source.bits > 64:
            source = Type(0, f"i{size}")
            if size > 256:
                return self.value(t, depth)
            value = self.load(source)
        else:
            source = Type(size // source.bits, source.element)
            value = self.settle(source, self.value(source, depth))
        return self.settle(t, self.emit(f"bitcast {source} {value} to {t}"))

    def through_block(self, t: Type, depth: int) -> str:
        a, condition, before = self.value(t, depth), self.scalar(t.of("i1"), 0), self.block
        side, self.block = f"side{len(self.lines)}", f"join{len(self.lines)}"
        self.lines += [f"  br i1 {condition}, label %{side}, label %{self.block}", f"{side}:"]
        b = self.load(t)
        self.lines += [f"  br label %{self.block}", f"{self.block}:"]
        return self.emit(f"phi {t} [{a}, %{before}], [{b}, %{side}]")

    def through_call(self, t: Type, depth: int) -> str:
        name = f"@second.{t.lanes}{t.element}"
        self.helpers.add(f"define {t} {name}({t} %a, {t} %b) {{\n  ret {t} %b\n}}")
        return self.emit(f"call {t} {name}({t} {self.leaf(t)}, {t} {self.value(t, depth)})")

    def masked_access(self, t: Type, base: str, depth: int) -> tuple[bool, str]:
        """Whether the lanes are adjacent, and the arguments that give their addresses and mask."""
        mask = f"{t.of('i1')} {self.value(t.of('i1'), depth)}"
        if self.rng.random() < 0.5:
            return True, f"ptr align 1 {self.address(base)[0]}, {mask}"
        offsets = self.emit(f"zext {t.of('i8')} {self.value(t.of('i8'), depth)} to {t.of('i32')}")
        addresses = self.emit(f"getelementptr i16, ptr {base}, {t.of('i32')} {offsets}")
        return False, f"{t.of('ptr')} align 1 {addresses}, {mask}"

    def masked_load(self, t: Type, depth: int) -> str:
        if t.bits not in (8, 16, 32, 64):
            return self.value(t, depth)
        adjacent, where = self.masked_access(t, "%in", depth)
        loaded = self.call("masked.load" if adjacent else "masked.gather", t, where, f"{t} {self.leaf(t)}")
        return self.settle(t, loaded)

    def arithmetic(self, t: Type, depth: int) -> str:
        rng = self.rng
        a, b = self.value(t, depth), self.value(t, depth)
        choice = rng.random()
        if choice < 0.4:
            return self.emit(f"{rng.choice('add sub mul mul and or xor'.split())} {t} {a}, {b}")
        if choice < 0.65:
            name = rng.choice("smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat".split())
            return self.call(name, t, f"{t} {a}", f"{t} {b}")
        if choice < 0.8:
            name = rng.choice("abs abs ctlz cttz ctpop bitreverse".split() + ["bswap"] * (t.bits % 16 == 0))
            return self.call(name, t, f"{t} {a}", *(["i1 false"] if name in ("abs", "ctlz", "cttz") else []))
        if choice < 0.87:
            pair = f"{{{t}, {t.of('i1')}}}"
            both = self.emit(f"call {pair} @llvm.{rng.choice('su')}{rng.choice(['add', 'sub', 'mul'])}"
                             f".with.overflow({t} {a}, {t} {b})")
            overflow = self.resize(t.of("i1"), self.emit(f"extractvalue {pair} {both}, 1"), t)
            return self.emit(f"xor {t} {self.emit(f'extractvalue {pair} {both}, 0')}, {overflow}")
        if choice < 0.93 or t.bits < 8:
            wide, extend = t.of(f"i{2 * t.bits}"), rng.choice(["sext", "zext"])
            a, b = (self.emit(f"{extend} {t} {x} to {wide}") for x in (a, b))
            high = self.emit(f"lshr {wide} {self.emit(f'mul {wide} {a}, {b}')}, {wide.splat(t.bits)}")
            return self.emit(f"trunc {wide} {high} to {t}")
        divisor = t.splat(rng.choice([3, 4, 7, 10, -5])) if rng.random() < 0.6 \
            else self.emit(f"or {t} {self.emit(f'lshr {t} {b}, {t.splat(1)}')}, {t.splat(1)}")
        return self.emit(f"{rng.choice('sdiv udiv srem urem'.split())} {t} {a}, {divisor}")

    def shift(self, t: Type, depth: int) -> str:
        rng = self.rng
        a, choice = self.value(t, depth), rng.random()
        largest = (1 << t.bits.bit_length() - 1) - 1
        if choice < 0.35:
            amount = t.splat(rng.choice([1 % t.bits, t.bits - 1, rng.randrange(t.bits)]))
        elif choice < 0.55:
            amount = t.constant([str(rng.randrange(t.bits)) for _ in range(t.lanes)])
        elif choice < 0.75:
            amount = self.broadcast(t, self.emit(f"and {t.element} {self.scalar(t, 0)}, {largest}"))
        else:
            amount = self.emit(f"and {t} {self.value(t, depth)}, {t.splat(largest)}")
        name = rng.choice("shl lshr ashr shl lshr ashr fshl fshr sshl.sat ushl.sat".split())
        if name.endswith("sat"):
            return self.call(name, t, f"{t} {a}", f"{t} {amount}")
        if name.startswith("f"):
            return self.call(name, t, f"{t} {a}", f"{t} {rng.choice([a, self.leaf(t)])}", f"{t} {amount}")
        return self.emit(f"{name} {t} {a}, {amount}")

    def float_arithmetic(self, t: Type, depth: int) -> str:
        a, choice = self.value(t, depth), self.rng.random()
        if choice < 0.1:
            return self.emit(f"fneg {t} {a}")
        if choice < 0.35:
            return self.call(self.rng.choice("fabs sqrt floor ceil trunc rint nearbyint round".split()), t, f"{t} {a}")
        b = self.value(t, depth)
        if choice < 0.75:
            return self.emit(f"{self.rng.choice('fadd fsub fmul fdiv'.split())} {t} {a}, {b}")
        name = self.rng.choice("minnum maxnum minimum maximum copysign".split())
        result = self.call(name, t, f"{t} {a}", f"{t} {self.settle(t, b) if name == 'copysign' else b}")
        # Of two zeros, minnum and maxnum may give either.
        return self.emit(f"fadd {t} {result}, zeroinitializer") if name.endswith("num") else result

    def finish(self, name: str, depth: int) -> str:
        t = self.pick_type()
        result = self.settle(t, self.value(t, depth))
        if t.bits.bit_count() != 1:
            result, t = self.resize(t, result, t.of("i64")), t.of("i64")
        size = t.bits * t.lanes
        if t.bits in (8, 16, 32, 64) and self.rng.random() < 0.05:
            adjacent, where = self.masked_access(t, "%out", 1)
            self.lines.append(f"  call void @llvm.masked.{'store' if adjacent else 'scatter'}({t} {result}, {where})")
        else:
            if size % 8 or (size <= 256 and self.rng.random() < 0.1):
                result, t = self.emit(f"bitcast {t} {result} to i{size}"), Type(0, f"i{size}")
                result, t = self.resize(t, result, t.of(f"i{size + -size % 8}")), t.of(f"i{size + -size % 8}")
            address, align = self.address("%out")
            self.lines.append(f"  store {t} {result}, ptr {address}, align {align}")
        return "\n".join([f"define void @{name}(ptr %in, ptr %out) {{", "entry:", *self.lines, "  ret void", "}"])


def write_module(path: Path, seed: int, count: int, has_half: bool) -> list[str]:
    rng = random.Random(seed)
    odd_elements = ["i1", "i1", "i3", "i24", "i33", "i128"] + ["half"] * has_half
    functions, helpers = [], set()
    for i in range(count):
        function = Function(rng, odd_elements if i % 3 == 2 else [])
        functions.append(function.finish(f"case{i}", rng.choice([1, 1, 2, 2, 3, 4])))
        helpers |= function.helpers
    table = ", ".join(f"ptr @case{i}" for i in range(count))
    path.write_text("\n".join([*functions, *sorted(helpers), f"@Cases = constant [{count} x ptr] [{table}]",
                               f"@NumCases = constant i32 {count}", ""]))
    return functions


def run(compiler: list[str], source: Path, target: Target) -> list[str]:
    """The line that each case prints. They end early if one crashes."""
    obj, program = source.with_suffix(".o"), source.with_suffix(".exe")
    command = [*compiler, f"-mtriple={target.triple}", "-relocation-model=pic", "-filetype=obj", str(source)]
    if status := subprocess.run([*command, "-o", obj], check=False, timeout=300).returncode:
        sys.exit(f"exit status {status} from {' '.join(command)}")
    driver = source.with_name(f"driver-{target.triple}.o")
    if not driver.exists():
        subprocess.run([target.cc, "-O2", "-c", Path(__file__).with_name("run_cases.c"), "-o", driver], check=True)
    subprocess.run([target.cc, obj, driver, "-lm", "-o", program], check=True)
    result = subprocess.run([*target.emulator, program], capture_output=True, text=True, timeout=60, check=False)
    return result.stdout.split()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--functions", type=int, default=200, help="for each seed")
    parser.add_argument("--keep", type=Path, help="a folder to leave the modules in")
    parser.add_argument("--dag-llc", default="dag-llc")
    parser.add_argument("--target", choices=TARGETS, default="x86_64", help="llc's side runs on x86-64 for all")
    args = parser.parse_args()
    failures = 0
    with tempfile.TemporaryDirectory() as temporary:
        folder = args.keep or Path(temporary)
        target = TARGETS[args.target]
        for seed in range(args.first, args.first + args.seeds):
            source = folder / f"seed{seed}.ll"
            # The libgcc of RISC-V in GCC 12 cannot convert halves.
            functions = write_module(source, seed, args.functions, has_half=args.target != "riscv64")
            # As scalars and with no calls, odd lanes meet fewer of llc's own faults.
            scalars = source.with_suffix(".bc")
            subprocess.run(["opt", "-passes=cgscc(inline),function(scalarizer)", source, "-o", scalars], check=True)
            expected = run(["llc", "-O0"], scalars, HOST)
            assert len(expected) == len(functions), f"seed {seed}: llc's program crashed"
            for flags in ("-O2", "-O0", *target.features):
                actual = run([args.dag_llc, "-verify-machineinstrs", flags], source, target) + ["crashed"]
                wrong = [text for text, want, got in zip(functions, expected, actual) if want != got]
                if wrong:
                    failures += len(wrong)
                    print(f"seed {seed}, {flags}: {len(wrong)} differ; the shortest is\n{min(wrong, key=len)}")
                    break
    print(f"{args.seeds * args.functions} functions, {failures} differences")
    return int(failures != 0)


if __name__ == "__main__":
    sys.exit(main())
