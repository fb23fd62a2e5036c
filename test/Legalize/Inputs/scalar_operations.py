#!/usr/bin/env python3
"""Prints seeded LLVM IR that applies scalar operations to every kind of type.

scalar-driver.c feeds each function edge cases and prints a hash of its results, so that two back ends can be compared.
Operands are guarded in the IR, and so no result is poison.
"""

import argparse
import random

WIDTHS = [1, 2, 3, 7, 8, 9, 16, 17, 24, 31, 32, 33, 48, 63, 64, 65, 96, 127, 128, 129, 192, 200, 256, 320, 1000, 1024]
FLOATS = {"half": 16, "float": 32, "double": 64, "x86_fp80": 80, "fp128": 128}
INTEGER_TESTS = "eq ne ugt uge ult ule sgt sge slt sle".split()
FLOAT_TESTS = "oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une".split()
INTEGER_OPERATIONS = """add sub mul and or xor udiv urem sdiv srem shl lshr ashr icmp select smin smax umin umax abs
    sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat sadd.with.overflow uadd.with.overflow ssub.with.overflow
    usub.with.overflow smul.with.overflow umul.with.overflow fshl fshr rotate ctpop ctlz cttz bswap bitreverse
    scmp ucmp resize memory call phi switch""".split()
FLOAT_OPERATIONS = """fadd fsub fmul fdiv frem fneg fabs copysign sqrt floor ceil trunc rint nearbyint round roundeven
    minnum maxnum minimum maximum fcmp select convert sitofp uitofp fptosi fptoui fptosi.sat fptoui.sat memory call
    phi""".split()


def whole_words(bits: int) -> int:
    return (bits + 63) // 64 * 64


class Function:
    """void f(ptr a, ptr b, ptr c, ptr out)"""

    def __init__(self, name: str, rng: random.Random) -> None:
        self.name = name
        self.rng = rng
        self.lines: list[str] = []
        self.helper = ""
        self.block = "entry"

    def emit(self, text: str) -> str:
        value = f"%v{len(self.lines)}"
        self.lines.append(f"  {value} = {text}")
        return value

    def resize(self, value: str, source: int, target: int, extension: str = "zext") -> str:
        if source == target:
            return value
        return self.emit(f"{extension if source < target else 'trunc'} i{source} {value} to i{target}")

    def intrinsic(self, result: str, name: str, ty: str, operands: list[str], more: str = "") -> str:
        return self.emit(f"call {result} @llvm.{name}({', '.join(f'{ty} {op}' for op in operands)}{more})")

    def read(self, pointer: str, bits: int) -> str:
        """The driver leaves noise above the value, which a truncation need not clear."""
        return self.resize(self.emit(f"load i{whole_words(bits)}, ptr {pointer}, align 8"), whole_words(bits), bits)

    def write(self, value: str, bits: int) -> None:
        wide = self.resize(value, bits, whole_words(bits), self.rng.choice(["zext", "sext"]))
        self.lines.append(f"  store i{whole_words(bits)} {wide}, ptr %out, align 8")

    def constant(self, bits: int) -> str:
        power = 1 << self.rng.randrange(bits)
        return str(self.rng.choice([0, 1, -1, 3, 7, 10, power, power - 1, -power, self.rng.randrange(bits),
                                    self.rng.getrandbits(bits)]) % (1 << bits))

    def move(self, operation: str, ty: str, a: str, b: str, condition: str) -> str:
        """What integers and floats have in common: a value is only carried somewhere."""
        tag = len(self.lines)
        if operation == "select":
            return self.emit(f"select i1 {condition}, {ty} {a}, {ty} {b}")
        if operation == "memory":
            slot = self.emit(f"alloca {ty}")
            self.lines.append(f"  store volatile {ty} {a}, ptr {slot}")
            return self.emit(f"load volatile {ty}, ptr {slot}")
        if operation == "phi":
            self.lines += [f"  br i1 {condition}, label %then{tag}, label %join{tag}", f"then{tag}:",
                           "  store volatile i8 0, ptr %out", f"  br label %join{tag}", f"join{tag}:"]
            before, self.block = self.block, f"join{tag}"
            return self.emit(f"phi {ty} [{a}, %{before}], [{b}, %then{tag}]")
        extension = self.rng.choice(["", "zeroext", "signext"]) if ty[0] == "i" else ""
        count = self.rng.randrange(1, 11)
        callee = f"@{self.name}.pick{tag}"
        self.helper += (f"define {extension} {ty} {callee}("
                        + ", ".join(f"{ty} {extension} %p{i}" for i in range(count))
                        + f") {{\n  ret {ty} %p{self.rng.randrange(count)}\n}}\n")
        arguments = ", ".join(f"{ty} {extension} {self.rng.choice([a, b])}" for _ in range(count))
        return self.emit(f"call {extension} {ty} {callee}({arguments})")

    def switch(self, bits: int, a: str, b: str) -> str:
        tag = len(self.lines)
        keys: set[int] = set()
        for _ in range(self.rng.randrange(1, 5)):
            start, step = int(self.constant(bits)), self.rng.choice([1, 1, 2, 5, 1000])
            keys |= {(start + step * i) % (1 << bits) for i in range(-self.rng.randrange(4), self.rng.randrange(1, 12))}
        count = self.rng.choice([1, 2, 3, 8])
        cases = " ".join(f"i{bits} {key}, label %case{tag}.{self.rng.randrange(count)}" for key in sorted(keys))
        # Half of the values are made to be a case or next to one.
        table = f"@{self.name}.keys{tag}"
        self.helper += f"{table} = constant [{len(keys)} x i{bits}] [{', '.join(f'i{bits} {k}' for k in keys)}]\n"
        noise = self.emit("load i32, ptr %c")
        place = self.emit(f"getelementptr i{bits}, ptr {table}, i32 {self.emit(f'urem i32 {noise}, {len(keys)}')}")
        key = self.emit(f"load i{bits}, ptr {place}")
        default = f"join{tag}"
        if self.rng.random() < 0.2:
            a, default = key, f"never{tag}"
        else:
            nudge = self.resize(self.emit(f"srem i32 {noise}, 2"), 32, bits, "sext")
            a = self.emit(f"select i1 {self.emit(f'icmp ult i{bits} {a}, {b}')}, i{bits} {a}, "
                          f"i{bits} {self.emit(f'add i{bits} {key}, {nudge}')}")
        weights = ", ".join(f"i32 {self.rng.choice([0, 1, 50, 1 << 31])}" for _ in range(len(keys) + 1))
        profile = self.rng.choice(["", f', !prof !{{!"branch_weights", {weights}}}'])
        self.lines += [f"  switch i{bits} {a}, label %{default} [{cases}]{profile}", f"never{tag}:", "  unreachable"]
        for i in range(count):
            self.lines += [f"case{tag}.{i}:", f"  br label %join{tag}"]
        self.lines.append(f"join{tag}:")
        before, self.block = self.block, f"join{tag}"
        return self.emit(f"phi i{bits} " + (f"[{b}, %{before}], " if default == self.block else "")
                         + ", ".join(f"[{self.constant(bits)}, %case{tag}.{i}]" for i in range(count)))

    def divisor(self, operation: str, bits: int, a: str, b: str) -> tuple[str, str]:
        ty = f"i{bits}"
        b = self.emit(f"select i1 {self.emit(f'icmp eq {ty} {b}, 0')}, {ty} 1, {ty} {b}")
        if operation[0] == "s":
            overflows = self.emit(f"and i1 {self.emit(f'icmp eq {ty} {a}, {1 << bits - 1}')}, "
                                  f"{self.emit(f'icmp eq {ty} {b}, -1')}")
            a = self.emit(f"select i1 {overflows}, {ty} 0, {ty} {a}")
        return a, b

    def integer(self, operation: str, bits: int, a: str, b: str, c: str) -> str:
        ty = f"i{bits}"
        if operation in ("fshl", "fshr", "rotate") and bits > 128 and bits & (bits - 1):  # llc cannot lower these.
            operation = "shl"
        if operation in ("shl", "lshr", "ashr", "sshl.sat", "ushl.sat"):
            b = self.resize(self.emit(f"urem i32 {self.resize(b, bits, 32)}, {bits}"), 32, bits)
        if operation in ("udiv", "urem", "sdiv", "srem"):
            a, b = self.divisor(operation, bits, a, b)
        if operation in INTEGER_OPERATIONS[:INTEGER_OPERATIONS.index("icmp")]:
            return self.emit(f"{operation} {ty} {a}, {b}")
        if operation == "icmp":
            test = self.emit(f"icmp {self.rng.choice(INTEGER_TESTS)} {ty} {a}, {b}")
            return self.resize(test, 1, bits, self.rng.choice(["zext", "sext"]))
        if operation in ("select", "memory", "call", "phi"):
            return self.move(operation, ty, a, b, self.emit(f"icmp {self.rng.choice(INTEGER_TESTS)} {ty} {c}, {b}"))
        if operation == "switch":
            return self.switch(bits, a, b)
        if operation == "resize":
            other = self.rng.choice(WIDTHS)
            there = self.resize(a, bits, other, self.rng.choice(["zext", "sext"]))
            return self.resize(self.emit(f"add i{other} {there}, 1"), other, bits, self.rng.choice(["zext", "sext"]))
        if operation.endswith("overflow"):
            pair = self.intrinsic(f"{{{ty}, i1}}", operation, ty, [a, b])
            value, flag = (self.emit(f"extractvalue {{{ty}, i1}} {pair}, {i}") for i in (0, 1))
            return self.emit(f"xor {ty} {value}, {self.resize(flag, 1, bits, 'sext')}")
        if operation in ("scmp", "ucmp"):
            return self.resize(self.intrinsic("i8", operation, ty, [a, b]), 8, bits, "sext")
        if operation in ("fshl", "fshr"):
            return self.intrinsic(ty, operation, ty, [a, c, b])
        if operation == "rotate":
            return self.intrinsic(ty, self.rng.choice(["fshl", "fshr"]), ty, [a, a, b])
        if operation in ("abs", "ctlz", "cttz"):
            return self.intrinsic(ty, operation, ty, [a], ", i1 false")
        if operation in ("ctpop", "bitreverse", "bswap"):
            return a if operation == "bswap" and bits % 16 else self.intrinsic(ty, operation, ty, [a])
        return self.intrinsic(ty, operation, ty, [a, b])

    def write_float(self, value: str, ty: str) -> None:
        """Which NaN comes out is not specified."""
        bits = FLOATS[ty]
        is_nan = self.emit(f"fcmp uno {ty} {value}, {value}")
        self.write(self.emit(f"select i1 {is_nan}, i{bits} 1, i{bits} {self.emit(f'bitcast {ty} {value} to i{bits}')}"),
                   bits)

    def to_integer(self, operation: str, ty: str, a: str, bits: int) -> str:
        if operation.endswith("sat") and bits <= 128:  # llc cannot lower wider ones.
            return self.intrinsic(f"i{bits}", operation, ty, [a])
        operation = operation[:6]
        limit = self.emit(f"uitofp i{bits} {1 << bits - 1} to {ty}")
        if operation == "fptosi":
            low = self.emit(f"fneg {ty} {limit}")
        else:
            low, limit = self.emit(f"sitofp i1 true to {ty}"), self.emit(f"fadd {ty} {limit}, {limit}")
        unsafe = self.emit(f"or i1 {self.emit(f'fcmp ule {ty} {a}, {low}')}, "
                           f"{self.emit(f'fcmp uge {ty} {a}, {limit}')}")
        return self.emit(f"select i1 {unsafe}, i{bits} 0, i{bits} {self.emit(f'{operation} {ty} {a} to i{bits}')}")

    def floating(self, operation: str, ty: str, bits: int, other: str) -> None:
        if operation.endswith("tofp"):
            return self.write_float(self.emit(f"{operation} i{bits} {self.read('%a', bits)} to {ty}"), ty)
        a, b, c = (self.emit(f"load {ty}, ptr %{name}, align 8") for name in "abc")
        if operation.startswith("fpto"):
            return self.write(self.to_integer(operation, ty, a, bits), bits)
        test = self.emit(f"fcmp {self.rng.choice(FLOAT_TESTS)} {ty} {c}, {b}")
        if operation == "fcmp":
            return self.write(test, 1)
        if operation == "convert" and other == ty:
            return self.write_float(a, ty)
        if operation == "convert":
            change = "fpext" if FLOATS[other] > FLOATS[ty] else "fptrunc"
            return self.write_float(self.emit(f"{change} {ty} {a} to {other}"), other)
        if operation in ("select", "memory", "call", "phi"):
            result = self.move(operation, ty, a, b, test)
        elif operation in ("fadd", "fsub", "fmul", "fdiv", "frem"):
            result = self.emit(f"{operation} {ty} {a}, {b}")
        elif operation == "fneg":
            result = self.emit(f"fneg {ty} {a}")
        else:
            is_binary = operation[:3] in ("min", "max", "cop")
            result = self.intrinsic(ty, operation, ty, [a, b] if is_binary else [a])
        if operation.endswith("num"):  # Either zero may be chosen.
            result = self.emit(f"fadd {ty} {result}, {self.emit(f'uitofp i1 false to {ty}')}")
        self.write_float(result, ty)

    def text(self) -> str:
        head = f"define void @{self.name}(ptr %a, ptr %b, ptr %c, ptr %out) {{\nentry:\n"
        return self.helper + head + "\n".join(self.lines) + "\n  ret void\n}"


def make_test(number: int, rng: random.Random, floats: list[str], widths: list[int]) -> tuple[Function, int]:
    """The number says what the driver passes: integers of that width, or if it is negative, floats."""
    bits = rng.choice(widths)
    if floats and rng.random() < 0.3:
        operation, ty = rng.choice(FLOAT_OPERATIONS), rng.choice(floats)
        if FLOATS[ty] > 64 and operation.endswith("imum"):  # llc cannot select these.
            ty = "double"
        if bits > 128 and (ty != "double" or bits == 1024):  # llc converts these wrongly.
            bits = 128
        function = Function(f"t{number}.{operation}.{ty}.i{bits}", rng)
        function.floating(operation, ty, bits, rng.choice(floats))
        return function, bits if operation.endswith("tofp") else -FLOATS[ty]
    operations = rng.choices(INTEGER_OPERATIONS, k=rng.choice([1, 1, 2, 3]))
    function = Function(f"t{number}.{'.'.join(operations)}.i{bits}", rng)
    a, b, c = (function.read(f"%{name}", bits) for name in "abc")
    for operation in operations:
        a, b = function.integer(operation, bits, a, function.constant(bits) if rng.random() < 0.3 else b, c), a
    function.write(a, bits)
    return function, bits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--max-width", type=int, default=max(WIDTHS))
    parser.add_argument("--floats", nargs="*", choices=list(FLOATS), default=list(FLOATS))
    args = parser.parse_args()
    rng = random.Random(args.seed)
    rows = []
    for number in range(args.count):
        function, kind = make_test(number, rng, args.floats, [bits for bits in WIDTHS if bits <= args.max_width])
        print(function.text())
        print(f'@name{number} = constant [{len(function.name) + 1} x i8] c"{function.name}\\00"')
        rows.append(f"{{ptr, ptr, i32}} {{ptr @{function.name}, ptr @name{number}, i32 {kind}}}")
    print(f"@Tests = constant [{args.count} x {{ptr, ptr, i32}}] [" + ",\n  ".join(rows) + "]")
    print(f"@NumTests = constant i32 {args.count}")


if __name__ == "__main__":
    main()
