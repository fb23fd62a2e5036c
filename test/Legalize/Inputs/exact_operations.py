#!/usr/bin/env python3
"""Prints a seeded program in LLVM IR that checks operations against results worked out here, with exact fractions.

It covers bfloat, fixed-point arithmetic, every atomicrmw and get.active.lane.mask. The program prints each check that
fails, and then how many it has made.
"""

import argparse
import operator
import random
from fractions import Fraction
from typing import Callable

# The bits of the significand, and of the exponent.
FORMATS = {"bfloat": (8, 8), "half": (11, 5), "float": (24, 8), "double": (53, 11)}
Operand = tuple[str, int]


def count_bits(kind: str) -> int:
    return sum(FORMATS[kind]) if kind in FORMATS else int(kind[1:])


def decode(kind: str, bits: int) -> Fraction:
    """Only for finite numbers."""
    precision, width = FORMATS[kind]
    fraction, exponent = bits % (1 << precision - 1), bits >> precision - 1 & (1 << width) - 1
    significand = fraction + (1 << precision - 1) * (exponent != 0)
    size = significand * Fraction(2) ** (max(exponent, 1) - (1 << width - 1) + 2 - precision)
    return -size if bits >> precision + width - 1 else size


def encode(kind: str, number: Fraction) -> int:
    """Rounds to nearest. Zero is positive."""
    precision, width = FORMATS[kind]
    least = 3 - (1 << width - 1) - precision
    size = abs(number)
    unit = max(least, size.numerator.bit_length() - size.denominator.bit_length() - precision) if size else least
    while size >= Fraction(2) ** (unit + precision):
        unit += 1
    bits = ((unit - least) << precision - 1) + round(size / Fraction(2) ** unit)
    return min(bits, (1 << width) - 1 << precision - 1) | (number < 0) << precision + width - 1


def signed(value: int, bits: int) -> int:
    return value - (value >> bits - 1 << bits)


class Program:
    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        self.functions: dict[str, str] = {}
        self.calls: list[str] = []

    def check(self, code: str, operands: list[Operand], result: Operand) -> None:
        """`code` makes %r of %a0 and so on. Checks with the same code share a function."""
        kind, bits = result[0], count_bits(result[0])
        params = "".join(f"i{count_bits(each)} %b{i}, " for i, (each, _) in enumerate(operands))
        casts = "".join(f"  %a{i} = bitcast i{count_bits(each)} %b{i} to {each}\n"
                        for i, (each, _) in enumerate(operands))
        body = (f"({params}i{bits} %wanted, i32 %number) {{\n{casts}  {code}\n  %got = bitcast {kind} %r to i{bits}\n"
                f"  %holds = icmp eq i{bits} %got, %wanted\n  call void @report(i1 %holds, i32 %number)\n"
                "  ret void\n}")
        name = self.functions.setdefault(body, f"@check{len(self.functions)}")
        args = "".join(f"i{count_bits(each)} {value % (1 << count_bits(each))}, "
                       for each, value in [*operands, result])
        self.calls.append(f"  call void {name}({args}i32 {len(self.calls)})")

    def integer(self, bits: int) -> int:
        power = 1 << self.rng.randrange(bits)
        return self.rng.choice([0, 1, -1, power, power - 1, -power, 1 << bits - 1, self.rng.getrandbits(bits),
                                self.rng.getrandbits(bits) % power]) % (1 << bits)

    def number(self, kind: str) -> int:
        """It is finite and not zero. Most are near one, and some are at the ends of the range."""
        precision, width = FORMATS[kind]
        middle, most = 1 << width - 1, (1 << width) - 2
        exponent = self.rng.choice([0, 1, most, self.rng.randint(0, most), *[middle + self.rng.randint(-9, 9)] * 6])
        return self.rng.getrandbits(1) << precision + width - 1 | exponent << precision - 1 | (
            self.integer(precision - 1) or 1)

    def near_tie(self, size: Fraction) -> Fraction:
        """On or just beside the middle between two bfloats, where rounding twice goes wrong."""
        below = min(encode("bfloat", size), 0x7F7E)
        middle = (decode("bfloat", below) + decode("bfloat", below + 1)) / 2
        return middle * (1 + Fraction(self.rng.randint(-1, 1), 1 << self.rng.choice([20, 30, 50])))

    def bfloat_arithmetic(self) -> None:
        a, b, c = operands = [("bfloat", self.number("bfloat")) for _ in range(3)]
        x, y, z = (decode(*each) for each in operands)
        for name, exact in ("fadd", x + y), ("fsub", x - y), ("fmul", x * y), ("fdiv", x / y):
            self.check(f"%r = {name} bfloat %a0, %a1", [a, b], ("bfloat", encode("bfloat", exact)))
        fused = "%r = call bfloat @llvm.fma(bfloat %a0, bfloat %a1, bfloat %a2)"
        self.check(fused, [a, b, c], ("bfloat", encode("bfloat", x * y + z)))
        # The product is a tie, and only the addend breaks it.
        tie = [("bfloat", each) for each in (0x3FC0, 0x3F81 + 2 * self.rng.randrange(20), c[1] & 0x8000 | 0x100)]
        self.check(fused, tie, ("bfloat", encode("bfloat", decode(*tie[0]) * decode(*tie[1]) + decode(*tie[2]))))
        self.check("%r = fcmp olt bfloat %a0, %a1", [a, b], ("i1", x < y))
        self.check("%r = call bfloat @llvm.maxnum(bfloat %a0, bfloat %a1)", [a, b], a if x > y else b)
        self.check("%r = fneg bfloat %a0", [a], ("bfloat", a[1] ^ 0x8000))
        self.check("%v = insertelement <4 x bfloat> splat (bfloat 2.0), bfloat %a0, i32 1\n"
                   "  %w = fmul <4 x bfloat> %v, %v\n  %r = extractelement <4 x bfloat> %w, i32 1",
                   [a], ("bfloat", encode("bfloat", x * x)))

    def bfloat_conversions(self) -> None:
        a = "bfloat", self.number("bfloat")
        x = decode(*a)
        for kind in "float", "double":
            self.check(f"%r = fpext bfloat %a0 to {kind}", [a], (kind, encode(kind, x)))
            for wide in self.number(kind), encode(kind, self.near_tie(abs(x)) * self.rng.choice([1, -1])):
                self.check(f"%r = fptrunc {kind} %a0 to bfloat", [(kind, wide)],
                           ("bfloat", encode("bfloat", decode(kind, wide))))
        self.check("%r = call i32 @llvm.fptosi.sat(bfloat %a0)", [a], ("i32", max(min(int(x), 2**31 - 1), -2**31)))
        bits = self.rng.choice([8, 24, 32, 64, 128])
        for value in self.integer(bits), int(self.near_tie(Fraction(self.rng.getrandbits(bits) + 1))) % (1 << bits):
            for name, exact in ("uitofp", value), ("sitofp", signed(value, bits)):
                self.check(f"%r = {name} i{bits} %a0 to bfloat", [(f"i{bits}", value)],
                           ("bfloat", encode("bfloat", Fraction(exact))))
        self.check("%b = fptrunc float %a0 to bfloat\n  %r = fcmp uno bfloat %b, %b",
                   [("float", self.rng.choice([0x7F800001, 0xFFFFFFFF, 0x7FC00000]))], ("i1", 1))

    def half_conversion(self) -> None:
        half = "half", self.number("half")
        self.check("%f = fpext half %a0 to float\n  %r = fptrunc float %f to bfloat", [half],
                   ("bfloat", encode("bfloat", decode(*half))))

    def fixed_point(self) -> None:
        bits, sign = self.rng.choice([4, 8, 16, 24, 32, 64]), self.rng.choice("su")
        scale = self.rng.choice([0, bits // 2, bits - (sign == "s")])
        least, most = (-(1 << bits - 1), (1 << bits - 1) - 1) if sign == "s" else (0, (1 << bits) - 1)
        kind = f"i{bits}"
        for _ in range(6):
            a, b = (signed(each, bits) if sign == "s" else each for each in (self.integer(bits), self.integer(bits)))
            for name, exact in [("mul", a * b >> scale)] + ([("div", (a << scale) // b)] if b else []):
                for suffix in [".sat"] + [""] * (least <= exact <= most):
                    self.check(f"%r = call {kind} @llvm.{sign}{name}.fix{suffix}({kind} %a0, {kind} %a1, i32 {scale})",
                               [(kind, a), (kind, b)], (kind, max(least, min(exact, most))))

    def check_update(self, name: str, kind: str, old: int, operand: int, new: int, lanes: int = 0) -> None:
        """The value that it returns is the old one, so their difference leaves the new one as it is."""
        whole = f"i{count_bits(kind) * (lanes or 1)}"
        shape = f"<{lanes} x {kind}>" if lanes else kind
        self.check(f"%p = alloca {whole}, align 8\n  store {whole} %a0, ptr %p\n  %v = bitcast {whole} %a1 to {shape}\n"
                   f"  %o = atomicrmw {name} ptr %p, {shape} %v seq_cst, align 8\n"
                   f"  %i = bitcast {shape} %o to {whole}\n  %d = xor {whole} %i, %a0\n"
                   f"  %n = load {whole}, ptr %p\n  %r = xor {whole} %n, %d",
                   [(whole, old), (whole, operand)], (whole, new))

    def atomic_updates(self) -> None:
        bits = self.rng.choice([8, 16, 32, 64])
        a = self.integer(bits)
        b = self.rng.choice([a, self.integer(bits), self.integer(bits)])
        results = {"uinc_wrap": 0 if a >= b else a + 1, "udec_wrap": b if a == 0 or a > b else a - 1,
                   "usub_cond": a - b if a >= b else a, "usub_sat": max(a - b, 0), "nand": ~(a & b)}
        for name, new in results.items():
            self.check_update(name, f"i{bits}", a, b, new)
        kind = self.rng.choice(["bfloat", "float", "double"])
        steps: dict[str, Callable[[Fraction, Fraction], Fraction]] = {
            "fadd": operator.add, "fsub": operator.sub, "fmaximum": max, "fminimum": min}
        for name, step in steps.items():
            lanes = self.rng.choice([0, 2]) * (kind != "double")
            old = operand = new = 0
            for _ in range(lanes or 1):
                x, y = self.number(kind), self.number(kind)
                z = encode(kind, step(decode(kind, x), decode(kind, y)))
                old, operand, new = (whole << count_bits(kind) | lane
                                     for whole, lane in ((old, x), (operand, y), (new, z)))
            self.check_update(name, kind, old, operand, new, lanes)
        self.check_update("fminimum", "float", 0, 1 << 31, 1 << 31)

    def lane_mask(self) -> None:
        bits, lanes = self.rng.choice([2, 8, 32, 64]), self.rng.choice([2, 4, 16])
        base = self.integer(bits)
        for end in self.integer(bits), (base + self.rng.randrange(lanes + 2)) % (1 << bits):
            self.check(f"%m = call <{lanes} x i1> @llvm.get.active.lane.mask(i{bits} %a0, i{bits} %a1)\n"
                       f"  %r = bitcast <{lanes} x i1> %m to i{lanes}", [(f"i{bits}", base), (f"i{bits}", end)],
                       (f"i{lanes}", sum((base + i < end) << i for i in range(lanes))))

    def print(self) -> None:
        for body, name in self.functions.items():
            print(f"define internal void {name}{body}")
        print('''@failure = constant [17 x i8] c"check %d failed\\0A\\00"
@total = constant [11 x i8] c"%d checks\\0A\\00"
declare i32 @printf(ptr, ...)
define void @report(i1 %holds, i32 %number) {
  br i1 %holds, label %done, label %failed
failed:
  call i32 (ptr, ...) @printf(ptr @failure, i32 %number)
  br label %done
done:
  ret void
}
define i32 @main() {''', *self.calls, sep="\n")
        print(f"  call i32 (ptr, ...) @printf(ptr @total, i32 {len(self.calls)})\n  ret i32 0\n}}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--no-half", action="store_true", help="for a libgcc that has no routines for it")
    args = parser.parse_args()
    program = Program(args.seed)
    for _ in range(args.rounds):
        program.bfloat_arithmetic()
        program.bfloat_conversions()
        if not args.no_half:
            program.half_conversion()
        program.fixed_point()
        program.atomic_updates()
        program.lane_mask()
    program.print()


if __name__ == "__main__":
    main()
